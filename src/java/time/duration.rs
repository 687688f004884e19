//! `Duration`: an exact amount of time, with nanosecond precision.

use std::fmt;

use jiff::SignedDuration;

use super::scanner::Scanner;
use super::{Field, Result, TemporalKind, TimeError, Unit};

const NANOS_PER_SECOND: i128 = 1_000_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Duration(pub(super) SignedDuration);

impl Duration {
    pub const ZERO: Duration = Duration(SignedDuration::ZERO);

    pub fn of(seconds: i64, nanos: i64) -> Result<Duration> {
        Duration::from_nanos(i128::from(seconds) * NANOS_PER_SECOND + i128::from(nanos))
    }

    pub(super) fn from_nanos(nanos: i128) -> Result<Duration> {
        // Java stores the seconds rounded down, and that number must fit in an `i64`.
        SignedDuration::try_from_nanos_i128(nanos)
            .filter(|&length| length >= SignedDuration::from_secs(i64::MIN))
            .map(Duration)
            .ok_or(TimeError::Overflow(TemporalKind::Duration))
    }

    pub(super) fn as_nanos(self) -> i128 {
        self.0.as_nanos()
    }

    /// The whole seconds, rounded down so that [`Duration::nano`] is never negative.
    pub fn seconds(self) -> i64 {
        self.0.as_secs() - i64::from(self.0.subsec_nanos() < 0)
    }

    pub fn nano(self) -> i32 {
        self.0.subsec_nanos().rem_euclid(1_000_000_000)
    }

    pub fn with_nano(self, nano: i64) -> Result<Duration> {
        Duration::of(self.seconds(), Field::Nano.check(nano)?)
    }

    /// The number of whole `unit`s in this duration. As in Java, seconds and larger units are
    /// computed from [`Duration::seconds`], which rounds down.
    pub fn count(self, unit: Unit) -> Result<i64> {
        let length = unit.nanos().ok_or(TimeError::lacks(TemporalKind::Duration, unit.name()))?;
        let ignored = if unit >= Unit::Seconds { self.nano() } else { 0 };
        let count = (self.as_nanos() - i128::from(ignored)) / i128::from(length);
        i64::try_from(count).map_err(|_| TimeError::TooLongToCount(self, unit))
    }

    pub fn abs(self) -> Result<Duration> {
        Duration::from_nanos(self.as_nanos().abs())
    }

    pub fn times(self, factor: i64) -> Result<Duration> {
        Duration::from_nanos(self.as_nanos().saturating_mul(factor.into()))
    }

    pub fn divided_by(self, divisor: i64) -> Result<Duration> {
        let nanos = self.as_nanos().checked_div(divisor.into());
        Duration::from_nanos(nanos.ok_or(TimeError::DivisionByZero)?)
    }

    /// Parses an ISO 8601 duration, such as `PT1H30M` or `-P2DT0.5S`.
    pub(super) fn read(text: &mut Scanner) -> Result<Duration> {
        let sign = i128::from(text.sign().unwrap_or(1));
        text.expect_mark('P')?;
        let nanos_in = |seconds: i128| move |count| i128::from(count) * seconds * NANOS_PER_SECOND;
        let days = text.quantity('D').map(nanos_in(86_400));
        let clock = if text.eat_mark('T') {
            let hours = text.quantity('H').map(nanos_in(3600));
            let minutes = text.quantity('M').map(nanos_in(60));
            let parts = [hours, minutes, text.attempt(read_seconds)].into_iter().flatten();
            let total = parts.reduce(|sum, part| sum + part);
            total.ok_or_else(|| text.expected("a number followed by H, M or S"))?
        } else if days.is_none() {
            return Err(text.expected("'T' or a number followed by D"));
        } else {
            0
        };
        Duration::from_nanos(sign * (days.unwrap_or(0) + clock))
    }
}

/// Parses the seconds part of a duration, such as `-0.5S`, and returns it in nanoseconds.
fn read_seconds(text: &mut Scanner) -> Option<i128> {
    let sign = if text.rest().starts_with('-') { -1 } else { 1 };
    let whole = text.signed_number()?;
    let fraction = if text.eat(".") || text.eat(",") { text.fraction(0..=9)? } else { 0 };
    text.eat_mark('S').then(|| i128::from(whole) * NANOS_PER_SECOND + i128::from(sign * fraction))
}

impl fmt::Display for Duration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Duration(length) = self;
        f.write_str("PT")?;
        for (count, unit) in [(length.as_hours(), 'H'), (length.as_mins() % 60, 'M')] {
            if count != 0 {
                write!(f, "{count}{unit}")?;
            }
        }
        let (seconds, nanos) = ((length.as_secs() % 60).abs(), length.subsec_nanos().abs());
        if seconds == 0 && nanos == 0 && !length.is_zero() {
            return Ok(());
        }
        let sign = if length.is_negative() { "-" } else { "" };
        let digits = format!("{seconds}.{nanos:09}");
        write!(f, "{sign}{}S", digits.trim_end_matches('0').trim_end_matches('.'))
    }
}
