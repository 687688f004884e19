//! Values that come from data, and the one rule for which number a cell spells.
//!
//! A *cell* is a string that was read from a CSV or TSV file or as an item of `fields`. It stays a
//! string, but wherever a number is wanted it counts as the number that it spells.
//!
//! A *data long* is a whole number that came from a cell, from `--json`, or from arithmetic on one
//! of those. It is a long, except that `/` keeps the fraction and that it becomes a Decimal instead
//! of overflowing. So `1500` and `1500.0` in a file give the same results.
//!
//! A variable, parameter or field with a declared type holds neither: the cast that stores the
//! value makes it a plain String or long. Code that relies on static types can ignore this module.

use super::display::abbreviate;
use super::{Error, Number, Repr, Result, Value};
use crate::java::number::Decimal;
use crate::java::text::{CellKind, Origin, Str};
use crate::language::types::Type;

/// A string that is known to be a cell.
#[derive(Clone, Copy)]
pub struct DataCell<'a> {
    pub text: &'a Str,
    origin: Origin,
}

/// What the text of a cell spells.
pub enum Content {
    Whole(i64),
    /// A number with a decimal point, or one too large for a long.
    Decimal(Decimal),
    /// Nothing but white space.
    Blank,
    /// `1,234` where a comma could be either the decimal point or a thousands separator.
    Ambiguous,
    Text,
}

impl Value {
    #[inline(always)]
    pub fn data_long(number: i64) -> Self {
        Self::new(Repr::DataLong(number))
    }

    #[inline(always)]
    pub fn as_data_cell(&self) -> Option<DataCell<'_>> {
        let text = self.as_string()?;
        Some(DataCell { text, origin: text.origin()? })
    }

    /// The string, unless the value is a cell or no string at all.
    #[inline(always)]
    pub fn as_plain_string(&self) -> Option<&Str> {
        self.as_string().filter(|text| text.origin().is_none())
    }

    #[inline(always)]
    pub fn is_blank_cell(&self) -> bool {
        self.as_data_cell().is_some_and(|cell| cell.text.trim().is_empty())
    }

    /// Whether the value is a cell or a data long.
    #[inline(always)]
    pub fn is_data(&self) -> bool {
        matches!(self.repr(), Repr::DataLong(_)) || self.as_data_cell().is_some()
    }

    /// Whether a place of this declared type can hold the value without a cast.
    #[inline(always)]
    pub fn fits(&self, ty: &Type) -> bool {
        match ty {
            // The commonest case is tested first, which saves a jump table and a call.
            _ if matches!(ty, Type::Int) && self.as_int().is_some() => true,
            Type::Any => true,
            Type::Long => self.as_long().is_some(),
            Type::String => self.as_plain_string().is_some(),
            _ => self.is_a(ty),
        }
    }

    /// The value as a variable of type `ty` holds it. The value must be an instance of that type.
    #[inline]
    pub fn declared_as(&self, ty: &Type) -> Self {
        if matches!(ty, Type::String | Type::Long) { self.to_plain() } else { self.clone() }
    }

    /// The value as an ordinary String or long, if it is a cell or a data long.
    pub fn to_plain(&self) -> Self {
        match self.repr() {
            Repr::DataLong(number) => (*number).into(),
            Repr::String(text) if text.origin().is_some() => text.slice(0..text.len()).into(),
            _ => self.clone(),
        }
    }

    /// The whole number that a number or a cell stands for as a map key or in a `switch`.
    #[inline(always)]
    pub fn as_whole_key(&self) -> Option<i64> {
        self.as_exact_long().or_else(|| self.as_data_cell()?.as_whole_key())
    }

    /// The number that a cell spells, or an error if it spells none. Other values are unchanged.
    #[inline]
    pub fn cell_to_number(&self) -> Result<Self> {
        self.as_data_cell().map_or_else(|| Ok(self.clone()), DataCell::to_number)
    }
}

