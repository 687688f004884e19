//! Tests of the edge cases in date and time parsing, printing, ordering, arithmetic and zones.

use std::cmp::Ordering;

use super::Direction::{Back, Forward};
use super::TemporalKind::{
    Duration, Instant, LocalDate, LocalDateTime, LocalTime, Period, ZoneId, ZonedDateTime,
};
use super::{Field, Overlap, Result, Temporal, TemporalKind, Unit, Zone, Zoned};

pub fn value(kind: TemporalKind, text: &str) -> Temporal {
    Temporal::parse(kind, text).unwrap()
}

/// Renders a result as its value's text or its error's message, so that tests can compare either.
pub fn shown(result: Result<impl ToString>) -> String {
    result.map_or_else(|error| error.to_string(), |value| value.to_string())
}

fn in_new_york(local: &str) -> Temporal {
    let local = value(LocalDateTime, local).local().unwrap();
    let zone = Zone::of("America/New_York").unwrap();
    Temporal::ZonedDateTime(Zoned::of(local, zone, Overlap::Earlier).unwrap())
}

#[test]
fn text_is_shown_in_its_shortest_standard_form() {
    for (kind, text, expected) in [
        (LocalTime, "10:15:00", "10:15"),
        (LocalTime, "10:15:00.5", "10:15:00.500"),
        (LocalTime, "10:15:00.0000001", "10:15:00.000000100"),
        (LocalDate, "-0044-03-15", "-0044-03-15"),
        (LocalDateTime, "2024-02-29t23:59:59", "2024-02-29T23:59:59"),
        (Instant, "2024-01-01T00:00:00+01:00", "2023-12-31T23:00:00Z"),
        (ZonedDateTime, "2024-07-01T12:00Z[Europe/Rome]", "2024-07-01T14:00+02:00[Europe/Rome]"),
        (ZonedDateTime, "2024-07-01T12:00+00:00", "2024-07-01T12:00Z"),
        (Instant, "2016-12-31T23:59:60Z", "2016-12-31T23:59:59Z"),
        (Instant, "2016-12-31T24:00:00Z", "2017-01-01T00:00:00Z"),
        (Period, "-P1y-2M1W", "P-1Y2M-7D"),
        (Period, "P0Y", "P0D"),
        (Duration, "P1DT90M", "PT25H30M"),
        (Duration, "PT-0,5S", "PT-0.5S"),
        (Duration, "-PT1M10.25S", "PT-1M-10.25S"),
        (Duration, "PT0H", "PT0S"),
        (ZoneId, "GMT+2", "GMT+02:00"),
        (ZoneId, "UTC-00:00", "UTC"),
        (ZoneId, "-0330", "-03:30"),
    ] {
        assert_eq!(shown(Temporal::parse(kind, text)), expected);
    }
}

#[test]
fn bad_text_is_refused_with_the_reason() {
    for (kind, text, reason) in [
        (LocalDate, "2023-02-29", "February 2023 has no day 29"),
        (LocalDate, "2023-2-1", "expected two digits at character 6"),
        (LocalDate, "+12345-01-01", "the year must be from -9999 to 9999, not 12345"),
        (LocalTime, "24:00", "the hour must be from 0 to 23, not 24"),
        (LocalTime, "10:15é", "expected no more text at character 6"),
        (
            Instant,
            "2024-01-01T00:00:00+0100",
            "expected Z or an offset like +01:00 at character 20",
        ),
        (Duration, "P1DT", "expected a number followed by H, M or S at character 5"),
        (Period, "P3000000000D", "the result is too large for a Period"),
        (ZoneId, "europe/rome", "unknown time zone 'europe/rome'"),
        (ZoneId, "+18:01", "unknown time zone '+18:01'"),
    ] {
        let expected = format!("cannot parse '{text}' as {}: {reason}", kind.name());
        assert_eq!(shown(Temporal::parse(kind, text)), expected);
    }
}

#[test]
fn the_last_second_of_9999_exists_in_every_zone() {
    let last = value(Instant, "9999-12-31T23:59:59Z");
    assert_eq!(
        shown(last.seen_in(Zone::of("America/New_York").unwrap())),
        "9999-12-31T18:59:59-05:00[America/New_York]"
    );
    assert_eq!(
        shown(last.shift(Forward, 1, Unit::Seconds)),
        "the result is outside the years -9999 to 9999"
    );
}

#[test]
fn one_instant_in_two_zones_is_ordered_but_not_equal() {
    let west = value(ZonedDateTime, "2024-01-01T12:00Z");
    let east = value(ZonedDateTime, "2024-01-01T13:00+01:00");
    assert_ne!(west, east);
    assert_eq!(west.compare(&east), Some(Ordering::Less));
}

#[test]
fn periods_and_values_of_different_types_have_no_order() {
    assert_eq!(value(Period, "P1D").compare(&value(Period, "P2D")), None);
    assert_eq!(value(LocalTime, "10:00").compare(&value(Duration, "PT1H")), None);
}

