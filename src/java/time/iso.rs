//! Prints and parses each date and time type in ISO 8601, like Java's `toString` and `parse`.

use std::fmt;

use jiff::civil::{Date, DateTime, Time};
use jiff::tz::Offset;

use super::field::{date_of, time_of};
use super::offset::OffsetStyle;
use super::scanner::Scanner;
use super::zoned::since_epoch;
use super::{Duration, Period, Result, Temporal, TemporalKind, TimeError, Zone, Zoned};

impl fmt::Display for Temporal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::LocalTime(time) => write_time(f, *time, Seconds::UnlessZero),
            Self::LocalDate(date) => write_date(f, *date),
            Self::LocalDateTime(local) => write_date_time(f, *local, Seconds::UnlessZero),
            Self::ZonedDateTime(Zoned { local, offset, zone }) => {
                write_date_time(f, *local, Seconds::UnlessZero)?;
                f.write_str(&OffsetStyle::ID.text(*offset))?;
                if zone.as_offset().is_some() { Ok(()) } else { write!(f, "[{}]", zone.id()) }
            }
            Self::Instant(utc) => {
                write_date_time(f, *utc, Seconds::Always)?;
                f.write_str("Z")
            }
            Self::Period(period) => period.fmt(f),
            Self::Duration(duration) => duration.fmt(f),
            Self::ZoneId(zone) => f.write_str(zone.id()),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Seconds {
    Always,
    UnlessZero,
}

fn write_date(f: &mut fmt::Formatter<'_>, date: Date) -> fmt::Result {
    let sign = if date.year() < 0 { "-" } else { "" };
    write!(f, "{sign}{:04}-{:02}-{:02}", date.year().abs(), date.month(), date.day())
}

fn write_time(f: &mut fmt::Formatter<'_>, time: Time, seconds: Seconds) -> fmt::Result {
    write!(f, "{:02}:{:02}", time.hour(), time.minute())?;
    match (time.second(), time.subsec_nanosecond()) {
        (0, 0) if seconds == Seconds::UnlessZero => Ok(()),
        (second, 0) => write!(f, ":{second:02}"),
        (second, nanos) => {
            write!(f, ":{second:02}.{}", format!("{nanos:09}").trim_end_matches("000"))
        }
    }
}

fn write_date_time(f: &mut fmt::Formatter<'_>, local: DateTime, seconds: Seconds) -> fmt::Result {
    write_date(f, local.date())?;
    f.write_str("T")?;
    write_time(f, local.time(), seconds)
}

impl Temporal {
    /// Parses the ISO 8601 text of a value of type `kind`. This is the inverse of `Display`.
    pub fn parse(kind: TemporalKind, text: &str) -> Result<Temporal> {
        let read = |text: &mut Scanner| match kind {
            TemporalKind::LocalTime => read_time(text).map(Self::LocalTime),
            TemporalKind::LocalDate => read_date(text).map(Self::LocalDate),
            TemporalKind::LocalDateTime => read_date_time(text).map(Self::LocalDateTime),
            TemporalKind::ZonedDateTime => read_zoned(text).map(Self::ZonedDateTime),
            TemporalKind::Instant => read_instant(text).map(Self::Instant),
            TemporalKind::Period => Period::read(text).map(Self::Period),
            TemporalKind::Duration => Duration::read(text).map(Self::Duration),
            TemporalKind::ZoneId => read_zone(text).map(Self::ZoneId),
        };
        Scanner::read_all(text, read).map_err(|reason| reason.in_text(text, kind))
    }
}

fn read_two_digits(text: &mut Scanner) -> Result<i64> {
    text.number(2..=2).ok_or_else(|| text.expected("two digits"))
}

fn read_two_digits_after(text: &mut Scanner, mark: char) -> Result<i64> {
    text.expect_mark(mark)?;
    read_two_digits(text)
}

fn read_date(text: &mut Scanner) -> Result<Date> {
    let year = text.attempt(|text| match text.sign() {
        None => text.number(4..=4),
        Some(1) => text.number(5..=10),
        Some(_) => text.number(4..=10).filter(|&year| year != 0).map(|year| -year),
    });
    let year = year.ok_or_else(|| text.expected("a year of four digits"))?;
    date_of(year, read_two_digits_after(text, '-')?, read_two_digits_after(text, '-')?)
}

fn read_time(text: &mut Scanner) -> Result<Time> {
    let (hour, minute) = (read_two_digits(text)?, read_two_digits_after(text, ':')?);
    if !text.eat(":") {
        return time_of(hour, minute, 0, 0);
    }
    time_of(hour, minute, read_two_digits(text)?, read_fraction(text))
}

fn read_fraction(text: &mut Scanner) -> i64 {
    text.eat(".").then(|| text.fraction(0..=9)).flatten().unwrap_or(0)
}

fn read_date_time(text: &mut Scanner) -> Result<DateTime> {
    let date = read_date(text)?;
    text.expect_mark('T')?;
    Ok(date.to_datetime(read_time(text)?))
}

/// Parses `Z` or an offset such as `+01:00`. `fewest` is the number of required parts: 1 also
/// accepts `+01`, and 2 requires the minutes.
fn read_offset(text: &mut Scanner, fewest: usize) -> Result<Offset> {
    if text.eat_mark('Z') {
        return Ok(Offset::UTC);
    }
    let style = OffsetStyle::Iso { separator: ":", fewest, most: 3, zero_is_z: false };
    text.attempt(|text| style.read(text)).ok_or_else(|| text.expected("Z or an offset like +01:00"))
}

fn read_zone(text: &mut Scanner) -> Result<Zone> {
    Zone::of(text.take_while(usize::MAX, |&byte| byte != b']'))
}

fn read_zoned(text: &mut Scanner) -> Result<Zoned> {
    let (local, offset) = (read_date_time(text)?, read_offset(text, 1)?);
    let zone = if text.eat("[") {
        let zone = read_zone(text)?;
        text.expect_mark(']')?;
        zone
    } else {
        Zone::fixed(offset)
    };
    Zoned::at(since_epoch(local, offset), zone)
}

/// Parses an `Instant`, and returns it in UTC. Unlike the other types it requires seconds, and
/// accepts both 24:00:00 and the leap second 23:59:60.
fn read_instant(text: &mut Scanner) -> Result<DateTime> {
    let date = read_date(text)?;
    let hour = read_two_digits_after(text, 'T')?;
    let (minute, second) = (read_two_digits_after(text, ':')?, read_two_digits_after(text, ':')?);
    let local = match (hour, minute, second, read_fraction(text)) {
        (24, 0, 0, 0) => {
            date.tomorrow().or(Err(TimeError::Overflow(TemporalKind::Instant)))?.into()
        }
        (23, 59, 60, nano) => date.to_datetime(time_of(23, 59, 59, nano)?),
        (.., nano) => date.to_datetime(time_of(hour, minute, second, nano)?),
    };
    Ok(Zoned::at(since_epoch(local, read_offset(text, 2)?), Zone::UTC)?.local)
}
