//! Errors from `sprintf`, and their messages.

use std::fmt;

use super::{MAX_LENGTH, MAX_WIDTH};

/// An error from `sprintf`. In most variants the first field is the offending specifier, such as
/// `%-d`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FormatError {
    UnknownConversion(String),
    DateConversion(String),
    UnwantedFlag(String, char),
    ClashingFlags(String, char, char),
    FlagNeedsWidth(String, char),
    /// The specifier has a "width" or a "precision" (the second field) that its conversion forbids.
    UnwantedSize(String, &'static str),
    TooWide(String),
    NoArgument(String),
    WrongType {
        specifier: String,
        wanted: &'static str,
        found: String,
    },
    NoSuchCharacter(i32),
    TooLong,
}

impl fmt::Display for FormatError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::UnknownConversion(specifier) => {
                write!(out, "unknown format '{specifier}'; write '%%' for a percent sign")
            }
            Self::DateConversion(specifier) => {
                write!(
                    out,
                    "format '{specifier}' is not supported; use the format() of a date or time"
                )
            }
            Self::UnwantedFlag(specifier, flag) => {
                write!(out, "format '{specifier}' cannot have the flag '{flag}'")
            }
            Self::ClashingFlags(specifier, first, second) => {
                write!(out, "format '{specifier}' cannot have both '{first}' and '{second}'")
            }
            Self::FlagNeedsWidth(specifier, flag) => {
                write!(out, "format '{specifier}' needs a width for the flag '{flag}'")
            }
            Self::UnwantedSize(specifier, part) => {
                write!(out, "format '{specifier}' cannot have a {part}")
            }
            Self::TooWide(specifier) => {
                write!(out, "format '{specifier}' is over the limit of {MAX_WIDTH} characters")
            }
            Self::NoArgument(specifier) => write!(out, "format '{specifier}' has no argument"),
            Self::WrongType { specifier, wanted, found } => {
                write!(out, "format '{specifier}' needs {wanted}, not {found}")
            }
            Self::NoSuchCharacter(code) => write!(out, "no character has the code {code}"),
            Self::TooLong => {
                write!(out, "the formatted text is over the limit of {} MiB", MAX_LENGTH >> 20)
            }
        }
    }
}
