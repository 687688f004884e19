//! The methods that add to, subtract from and truncate dates, times, periods and durations.

use crate::java::time::{Direction, Temporal, Unit};
use crate::runtime::builtins::row::Builtin;

/// Generates `plusDays`, `minusDays` and so on. For each unit and type, the table gives the results
/// of the manual's examples, which add and subtract 2.
macro_rules! shifts {
    ($($unit:ident($param:ident): $($kind:ident => $plus:literal, $minus:literal),+;)*) => {
        &[$($(
            shifts!(@ $kind, "plus", "Adds", Forward, $unit, $param, $plus),
            shifts!(@ $kind, "minus", "Subtracts", Back, $unit, $param, $minus),
        )+)*]
    };
    (@ $kind:ident, $prefix:literal, $verb:literal, $direction:ident, $unit:ident, $param:ident,
        $shows:literal
    ) => {
        row!(
            fn $kind, concat!($prefix, stringify!($unit)), ($param: Long) -> Self,
            concat!($verb, " a number of `", stringify!($param), "`, which may be negative."),
            concat!(".", $prefix, stringify!($unit), "(2)") => $shows,
            |this, call| this.shift(Direction::$direction, call.whole(0), Unit::$unit)?
        )
    };
}

pub const SHIFTS: &[Builtin] = shifts! {
    Years(years):
        LocalDate => "2026-03-15", "2022-03-15",
        LocalDateTime => "2026-03-15T14:30:45", "2022-03-15T14:30:45",
        ZonedDateTime => "2026-03-15T14:30:45+01:00[Europe/Rome]",
            "2022-03-15T14:30:45+01:00[Europe/Rome]",
        Period => "P3Y6M10D", "P-1Y6M10D";
    Months(months):
        LocalDate => "2024-05-15", "2024-01-15",
        LocalDateTime => "2024-05-15T14:30:45", "2024-01-15T14:30:45",
        ZonedDateTime => "2024-05-15T14:30:45+02:00[Europe/Rome]",
            "2024-01-15T14:30:45+01:00[Europe/Rome]",
        Period => "P1Y8M10D", "P1Y4M10D";
    Weeks(weeks):
        LocalDate => "2024-03-29", "2024-03-01",
        LocalDateTime => "2024-03-29T14:30:45", "2024-03-01T14:30:45",
        ZonedDateTime => "2024-03-29T14:30:45+01:00[Europe/Rome]",
            "2024-03-01T14:30:45+01:00[Europe/Rome]";
    Days(days):
        LocalDate => "2024-03-17", "2024-03-13",
        LocalDateTime => "2024-03-17T14:30:45", "2024-03-13T14:30:45",
        ZonedDateTime => "2024-03-17T14:30:45+01:00[Europe/Rome]",
            "2024-03-13T14:30:45+01:00[Europe/Rome]",
        Period => "P1Y6M12D", "P1Y6M8D",
        Duration => "PT98H30M", "PT2H30M";
    Hours(hours):
        LocalTime => "16:30:45", "12:30:45",
        LocalDateTime => "2024-03-15T16:30:45", "2024-03-15T12:30:45",
        ZonedDateTime => "2024-03-15T16:30:45+01:00[Europe/Rome]",
            "2024-03-15T12:30:45+01:00[Europe/Rome]",
        Duration => "PT52H30M", "PT48H30M";
    Minutes(minutes):
        LocalTime => "14:32:45", "14:28:45",
        LocalDateTime => "2024-03-15T14:32:45", "2024-03-15T14:28:45",
        ZonedDateTime => "2024-03-15T14:32:45+01:00[Europe/Rome]",
            "2024-03-15T14:28:45+01:00[Europe/Rome]",
        Duration => "PT50H32M", "PT50H28M";
    Seconds(seconds):
        LocalTime => "14:30:47", "14:30:43",
        LocalDateTime => "2024-03-15T14:30:47", "2024-03-15T14:30:43",
        ZonedDateTime => "2024-03-15T14:30:47+01:00[Europe/Rome]",
            "2024-03-15T14:30:43+01:00[Europe/Rome]",
        Instant => "2024-03-15T14:30:47Z", "2024-03-15T14:30:43Z",
        Duration => "PT50H30M2S", "PT50H29M58S";
    Millis(millis):
        Instant => "2024-03-15T14:30:45.002Z", "2024-03-15T14:30:44.998Z",
        Duration => "PT50H30M0.002S", "PT50H29M59.998S";
    Nanos(nanos):
        LocalTime => "14:30:45.000000002", "14:30:44.999999998",
        LocalDateTime => "2024-03-15T14:30:45.000000002", "2024-03-15T14:30:44.999999998",
        ZonedDateTime => "2024-03-15T14:30:45.000000002+01:00[Europe/Rome]",
            "2024-03-15T14:30:44.999999998+01:00[Europe/Rome]",
        Instant => "2024-03-15T14:30:45.000000002Z", "2024-03-15T14:30:44.999999998Z",
        Duration => "PT50H30M0.000000002S", "PT50H29M59.999999998S";
};

