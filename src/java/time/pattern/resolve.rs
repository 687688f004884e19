//! The second phase of parsing with a date pattern: combines the parsed fields into a value.
//!
//! The date and the time are each built from the first sufficient set of fields. Any other fields,
//! such as a day of the week, must then agree with the result.

use jiff::Span;
use jiff::civil::{Date, Time};
use jiff::tz::Offset;

use crate::java::time::field::nearest_date;
use crate::java::time::zoned::{EPOCH, since_epoch};
use crate::java::time::{
    Field, Overlap, Result, Temporal, TemporalKind, TimeError, Zone, Zoned, date_of, time_of,
};

/// The fields, offsets and zones parsed so far. They are kept in order, so that those of an
/// optional section can be rolled back if it fails to match.
#[derive(Default)]
pub struct Parsed {
    pub fields: Vec<(Field, i64)>,
    pub offsets: Vec<Offset>,
    pub zones: Vec<Zone>,
}

impl Parsed {
    pub fn checkpoint(&self) -> [usize; 3] {
        [self.fields.len(), self.offsets.len(), self.zones.len()]
    }

    pub fn roll_back(&mut self, [fields, offsets, zones]: [usize; 3]) {
        self.fields.truncate(fields);
        self.offsets.truncate(offsets);
        self.zones.truncate(zones);
    }

    pub fn resolve(mut self, kind: TemporalKind) -> Result<Temporal> {
        let ends_the_day = self.take_end_of_day();
        for &(field, value) in &self.fields {
            field.check::<i64>(value)?;
        }
        let (date, time) = (self.date()?, self.time()?);
        self.check_agreement(date, time)?;

        let time = time.ok_or(TimeError::Missing(match self.hour_of_half_day() {
            Some(_) => "AM or PM for its hour; the pattern letter for a 24-hour clock is 'H'",
            None => "a time of day",
        }));
        let date = date.ok_or(TimeError::Missing("a whole date")).and_then(|date| {
            if ends_the_day { date.tomorrow().or(Err(TimeError::Overflow(kind))) } else { Ok(date) }
        });
        match kind {
            TemporalKind::LocalTime => time.map(Temporal::LocalTime),
            TemporalKind::LocalDate => date.map(Temporal::LocalDate),
            TemporalKind::LocalDateTime => Ok(Temporal::LocalDateTime(date?.to_datetime(time?))),
            _ => Temporal::ZonedDateTime(self.zoned(date?, time?)?).convert(kind),
        }
    }

    fn get(&self, wanted: Field) -> Option<i64> {
        self.fields.iter().find(|&&(field, _)| field == wanted).map(|&(_, value)| value)
    }

    /// Changes the parsed value of `field` from `from` to `to`, so that a value that has been
    /// normalized (such as 31 February to 28) passes `check_agreement`.
    fn replace(&mut self, field: Field, from: i64, to: i64) {
        let entries = self.fields.iter_mut().filter(|entry| **entry == (field, from));
        entries.for_each(|(_, value)| *value = to);
    }

    /// If the parsed time is 24:00, rewrites it to 00:00 and returns true. The caller must then
    /// advance the date by a day.
    fn take_end_of_day(&mut self) -> bool {
        let is_zero = |field| self.get(field).unwrap_or(0) == 0;
        let ends_the_day = self.get(Field::Hour) == Some(24)
            && [Field::Minute, Field::Second, Field::Nano].into_iter().all(is_zero);
        if ends_the_day {
            self.replace(Field::Hour, 24, 0);
        }
        ends_the_day
    }

    fn year(&self) -> Option<i64> {
        let is_bc = self.get(Field::Era) == Some(0);
        let of_era = self.get(Field::YearOfEra).map(|year| if is_bc { 1 - year } else { year });
        self.get(Field::Year).or(of_era)
    }

