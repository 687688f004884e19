//! The methods that compare two dates or times, or measure the time between them.

use std::cmp::Ordering;

use crate::java::time::{Period, Temporal};
use crate::runtime::builtins::row::Builtin;

/// Generates `isBefore`, `isAfter` and `isEqual`. The manual's example compares a value with itself
/// plus one `$step`, a unit such as "Days".
macro_rules! orderings {
    ($(
        $name:ident, $ordering:ident, $what:literal => $shows:literal:
        $($kind:ident $step:literal),+;
    )*) => {
        &[$($(row!(
            fn $kind, stringify!($name), (other: Self) -> Boolean,
            concat!("Returns whether this is ", $what, " `other`."),
            concat!(".", stringify!($name), "(", sample!($kind), ".plus", $step, "(1))") => $shows,
            |this, call| this.compare(call.temporal(0)?) == Some(Ordering::$ordering)
        ),)+)*]
    };
}

pub const ORDERINGS: &[Builtin] = orderings! {
    isBefore, Less, "earlier than" => "true":
        LocalTime "Hours", LocalDate "Days", LocalDateTime "Days", Instant "Seconds";
    isAfter, Greater, "later than" => "false":
        LocalTime "Hours", LocalDate "Days", LocalDateTime "Days", Instant "Seconds";
    isEqual, Equal, "the same as" => "false": LocalDate "Days", LocalDateTime "Days";
};

pub const ROWS: &[Builtin] = temporal_rows! {
    /// Returns the duration from this time to `end` on the same day.
    fn until(end: Self) -> Duration = |this, call| this.until(call.temporal(0)?)?;
    example ".until(LocalTime.of(16, 0))" on LocalTime => "PT1H29M15S";

    /// Returns the years, months and days from this date to `end`.
    fn until(end: Self) -> Period = |this, call| {
        Period::between(this.date()?, call.temporal(0)?.date()?)?
    };
    example ".until(LocalDate.of(2025, 12, 25))" on LocalDate => "P1Y9M10D";

    /// Returns the years, months and days from `start` to `end`.
    static between(start: LocalDate, end: LocalDate) -> Self = |_, call| {
        Period::between(call.temporal(0)?.date()?, call.temporal(1)?.date()?)?
    };
    example ".between(LocalDate.of(2024, 3, 15), LocalDate.of(2025, 12, 25))" on
        Period => "P1Y9M10D";

    /// Returns the exact time from `start` to `end`, which must both have a time of day.
    static between(start: Temporal, end: Temporal) -> Self = |_, call| {
        call.temporal(0)?.until(call.temporal(1)?)?
    };
    example ".between(LocalTime.of(9, 0), LocalTime.of(14, 30))" on Duration => "PT5H30M";
};
