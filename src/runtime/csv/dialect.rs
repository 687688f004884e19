//! The rules by which the cells of a file are separated and quoted.

use crate::java::number::Decimal;
use crate::runtime::value::{Result, fail};

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Dialect {
    pub separator: u8,
    /// False for TSV, where a quote is ordinary text.
    pub has_quotes: bool,
}

impl Dialect {
    pub const CSV: Self = Self::csv(b',');
    /// IANA's `text/tab-separated-values`.
    pub const TSV: Self = Self { separator: b'\t', has_quotes: false };

    pub const fn csv(separator: u8) -> Self {
        Self { separator, has_quotes: true }
    }

    /// CSV with a separator that the user gave.
    pub fn separated_by(text: &str) -> Result<Self> {
        match *text.as_bytes() {
            [byte] if !b"\"\r\n".contains(&byte) => Ok(Self::csv(byte)),
            _ => fail!(
                "a CSV separator is one ASCII character, other than a quote or a newline, not `{}`",
                text.escape_debug()
            ),
        }
    }
}

/// Whether a spreadsheet would evaluate the cell.
#[inline]
pub fn looks_like_formula(text: &str) -> bool {
    text.starts_with(['=', '+', '-', '@', '\t', '\r']) && Decimal::parse(text).is_none()
}

#[inline]
pub fn is_blank(text: &str) -> bool {
    text.chars().all(char::is_whitespace)
}
