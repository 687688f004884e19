//! Compiles a date pattern into items. [`letters`] defines what each run of pattern letters means.

use super::{Digits, Item, Length, OffsetStyle, Sign, ZoneNameStyle};
use crate::java::time::{Field, Result, TimeError};

/// The most digits that a numeric field can have: those of `i64::MAX`.
const MAX_DIGITS: usize = 19;

/// The limit on the nesting of optional `[...]` sections, which are processed recursively.
const MAX_NESTING: usize = 32;

/// The error is a description of what is wrong with the pattern.
type Compiled<T> = std::result::Result<T, String>;

pub fn pattern(pattern: &str) -> Result<Vec<Item<'_>>> {
    let items = Compiler { rest: pattern }.section(0);
    items.map_err(|problem| TimeError::BadPattern { pattern: pattern.into(), problem })
}

struct Compiler<'p> {
    rest: &'p str,
}

impl<'p> Compiler<'p> {
    /// Compiles items up to the `]` that closes the current optional section. As in Java, the end
    /// of the pattern also closes it.
    fn section(&mut self, depth: usize) -> Compiled<Vec<Item<'p>>> {
        let mut items = Vec::new();
        while let Some(next) = self.rest.chars().next() {
            if next.is_ascii_alphabetic() {
                items.push(self.padded_letters()?);
                continue;
            }
            match self.take(next.len_utf8()) {
                "'" => self.quoted(&mut items)?,
                "[" if depth == MAX_NESTING => {
                    return Err(format!("sections are nested more than {MAX_NESTING} deep"));
                }
                "[" => items.push(Item::Optional(self.section(depth + 1)?)),
                "]" if depth == 0 => return Err("']' has no '[' before it".into()),
                "]" => break,
                "{" | "}" | "#" => return Err(format!("'{next}' must be put in single quotes")),
                other => items.push(Item::Literal(other)),
            }
        }
        Ok(items)
    }

    fn take(&mut self, length: usize) -> &'p str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        taken
    }

    /// Compiles quoted literal text, after its opening `'`. A doubled `''` stands for one quote.
    fn quoted(&mut self, items: &mut Vec<Item<'p>>) -> Compiled<()> {
        let first = items.len();
        loop {
            let (text, rest) = self.rest.split_once('\'').ok_or("a quote is not closed")?;
            let after_doubled_quote = rest.strip_prefix('\'');
            let is_empty = text.is_empty() && items.len() == first;
            self.rest = after_doubled_quote.unwrap_or(rest);
            items.push(Item::Literal(text));
            if after_doubled_quote.is_some() || is_empty {
                items.push(Item::Literal("'"));
            }
            if after_doubled_quote.is_none() {
                return Ok(());
            }
        }
    }

    fn padded_letters(&mut self) -> Compiled<Item<'p>> {
        let width = self.take(self.run_of('p')).len();
        let letter = self.rest.chars().next().filter(char::is_ascii_alphabetic);
        let letter = letter.ok_or("'p' must be followed by the letters to pad")?;
        let item = letters(letter, self.take(self.run_of(letter)).len())?;
        Ok(if width == 0 { item } else { Item::Padded(width, Box::new(item)) })
    }

    fn run_of(&self, letter: char) -> usize {
        self.rest.len() - self.rest.trim_start_matches(letter).len()
    }
}

fn letters(letter: char, count: usize) -> Compiled<Item<'static>> {
    let field = field_of(letter);
    let number = |field, max, sign| Item::Number(field, Digits { min: count, max, sign });
    let item = match (letter, count, field) {
        ('u' | 'y' | 'Y', 2, Some(field)) => Item::TwoDigitYear(field),
        ('u' | 'y' | 'Y', 4..=MAX_DIGITS, Some(field)) => {
            number(field, MAX_DIGITS, Sign::IfNegativeOrLong)
        }
        ('u' | 'y' | 'Y', 1 | 3, Some(field))
        | ('g', ..=MAX_DIGITS, Some(field))
        | ('M' | 'L' | 'Q' | 'q' | 'D' | 'd' | 'F', 1, Some(field))
        | ('H' | 'k' | 'K' | 'h' | 'm' | 's', 1, Some(field)) => {
            number(field, MAX_DIGITS, Sign::IfNegative)
        }
        ('M' | 'L' | 'Q' | 'q' | 'd' | 'H' | 'k' | 'K' | 'h' | 'm' | 's', 2, Some(field))
        | ('w', 1 | 2, Some(field))
        | ('e', 2, Some(field)) => number(field, 2, Sign::Never),
        ('e' | 'c' | 'W', 1, Some(field)) => number(field, 1, Sign::Never),
        ('D', 2 | 3, Some(field)) => number(field, 3, Sign::Never),
        ('A' | 'n' | 'N', ..=MAX_DIGITS, Some(field)) => number(field, MAX_DIGITS, Sign::Never),
        ('G' | 'E', ..=5, Some(field))
        | ('M' | 'L' | 'Q' | 'q' | 'e' | 'c', 3..=5, Some(field))
        | ('B', 1 | 4 | 5, Some(field))
        | ('a', 1, Some(field)) => Item::Name(field, Length::of(count)),
        ('S', ..=9, _) => Item::Fraction(count),
        ('V', 2, _) => Item::ZoneId,
        ('z', ..=4, _) | ('v', 1 | 4, _) => {
            Item::ZoneName(ZoneNameStyle { is_long: count == 4, is_generic: letter == 'v' })
        }
        ('O', 1 | 4, _) | ('Z', 4, _) => Item::Offset(OffsetStyle::Gmt { is_long: count == 4 }),
        ('Z', ..=3, _) => Item::Offset(OffsetStyle::iso(2, false)),
        ('X' | 'x' | 'Z', ..=5, _) => Item::Offset(OffsetStyle::iso(count, letter != 'x')),
        _ if field.is_some() || "SVzvOZXx".contains(letter) => {
            let run = letter.to_string().repeat(count);
            return Err(format!("'{run}' has the wrong number of letters"));
        }
        _ => return Err(format!("'{letter}' is not a pattern letter; put text in single quotes")),
    };
    Ok(item)
}

fn field_of(letter: char) -> Option<Field> {
    Some(match letter {
        'G' => Field::Era,
        'u' => Field::Year,
        'y' => Field::YearOfEra,
        'Y' => Field::WeekBasedYear,
        'Q' | 'q' => Field::Quarter,
        'M' | 'L' => Field::Month,
        'w' => Field::WeekOfYear,
        'W' => Field::WeekOfMonth,
        'D' => Field::DayOfYear,
        'd' => Field::DayOfMonth,
        'E' | 'e' | 'c' => Field::DayOfWeek,
        'F' => Field::AlignedDayOfWeek,
        'g' => Field::ModifiedJulianDay,
        'a' => Field::HalfOfDay,
        'B' => Field::PeriodOfDay,
        'H' => Field::Hour,
        'k' => Field::HourFromOne,
        'K' => Field::HourOfHalfDay,
        'h' => Field::HourOfHalfDayFromOne,
        'm' => Field::Minute,
        's' => Field::Second,
        'n' => Field::Nano,
        'A' => Field::MilliOfDay,
        'N' => Field::NanoOfDay,
        _ => return None,
    })
}
