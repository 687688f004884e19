//! Tests of formatting and parsing with date patterns.

use proptest::prelude::*;

use crate::java::time::Field::{EpochDay, SecondOfDay};
use crate::java::time::Temporal;
use crate::java::time::TemporalKind::{LocalDate, LocalDateTime, LocalTime, ZonedDateTime};
use crate::java::time::tests::{shown, value};

const SAMPLE: &str = "2024-12-29T15:04:05.012345678-08:00[America/Los_Angeles]";

#[test]
fn each_letter_writes_its_field() {
    for (pattern, expected) in [
        ("G GGGG y yy uuuuu", "AD Anno Domini 2024 24 02024"),
        ("M MM MMM MMMM MMMMM QQQ QQQQ", "12 12 Dec December D Q4 4th quarter"),
        ("d D E EEEE e g", "29 364 Sun Sunday 1 60673"),
        ("YYYY-ww W", "2025-01 5"),
        ("H k K hh:mm:ss a B", "15 15 3 03:04:05 PM in the afternoon"),
        ("S SSS n A", "0 012 12345678 54245012"),
        ("X XX XXX Z O OOOO", "-08 -0800 -08:00 -0800 GMT-8 GMT-08:00"),
        ("VV z zzzz v", "America/Los_Angeles PST Pacific Standard Time PT"),
        ("h 'o''clock' '' pppd", "3 o'clock '  29"),
    ] {
        assert_eq!(shown(value(ZonedDateTime, SAMPLE).format(pattern)), expected);
    }
}

#[test]
fn a_missing_field_is_an_error_unless_it_is_optional() {
    let date = value(LocalDate, "2024-05-06");
    assert_eq!(shown(date.format("d/M HH")), "LocalDate has no hour");
    assert_eq!(shown(date.format("d/M[ HH]")), "6/5");
}

#[test]
fn a_bad_pattern_is_explained() {
    for (pattern, problem) in [
        ("yyyy-MM-ddTHH", "'T' is not a pattern letter; put text in single quotes"),
        ("ddd", "'ddd' has the wrong number of letters"),
        ("'open", "a quote is not closed"),
        ("d]", "']' has no '[' before it"),
        (&"[".repeat(40), "sections are nested more than 32 deep"),
    ] {
        let expected = format!("invalid date pattern '{pattern}': {problem}");
        assert_eq!(shown(value(ZonedDateTime, SAMPLE).format(pattern)), expected);
    }
}

#[test]
fn fields_resolve_to_a_value() {
    for (kind, text, pattern, expected) in [
        (LocalDate, "20240506", "yyyyMMdd", "2024-05-06"),
        (LocalDate, "6 May 99", "d MMM yy", "2099-05-06"),
        (LocalDate, "31/02/2023", "dd/MM/yyyy", "2023-02-28"),
        (LocalDate, "2024-060", "yyyy-DDD", "2024-02-29"),
        (LocalDate, "2025-01 Sun", "YYYY-ww E", "2024-12-29"),
        (LocalDate, "15.3.44 BC", "d.M.y G", "-0043-03-15"),
        (LocalTime, "12:05 AM", "h:mm a", "00:05"),
        (LocalTime, "7", "H[:mm]", "07:00"),
        (LocalDateTime, "2024-12-31 24:00", "yyyy-MM-dd HH:mm", "2025-01-01T00:00"),
        (ZonedDateTime, "1/7/2024 9 +0530", "d/M/y H Z", "2024-07-01T09:00+05:30"),
        (ZonedDateTime, "1/7/2024 9 CEST", "d/M/y H z", "2024-07-01T09:00+02:00[Europe/Paris]"),
        (ZonedDateTime, "1/1/2024 9 CET", "d/M/y H z", "2024-01-01T09:00+01:00[Europe/Paris]"),
        (ZonedDateTime, "Japan,1/7/2024 9", "VV,d/M/y H", "2024-07-01T09:00+09:00[Japan]"),
    ] {
        assert_eq!(shown(Temporal::parse_with_pattern(kind, text, pattern)), expected);
    }
}

#[test]
fn text_that_does_not_fit_is_refused_with_the_reason() {
    for (kind, text, pattern, reason) in [
        (LocalDate, "2024-5-6", "y-MM-dd", "expected the month in 2 digits at character 6"),
        (LocalDate, "Tue 6/5/2024", "E d/M/y", "the day of the week contradicts the rest"),
        (LocalDate, "5/2024", "M/y", "it does not give a whole date"),
        (ZonedDateTime, "6/5/2024 9", "d/M/y H", "it does not give a time zone or an offset"),
    ] {
        let expected = format!("cannot parse '{text}' as {}: {reason}", kind.name());
        assert_eq!(shown(Temporal::parse_with_pattern(kind, text, pattern)), expected);
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(256))]

    #[test]
    fn written_text_reads_back(day in -700_000..2_900_000_i64, second in 0..86_400_i64) {
        let date = Temporal::origin(LocalDateTime)?.with(EpochDay, day)?;
        let local = date.with(SecondOfDay, second)?;
        for pattern in ["uuuuMMddHHmmss", "EEEE d MMMM y G h:m:s a", "Y w e k m s", "y M W E N"] {
            let text = local.format(pattern)?;
            prop_assert_eq!(&Temporal::parse_with_pattern(LocalDateTime, &text, pattern)?, &local);
        }
    }
}
