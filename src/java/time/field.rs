//! The numeric fields of a date or time (year, month, hour and so on): their ranges, getters and
//! setters.

use std::ops::RangeInclusive;

use jiff::SignedDuration;
use jiff::civil::{Date, DateTime, Time};

use super::zoned::EPOCH;
use super::{Result, TimeError};

/// The Modified Julian Day of 1970-01-01.
const EPOCH_JULIAN_DAY: i64 = 40_587;

/// A numeric field of a date or time. Week fields use the US convention: weeks start on Sunday, and
/// week 1 contains 1 January.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    /// 0 for BC, 1 for AD.
    Era,
    Year,
    YearOfEra,
    WeekBasedYear,
    Quarter,
    Month,
    WeekOfYear,
    WeekOfMonth,
    DayOfYear,
    DayOfMonth,
    /// 1 for Sunday to 7 for Saturday.
    DayOfWeek,
    /// The day of the week, from 1 to 7, if weeks are taken to start on the first of the month.
    AlignedDayOfWeek,
    EpochDay,
    ModifiedJulianDay,
    /// 0 for AM, 1 for PM.
    HalfOfDay,
    /// 0 to 5 for midnight, morning, noon, afternoon, evening and night (the pattern letter `B`).
    PeriodOfDay,
    Hour,
    HourFromOne,
    HourOfHalfDay,
    HourOfHalfDayFromOne,
    Minute,
    Second,
    Milli,
    Micro,
    Nano,
    SecondOfDay,
    MilliOfDay,
    NanoOfDay,
}

impl Field {
    pub const MONTHS: [&str; 12] = [
        "January",
        "February",
        "March",
        "April",
        "May",
        "June",
        "July",
        "August",
        "September",
        "October",
        "November",
        "December",
    ];

    pub const WEEKDAYS: [&str; 7] =
        ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"];

    fn describe(self) -> (&'static str, RangeInclusive<i64>) {
        match self {
            Self::Era => ("era", 0..=1),
            Self::Year => ("year", -9999..=9999),
            Self::YearOfEra => ("year", 1..=10_000),
            Self::WeekBasedYear => ("week-based year", -9999..=9999),
            Self::Quarter => ("quarter", 1..=4),
            Self::Month => ("month", 1..=12),
            Self::WeekOfYear => ("week of the year", 1..=53),
            Self::WeekOfMonth => ("week of the month", 0..=6),
            Self::DayOfYear => ("day of the year", 1..=366),
            Self::DayOfMonth => ("day of the month", 1..=31),
            Self::DayOfWeek | Self::AlignedDayOfWeek => ("day of the week", 1..=7),
            Self::EpochDay => ("epoch day", -4_371_587..=2_932_896),
            Self::ModifiedJulianDay => ("modified Julian day", -4_331_000..=2_973_483),
            Self::HalfOfDay => ("AM or PM", 0..=1),
            Self::PeriodOfDay => ("period of the day", 0..=5),
            Self::Hour => ("hour", 0..=23),
            // The 1-based hours also allow 0, which Java parses as 24 or 12.
            Self::HourFromOne => ("hour", 0..=24),
            Self::HourOfHalfDay => ("hour", 0..=11),
            Self::HourOfHalfDayFromOne => ("hour", 0..=12),
            Self::Minute => ("minute", 0..=59),
            Self::Second => ("second", 0..=59),
            Self::Milli => ("millisecond", 0..=999),
            Self::Micro => ("microsecond", 0..=999_999),
            Self::Nano => ("nanosecond", 0..=999_999_999),
            Self::SecondOfDay => ("second of the day", 0..=86_399),
            Self::MilliOfDay => ("millisecond of the day", 0..=86_399_999),
            Self::NanoOfDay => ("nanosecond of the day", 0..=86_399_999_999_999),
        }
    }