impl DataCell<'_> {
    #[inline]
    pub fn content(self) -> Content {
        Content::of(self.text, self.origin.kind() == CellKind::SemicolonCsv)
    }

    #[inline]
    pub fn to_number(self) -> Result<Value> {
        match self.content() {
            Content::Whole(number) => Ok(Value::data_long(number)),
            Content::Decimal(number) => Ok(number.into()),
            _ => Err(self.not_a_number()),
        }
    }

    /// The whole number that the cell stands for as a map key or in a `switch`.
    pub fn as_whole_key(self) -> Option<i64> {
        plain_whole(self.text)
    }

    /// The cell and its line, for a message: "the cell 'NA' on line 3".
    pub fn describe(self) -> String {
        let noun = if self.origin.kind() == CellKind::Field { "field" } else { "cell" };
        let line = self.origin.line().map(|line| format!(" on line {line}")).unwrap_or_default();
        match self.text.trim() {
            "" => format!("the blank {noun}{line}"),
            _ => format!("the {noun} '{}'{line}", abbreviate(self.text)),
        }
    }

    #[cold]
    pub fn not_a_number(self) -> Error {
        let (cell, text) = (self.describe(), self.text.trim());
        let (message, hint) = match (self.content(), obstacle(text)) {
            (Content::Blank, _) => (
                format!("{cell} is not a number"),
                "an empty cell is false but not null, so give it a default with `cell ? cell : 0`, \
                 or skip it with `continue unless cell`"
                    .to_owned(),
            ),
            (Content::Ambiguous, _) => (
                format!("{cell} is ambiguous: its comma could mark decimals or thousands"),
                "say which: `cell.replace(',', '.') as Decimal` or `cell.replace(',', '') as long`"
                    .to_owned(),
            ),
            (_, Some((',', name))) if self.origin.kind() != CellKind::SemicolonCsv => (
                format!("{cell} is not a number, because of its {name}"),
                "remove a thousands separator with `cell.replace(',', '') as Decimal`, or replace \
                 a decimal comma with '.'"
                    .to_owned(),
            ),
            (_, Some((symbol, name))) => (
                format!("{cell} is not a number, because of its {name}"),
                format!("remove it first: `cell.replace('{symbol}', '') as Decimal`"),
            ),
            (_, None) => (
                format!("{cell} is not a number"),
                "skip such records with `continue if cell == '…'`, or use the cell as text with \
                 `cell as String`"
                    .to_owned(),
            ),
        };
        Error::new(message).with_hints([hint])
    }
}

const CURRENCY_SIGNS: &str = "$€£¥₹";

/// The first character that keeps text such as `$1,200` or `5%` from being a number, and its name.
fn obstacle(text: &str) -> Option<(char, &'static str)> {
    const SYMBOLS: [(&str, &str); 4] = [
        (CURRENCY_SIGNS, "currency sign"),
        ("%", "percent sign"),
        (" \u{A0}\u{202F}'_", "thousands separator"),
        (",", "comma"),
    ];
    let is_symbol = |character| SYMBOLS.iter().any(|(symbols, _)| symbols.contains(character));
    Decimal::parse(&text.replace(is_symbol, ""))?;
    if text.find('.').is_some_and(|point| text[point..].contains(',')) {
        return Some(('.', "thousands separator"));
    }
    let find = |symbols: &str| text.chars().find(|&character| symbols.contains(character));
    SYMBOLS.iter().find_map(|&(symbols, name)| Some((find(symbols)?, name)))
}

/// Whether the text is a number written with a currency sign, a percent sign or commas, such as
/// `$5`, `5%` or `1,234`. A phone number with spaces is not one, nor is a list such as `1,2,3`.
pub fn is_formatted_number(text: &str) -> bool {
    let is_mark = |character| matches!(character, '%' | ',') || CURRENCY_SIGNS.contains(character);
    let is_list = || {
        let last_group = text.rsplit(',').next().unwrap_or_default();
        text.matches(',').count() > 1
            && last_group.bytes().take_while(u8::is_ascii_digit).count() != 3
    };
    !text.contains(char::is_alphabetic)
        && text.contains(is_mark)
        && obstacle(text).is_some()
        && !is_list()
}

/// The whole number that prints as exactly this text: `404` or `-7`, but not `007` or `+7`.
pub fn plain_whole(text: &str) -> Option<i64> {
    text.parse().ok().filter(|&number: &i64| itoa::Buffer::new().format(number) == text)
}

impl Content {
    /// Reads a decimal number such as `-12`, `007`, `2.50` or `1e3`, with optional white space
    /// around it. With `has_decimal_comma`, `2,50` is a number too.
    #[inline]
    pub fn of(text: &str, has_decimal_comma: bool) -> Self {
        Self::of_short_number(text.as_bytes())
            .unwrap_or_else(|| Self::of_any_text(text.trim(), has_decimal_comma))
    }

