//! Formats a date or time with a compiled pattern.

use std::iter::repeat_n;

use super::names::name;
use super::{Digits, Item, Sign};
use crate::java::time::{Field, Result, Temporal, TimeError};

pub fn items(out: &mut String, items: &[Item], value: &Temporal) -> Result<()> {
    items.iter().try_for_each(|each| item(out, each, value))
}

fn item(out: &mut String, item: &Item, value: &Temporal) -> Result<()> {
    match *item {
        Item::Literal(text) => out.push_str(text),
        Item::Number(field, digits) => number(out, value.get(field)?, digits),
        Item::TwoDigitYear(field) => zero_padded(out, value.get(field)? % 100, 2),
        Item::Fraction(digits) => {
            zero_padded(out, value.get(Field::Nano)?, 9);
            out.truncate(out.len() - (9 - digits));
        }
        Item::Name(field, length) => out.push_str(name(field, value.get(field)?, length)),
        Item::Offset(style) => out.push_str(&style.text(value.zoned()?.offset)),
        Item::ZoneId => out.push_str(value.zone()?.id()),
        Item::ZoneName(style) => out.push_str(&style.text(value.zoned()?)),
        Item::Optional(ref section) => {
            let start = out.len();
            match items(out, section, value) {
                Err(TimeError::Lacks { .. }) => out.truncate(start),
                written => written?,
            }
        }
        Item::Padded(width, ref inner) => {
            let mut text = String::new();
            self::item(&mut text, inner, value)?;
            let Some(spaces) = width.checked_sub(text.len()) else {
                return Err(TimeError::WiderThanPadding { text, width });
            };
            out.extend(repeat_n(' ', spaces).chain(text.chars()));
        }
    }
    Ok(())
}

fn number(out: &mut String, value: i64, digits: Digits) {
    if value < 0 {
        out.push('-');
    } else if digits.sign == Sign::IfNegativeOrLong
        && itoa::Buffer::new().format(value).len() > digits.min
    {
        out.push('+');
    }
    zero_padded(out, value, digits.min);
}

/// Writes the absolute value of `value`, padded with leading zeros to `width` digits.
fn zero_padded(out: &mut String, value: i64, width: usize) {
    let mut buffer = itoa::Buffer::new();
    let digits = buffer.format(value.unsigned_abs());
    out.extend(repeat_n('0', width.saturating_sub(digits.len())));
    out.push_str(digits);
}
