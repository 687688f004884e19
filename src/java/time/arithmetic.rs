//! Moving along the calendar and the clock, and measuring between two points.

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
    /// Widens `count`, since the most negative long has no opposite.
    fn of(self, count: impl Into<i128>) -> i128 {
        count.into() * self as i128
    }
}

impl Temporal {
    /// The value that is `count` units on from the [origin](Temporal::origin) of its type.
    pub fn after_origin(kind: TemporalKind, count: i64, unit: Unit) -> Result<Temporal> {
        Temporal::origin(kind)?.shift(Direction::Forward, count, unit)
    }

    /// In a zone, days and longer units keep the time on the clock, and shorter ones are exact.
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

    /// Sets everything smaller than `unit` to zero.
    pub fn truncated_to(&self, unit: Unit) -> Result<Temporal> {
        let length = unit.nanos().ok_or(self.lacks(unit.name()))?;
        self.map_local(|local| {
            let elapsed = Duration(local.time().duration_since(Time::midnight()));
            Field::NanoOfDay.set(local, elapsed.count(unit)? * length)
        })
    }

    /// The exact time from here to `end`, of which only the part that has this type counts.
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

    /// Changes the date and time that this value shows, lending it whichever of the two it lacks.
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

/// Takes two steps, because the months and the days of a period may differ in sign.
fn add_to_date(local: DateTime, months: i128, days: i128) -> Option<DateTime> {
    let months = Span::new().try_months(i64::try_from(months).ok()?).ok()?;
    let days = Span::new().try_days(i64::try_from(days).ok()?).ok()?;
    local.checked_add(months).ok()?.checked_add(days).ok()
}
