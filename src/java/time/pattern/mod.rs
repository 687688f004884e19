//! The patterns of Java's `DateTimeFormatter`, such as `EEE d MMM yyyy HH:mm`, in US English.
//!
//! A pattern is compiled to [`Item`]s. Formatting writes each in turn. Parsing reads each into a
//! list of fields, and then works out the date, time and zone that those describe.

mod compile;
mod names;
mod read;
mod resolve;
mod write;
mod zone_names;

use self::names::Length;
use self::zone_names::ZoneNameStyle;
use super::offset::OffsetStyle;
use super::scanner::Scanner;
use super::{Field, Result, Temporal, TemporalKind};

enum Item<'p> {
    Literal(&'p str),
    Number(Field, Digits),
    /// The last two digits, which are read as a year from 2000 to 2099.
    TwoDigitYear(Field),
    /// This many digits of the second's fraction.
    Fraction(usize),
    Name(Field, Length),
    Offset(OffsetStyle),
    ZoneId,
    ZoneName(ZoneNameStyle),
    /// `[...]`: left out when the value lacks one of its parts, or the text does not match.
    Optional(Vec<Item<'p>>),
    /// `ppH`: filled to a width with spaces on the left.
    Padded(usize, Box<Item<'p>>),
}

#[derive(Clone, Copy)]
struct Digits {
    min: usize,
    max: usize,
    sign: Sign,
}

#[derive(Clone, Copy, PartialEq)]
enum Sign {
    Never,
    IfNegative,
    /// Also a `+` when there are more than the fewest digits, as ISO 8601 has it for years.
    IfNegativeOrLong,
}

impl Temporal {
    pub fn format(&self, pattern: &str) -> Result<String> {
        let mut text = String::new();
        write::items(&mut text, &compile::pattern(pattern)?, self)?;
        Ok(text)
    }

    /// The value of a field in words, such as `March`.
    pub fn name_of(&self, field: Field) -> Result<&'static str> {
        self.get(field).map(|value| names::name(field, value, Length::Full))
    }

    pub fn parse_with_pattern(kind: TemporalKind, text: &str, pattern: &str) -> Result<Temporal> {
        let items = compile::pattern(pattern)?;
        let mut parsed = resolve::Parsed::default();
        Scanner::read_all(text, |text| read::items(text, &items, &mut parsed))
            .and_then(|()| parsed.resolve(kind))
            .map_err(|reason| reason.in_text(text, kind))
    }
}

#[cfg(test)]
mod tests;
