//! The methods that get or replace a field of a date or time, such as its year or hour.

use crate::java::time::{Field, Temporal, Unit};
use crate::runtime::builtins::row::Builtin;

/// Generates the getters that return an int field, such as `getYear`.
macro_rules! getters {
    ($($name:ident, $field:ident, $what:literal: $($kind:ident),+ => $shows:literal;)*) => {
        &[$($(row!(
            fn $kind, stringify!($name), () -> Int, concat!("Returns the ", $what, "."),
            concat!(".", stringify!($name), "()") => $shows,
            |this, _| this.get(Field::$field)? as i32
        ),)+)*]
    };
}

pub const GETTERS: &[Builtin] = getters! {
    getYear, Year, "year": LocalDate, LocalDateTime, ZonedDateTime => "2024";
    getMonthValue, Month, "month, from 1 for January":
        LocalDate, LocalDateTime, ZonedDateTime => "3";
    getDayOfMonth, DayOfMonth, "day of the month": LocalDate, LocalDateTime, ZonedDateTime => "15";
    getDayOfYear, DayOfYear, "day of the year, from 1":
        LocalDate, LocalDateTime, ZonedDateTime => "75";
    getHour, Hour, "hour, from 0 to 23": LocalTime, LocalDateTime, ZonedDateTime => "14";
    getMinute, Minute, "minute of the hour": LocalTime, LocalDateTime, ZonedDateTime => "30";
    getSecond, Second, "second of the minute": LocalTime, LocalDateTime, ZonedDateTime => "45";
    toSecondOfDay, SecondOfDay, "seconds since midnight": LocalTime => "52245";
};

/// Generates `withYear`, `withHour` and so on, which return a copy with one field changed.
macro_rules! setters {
    ($(
        $field:ident($param:ident = $value:literal), $what:literal:
        $($kind:ident => $shows:literal),+;
    )*) => {
        &[$($(row!(
            fn $kind, concat!("with", stringify!($field)), ($param: Int) -> Self,
            concat!("Returns a copy with a different ", $what, "."),
            concat!(".with", stringify!($field), "(", $value, ")") => $shows,
            |this, call| this.with(Field::$field, call.whole(0))?
        ),)+)*]
    };
}

pub const SETTERS: &[Builtin] = setters! {
    Year(year = 2030), "year; 29 February may become the 28th":
        LocalDate => "2030-03-15",
        LocalDateTime => "2030-03-15T14:30:45",
        ZonedDateTime => "2030-03-15T14:30:45+01:00[Europe/Rome]";
    Month(month = 7), "month; the day is clamped to that month's length":
        LocalDate => "2024-07-15",
        LocalDateTime => "2024-07-15T14:30:45",
        ZonedDateTime => "2024-07-15T14:30:45+02:00[Europe/Rome]";
    DayOfMonth(day = 1), "day of the month":
        LocalDate => "2024-03-01",
        LocalDateTime => "2024-03-01T14:30:45",
        ZonedDateTime => "2024-03-01T14:30:45+01:00[Europe/Rome]";
    DayOfYear(day = 60), "day of the year":
        LocalDate => "2024-02-29",
        LocalDateTime => "2024-02-29T14:30:45",
        ZonedDateTime => "2024-02-29T14:30:45+01:00[Europe/Rome]";
    Hour(hour = 9), "hour":
        LocalTime => "09:30:45",
        LocalDateTime => "2024-03-15T09:30:45",
        ZonedDateTime => "2024-03-15T09:30:45+01:00[Europe/Rome]";
    Minute(minute = 5), "minute":
        LocalTime => "14:05:45",
        LocalDateTime => "2024-03-15T14:05:45",
        ZonedDateTime => "2024-03-15T14:05:45+01:00[Europe/Rome]";
    Second(second = 5), "second":
        LocalTime => "14:30:05",
        LocalDateTime => "2024-03-15T14:30:05",
        ZonedDateTime => "2024-03-15T14:30:05+01:00[Europe/Rome]";
    Milli(milli = 5), "fraction of the second, in milliseconds":
        Instant => "2024-03-15T14:30:45.005Z";
    Micro(micro = 5), "fraction of the second, in microseconds":
        Instant => "2024-03-15T14:30:45.000005Z";
    Nano(nano = 5), "fraction of the second, in nanoseconds":
        LocalTime => "14:30:45.000000005",
        LocalDateTime => "2024-03-15T14:30:45.000000005",
        ZonedDateTime => "2024-03-15T14:30:45.000000005+01:00[Europe/Rome]",
        Instant => "2024-03-15T14:30:45.000000005Z";
};