#[test]
fn a_day_past_the_end_of_a_month_becomes_its_last() {
    let date = value(LocalDate, "2024-01-31");
    assert_eq!(shown(date.shift(Forward, 1, Unit::Months)), "2024-02-29");
    assert_eq!(shown(date.with(Field::Month, 4)), "2024-04-30");
    assert_eq!(shown(date.shift_by(Forward, &value(Period, "P1M-1D"))), "2024-02-28");
}

#[test]
fn a_period_between_dates_counts_whole_months_first() {
    for (start, end, expected) in [
        ("2023-01-31", "2023-03-01", "P1M1D"),
        ("2023-03-31", "2023-02-28", "P-1M-3D"),
        ("2020-02-29", "2024-02-28", "P3Y11M30D"),
    ] {
        let [start, end] = [start, end].map(|text| value(LocalDate, text).date().unwrap());
        assert_eq!(shown(super::Period::between(start, end)), expected);
    }
}

#[test]
fn a_time_of_day_wraps_around_midnight() {
    let time = value(LocalTime, "23:00");
    assert_eq!(shown(time.shift(Forward, 2, Unit::Hours)), "01:00");
    assert_eq!(shown(time.shift(Back, i64::MIN, Unit::Hours)), "07:00");
}

#[test]
fn a_skipped_time_moves_on_by_the_length_of_the_gap() {
    let skipped = in_new_york("2024-03-10T02:30");
    assert_eq!(skipped.to_string(), "2024-03-10T03:30-04:00[America/New_York]");
}

#[test]
fn a_day_keeps_the_clock_time_and_24_hours_do_not() {
    let noon = in_new_york("2024-03-09T12:00");
    assert_eq!(noon.shift(Forward, 1, Unit::Days), Ok(in_new_york("2024-03-10T12:00")));
    assert_eq!(noon.shift(Forward, 24, Unit::Hours), Ok(in_new_york("2024-03-10T13:00")));
}

#[test]
fn a_repeated_time_keeps_its_offset_when_changed() {
    let second_time = in_new_york("2024-11-03T01:30").shift(Forward, 1, Unit::Hours).unwrap();
    assert_eq!(
        shown(second_time.truncated_to(Unit::Hours)),
        "2024-11-03T01:00-05:00[America/New_York]"
    );
}

#[test]
fn a_day_whose_midnight_is_skipped_starts_when_the_gap_ends() {
    let date = value(LocalDate, "1919-03-31").date().unwrap();
    let start = Zoned::start_of_day(date, Zone::of("America/Toronto").unwrap());
    assert_eq!(
        shown(start.map(Temporal::ZonedDateTime)),
        "1919-03-31T00:30-04:00[America/Toronto]"
    );
}

#[test]
fn a_negative_duration_rounds_its_seconds_down() {
    let duration = value(Duration, "PT-1.2505S").duration().unwrap();
    assert_eq!((duration.seconds(), duration.nano()), (-2, 749_500_000));
    assert_eq!(duration.count(Unit::Millis), Ok(-1250));
}

#[test]
fn an_amount_must_suit_what_it_is_added_to() {
    let (date, instant) = (value(LocalDate, "2024-01-01"), value(Instant, "2024-01-01T00:00:00Z"));
    assert!(date.shift_by(Forward, &value(Duration, "PT24H")).is_err());
    assert_eq!(shown(instant.shift_by(Back, &value(Period, "P1D"))), "2023-12-31T00:00:00Z");
    assert_eq!(shown(instant.shift_by(Back, &value(Period, "P1M"))), "Instant has no months");
}

#[test]
fn the_largest_counts_overflow_as_errors() {
    for kind in [LocalDate, LocalDateTime, ZonedDateTime, Period, Duration] {
        for count in [i64::MIN, i64::MAX] {
            for unit in [Unit::Hours, Unit::Days, Unit::Weeks, Unit::Years] {
                assert!(Temporal::origin(kind).unwrap().shift(Back, count, unit).is_err());
            }
        }
    }
}

#[test]
fn day_numbers_reach_both_ends_of_the_calendar() {
    let date = Temporal::origin(LocalDate).unwrap();
    for field in [Field::EpochDay, Field::ModifiedJulianDay] {
        assert_eq!(shown(date.with(field, *field.range().start())), "-9999-01-01");
        assert_eq!(shown(date.with(field, *field.range().end())), "9999-12-31");
    }
}

#[test]
fn every_listed_region_can_be_loaded() {
    let ids = Zone::region_ids();
    assert!(ids.len() > 500);
    assert_eq!(ids.iter().find(|id| Zone::region(id).is_none()), None);
}

#[test]
fn only_a_zone_that_never_changes_normalizes_to_an_offset() {
    let normalized = |id| Zone::of(id).unwrap().normalized().id().to_owned();
    assert_eq!(["UTC", "Etc/GMT-2", "Asia/Tokyo"].map(normalized), ["Z", "+02:00", "Asia/Tokyo"]);
}
