//! Formatting and parsing with Java's `DateTimeFormatter` patterns, such as `EEE d MMM yyyy HH:mm`,
//! in US English.
//!
//! Start with [`Item`]: `compile.rs` turns a pattern into a list of them. To format, `write.rs`
//! prints each item. To parse, `read.rs` collects field values from the text, and `resolve.rs`
//! combines those into a date, time and zone. `names.rs` and `zone_names.rs` hold the English
//! names.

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
    /// `yy`: the last two digits of a year. Parsing gives a year from 2000 to 2099.
    TwoDigitYear(Field),
    /// `SSS`: the fraction of a second, to this many digits.
    Fraction(usize),
    Name(Field, Length),
    Offset(OffsetStyle),
    ZoneId,
    ZoneName(ZoneNameStyle),
    /// `[...]`: an optional section. Formatting omits it if the value lacks one of its fields, and
    /// parsing skips it if the text does not match.
    Optional(Vec<Item<'p>>),
    /// `ppH`: an item left-padded with spaces to the given width.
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
    /// `-` if negative, and `+` if the number has more than the minimum number of digits, as ISO
    /// 8601 requires for years after 9999.
    IfNegativeOrLong,
}

impl Temporal {
    pub fn format(&self, pattern: &str) -> Result<String> {
        let mut text = String::new();
        write::items(&mut text, &compile::pattern(pattern)?, self)?;
        Ok(text)
    }

    /// The full English name of a field's value, such as `March`.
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