pub const ROWS: &[Builtin] = temporal_rows! {
    /// Returns the name of the month, in capitals.
    fn getMonth() -> String = |this, _| this.name_of(Field::Month)?.to_ascii_uppercase();
    example ".getMonth()" on
        LocalDate => "MARCH",
        LocalDateTime => "MARCH",
        ZonedDateTime => "MARCH";

    /// Returns the name of the day, in capitals.
    fn getDayOfWeek() -> String = |this, _| this.name_of(Field::DayOfWeek)?.to_ascii_uppercase();
    example ".getDayOfWeek()" on
        LocalDate => "FRIDAY",
        LocalDateTime => "FRIDAY",
        ZonedDateTime => "FRIDAY";

    /// Returns the fraction of the second, in nanoseconds.
    fn getNano() -> Int = |this, _| this.time()?.subsec_nanosecond();
    example ".plusNanos(5).getNano()" on
        LocalTime => "5",
        LocalDateTime => "5",
        ZonedDateTime => "5";

    /// Returns the nanoseconds since midnight.
    fn toNanoOfDay() -> Long = |this, _| this.get(Field::NanoOfDay)?;
    example ".toNanoOfDay()" on LocalTime => "52245000000000";

    /// Returns the days since 1970-01-01.
    fn toEpochDay() -> Long = |this, _| this.get(Field::EpochDay)?;
    example ".toEpochDay()" on LocalDate => "19797";

    /// Returns whether the year has a 29 February.
    fn isLeapYear() -> Boolean = |this, _| this.date()?.in_leap_year();
    example ".isLeapYear()" on LocalDate => "true";

    /// Returns the number of days in the month.
    fn lengthOfMonth() -> Int = |this, _| i32::from(this.date()?.days_in_month());
    example ".lengthOfMonth()" on LocalDate => "31";

    /// Returns the number of days in the year.
    fn lengthOfYear() -> Int = |this, _| i32::from(this.date()?.days_in_year());
    example ".lengthOfYear()" on LocalDate => "366";

    /// Returns the whole seconds since the Unix epoch, rounded down.
    fn getEpochSecond() -> Long = |this, _| this.since_epoch()?.seconds();
    example ".getEpochSecond()" on Instant => "1710513045";

    /// Returns the fraction of the second, in nanoseconds.
    fn getNano() -> Int = |this, _| this.since_epoch()?.nano();
    example ".plusMillis(5).getNano()" on Instant => "5000000";

    /// Returns the whole milliseconds since the Unix epoch, rounded down.
    fn toEpochMilli() -> Long = |this, _| {
        this.truncated_to(Unit::Millis)?.since_epoch()?.count(Unit::Millis)?
    };
    example ".toEpochMilli()" on Instant => "1710513045000";
};

pub const ADDITIONS: &[Builtin] = temporal_rows! {
    added;

    /// Returns the whole seconds since the start of 1970 in UTC, rounded down.
    fn toEpochSecond() -> Long = |this, _| this.since_epoch()?.seconds();
    example ".toEpochSecond()" on ZonedDateTime => "1710509445";

    /// Returns the same moment as an instant.
    fn toInstant() -> Instant = |this, _| this.convert(TemporalKind::Instant)?;
    example ".toInstant()" on ZonedDateTime => "2024-03-15T13:30:45Z";
};
