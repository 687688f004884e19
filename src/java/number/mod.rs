//! Java-compatible numbers: [`Decimal`] (Java's `BigDecimal`), and the parsing and printing of
//! doubles.
//!
//! Start with `decimal.rs`, which has the arithmetic. It stores its digits in the
//! arbitrary-precision integer of `integer.rs`. `decimal_text.rs` and `double.rs` convert to and
//! from text.

mod decimal;
mod decimal_text;
mod double;
mod integer;

use std::fmt;

pub use decimal::Decimal;
pub use double::{format_double, parse_double};

/// The limit on both a Decimal's number of digits and the magnitude of its scale. It keeps an
/// expression such as `10.0.pow(2000000000)` from exhausting time and memory.
pub const MAX_DIGITS: u32 = 1_000_000;

/// An error from Decimal arithmetic.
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
