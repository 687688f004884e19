//! The methods that parse and format dates and times.

use crate::java::time::Temporal;
use crate::runtime::builtins::row::Builtin;

macro_rules! parsers {
    ($($kind:ident: $text:literal;)*) => {
        &[$(row!(
            static $kind, "parse", (text: String) -> Self,
            "Parses ISO 8601 text, such as `toString()` gives.",
            concat!(".parse('", $text, "')") => $text,
            |kind, call| Temporal::parse(kind, call.text(0)?)?
        ),)*]
    };
}

pub const PARSERS: &[Builtin] = parsers! {
    LocalTime: "14:30:45";
    LocalDate: "2024-03-15";
    LocalDateTime: "2024-03-15T14:30:45";
    ZonedDateTime: "2024-03-15T14:30:45+01:00[Europe/Rome]";
    Instant: "2024-03-15T14:30:45Z";
    Period: "P1Y6M10D";
    Duration: "PT50H30M";
};

pub const ROWS: &[Builtin] = temporal_rows! {
    /// Formats the value with a Java `DateTimeFormatter` pattern, with names in English.
    fn format(format: String) -> String = |this, call| this.format(call.text(0)?)?;
    example ".format('[EEE d MMM yyyy][, h:mm a][ z]')" on
        LocalDate => "Fri 15 Mar 2024",
        LocalDateTime => "Fri 15 Mar 2024, 2:30 PM",
        ZonedDateTime => "Fri 15 Mar 2024, 2:30 PM CET";

    /// Formats the time with a Java `DateTimeFormatter` pattern.
    fn format(format: String) -> String = |this, call| this.format(call.text(0)?)?;
    example ".format('h:mm a')" on LocalTime => "2:30 PM";

    /// Parses text with a Java `DateTimeFormatter` pattern, with names in English.
    static parseWithFormat(text: String, format: String) -> Self = |kind, call| {
        Temporal::parse_with_pattern(kind, call.text(0)?, call.text(1)?)?
    };
    example ".parseWithFormat('15/3/24 2:30 PM CET', 'd/M/yy h:mm a z')" on
        LocalTime => "14:30",
        LocalDate => "2024-03-15",
        LocalDateTime => "2024-03-15T14:30",
        ZonedDateTime => "2024-03-15T14:30+01:00[Europe/Paris]";
};
