//! Decimals and doubles, read, computed and written as Java does it.

mod decimal;
mod decimal_text;
mod double;
mod integer;

use std::fmt;

pub use decimal::Decimal;
pub use double::{format_double, parse_double};

/// The most digits that a Decimal holds, and the furthest that its point lies from the last one.
pub const MAX_DIGITS: u32 = 1_000_000;

/// Why arithmetic on Decimals has no result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NumberError {
    DivisionByZero,
    TooManyDigits,
}

impl fmt::Display for NumberError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::DivisionByZero => formatter.write_str("division by zero"),
            Self::TooManyDigits => {
                write!(formatter, "the result is over the limit of {MAX_DIGITS} digits")
            }
        }
    }
}

#[cfg(test)]
mod tests;
