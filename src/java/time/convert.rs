//! Accessors for the parts of a [`Temporal`] (date, time, zone), and conversions between its types.

use jiff::SignedDuration;
use jiff::civil::{Date, DateTime, Time};

use super::zoned::EPOCH;
use super::{Duration, Field, Period, Result, Temporal, TemporalKind, TimeError, Zone, Zoned};

impl Temporal {
    /// The zero value of a type: 1970-01-01T00:00Z for a date or time, and zero length for a period
    /// or duration.
    pub fn origin(kind: TemporalKind) -> Result<Temporal> {
        match kind {
            TemporalKind::Period => Ok(Self::Period(Period::default())),
            TemporalKind::Duration => Ok(Self::Duration(Duration::ZERO)),
            _ => Self::Instant(EPOCH).seen_in(Zone::UTC)?.convert(kind),
        }
    }

    /// Converts a Unix timestamp to a value of type `kind`, using the local time in `zone`.
    pub fn at(since_1970: std::time::Duration, kind: TemporalKind, zone: Zone) -> Result<Temporal> {
        let since_1970 = since_1970.try_into().unwrap_or(SignedDuration::MAX);
        Self::ZonedDateTime(Zoned::at(since_1970, zone)?).convert(kind)
    }

    /// Extracts a value of type `kind`, such as the `LocalDate` of a `LocalDateTime`. Fails if this
    /// value lacks the necessary parts.
    pub fn convert(&self, kind: TemporalKind) -> Result<Temporal> {
        Ok(match kind {
            TemporalKind::LocalTime => Self::LocalTime(self.time()?),
            TemporalKind::LocalDate => Self::LocalDate(self.date()?),
            TemporalKind::LocalDateTime => Self::LocalDateTime(self.local()?),
            TemporalKind::ZonedDateTime => Self::ZonedDateTime(self.zoned()?.clone()),
            TemporalKind::Instant => {
                Self::Instant(Zoned::at(self.since_epoch()?.0, Zone::UTC)?.local)
            }
            TemporalKind::Period => Self::Period(self.period()?),
            TemporalKind::Duration => Self::Duration(self.duration()?),
            TemporalKind::ZoneId => Self::ZoneId(self.zone()?.clone()),
        })
    }

    /// Converts this date-time to the `ZonedDateTime` in `zone` that denotes the same instant.
    pub fn seen_in(&self, zone: Zone) -> Result<Temporal> {
        Zoned::at(self.since_epoch()?.0, zone).map(Self::ZonedDateTime)
    }

    pub fn date(&self) -> Result<Date> {
        match self {
            Self::LocalDate(date) => Ok(*date),
            _ => self.local().map(DateTime::date).map_err(|_| self.lacks("date")),
        }
    }

    pub fn time(&self) -> Result<Time> {
        match self {
            Self::LocalTime(time) => Ok(*time),
            _ => self.local().map(DateTime::time).map_err(|_| self.lacks("time of day")),
        }
    }

    pub fn local(&self) -> Result<DateTime> {
        match self {
            Self::LocalDateTime(local) | Self::ZonedDateTime(Zoned { local, .. }) => Ok(*local),
            _ => Err(self.lacks("local date and time")),
        }
    }

    pub fn zoned(&self) -> Result<&Zoned> {
        let Self::ZonedDateTime(zoned) = self else { return Err(self.lacks("time zone")) };
        Ok(zoned)
    }

    pub fn zone(&self) -> Result<&Zone> {
        if let Self::ZoneId(zone) = self { Ok(zone) } else { self.zoned().map(Zoned::zone) }
    }

    pub fn period(&self) -> Result<Period> {
        let Self::Period(period) = self else { return Err(self.lacks("calendar length")) };
        Ok(*period)
    }

    pub fn duration(&self) -> Result<Duration> {
        let Self::Duration(length) = self else { return Err(self.lacks("exact length")) };
        Ok(*length)
    }

    pub fn since_epoch(&self) -> Result<Duration> {
        match self {
            Self::Instant(utc) => Ok(Duration(utc.duration_since(EPOCH))),
            _ => self.zoned().map(|zoned| Duration(zoned.since_epoch())),
        }
    }

    pub fn get(&self, field: Field) -> Result<i64> {
        field.get(self.date().ok(), self.time().ok()).ok_or(self.lacks(field.name()))
    }

    pub(super) fn lacks(&self, part: &'static str) -> TimeError {
        TimeError::lacks(self.kind(), part)
    }
}
