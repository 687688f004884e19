//! [`Temporal`], the enum over all eight date and time types, and the ordering of its values.

use std::cmp::Ordering;

use jiff::civil::{Date, DateTime, Time};

use super::{Duration, Period, Zone, Zoned};

/// The type of a [`Temporal`] value.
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

    /// The type's name in Jactl source.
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

    pub fn is_in(self, family: TemporalFamily) -> bool {
        match self {
            Self::ZoneId => false,
            Self::Period | Self::Duration => family == TemporalFamily::Amount,
            _ => family == TemporalFamily::Point,
        }
    }
}

/// An abstract supertype of several date and time types. Scripts can use it in declarations and
/// type tests, but it has no methods.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TemporalFamily {
    /// Java's `Temporal`: a date, a time or both.
    Point,
    /// Java's `TemporalAmount`: a `Period` or `Duration`.
    Amount,
}

impl TemporalFamily {
    pub const ALL: [TemporalFamily; 2] = [Self::Point, Self::Amount];

    /// The supertype's name in Jactl source.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Point => "Temporal",
            Self::Amount => "TemporalAmount",
        }
    }
}

/// A value of any date or time type. It displays as its ISO 8601 text.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Temporal {
    LocalTime(Time),
    LocalDate(Date),
    LocalDateTime(DateTime),
    ZonedDateTime(Zoned),
    /// Stored as a date and time in UTC, because jiff's `Timestamp` cannot represent
    /// 9999-12-31T23:59:59Z, which data often uses to mean "never".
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

    /// Compares two values of the same type. Returns `None` for different types, for periods, and
    /// for zones that are not fixed offsets.
    pub fn compare(&self, other: &Temporal) -> Option<Ordering> {
        match (self, other) {
            (Self::LocalTime(left), Self::LocalTime(right)) => Some(left.cmp(right)),
            (Self::LocalDate(left), Self::LocalDate(right)) => Some(left.cmp(right)),
            (Self::LocalDateTime(left), Self::LocalDateTime(right))
            | (Self::Instant(left), Self::Instant(right)) => Some(left.cmp(right)),
            (Self::ZonedDateTime(left), Self::ZonedDateTime(right)) => Some(left.compare(right)),
            (Self::Duration(left), Self::Duration(right)) => Some(left.cmp(right)),
            // As in Java, the larger offset sorts first, because a given local time occurs earlier
            // there.
            (Self::ZoneId(left), Self::ZoneId(right)) => {
                Some(right.as_offset()?.cmp(&left.as_offset()?))
            }
            _ => None,
        }
    }
}