    fn date(&mut self) -> Result<Option<Date>> {
        let (year, month) = (self.year(), self.get(Field::Month));
        let weekday = self.get(Field::DayOfWeek);
        let date = if let Some(day) = self.get(Field::ModifiedJulianDay) {
            Field::ModifiedJulianDay.set(EPOCH, day)?.date()
        } else if let (Some(year), Some(month), Some(day)) =
            (year, month, self.get(Field::DayOfMonth))
        {
            let date = nearest_date(year, month, day)?;
            self.replace(Field::DayOfMonth, day, date.day().into());
            date
        } else if let (Some(year), Some(day)) = (year, self.get(Field::DayOfYear)) {
            Field::DayOfYear.set(date_of(year, 1, 1)?.into(), day)?.date()
        } else if let (Some(year), Some(week), Some(weekday)) =
            (self.get(Field::WeekBasedYear), self.get(Field::WeekOfYear), weekday)
        {
            day_in_week(date_of(year, 1, 1)?, week, weekday)?
        } else if let (Some(year), Some(month), Some(week), Some(weekday)) =
            (year, month, self.get(Field::WeekOfMonth), weekday)
        {
            day_in_week(date_of(year, month, 1)?, week, weekday)?
        } else {
            return Ok(None);
        };
        Ok(Some(date))
    }

    fn hour_of_half_day(&self) -> Option<i64> {
        self.get(Field::HourOfHalfDay)
            .or(self.get(Field::HourOfHalfDayFromOne).map(|hour| hour % 12))
    }

    fn time(&mut self) -> Result<Option<Time>> {
        self.replace(Field::HourFromOne, 0, 24);
        self.replace(Field::HourOfHalfDayFromOne, 0, 12);
        for field in [Field::NanoOfDay, Field::MilliOfDay] {
            if let Some(value) = self.get(field) {
                return Ok(Some(field.set(EPOCH, value)?.time()));
            }
        }
        // Only trailing fields may be omitted: seconds need minutes, and a fraction needs seconds.
        let parts = [Field::Minute, Field::Second, Field::Nano].map(|field| self.get(field));
        if matches!(parts, [None, Some(_), _] | [_, None, Some(_)]) {
            return Ok(None);
        }
        let [minute, second, nano] = parts.map(|part| part.unwrap_or(0));
        let at = |hour| time_of(hour, minute, second, nano);
        if let Some(hour) = self.get(Field::Hour).or(self.get(Field::HourFromOne)) {
            return at(hour % 24).map(Some);
        }
        let mut markers = [Field::HalfOfDay, Field::PeriodOfDay].into_iter();
        let marker = markers.find(|&field| self.get(field).is_some());
        let (Some(hour), Some(marker)) = (self.hour_of_half_day(), marker) else { return Ok(None) };
        let morning = at(hour)?;
        let is_morning = marker.get(None, Some(morning)) == self.get(marker);
        Ok(Some(if is_morning { morning } else { at(hour + 12)? }))
    }

    fn check_agreement(&self, date: Option<Date>, time: Option<Time>) -> Result<()> {
        let contradicted = self.fields.iter().find(|&&(field, value)| {
            field.get(date, time).is_some_and(|resolved| resolved != value)
        });
        contradicted.map_or(Ok(()), |&(field, _)| Err(TimeError::Contradicted(field)))
    }

    /// Builds the zoned value. If the text gave both an offset and a zone, the offset determines
    /// the instant, even if the zone's own offset differs at that time.
    fn zoned(&mut self, date: Date, time: Time) -> Result<Zoned> {
        let local = date.to_datetime(time);
        match (self.offsets.pop(), self.zones.pop()) {
            (Some(offset), zone) => {
                Zoned::at(since_epoch(local, offset), zone.unwrap_or_else(|| Zone::fixed(offset)))
            }
            (None, Some(zone)) => Zoned::of(local, zone, Overlap::Earlier),
            (None, None) => Err(TimeError::Missing("a time zone or an offset")),
        }
    }
}

/// The date of `weekday` (1 is Sunday) in week number `week`, where week 1 contains `first`.
fn day_in_week(first: Date, week: i64, weekday: i64) -> Result<Date> {
    let days = (week - 1) * 7 + weekday - i64::from(first.weekday().to_sunday_one_offset());
    first.checked_add(Span::new().days(days)).or(Err(TimeError::Overflow(TemporalKind::LocalDate)))
}
