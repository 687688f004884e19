//! Date and time arithmetic: adding amounts, setting fields, truncating, and measuring the time
//! between two values.

use jiff::civil::{DateTime, Time};
use jiff::{SignedDuration, Span};

use super::zoned::EPOCH;
use super::{Duration, Field, Result, Temporal, TemporalKind, TimeError, Unit, Zoned};

const NANOS_PER_DAY: i128 = 86_400_000_000_000;

const OUT_OF_RANGE: TimeError = TimeError::Overflow(TemporalKind::LocalDateTime);

#[derive(Clone, Copy)]
pub enum Direction {
    Forward = 1,
    Back = -1,
}

impl Direction {
    /// Applies this direction's sign to `count`. The result is an `i128` because negating
    /// `i64::MIN` would overflow.
    fn of(self, count: impl Into<i128>) -> i128 {
        count.into() * self as i128
    }
}

impl Temporal {
    /// The value of type `kind` that is `count` units after that type's [origin](Temporal::origin),
    /// as in `Instant.ofEpochSecond` or `Duration.ofHours`.
    pub fn after_origin(kind: TemporalKind, count: i64, unit: Unit) -> Result<Temporal> {
        Temporal::origin(kind)?.shift(Direction::Forward, count, unit)
    }

    /// Adds or subtracts `count` units. For a zoned value, days and longer units keep the
    /// wall-clock time across a daylight-saving change, while shorter units add exact elapsed time.
    pub fn shift(&self, direction: Direction, count: i64, unit: Unit) -> Result<Temporal> {
        let count = direction.of(count);
        match (self, unit.nanos()) {
            (Self::Period(period), _) => period.plus(count, unit).map(Self::Period),
            (Self::Duration(_), Some(length)) => self.plus_nanos(count * i128::from(length)),
            (_, Some(length)) if unit < Unit::Days => self.plus_nanos(count * i128::from(length)),
            _ => match unit {
                Unit::Years => self.plus_months_and_days(count * 12, 0),
                Unit::Months => self.plus_months_and_days(count, 0),
                Unit::Weeks => self.plus_months_and_days(0, count * 7),
                _ => self.plus_months_and_days(0, count),
            },
        }
    }

    /// Adds or subtracts a period or a duration.
    pub fn shift_by(&self, direction: Direction, amount: &Temporal) -> Result<Temporal> {
        match (self, amount) {
            (Self::Period(period), Self::Period(other)) => period
                .plus(direction.of(other.years), Unit::Years)?
                .plus(direction.of(other.months), Unit::Months)?
                .plus(direction.of(other.days), Unit::Days)
                .map(Self::Period),
            (_, Self::Period(period)) if self.kind() != TemporalKind::Duration => self
                .plus_months_and_days(
                    direction.of(period.total_months()),
                    direction.of(period.days),
                ),
            (Self::LocalDate(_), Self::Duration(Duration::ZERO)) => Ok(self.clone()),
            (_, Self::Duration(duration))
                if !matches!(self, Self::Period(_) | Self::LocalDate(_)) =>
            {
                self.plus_nanos(direction.of(duration.as_nanos()))
            }
            _ => Err(TimeError::NotAnAmountFor { kind: self.kind(), amount: amount.kind() }),
        }
    }

    pub fn with(&self, field: Field, value: i64) -> Result<Temporal> {
        self.map_local(|local| field.set(local, value))
    }

    /// Sets every field smaller than `unit` to zero.
    pub fn truncated_to(&self, unit: Unit) -> Result<Temporal> {
        let length = unit.nanos().ok_or(self.lacks(unit.name()))?;
        self.map_local(|local| {
            let elapsed = Duration(local.time().duration_since(Time::midnight()));
            Field::NanoOfDay.set(local, elapsed.count(unit)? * length)
        })
    }

    /// The elapsed time from `self` to `end`. `end` is first converted to the type of `self`, so
    /// for a `LocalTime` only its time of day is used.
    pub fn until(&self, end: &Temporal) -> Result<Duration> {
        Ok(Duration(match self {
            Self::LocalTime(time) => time.duration_until(end.time()?),
            Self::LocalDateTime(local) => local.duration_until(end.local()?),
            Self::ZonedDateTime(zoned) => end.zoned()?.since_epoch() - zoned.since_epoch(),
            Self::Instant(_) => end.since_epoch()?.0 - self.since_epoch()?.0,
            _ => return Err(self.lacks("time of day")),
        }))
    }

    fn plus_nanos(&self, nanos: i128) -> Result<Temporal> {
        let exact = |nanos| SignedDuration::try_from_nanos_i128(nanos).ok_or(OUT_OF_RANGE);
        match self {
            Self::Duration(duration) => {
                Duration::from_nanos(duration.as_nanos() + nanos).map(Self::Duration)
            }
            Self::LocalTime(time) => {
                Ok(Self::LocalTime(time.wrapping_add(exact(nanos % NANOS_PER_DAY)?)))
            }
            Self::LocalDate(_) => Err(self.lacks("time of day")),
            Self::ZonedDateTime(zoned) => {
                let moved = zoned.since_epoch().saturating_add(exact(nanos)?);
                Zoned::at(moved, zoned.zone.clone()).map(Self::ZonedDateTime)
            }
            _ => self.map_local(|local| local.checked_add(exact(nanos)?).or(Err(OUT_OF_RANGE))),
        }
    }

    fn plus_months_and_days(&self, months: i128, days: i128) -> Result<Temporal> {
        match self {
            Self::LocalTime(_) | Self::Instant(_) if months != 0 => Err(self.lacks("months")),
            Self::LocalTime(_) if days != 0 => Err(self.lacks("days")),
            _ => self.map_local(|local| add_to_date(local, months, days).ok_or(OUT_OF_RANGE)),
        }
    }

    /// Applies `change` to this value's local date and time, and returns a value of the same type.
    /// A `LocalTime` is given a dummy date for the call, and a `LocalDate` is given midnight.
    fn map_local(&self, change: impl FnOnce(DateTime) -> Result<DateTime>) -> Result<Temporal> {
        Ok(match self {
            Self::LocalTime(time) => {
                Self::LocalTime(change(time.to_datetime(EPOCH.date()))?.time())
            }
            Self::LocalDate(date) => Self::LocalDate(change((*date).into())?.date()),
            Self::LocalDateTime(local) => Self::LocalDateTime(change(*local)?),
            Self::Instant(utc) => Self::Instant(change(*utc)?),
            Self::ZonedDateTime(zoned) => {
                Self::ZonedDateTime(zoned.with_local(change(zoned.local)?)?)
            }
            Self::Period(_) | Self::Duration(_) | Self::ZoneId(_) => {
                return Err(self.lacks("date or time"));
            }
        })
    }
}

/// Adds months and then days. It takes two steps because a Java period's parts may differ in sign,
/// and those of a jiff `Span` may not.
fn add_to_date(local: DateTime, months: i128, days: i128) -> Option<DateTime> {
    let months = Span::new().try_months(i64::try_from(months).ok()?).ok()?;
    let days = Span::new().try_days(i64::try_from(days).ok()?).ok()?;
    local.checked_add(months).ok()?.checked_add(days).ok()
}
