//! Parses and validates one format specifier: `%[number$][flags][width][.precision]letter`.

use compact_str::CompactString;

use super::{FormatError, MAX_WIDTH};

/// Every flag. A flag's position here is its bit in `Specifier::flags`.
const FLAGS: [u8; 8] = *b"-#+ 0,(<";

pub struct Specifier {
    /// The specifier's text in the format string, such as `%-5d`.
    pub source: CompactString,
    pub position: ArgumentIndex,
    flags: u8,
    pub width: Option<usize>,
    pub precision: Option<usize>,
    pub conversion: Conversion,
    pub is_upper_case: bool,
}

/// Which argument a specifier formats.
#[derive(Clone, Copy, PartialEq)]
pub enum ArgumentIndex {
    Next,
    /// `%<s`: the same argument as the previous specifier.
    Previous,
    /// `%2$s`: the argument with this 1-based number.
    Numbered(usize),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Conversion {
    Text,
    Boolean,
    Hash,
    Character,
    Integer(Radix),
    Float(Style),
    Percent,
    Newline,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Radix {
    Decimal,
    Octal,
    Hexadecimal,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    Fixed,
    Scientific,
    General,
    Hexadecimal,
}

impl Conversion {
    fn from_letter(letter: char) -> Option<Self> {
        Some(match letter {
            's' | 'S' => Self::Text,
            'b' | 'B' => Self::Boolean,
            'h' | 'H' => Self::Hash,
            'c' | 'C' => Self::Character,
            'd' => Self::Integer(Radix::Decimal),
            'o' => Self::Integer(Radix::Octal),
            'x' | 'X' => Self::Integer(Radix::Hexadecimal),
            'f' => Self::Float(Style::Fixed),
            'e' | 'E' => Self::Float(Style::Scientific),
            'g' | 'G' => Self::Float(Style::General),
            'a' | 'A' => Self::Float(Style::Hexadecimal),
            '%' => Self::Percent,
            'n' => Self::Newline,
            _ => return None,
        })
    }

    fn accepted_flags(self) -> &'static str {
        match self {
            Self::Text | Self::Boolean | Self::Hash | Self::Character => "<-",
            Self::Integer(Radix::Decimal) | Self::Float(Style::General) => "<-+ 0,(",
            Self::Integer(_) => "<-#0",
            Self::Float(Style::Fixed) => "<-#+ 0,(",
            Self::Float(Style::Scientific) => "<-#+ 0(",
            Self::Float(Style::Hexadecimal) => "<-#+ 0",
            Self::Percent => "-",
            Self::Newline => "",
        }
    }

    fn accepts_precision(self) -> bool {
        matches!(self, Self::Text | Self::Boolean | Self::Hash | Self::Float(_))
    }

    pub fn accepted_types(self) -> &'static str {
        match self {
            Self::Character => "a character code as a byte or int",
            Self::Integer(_) => "a byte, int or long",
            Self::Float(Style::Hexadecimal) => "a double",
            Self::Float(_) => "a double or Decimal",
            Self::Hash => "a boolean, byte, int, long, double or String",
            Self::Text | Self::Boolean | Self::Percent | Self::Newline => "any value",
        }
    }
}

impl Specifier {
    /// Parses the specifier at the start of `text`, whose first character must be `%`.
    pub fn parse(text: &str) -> Result<Self, FormatError> {
        let mut rest = &text[1..];
        let argument_number = take_number(&mut rest, Some, |after| after.strip_prefix('$'));
        let flags = take_while(&mut rest, |byte| FLAGS.contains(&byte));
        let width = take_number(&mut rest, Some, Some);
        let precision = take_number(&mut rest, |text| text.strip_prefix('.'), Some);
        let mut characters = rest.chars();
        let letter = characters.next();
        let source = &text[..text.len() - characters.as_str().len()];

        let conversion = letter.and_then(Conversion::from_letter).ok_or_else(|| match letter {
            Some('t' | 'T') => FormatError::DateConversion(source.into()),
            _ => FormatError::UnknownConversion(source.into()),
        })?;
        let position = match argument_number {
            _ if flags.bytes().any(|flag| flag == b'<') => ArgumentIndex::Previous,
            Some(number) => ArgumentIndex::Numbered(number),
            None => ArgumentIndex::Next,
        };
        let is_upper_case = letter.is_some_and(char::is_uppercase);
        let bits = flags.bytes().fold(0, |bits, flag| bits | bit_of(flag));
        let source = source.into();
        let specifier =
            Self { source, position, flags: bits, width, precision, conversion, is_upper_case };
        specifier.check_flags(flags)?;
        specifier.check_sizes()?;
        Ok(specifier)
    }

    #[inline]
    pub fn has_flag(&self, flag: char) -> bool {
        self.flags & bit_of(flag as u8) != 0
    }

    /// Whether the specifier has no flag other than `-`, and does not ask for upper case.
    pub fn is_plain(&self) -> bool {
        self.flags & !bit_of(b'-') == 0 && !self.is_upper_case
    }

    fn check_flags(&self, flags: &str) -> Result<(), FormatError> {
        for (index, flag) in flags.char_indices() {
            if !self.conversion.accepted_flags().contains(flag) {
                return Err(FormatError::UnwantedFlag(self.source.as_str().into(), flag));
            }
            if matches!(flag, '-' | '0') && self.width.is_none() {
                return Err(FormatError::FlagNeedsWidth(self.source.as_str().into(), flag));
            }
            if let Some(earlier) = flags[..index].chars().find(|&earlier| clash(earlier, flag)) {
                return Err(FormatError::ClashingFlags(self.source.as_str().into(), earlier, flag));
            }
        }
        Ok(())
    }

    fn check_sizes(&self) -> Result<(), FormatError> {
        if self.precision.is_some() && !self.conversion.accepts_precision() {
            Err(FormatError::UnwantedSize(self.source.as_str().into(), "precision"))
        } else if self.width.is_some() && self.conversion == Conversion::Newline {
            Err(FormatError::UnwantedSize(self.source.as_str().into(), "width"))
        } else if self.width.max(self.precision) > Some(MAX_WIDTH) {
            Err(FormatError::TooWide(self.source.as_str().into()))
        } else {
            Ok(())
        }
    }
}

#[inline]
fn bit_of(flag: u8) -> u8 {
    FLAGS.iter().position(|it| *it == flag).map_or(0, |index| 1 << index)
}

fn clash(first: char, second: char) -> bool {
    first == second || matches!((first, second), ('+', ' ') | (' ', '+') | ('-', '0') | ('0', '-'))
}

/// Consumes the leading bytes of `rest` that satisfy `test`. `test` must accept only ASCII, so that
/// the split falls on a character boundary.
#[inline]
fn take_while<'a>(rest: &mut &'a str, test: impl Fn(u8) -> bool) -> &'a str {
    let taken;
    (taken, *rest) = rest.split_at(rest.bytes().take_while(|&next| test(next)).count());
    taken
}

/// Consumes a number with its delimiters, such as `2$` or `.3`. `before` and `after` each strip a
/// required delimiter. If any part is missing, nothing is consumed.
#[inline]
fn take_number<'a>(
    rest: &mut &'a str,
    before: impl Fn(&'a str) -> Option<&'a str>,
    after: impl Fn(&'a str) -> Option<&'a str>,
) -> Option<usize> {
    let mut ahead = before(rest)?;
    let digits = take_while(&mut ahead, |next| next.is_ascii_digit());
    *rest = after(ahead).filter(|_| !digits.is_empty())?;
    Some(digits.parse().unwrap_or(usize::MAX))
}
