//! The first phase of parsing with a date pattern: matches the text against the pattern's items,
//! and collects the field values.

use super::names::names;
use super::resolve::Parsed;
use super::{Digits, Item, OffsetStyle, Sign};
use crate::java::time::scanner::Scanner;
use crate::java::time::zone::PREFIXES;
use crate::java::time::{Field, Result, Zone};

/// An upper bound on the length of an IANA region id.
const MAX_ZONE_ID_LENGTH: usize = 40;

pub fn items(text: &mut Scanner, items: &[Item], parsed: &mut Parsed) -> Result<()> {
    sequence(text, items, parsed).map_err(|unmatched| text.expected(describe(unmatched)))
}

/// Matches `items` in order. On failure, returns the item that did not match, and leaves `text` at
/// the start of that item for the error message.
fn sequence<'i>(
    text: &mut Scanner,
    mut items: &'i [Item<'i>],
    parsed: &mut Parsed,
) -> std::result::Result<(), &'i Item<'i>> {
    while let [first, following @ ..] = items {
        text.attempt(|text| item(text, first, following, parsed)).ok_or(first)?;
        items = following;
    }
    Ok(())
}

fn item(text: &mut Scanner, item: &Item, following: &[Item], parsed: &mut Parsed) -> Option<()> {
    match *item {
        Item::Literal(literal) => text.eat(literal).then_some(())?,
        Item::Number(field, digits) => {
            parsed.fields.push((field, number(text, digits, following)?))
        }
        Item::TwoDigitYear(field) => parsed.fields.push((field, 2000 + text.number(2..=2)?)),
        Item::Fraction(digits) => {
            parsed.fields.push((Field::Nano, text.fraction(digits..=digits)?))
        }
        Item::Name(field, length) => {
            // Narrow names are ambiguous (`J` is January, June or July). Java takes the last.
            let matching = names(field, length).filter(|(_, name)| text.rest().starts_with(name));
            let (value, name) = matching.last()?;
            text.eat(name);
            parsed.fields.push((field, value));
        }
        Item::Offset(style) => parsed.offsets.push(style.read(text)?),
        Item::ZoneId => parsed.zones.push(zone_id(text)?),
        Item::ZoneName(style) => {
            let (mut by_name, mut by_id) = (*text, *text);
            // Try both a zone name and a zone id, and take the longer match. On a tie, as with
            // `CET`, the name wins.
            let readings = [(style.read(&mut by_name), by_name), (zone_id(&mut by_id), by_id)];
            let found = readings.into_iter().filter_map(|(zone, after)| Some((zone?, after)));
            let (zone, after) = found.min_by_key(|(_, after)| after.rest().len())?;
            *text = after;
            parsed.zones.push(zone);
        }
        Item::Optional(ref section) => {
            let checkpoint = parsed.checkpoint();
            if text.attempt(|text| sequence(text, section, parsed).ok()).is_none() {
                parsed.roll_back(checkpoint);
            }
        }
        Item::Padded(width, ref inner) => {
            text.read_padded(width, |text| self::item(text, inner, &[], parsed))?;
        }
    }
    Some(())
}

/// Parses a numeric field. A variable-width field leaves enough digits for the fixed-width fields
/// that directly follow it, so that `yyyyMMdd` works.
fn number(text: &mut Scanner, digits: Digits, following: &[Item]) -> Option<i64> {
    if digits.min == digits.max {
        return text.number(digits.min..=digits.max);
    }
    let sign = text.sign();
    let reserved: usize = following.iter().map_while(fixed_width).sum();
    let available = text.clone().take_while(digits.max + reserved, u8::is_ascii_digit).len();
    let width = available.saturating_sub(reserved).max(digits.min);
    let value = text.number(width..=width)?;
    let has_right_sign = match sign {
        Some(-1) => digits.sign != Sign::Never && value != 0,
        _ => sign.is_some() == (digits.sign == Sign::IfNegativeOrLong && width > digits.min),
    };
    has_right_sign.then(|| value * i64::from(sign.unwrap_or(1)))
}

fn fixed_width(item: &Item) -> Option<usize> {
    match *item {
        Item::Number(_, Digits { min, max, sign: Sign::Never }) if min == max => Some(min),
        Item::TwoDigitYear(_) => Some(2),
        Item::Fraction(digits) => Some(digits),
        _ => None,
    }
}

/// Parses a zone id: an offset with an optional prefix such as `GMT`, or else the longest region id
/// at the start of the text.
fn zone_id(text: &mut Scanner) -> Option<Zone> {
    let with_offset = text.attempt(|text| {
        let prefix = PREFIXES.into_iter().find(|prefix| text.eat(prefix)).unwrap_or("");
        Some(Zone::prefixed(prefix, OffsetStyle::iso(5, false).read(text)?))
    });
    with_offset.or_else(|| {
        let word = text.clone().take_while(MAX_ZONE_ID_LENGTH, u8::is_ascii_graphic);
        let mut ids = (1..=word.len()).rev().map(|length| &word[..length]);
        ids.find_map(|id| match id {
            "Z" | "UT" => Zone::of(id).ok(),
            _ => Zone::region(id),
        })
        .filter(|zone| text.eat(zone.id()))
    })
}

fn describe(item: &Item) -> String {
    match *item {
        Item::Literal(literal) => format!("'{literal}'"),
        Item::Number(field, Digits { min: 1, .. }) => format!("the {}", field.name()),
        Item::Number(field, Digits { min, .. }) => format!("the {} in {min} digits", field.name()),
        Item::TwoDigitYear(field) => format!("the {} in 2 digits", field.name()),
        Item::Fraction(digits) => format!("a {digits}-digit fraction of a second"),
        Item::Name(field, length) => {
            let example = names(field, length).next().map_or("", |(_, name)| name);
            format!("the {}, such as '{example}',", field.name())
        }
        Item::Offset(style) => {
            format!("an offset such as {}", style.text(jiff::tz::Offset::constant(1)))
        }
        Item::ZoneId | Item::ZoneName(_) => "a time zone".into(),
        Item::Optional(_) => "an optional section".into(),
        Item::Padded(width, ref inner) => format!("{} padded to width {width}", describe(inner)),
    }
}
