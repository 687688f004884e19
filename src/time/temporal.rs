//! The eight date and time types as one value, and their order.

use std::cmp::Ordering;

use jiff::civil::{Date, DateTime, Time};

use super::{Duration, Period, Zone, Zoned};

/// Which of the date and time types a value has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TemporalKind {
    LocalTime,
    LocalDate,
    LocalDateTime,
    ZonedDateTime,
    Instant,
    Period,
    Duration,
    ZoneId,
}

impl TemporalKind {
    pub const ALL: [TemporalKind; 8] = [
        Self::LocalTime,
        Self::LocalDate,
        Self::LocalDateTime,
        Self::ZonedDateTime,
        Self::Instant,
        Self::Period,
        Self::Duration,
        Self::ZoneId,
    ];

    /// The name of the type in a script.
    pub const fn name(self) -> &'static str {
        match self {
            Self::LocalTime => "LocalTime",
            Self::LocalDate => "LocalDate",
            Self::LocalDateTime => "LocalDateTime",
            Self::ZonedDateTime => "ZonedDateTime",
            Self::Instant => "Instant",
            Self::Period => "Period",
            Self::Duration => "Duration",
            Self::ZoneId => "ZoneId",
        }
    }

    /// Whether scripts know this type as a `TemporalAmount`.
    pub const fn is_amount(self) -> bool {
        matches!(self, Self::Period | Self::Duration)
    }

    /// Whether scripts know this type as a `Temporal`: a point on the calendar or the clock.
    pub const fn is_point(self) -> bool {
        !self.is_amount() && !matches!(self, Self::ZoneId)
    }
}

/// A value of any date or time type. It displays as its ISO 8601 text.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Temporal {
    LocalTime(Time),
    LocalDate(Date),
    LocalDateTime(DateTime),
    ZonedDateTime(Zoned),
    /// Held as the date and time in UTC, because jiff's timestamps stop a day short of the popular
    /// "never", 9999-12-31T23:59:59Z.
    Instant(DateTime),
    Period(Period),
    Duration(Duration),
    ZoneId(Zone),
}

impl Temporal {
    pub fn kind(&self) -> TemporalKind {
        match self {
            Self::LocalTime(_) => TemporalKind::LocalTime,
            Self::LocalDate(_) => TemporalKind::LocalDate,
            Self::LocalDateTime(_) => TemporalKind::LocalDateTime,
            Self::ZonedDateTime(_) => TemporalKind::ZonedDateTime,
            Self::Instant(_) => TemporalKind::Instant,
            Self::Period(_) => TemporalKind::Period,
            Self::Duration(_) => TemporalKind::Duration,
            Self::ZoneId(_) => TemporalKind::ZoneId,
        }
    }

    /// The order of two values of one type. Periods have none, nor have zones other than offsets.
    pub fn compare(&self, other: &Temporal) -> Option<Ordering> {
        match (self, other) {
            (Self::LocalTime(left), Self::LocalTime(right)) => Some(left.cmp(right)),
            (Self::LocalDate(left), Self::LocalDate(right)) => Some(left.cmp(right)),
            (Self::LocalDateTime(left), Self::LocalDateTime(right))
            | (Self::Instant(left), Self::Instant(right)) => Some(left.cmp(right)),
            (Self::ZonedDateTime(left), Self::ZonedDateTime(right)) => Some(left.compare(right)),
            (Self::Duration(left), Self::Duration(right)) => Some(left.cmp(right)),
            // The offset further east comes first, as its day does.
            (Self::ZoneId(left), Self::ZoneId(right)) => {
                Some(right.as_offset()?.cmp(&left.as_offset()?))
            }
            _ => None,
        }
    }
}
