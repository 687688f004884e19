//! The methods that construct dates and times, from numbers or from other dates and times.

use jiff::civil::DateTime;

use crate::java::time::{
    Direction, Duration, Field, Overlap, Temporal, Unit, Zone, Zoned, date_of, time_of,
};
use crate::runtime::builtins::call::Call;
use crate::runtime::builtins::row::Builtin;
use crate::runtime::value::Result;

pub const ROWS: &[Builtin] = temporal_rows! {
    /// Makes a time of day on the 24-hour clock.
    static of(hour: Int, minute: Int; second: Int, nano: Int) -> Self = |_, call| {
        let [hour, minute, second, nano] = call.wholes();
        time_of(hour, minute, second, nano)?
    };
    example ".of(14, 30)" on LocalTime => "14:30";

    /// Makes a date; January is month 1.
    static of(year: Int, month: Int, day: Int) -> Self = |_, call| {
        let [year, month, day] = call.wholes();
        date_of(year, month, day)?
    };
    example ".of(2024, 3, 15)" on LocalDate => "2024-03-15";

    /// Makes a date and time; January is month 1.
    static of(
        year: Int, month: Int, day: Int, hour: Int, minute: Int; second: Int, nano: Int
    ) -> Self = |_, call| local_of_numbers(call)?;
    example ".of(2024, 3, 15, 14, 30)" on LocalDateTime => "2024-03-15T14:30";

    /// Makes a date and time in a zone; a time in a daylight saving gap moves forward.
    static of(
        year: Int, month: Int, day: Int, hour: Int, minute: Int, second: Int, nano: Int,
        zoneId: ZoneId
    ) -> Self = |_, call| in_zone(local_of_numbers(call)?, call.zone(7)?)?;
    example ".of(2024, 3, 31, 2, 30, 0, 0, ZoneId.of('Europe/Rome'))" on
        ZonedDateTime => "2024-03-31T03:30+02:00[Europe/Rome]";

    /// Makes the time that is this many seconds after midnight.
    static ofSecondOfDay(second: Long) -> Self = |kind, call| {
        Temporal::origin(kind)?.with(Field::SecondOfDay, call.whole(0))?
    };
    example ".ofSecondOfDay(3661)" on LocalTime => "01:01:01";

    /// Makes the time that is this many nanoseconds after midnight.
    static ofNanoOfDay(nanoOfDay: Long) -> Self = |kind, call| {
        Temporal::origin(kind)?.with(Field::NanoOfDay, call.whole(0))?
    };
    example ".ofNanoOfDay(1500000000)" on LocalTime => "00:00:01.500";

    /// Makes the date that is this many days after 1970-01-01.
    static ofEpochDay(epochDay: Long) -> Self = |kind, call| {
        Temporal::origin(kind)?.with(Field::EpochDay, call.whole(0))?
    };
    example ".ofEpochDay(31)" on LocalDate => "1970-02-01";

    /// Makes a date from the number of the day in its year, counted from 1.
    static ofYearDay(year: Int, dayOfYear: Int) -> Self = |_, call| {
        let [year, day] = call.wholes();
        Temporal::LocalDate(date_of(year, 1, 1)?).with(Field::DayOfYear, day)?
    };
    example ".ofYearDay(2024, 60)" on LocalDate => "2024-02-29";

    /// Makes the date and time in UTC that is this long after the Unix epoch.
    static ofEpochSecond(second: Long; nano: Int) -> Self = |kind, call| {
        let [second, nano] = call.wholes();
        Temporal::after_origin(kind, second, Unit::Seconds)?.with(Field::Nano, nano)?
    };
    example ".ofEpochSecond(86400)" on LocalDateTime => "1970-01-02T00:00";

    /// Makes the instant that is this long after the Unix epoch.
    static ofEpochSecond(second: Long; nano: Int) -> Self = |kind, call| {
        let elapsed = Temporal::Duration(Duration::of(call.whole(0), call.whole(1))?);
        Temporal::origin(kind)?.shift_by(Direction::Forward, &elapsed)?
    };
    example ".ofEpochSecond(86400)" on Instant => "1970-01-02T00:00:00Z";

    /// Makes the instant that is this many milliseconds after the Unix epoch.
    static ofEpochMilli(milli: Long) -> Self = |kind, call| {
        Temporal::after_origin(kind, call.whole(0), Unit::Millis)?
    };
    example ".ofEpochMilli(1500)" on Instant => "1970-01-01T00:00:01.500Z";

    /// Joins a date and a time.
    static ofDateAndTime(date: LocalDate, time: LocalTime) -> Self = |_, call| {
        join(call.temporal(0)?, call.temporal(1)?)?
    };
    example ".ofDateAndTime(LocalDate.of(2024, 3, 15), LocalTime.of(14, 30))" on
        LocalDateTime => "2024-03-15T14:30";

    /// Joins a date, a time and a zone.
    static ofDateAndTime(date: LocalDate, time: LocalTime, zoneId: ZoneId) -> Self = |_, call| {
        in_zone(join(call.temporal(0)?, call.temporal(1)?)?, call.zone(2)?)?
    };
    example ".ofDateAndTime(LocalDate.of(2024, 3, 15), LocalTime.of(14, 30), ZoneId.of('Z'))" on
        ZonedDateTime => "2024-03-15T14:30Z";

    /// Places a date and time in a zone.
    static ofDateTime(dateTime: LocalDateTime, zoneId: ZoneId) -> Self = |_, call| {
        in_zone(call.temporal(0)?.local()?, call.zone(1)?)?
    };
    example ".ofDateTime(LocalDateTime.of(2024, 3, 15, 14, 30), ZoneId.of('Europe/Rome'))" on
        ZonedDateTime => "2024-03-15T14:30+01:00[Europe/Rome]";

    /// Returns the date and time in a zone at an instant.
    static ofInstant(instant: Instant, zoneId: ZoneId) -> Self = |kind, call| {
        call.temporal(0)?.seen_in(call.zone(1)?)?.convert(kind)?
    };
    example ".ofInstant(Instant.ofEpochSecond(0), ZoneId.of('Asia/Tokyo'))" on
        LocalDateTime => "1970-01-01T09:00",
        ZonedDateTime => "1970-01-01T09:00+09:00[Asia/Tokyo]";

    /// Joins the time to a date.
    fn atDate(date: LocalDate) -> LocalDateTime = |this, call| join(call.temporal(0)?, this)?;
    example ".atDate(LocalDate.of(2024, 3, 15))" on LocalTime => "2024-03-15T14:30:45";

    /// Joins the date to a time.
    fn atTime(time: LocalTime) -> LocalDateTime = |this, call| join(this, call.temporal(0)?)?;
    example ".atTime(LocalTime.of(14, 30))" on LocalDate => "2024-03-15T14:30";

    /// Returns the midnight that starts the day.
    fn atStartOfDay() -> LocalDateTime = |this, _| DateTime::from(this.date()?);
    example ".atStartOfDay()" on LocalDate => "2024-03-15T00:00";

    /// Returns the first moment of the day in a zone.
    fn atStartOfDayInZone(zoneId: ZoneId) -> ZonedDateTime = |this, call| {
        Zoned::start_of_day(this.date()?, call.zone(0)?)?
    };
    example ".atStartOfDayInZone(ZoneId.of('Europe/Rome'))" on
        LocalDate => "2024-03-15T00:00+01:00[Europe/Rome]";

    /// Places the date and time in a zone; a time that occurs twice gets the earlier offset.
    fn atZone(zoneId: ZoneId) -> ZonedDateTime = |this, call| {
        in_zone(this.local()?, call.zone(0)?)?
    };
    example ".atZone(ZoneId.of('Asia/Tokyo'))" on
        LocalDateTime => "2024-03-15T14:30:45+09:00[Asia/Tokyo]";

    /// Returns the date and time in a zone at this instant.
    fn atZone(zoneId: ZoneId) -> ZonedDateTime = |this, call| this.seen_in(call.zone(0)?)?;
    example ".atZone(ZoneId.of('Asia/Tokyo'))" on
        Instant => "2024-03-15T23:30:45+09:00[Asia/Tokyo]";

    /// Returns the date alone.
    fn toLocalDate() -> LocalDate = |this, _| this.date()?;
    example ".toLocalDate()" on LocalDateTime => "2024-03-15", ZonedDateTime => "2024-03-15";

    /// Returns the time of day alone.
    fn toLocalTime() -> LocalTime = |this, _| this.time()?;
    example ".toLocalTime()" on LocalDateTime => "14:30:45", ZonedDateTime => "14:30:45";

    /// Returns the date and time without the zone.
    fn toLocalDateTime() -> LocalDateTime = |this, _| this.local()?;
    example ".toLocalDateTime()" on ZonedDateTime => "2024-03-15T14:30:45";
};

fn local_of_numbers(call: Call) -> Result<DateTime> {
    let [year, month, day, hour, minute, second, nano] = call.wholes();
    Ok(date_of(year, month, day)?.to_datetime(time_of(hour, minute, second, nano)?))
}

fn join(date: &Temporal, time: &Temporal) -> Result<DateTime> {
    Ok(date.date()?.to_datetime(time.time()?))
}

fn in_zone(local: DateTime, zone: Zone) -> Result<Zoned> {
    Ok(Zoned::of(local, zone, Overlap::Earlier)?)
}
