//! The methods specific to `Period` and `Duration`.

use crate::java::time::{Duration, Period, Temporal, Unit};
use crate::runtime::builtins::row::Builtin;

/// Generates the static constructors `ofDays`, `ofHours` and so on, one for each type and unit.
macro_rules! makers {
    ($($kind:ident: $unit:ident($param:ident: $ty:ident) => $shows:literal;)*) => {
        &[$(row!(
            static $kind, concat!("of", stringify!($unit)), ($param: $ty) -> Self,
            concat!("Makes an amount from a number of `", stringify!($param), "`."),
            concat!(".of", stringify!($unit), "(2)") => $shows,
            |kind, call| Temporal::after_origin(kind, call.whole(0), Unit::$unit)?
        ),)*]
    };
}

pub const MAKERS: &[Builtin] = makers! {
    Period: Years(years: Int) => "P2Y";
    Period: Months(months: Int) => "P2M";
    Period: Weeks(weeks: Int) => "P14D";
    Period: Days(days: Int) => "P2D";
    Duration: Days(days: Long) => "PT48H";
    Duration: Hours(hours: Long) => "PT2H";
    Duration: Minutes(minutes: Long) => "PT2M";
    Duration: Seconds(seconds: Long) => "PT2S";
    Duration: Millis(millis: Long) => "PT0.002S";
    Duration: Nanos(nanos: Long) => "PT0.000000002S";
};

/// Generates `Duration`'s `toDays`, `toHours` and so on, one for each unit.
macro_rules! counters {
    ($($unit:ident, $what:literal => $shows:literal;)*) => {
        &[$(row!(
            fn Duration, concat!("to", stringify!($unit)), () -> Long,
            concat!("Returns the length in whole ", $what, "."),
            concat!(".to", stringify!($unit), "()") => $shows,
            |this, _| this.duration()?.count(Unit::$unit)?
        ),)*]
    };
}

pub const COUNTERS: &[Builtin] = counters! {
    Days, "days of 24 hours" => "2";
    Hours, "hours" => "50";
    Minutes, "minutes" => "3030";
    Millis, "milliseconds" => "181800000";
    Nanos, "nanoseconds" => "181800000000000";
};

pub const PERIOD: &[Builtin] = temporal_rows! {
    /// Makes a period from years, months and days, without normalizing them.
    static of(years: Int, months: Int, days: Int) -> Self = |_, call| {
        Period { years: call.arg(0)?, months: call.arg(1)?, days: call.arg(2)? }
    };
    example ".of(1, 14, 40)" on Period => "P1Y14M40D";

    /// Returns the years part.
    fn getYears() -> Int = |this, _| this.period()?.years;
    example ".getYears()" on Period => "1";

    /// Returns the months part.
    fn getMonths() -> Int = |this, _| this.period()?.months;
    example ".getMonths()" on Period => "6";

    /// Returns the days part.
    fn getDays() -> Int = |this, _| this.period()?.days;
    example ".getDays()" on Period => "10";

    /// Returns a copy with a different years part.
    fn withYears(years: Int) -> Self = |this, call| {
        Period { years: call.arg(0)?, ..this.period()? }
    };
    example ".withYears(2)" on Period => "P2Y6M10D";

    /// Returns a copy with a different months part.
    fn withMonths(months: Int) -> Self = |this, call| {
        Period { months: call.arg(0)?, ..this.period()? }
    };
    example ".withMonths(2)" on Period => "P1Y2M10D";

    /// Returns a copy with a different days part.
    fn withDays(days: Int) -> Self = |this, call| Period { days: call.arg(0)?, ..this.period()? };
    example ".withDays(2)" on Period => "P1Y6M2D";

    /// Returns the years and months together, in months.
    fn toTotalMonths() -> Long = |this, _| this.period()?.total_months();
    example ".toTotalMonths()" on Period => "18";

    /// Carries each twelve months into a year, and leaves the days unchanged.
    fn normalized() -> Self = |this, _| this.period()?.normalized()?;
    example ".withMonths(14).normalized()" on Period => "P2Y2M10D";

    /// Returns whether every part is zero.
    fn isZero() -> Boolean = |this, _| this.period()? == Period::default();
    example ".isZero()" on Period => "false";

    /// Returns whether any part is below zero.
    fn isNegative() -> Boolean = |this, _| this.period()?.is_negative();
    example ".withDays(-1).isNegative()" on Period => "true";

    /// Changes the sign of every part.
    fn negated() -> Self = |this, _| this.period()?.times(-1)?;
    example ".negated()" on Period => "P-1Y-6M-10D";

    /// Multiplies the years, months and days by `scalar`.
    fn multipliedBy(scalar: Int) -> Self = |this, call| this.period()?.times(call.whole(0))?;
    example ".multipliedBy(2)" on Period => "P2Y12M20D";
};

pub const DURATION: &[Builtin] = temporal_rows! {
    /// Makes a duration from the sum of `seconds` and `nanos`.
    static ofSecondsAndNanos(seconds: Long, nanos: Long) -> Self = |_, call| {
        Duration::of(call.whole(0), call.whole(1))?
    };
    example ".ofSecondsAndNanos(90, 500000000)" on Duration => "PT1M30.5S";

    /// Returns the length in whole seconds, rounded down.
    fn getSeconds() -> Long = |this, _| this.duration()?.seconds();
    example ".getSeconds()" on Duration => "181800";

    /// Returns the nanoseconds beyond `getSeconds()`, which are never negative.
    fn getNano() -> Int = |this, _| this.duration()?.nano();
    example ".plusMillis(5).getNano()" on Duration => "5000000";

    /// Returns a copy with different whole seconds and the same fraction of a second.
    fn withSeconds(seconds: Long) -> Self = |this, call| {
        Duration::of(call.whole(0), this.duration()?.nano().into())?
    };
    example ".withSeconds(90)" on Duration => "PT1M30S";

    /// Returns a copy with a different fraction of a second.
    fn withNanos(nanos: Int) -> Self = |this, call| this.duration()?.with_nano(call.whole(0))?;
    example ".withNanos(5)" on Duration => "PT50H30M0.000000005S";

    /// Returns whether the length is zero.
    fn isZero() -> Boolean = |this, _| this.duration()? == Duration::ZERO;
    example ".isZero()" on Duration => "false";

    /// Returns whether the length is below zero.
    fn isNegative() -> Boolean = |this, _| this.duration()? < Duration::ZERO;
    example ".minusDays(3).isNegative()" on Duration => "true";

    /// Changes the sign.
    fn negated() -> Self = |this, _| this.duration()?.times(-1)?;
    example ".negated()" on Duration => "PT-50H-30M";

    /// Returns the length without its sign.
    fn abs() -> Self = |this, _| this.duration()?.abs()?;
    example ".negated().abs()" on Duration => "PT50H30M";

    /// Multiplies the length.
    fn multipliedBy(amount: Long) -> Self = |this, call| this.duration()?.times(call.whole(0))?;
    example ".multipliedBy(2)" on Duration => "PT101H";

    /// Divides the length, to the nanosecond.
    fn dividedBy(amount: Long) -> Self = |this, call| this.duration()?.divided_by(call.whole(0))?;
    example ".dividedBy(4)" on Duration => "PT12H37M30S";
};
