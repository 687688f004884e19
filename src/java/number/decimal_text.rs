//! Parsing and printing of Decimals.

use std::fmt;

use super::integer::Integer;
use super::{Decimal, MAX_DIGITS, format_double};

/// [`Decimal::scientific`] switches to exponent notation for magnitudes below ten to this power.
const SMALLEST_PLAIN_EXPONENT: i64 = -6;

impl Decimal {
    /// Parses text such as `-12.50` or `1.2e-3`. Returns `None` if the text is malformed or the
    /// number exceeds [`MAX_DIGITS`].
    pub fn parse(text: &str) -> Option<Self> {
        let (mantissa, exponent) = match text.split_once(['e', 'E']) {
            Some((mantissa, exponent)) => (mantissa, exponent.parse::<i32>().ok()?),
            None => (text, 0),
        };
        let unsigned = mantissa.strip_prefix(['+', '-']).unwrap_or(mantissa);
        let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
        let digits = whole.bytes().chain(fraction.bytes());
        if !(1..=MAX_DIGITS as usize).contains(&(whole.len() + fraction.len()))
            || !digits.clone().all(|byte| byte.is_ascii_digit())
        {
            return None;
        }
        let magnitude = Integer::from_digits(digits)?;
        let unscaled = if mantissa.starts_with('-') { -&magnitude } else { magnitude };
        Self::new(unscaled, (fraction.len() as i32).checked_sub(exponent)?).ok()
    }

    /// Converts a double through its printed form, so the double 0.1 becomes exactly `0.1`. Returns
    /// `None` for NaN and the infinities.
    pub fn from_double(double: f64) -> Option<Self> {
        Self::parse(&format_double(double))
    }

    /// The digits of the unscaled value, without sign, point or leading zeros. Zero gives `"0"`.
    pub fn digits(&self) -> String {
        self.abs().unscaled.to_string()
    }

    /// Formats like `BigDecimal.toString`, which uses an exponent for tiny numbers and negative
    /// scales: `1E-8` and `1.2E+3`, but `0.5`. Used for `%s` and for printing a script's result.
    pub fn scientific(&self) -> String {
        let digits = self.digits();
        let exponent = digits.len() as i64 - 1 - i64::from(self.scale);
        if self.scale >= 0 && exponent >= SMALLEST_PLAIN_EXPONENT {
            return self.to_string();
        }
        let (first, rest) = digits.split_at(1);
        let point = if rest.is_empty() { "" } else { "." };
        format!("{}{first}{point}{rest}E{exponent:+}", self.sign())
    }

    fn sign(&self) -> &'static str {
        if self.is_negative() { "-" } else { "" }
    }
}

/// Formats without an exponent, like `BigDecimal.toPlainString`.
impl fmt::Display for Decimal {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (sign, digits) = (self.sign(), self.digits());
        let places = self.scale.unsigned_abs() as usize;
        if self.scale <= 0 {
            let zeros = "0".repeat(if self.is_zero() { 0 } else { places });
            write!(formatter, "{sign}{digits}{zeros}")
        } else if places < digits.len() {
            let (whole, fraction) = digits.split_at(digits.len() - places);
            write!(formatter, "{sign}{whole}.{fraction}")
        } else {
            write!(formatter, "{sign}0.{}{digits}", "0".repeat(places - digits.len()))
        }
    }
}
