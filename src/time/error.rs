//! What can go wrong with a date or a time, and how each problem is worded.

use std::fmt;

use super::{Field, TemporalKind};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TimeError {
    FieldOutOfRange {
        field: Field,
        value: i64,
    },
    NoSuchDay {
        year: i16,
        month: i8,
        day: i8,
    },
    /// A result beyond what the type can hold.
    Overflow(TemporalKind),
    UnknownZone(String),
    /// Text that does not go on as it must. The column counts from one.
    Expected {
        what: String,
        column: usize,
    },
    Unreadable {
        text: String,
        kind: TemporalKind,
        reason: Box<TimeError>,
    },
}

impl fmt::Display for TimeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::FieldOutOfRange { field, value } => {
                let (first, last) = field.range().into_inner();
                write!(f, "the {} must be from {first} to {last}, not {value}", field.name())
            }
            Self::NoSuchDay { year, month, day } => {
                write!(f, "month {month} of {year} has no day {day}")
            }
            Self::Overflow(kind) if kind.is_amount() => {
                write!(f, "the result is too large for a {}", kind.name())
            }
            Self::Overflow(_) => write!(f, "the result is outside the years -9999 to 9999"),
            Self::UnknownZone(id) => write!(f, "unknown time zone '{id}'"),
            Self::Expected { what, column } => write!(f, "expected {what} at character {column}"),
            Self::Unreadable { text, kind, reason } => {
                write!(f, "cannot parse '{text}' as {}: {reason}", kind.name())
            }
        }
    }
}

impl std::error::Error for TimeError {}
