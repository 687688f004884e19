//! The parts of a value, and the values of other types that can be made from them.

use jiff::SignedDuration;
use jiff::civil::{Date, DateTime, Time};

use super::zoned::EPOCH;
use super::{Duration, Field, Period, Result, Temporal, TemporalKind, TimeError, Zone, Zoned};

impl Temporal {
    /// What counting starts from: the beginning of 1970 in UTC, or an amount of nothing.
    pub fn origin(kind: TemporalKind) -> Result<Temporal> {
        match kind {
            TemporalKind::Period => Ok(Self::Period(Period::default())),
            TemporalKind::Duration => Ok(Self::Duration(Duration::ZERO)),
            _ => Self::Instant(EPOCH).seen_in(Zone::UTC)?.convert(kind),
        }
    }

    /// The moment that is this long after the start of 1970, as a zone has it.
    pub fn at(since_1970: std::time::Duration, kind: TemporalKind, zone: Zone) -> Result<Temporal> {
        let since_1970 = since_1970.try_into().unwrap_or(SignedDuration::MAX);
        Self::ZonedDateTime(Zoned::at(since_1970, zone)?).convert(kind)
    }

    /// The part of this value that is a `kind`, such as the date of a date and time.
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

    /// The same instant on the clocks of `zone`.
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
