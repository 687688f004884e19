//! The numbered parts of a date or a time, and the values each may take.

use std::ops::RangeInclusive;

use jiff::civil::{Date, Time};

use super::{Result, TimeError};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    Year,
    Month,
    DayOfMonth,
    Hour,
    Minute,
    Second,
    Nano,
}

impl Field {
    fn describe(self) -> (&'static str, RangeInclusive<i64>) {
        match self {
            Self::Year => ("year", -9999..=9999),
            Self::Month => ("month", 1..=12),
            Self::DayOfMonth => ("day of the month", 1..=31),
            Self::Hour => ("hour", 0..=23),
            Self::Minute => ("minute", 0..=59),
            Self::Second => ("second", 0..=59),
            Self::Nano => ("nanosecond", 0..=999_999_999),
        }
    }

    pub(super) fn name(self) -> &'static str {
        self.describe().0
    }

    pub(super) fn range(self) -> RangeInclusive<i64> {
        self.describe().1
    }

    /// Narrows `value` if this field can have it.
    pub(super) fn check<T: TryFrom<i64>>(self, value: i64) -> Result<T> {
        let narrowed = T::try_from(value).ok().filter(|_| self.range().contains(&value));
        narrowed.ok_or(TimeError::FieldOutOfRange { field: self, value })
    }
}

pub fn date_of(year: i64, month: i64, day: i64) -> Result<Date> {
    let year = Field::Year.check(year)?;
    let month = Field::Month.check(month)?;
    let day = Field::DayOfMonth.check(day)?;
    Date::new(year, month, day).map_err(|_| TimeError::NoSuchDay { year, month, day })
}

pub fn time_of(hour: i64, minute: i64, second: i64, nano: i64) -> Result<Time> {
    Ok(Time::constant(
        Field::Hour.check(hour)?,
        Field::Minute.check(minute)?,
        Field::Second.check(second)?,
        Field::Nano.check(nano)?,
    ))
}
