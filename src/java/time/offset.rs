//! Formatting and parsing of UTC offsets, in the styles that Java supports.

use jiff::tz::Offset;

use super::scanner::Scanner;

const MAX_OFFSET_SECONDS: i64 = 18 * 3600;

#[derive(Clone, Copy)]
pub enum OffsetStyle {
    /// `+01`, `+0100`, `+01:00:30` and so on. Of hours, minutes and seconds, the first `fewest`
    /// parts are always written, and up to `most` if they are non-zero. `zero_is_z` writes UTC as
    /// `Z`.
    Iso { separator: &'static str, fewest: usize, most: usize, zero_is_z: bool },
    /// `GMT+8`, or `GMT+08:00` if `is_long`.
    Gmt { is_long: bool },
}

impl OffsetStyle {
    /// The style used in zone ids and ISO 8601 text: `Z`, `+10:00` or `-00:25:21`.
    pub const ID: OffsetStyle = Self::Iso { separator: ":", fewest: 2, most: 3, zero_is_z: true };

    /// The style for the pattern letter `X` repeated `letters` times. One to three give `+01`,
    /// `+0100` and `+01:00`. Four and five are like two and three, with optional seconds.
    pub fn iso(letters: usize, zero_is_z: bool) -> OffsetStyle {
        OffsetStyle::Iso {
            separator: if matches!(letters, 3 | 5) { ":" } else { "" },
            fewest: letters.min(2),
            most: if letters < 4 { 2 } else { 3 },
            zero_is_z,
        }
    }

    pub fn text(self, offset: Offset) -> String {
        let sign = if offset.is_negative() { '-' } else { '+' };
        let total = offset.seconds().abs();
        let parts = [total / 3600, total / 60 % 60, total % 60];
        let join = |fewest: usize, most: usize, separator| {
            let needed = parts[..most].iter().rposition(|&part| part != 0).map_or(0, |at| at + 1);
            let shown = parts[..needed.max(fewest)].iter().map(|part| format!("{part:02}"));
            shown.collect::<Vec<_>>().join(separator)
        };
        match self {
            Self::Iso { zero_is_z: true, .. } if offset.is_zero() => "Z".into(),
            Self::Iso { separator, fewest, most, .. } => {
                format!("{sign}{}", join(fewest, most, separator))
            }
            Self::Gmt { .. } if offset.is_zero() => "GMT".into(),
            Self::Gmt { is_long: true } => format!("GMT{sign}{}", join(2, 3, ":")),
            Self::Gmt { is_long: false } => {
                let digits = join(1, 3, ":");
                format!("GMT{sign}{}", digits.strip_prefix('0').unwrap_or(&digits))
            }
        }
    }

    pub fn read(self, text: &mut Scanner) -> Option<Offset> {
        let (separator, hour_digits, fewest, most) = match self {
            Self::Iso { zero_is_z: true, .. } if text.eat("Z") => return Some(Offset::UTC),
            Self::Iso { separator, fewest, most, .. } => (separator, 2, fewest, most),
            Self::Gmt { .. } if !text.eat("GMT") => return None,
            Self::Gmt { .. } if !text.rest().starts_with(['+', '-']) => return Some(Offset::UTC),
            Self::Gmt { is_long: true } => (":", 2, 2, 3),
            Self::Gmt { is_long: false } => (":", 1, 1, 3),
        };
        let sign = text.sign()?;
        let mut parts = [text.number(hour_digits..=2)?, 0, 0];
        for (position, part) in parts.iter_mut().enumerate().take(most).skip(1) {
            match text.attempt(|text| text.eat(separator).then(|| text.number(2..=2))?) {
                Some(value) => *part = value,
                None if position < fewest => return None,
                None => break,
            }
        }
        offset_of(sign, parts[0], parts[1], parts[2])
    }
}

/// Parses a zone id that is just an offset: `+h`, `+hh`, `+hh:mm` or `+hh:mm:ss`, with or without
/// the colons.
pub fn from_id(id: &str) -> Option<Offset> {
    let separator = if id.contains(':') { ":" } else { "" };
    let read = |text: &mut Scanner| match id.len() {
        2 => offset_of(text.sign()?, text.number(1..=1)?, 0, 0),
        _ => OffsetStyle::Iso { separator, fewest: 1, most: 3, zero_is_z: false }.read(text),
    };
    Scanner::read_all(id, |text| Ok(read(text))).ok()?
}

fn offset_of(sign: i8, hours: i64, minutes: i64, seconds: i64) -> Option<Offset> {
    let total = hours * 3600 + minutes * 60 + seconds;
    if minutes > 59 || seconds > 59 || total > MAX_OFFSET_SECONDS {
        return None;
    }
    Offset::from_seconds(i32::from(sign) * i32::try_from(total).ok()?).ok()
}