    pub(super) fn name(self) -> &'static str {
        self.describe().0
    }

    pub(super) fn range(self) -> RangeInclusive<i64> {
        self.describe().1
    }

    /// Checks that `value` is in this field's range, and converts it to the integer type `T`.
    pub(super) fn check<T: TryFrom<i64>>(self, value: i64) -> Result<T> {
        let narrowed = T::try_from(value).ok().filter(|_| self.range().contains(&value));
        narrowed.ok_or(TimeError::FieldOutOfRange { field: self, value })
    }

    /// Reads this field from `date` or `time`. Returns `None` if the one that it belongs to is
    /// absent.
    pub(super) fn get(self, date: Option<Date>, time: Option<Time>) -> Option<i64> {
        date.and_then(|date| self.of_date(date)).or_else(|| self.of_time(time?))
    }

    fn of_date(self, date: Date) -> Option<i64> {
        let epoch_day = || date.duration_since(EPOCH.date()).as_hours() / 24;
        Some(match self {
            Self::Era => (date.year() > 0).into(),
            Self::Year => date.year().into(),
            Self::YearOfEra => date.era_year().0.into(),
            Self::WeekBasedYear => year_and_week(date).0.into(),
            Self::Quarter => i64::from(date.month() + 2) / 3,
            Self::Month => date.month().into(),
            Self::WeekOfYear => year_and_week(date).1.into(),
            Self::WeekOfMonth => i64::from(date.day() + days_to_saturday(date) + 6) / 7,
            Self::DayOfYear => date.day_of_year().into(),
            Self::DayOfMonth => date.day().into(),
            Self::DayOfWeek => date.weekday().to_sunday_one_offset().into(),
            Self::AlignedDayOfWeek => i64::from(date.day() - 1) % 7 + 1,
            Self::EpochDay => epoch_day(),
            Self::ModifiedJulianDay => epoch_day() + EPOCH_JULIAN_DAY,
            _ => return None,
        })
    }

    fn of_time(self, time: Time) -> Option<i64> {
        let (hour, nano) = (i64::from(time.hour()), i64::from(time.subsec_nanosecond()));
        let second_of_day = || time.duration_since(Time::midnight()).as_secs();
        Some(match self {
            Self::HalfOfDay => hour / 12,
            Self::PeriodOfDay => match (hour, time.minute()) {
                (0, 0) => 0,
                (6..12, _) => 1,
                (12, 0) => 2,
                (12..18, _) => 3,
                (18..21, _) => 4,
                _ => 5,
            },
            Self::Hour => hour,
            Self::HourFromOne => (hour + 23) % 24 + 1,
            Self::HourOfHalfDay => hour % 12,
            Self::HourOfHalfDayFromOne => (hour + 11) % 12 + 1,
            Self::Minute => time.minute().into(),
            Self::Second => time.second().into(),
            Self::Milli => nano / 1_000_000,
            Self::Micro => nano / 1000,
            Self::Nano => nano,
            Self::SecondOfDay => second_of_day(),
            Self::MilliOfDay => second_of_day() * 1000 + nano / 1_000_000,
            Self::NanoOfDay => second_of_day() * 1_000_000_000 + nano,
            _ => return None,
        })
    }

    /// Returns `local` with this field set to `value`. When the year or month changes, the day is
    /// clamped to the length of the new month.
    pub(super) fn set(self, local: DateTime, value: i64) -> Result<DateTime> {
        self.check::<i64>(value)?;
        let (year, month) = (i64::from(local.year()), i64::from(local.month()));
        let [hour, minute, second] = [local.hour(), local.minute(), local.second()].map(i64::from);
        let nano = i64::from(local.subsec_nanosecond());
        let on = |date: Date| date.to_datetime(local.time());
        let at = |time: Time| local.date().to_datetime(time);
        let epoch_day = |day: i64| on(EPOCH.date() + SignedDuration::from_hours(day * 24));
        Ok(match self {
            Self::Year => on(nearest_date(value, month, local.day().into())?),
            Self::Month => on(nearest_date(year, value, local.day().into())?),
            Self::DayOfMonth => on(date_of(year, month, value)?),
            Self::DayOfYear => {
                let moved = local.with().day_of_year(self.check(value)?).build();
                moved.map_err(|_| TimeError::NoLeapDay { year: local.year() })?
            }
            Self::EpochDay => epoch_day(value),
            Self::ModifiedJulianDay => epoch_day(value - EPOCH_JULIAN_DAY),
            Self::Hour => at(time_of(value, minute, second, nano)?),
            Self::Minute => at(time_of(hour, value, second, nano)?),
            Self::Second => at(time_of(hour, minute, value, nano)?),
            Self::Milli => at(time_of(hour, minute, second, value * 1_000_000)?),
            Self::Micro => at(time_of(hour, minute, second, value * 1000)?),
            Self::Nano => at(time_of(hour, minute, second, value)?),
            Self::SecondOfDay => at(Time::midnight() + SignedDuration::from_secs(value)),
            Self::MilliOfDay => at(Time::midnight() + SignedDuration::from_millis(value)),
            Self::NanoOfDay => at(Time::midnight() + SignedDuration::from_nanos(value)),
            _ => return Err(TimeError::Contradicted(self)),
        })
    }
}

fn days_to_saturday(date: Date) -> i8 {
    6 - date.weekday().to_sunday_zero_offset()
}

/// The week-based year and the week number of `date`. A week that spans New Year belongs to the
/// year of its Saturday.
fn year_and_week(date: Date) -> (i16, i16) {
    match date.day_of_year() + i16::from(days_to_saturday(date)) {
        saturday if saturday > date.days_in_year() => (date.year() + 1, 1),
        saturday => (date.year(), (saturday + 6) / 7),
    }
}

pub fn date_of(year: i64, month: i64, day: i64) -> Result<Date> {
    let year = Field::Year.check(year)?;
    let month = Field::Month.check(month)?;
    let day = Field::DayOfMonth.check(day)?;
    Date::new(year, month, day).map_err(|_| TimeError::NoSuchDay { year, month, day })
}

/// Like [`date_of`], but clamps a day past the end of the month to the month's last day.
pub fn nearest_date(year: i64, month: i64, day: i64) -> Result<Date> {
    let last = date_of(year, month, 1)?.days_in_month();
    date_of(year, month, last.min(Field::DayOfMonth.check(day)?).into())
}

pub fn time_of(hour: i64, minute: i64, second: i64, nano: i64) -> Result<Time> {
    Ok(Time::constant(
        Field::Hour.check(hour)?,
        Field::Minute.check(minute)?,
        Field::Second.check(second)?,
        Field::Nano.check(nano)?,
    ))
}