/// Generates `truncatedToDays`, `truncatedToHours` and so on, one for each unit and type.
macro_rules! truncations {
    ($($unit:ident, $what:literal: $($kind:ident => $shows:literal),+;)*) => {
        &[$($(row!(
            fn $kind, concat!("truncatedTo", stringify!($unit)), () -> Self,
            concat!("Rounds down to the start of the ", $what, "."),
            concat!(".withNano(123456789).truncatedTo", stringify!($unit), "()") => $shows,
            |this, _| this.truncated_to(Unit::$unit)?
        ),)+)*]
    };
}

pub const TRUNCATIONS: &[Builtin] = truncations! {
    Days, "day":
        LocalDateTime => "2024-03-15T00:00",
        ZonedDateTime => "2024-03-15T00:00+01:00[Europe/Rome]",
        Instant => "2024-03-15T00:00:00Z";
    Hours, "hour":
        LocalTime => "14:00",
        LocalDateTime => "2024-03-15T14:00",
        ZonedDateTime => "2024-03-15T14:00+01:00[Europe/Rome]",
        Instant => "2024-03-15T14:00:00Z";
    Minutes, "minute":
        LocalTime => "14:30",
        LocalDateTime => "2024-03-15T14:30",
        ZonedDateTime => "2024-03-15T14:30+01:00[Europe/Rome]",
        Instant => "2024-03-15T14:30:00Z";
    Seconds, "second":
        LocalTime => "14:30:45",
        LocalDateTime => "2024-03-15T14:30:45",
        ZonedDateTime => "2024-03-15T14:30:45+01:00[Europe/Rome]",
        Instant => "2024-03-15T14:30:45Z";
    Millis, "millisecond":
        LocalTime => "14:30:45.123",
        LocalDateTime => "2024-03-15T14:30:45.123",
        ZonedDateTime => "2024-03-15T14:30:45.123+01:00[Europe/Rome]",
        Instant => "2024-03-15T14:30:45.123Z";
    Micros, "microsecond":
        LocalTime => "14:30:45.123456",
        LocalDateTime => "2024-03-15T14:30:45.123456",
        ZonedDateTime => "2024-03-15T14:30:45.123456+01:00[Europe/Rome]",
        Instant => "2024-03-15T14:30:45.123456Z";
};

pub const ROWS: &[Builtin] = temporal_rows! {
    /// Adds a Duration, or a Period whose non-zero units this type supports.
    fn plus(amount: TemporalAmount) -> Self = |this, call| {
        this.shift_by(Direction::Forward, call.temporal(0)?)?
    };
    example ".plus(Duration.ofMinutes(90))" on
        LocalTime => "16:00:45",
        LocalDateTime => "2024-03-15T16:00:45",
        ZonedDateTime => "2024-03-15T16:00:45+01:00[Europe/Rome]",
        Instant => "2024-03-15T16:00:45Z";

    /// Adds a Period.
    fn plus(amount: TemporalAmount) -> Self = |this, call| {
        this.shift_by(Direction::Forward, call.temporal(0)?)?
    };
    example ".plus(Period.of(0, 1, 2))" on LocalDate => "2024-04-17";

    /// Adds another period, part by part.
    fn plus(other: TemporalAmount) -> Self = |this, call| {
        this.shift_by(Direction::Forward, call.temporal(0)?)?
    };
    example ".plus(Period.of(0, 7, 2))" on Period => "P1Y13M12D";

    /// Adds another duration.
    fn plus(other: Self) -> Self = |this, call| {
        this.shift_by(Direction::Forward, call.temporal(0)?)?
    };
    example ".plus(Duration.ofMinutes(90))" on Duration => "PT52H";

    /// Subtracts a Duration, or a Period whose non-zero units this type supports.
    fn minus(amount: TemporalAmount) -> Self = |this, call| this.shift_by(Direction::Back, call.temporal(0)?)?;
    example ".minus(Duration.ofMinutes(90))" on
        LocalTime => "13:00:45",
        LocalDateTime => "2024-03-15T13:00:45",
        ZonedDateTime => "2024-03-15T13:00:45+01:00[Europe/Rome]",
        Instant => "2024-03-15T13:00:45Z";

    /// Subtracts a Period.
    fn minus(amount: TemporalAmount) -> Self = |this, call| this.shift_by(Direction::Back, call.temporal(0)?)?;
    example ".minus(Period.of(0, 1, 2))" on LocalDate => "2024-02-13";

    /// Subtracts another period, part by part.
    fn minus(other: TemporalAmount) -> Self = |this, call| this.shift_by(Direction::Back, call.temporal(0)?)?;
    example ".minus(Period.of(0, 7, 2))" on Period => "P1Y-1M8D";

    /// Subtracts another duration.
    fn minus(other: Self) -> Self = |this, call| this.shift_by(Direction::Back, call.temporal(0)?)?;
    example ".minus(Duration.ofMinutes(90))" on Duration => "PT49H";
};
