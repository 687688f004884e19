//! Errors from date and time operations, and their messages.

use std::fmt;

use super::{Duration, Field, TemporalFamily, TemporalKind, Unit};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TimeError {
    FieldOutOfRange { field: Field, value: i64 },
    NoSuchDay { year: i16, month: i8, day: i8 },
    NoLeapDay { year: i16 },
    Overflow(TemporalKind),
    TooLongToCount(Duration, Unit),
    DivisionByZero,
    UnknownZone(String),
    Lacks { kind: TemporalKind, part: &'static str },
    NotAnAmountFor { kind: TemporalKind, amount: TemporalKind },
    BadPattern { pattern: String, problem: String },
    WiderThanPadding { text: String, width: usize },
    Unreadable { text: String, kind: TemporalKind, reason: Box<TimeError> },
    // The remaining variants occur as the `reason` of `Unreadable`.
    Expected { what: String, column: usize },
    Missing(&'static str),
    Contradicted(Field),
}

impl TimeError {
    pub(super) fn lacks(kind: TemporalKind, part: &'static str) -> TimeError {
        TimeError::Lacks { kind, part }
    }

    /// Wraps this error as the reason why `text` could not be parsed as a `kind`.
    pub(super) fn in_text(self, text: &str, kind: TemporalKind) -> TimeError {
        TimeError::Unreadable { text: text.into(), kind, reason: Box::new(self) }
    }
}

impl fmt::Display for TimeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::FieldOutOfRange { field, value } => {
                let (first, last) = field.range().into_inner();
                write!(f, "the {} must be from {first} to {last}, not {value}", field.name())
            }
            Self::NoSuchDay { year, month, day } => {
                let month = Field::MONTHS[usize::from(month.unsigned_abs()) - 1];
                write!(f, "{month} {year} has no day {day}")
            }
            Self::NoLeapDay { year } => write!(f, "{year} is not a leap year, and has no day 366"),
            Self::Overflow(kind) if kind.is_in(TemporalFamily::Amount) => {
                write!(f, "the result is too large for a {}", kind.name())
            }
            Self::Overflow(_) => write!(f, "the result is outside the years -9999 to 9999"),
            Self::TooLongToCount(duration, unit) => {
                write!(f, "{duration} has more {} than a long can hold", unit.name())
            }
            Self::DivisionByZero => write!(f, "cannot divide a Duration by zero"),
            Self::UnknownZone(id) => write!(f, "unknown time zone '{id}'"),
            Self::Lacks { kind, part } => write!(f, "{} has no {part}", kind.name()),
            Self::NotAnAmountFor { kind, amount } => {
                write!(f, "{} arithmetic does not take a {}", kind.name(), amount.name())
            }
            Self::BadPattern { pattern, problem } => {
                write!(f, "invalid date pattern '{pattern}': {problem}")
            }
            Self::WiderThanPadding { text, width } => {
                write!(f, "'{text}' does not fit the padded width of {width}")
            }
            Self::Unreadable { text, kind, reason } => {
                write!(f, "cannot parse '{text}' as {}: {reason}", kind.name())
            }
            Self::Expected { what, column } => write!(f, "expected {what} at character {column}"),
            Self::Missing(part) => write!(f, "it does not give {part}"),
            Self::Contradicted(field) => write!(f, "the {} contradicts the rest", field.name()),
        }
    }
}

impl std::error::Error for TimeError {}