    /// The fast path: an optional minus sign, then digits with at most one point, in one pass.
    #[inline]
    fn of_short_number(bytes: &[u8]) -> Option<Self> {
        /// Any run of this many digits fits in an `i64`.
        const LONGEST: usize = 18;
        let (sign, digits) = bytes.strip_prefix(b"-").map_or((1, bytes), |digits| (-1, digits));
        if digits.len() > LONGEST || !digits.last()?.is_ascii_digit() {
            return None;
        }
        let (mut unscaled, mut places) = (0_i64, None);
        for (position, &byte) in digits.iter().enumerate() {
            match byte {
                b'0'..=b'9' => unscaled = unscaled * 10 + i64::from(byte - b'0'),
                b'.' if places.is_none() => places = Some((digits.len() - position - 1) as u8),
                _ => return None,
            }
        }
        Some(match places {
            Some(places) => Self::Decimal(Decimal::with_places(sign * unscaled, places)),
            None => Self::Whole(sign * unscaled),
        })
    }

    #[inline(never)]
    fn of_any_text(text: &str, has_decimal_comma: bool) -> Self {
        /// Text with a longer exponent, such as the hash `12e34567`, is not meant as a number.
        const LARGEST_EXPONENT: usize = 999;
        let number = match text.as_bytes() {
            [] => return Self::Blank,
            [b'0'..=b'9' | b'+' | b'-' | b'.' | b',', ..] => match text.split_once(',') {
                None => Decimal::parse(text),
                Some(_) if !has_decimal_comma => None,
                Some((whole, fraction)) if may_be_thousands(whole, fraction) => {
                    return Self::Ambiguous;
                }
                Some((whole, fraction)) => Decimal::parse(&format!("{whole}.{fraction}")),
            },
            _ => None,
        };
        match number {
            Some(number)
                if number.scale().unsigned_abs() as usize <= LARGEST_EXPONENT + text.len() =>
            {
                let whole = (number.scale() <= 0).then(|| number.to_exact_long()).flatten();
                whole.map_or(Self::Decimal(number), Self::Whole)
            }
            _ => Self::Text,
        }
    }

    #[inline]
    pub fn as_number(&self) -> Option<Number<'_>> {
        match self {
            Self::Whole(number) => Some(Number::Long(*number)),
            Self::Decimal(number) => Some(Number::Decimal(number)),
            _ => None,
        }
    }
}

/// Whether a comma between these two parts is where a thousands separator would be.
fn may_be_thousands(before: &str, after: &str) -> bool {
    let before = before.strip_prefix(['+', '-']).unwrap_or(before);
    (1..=3).contains(&before.len())
        && after.len() == 3
        && !before.starts_with('0')
        && before.bytes().chain(after.bytes()).all(|byte| byte.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn shown(content: Content) -> String {
        match content {
            Content::Whole(number) => format!("{number}L"),
            Content::Decimal(number) => number.to_string(),
            Content::Blank => "blank".into(),
            Content::Ambiguous => "ambiguous".into(),
            Content::Text => "text".into(),
        }
    }

    #[test]
    fn only_decimal_notation_spells_a_number() {
        let read = |text| shown(Content::of(text, false));
        assert_eq!(["007", " -12 ", "+5", "1e3"].map(read), ["7L", "-12L", "5L", "1000L"]);
        assert_eq!(["2.50", ".5", "1e-2", " \t"].map(read), ["2.50", "0.5", "0.01", "blank"]);
        assert_eq!(read("9223372036854775808"), "9223372036854775808");
        for text in ["-", ".", "0x1F", "NaN", "1,5", "1 000", "1.2.3", "12e34567", "2020-01-02"] {
            assert_eq!(read(text), "text", "{text}");
        }
    }

    #[test]
    fn a_decimal_comma_is_ambiguous_only_where_it_could_group_thousands() {
        let read = |text| shown(Content::of(text, true));
        assert_eq!(["2,50", "0,125", "1234,567"].map(read), ["2.50", "0.125", "1234.567"]);
        assert_eq!(["1,234", "-999,000"].map(read), ["ambiguous"; 2]);
        assert_eq!(["1.234,50", "1,2,3", ","].map(read), ["text"; 3]);
    }

    #[test]
    fn a_formatted_number_has_a_currency_sign_a_percent_sign_or_commas() {
        for text in ["$5", "-$1,200.50", "5 €", "12.5%", "1,234,567", "2,5", "1.234,50"] {
            assert!(is_formatted_number(text), "{text}");
        }
        for text in ["5", "$", "+44 20 7946", "1,2,3", "51.5,-0.1", "5% off", "2020-01-02"] {
            assert!(!is_formatted_number(text), "{text}");
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(500))]

        #[test]
        fn the_fast_path_agrees_with_the_general_reader(text in "-?[0-9]{0,20}[.-]?[0-9.]{0,4}") {
            prop_assert_eq!(shown(Content::of(&text, false)), shown(Content::of_any_text(&text, false)));
        }
    }
}
