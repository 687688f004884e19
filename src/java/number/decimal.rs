//! Decimal arithmetic. As in Java's `BigDecimal`, results keep their scale (the number of decimal
//! places), so `1.5 - 1.50` is `0.00`.

use std::borrow::Cow;
use std::cmp::Ordering;

use super::integer::Integer::{self, Big, Small};
use super::{MAX_DIGITS, NumberError};

/// Controls the rounding of a non-terminating quotient such as `2.0 / 3`. The quotient is computed
/// to this many more significant digits than its longer operand has, then rounded to at most this
/// many decimal places (or to an operand's scale, if that is larger).
const DIVISION_DIGITS: u32 = 10;
const TEN: Integer = Small(10);

/// An arbitrary-precision decimal number, with the value `unscaled / 10^scale`.
///
/// `==` and hashing treat `1.0` and `1.00` as different, like `BigDecimal.equals`. Use
/// [`Decimal::compare`] to compare numeric values.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Decimal {
    pub(super) unscaled: Integer,
    /// The number of decimal places. Its magnitude is at most `MAX_DIGITS`, so adding a few scales
    /// together cannot overflow an `i32`.
    pub(super) scale: i32,
}

impl From<i64> for Decimal {
    fn from(whole: i64) -> Self {
        Self { unscaled: Small(whole.into()), scale: 0 }
    }
}

impl Decimal {
    /// The number `unscaled / 10^places`.
    #[inline]
    pub fn with_places(unscaled: i64, places: u8) -> Self {
        Self { unscaled: Small(unscaled.into()), scale: places.into() }
    }

    #[inline]
    pub(super) fn new(unscaled: Integer, scale: i32) -> Result<Self, NumberError> {
        let too_long = matches!(unscaled, Big(_)) && unscaled.rough_log10() >= MAX_DIGITS.into();
        if too_long || scale.unsigned_abs() > MAX_DIGITS {
            return Err(NumberError::TooManyDigits);
        }
        Ok(Self { unscaled, scale })
    }

    /// The number of digits after the decimal point. It can be negative: `1E+3` has the scale -3.
    pub fn scale(&self) -> i32 {
        self.scale
    }

    /// The magnitude of the unscaled value and the scale, if that magnitude fits in 64 bits.
    pub fn short_magnitude(&self) -> Option<(u64, i32)> {
        let Small(unscaled) = self.unscaled else { return None };
        Some((unscaled.unsigned_abs().try_into().ok()?, self.scale))
    }

    pub fn is_zero(&self) -> bool {
        self.unscaled.is_zero()
    }

    pub fn is_negative(&self) -> bool {
        self.unscaled.is_negative()
    }

    /// Truncates towards zero and keeps the low 64 bits, like `BigDecimal.longValue`.
    pub fn to_long(&self) -> i64 {
        let places = self.scale.unsigned_abs();
        if self.scale <= 0 {
            self.unscaled.wrapped().wrapping_mul(10_i64.wrapping_pow(places))
        } else {
            self.unscaled.div_rem(&Integer::power_of_ten(places)).0.wrapped()
        }
    }

    /// Truncates towards zero. Gives `None` if the result does not fit in a long.
    pub fn checked_long(&self) -> Option<i64> {
        self.whole_part().map(|(whole, _)| whole)
    }

    /// The long that has the same value, if there is one.
    pub fn to_exact_long(&self) -> Option<i64> {
        self.whole_part().and_then(|(whole, is_exact)| is_exact.then_some(whole))
    }

    /// The whole part if it fits in a long, and whether the fraction is zero.
    fn whole_part(&self) -> Option<(i64, bool)> {
        const LONG_DIGITS: i32 = 19;
        let (whole, is_exact) = match self.scale {
            // Any further zeros could not bring the number back within range.
            ..=0 => (self.unscaled_at(0.min(self.scale + LONG_DIGITS)).into_owned(), true),
            places => {
                let unit = Integer::power_of_ten(places.unsigned_abs());
                let (whole, fraction) = self.unscaled.div_rem(&unit);
                (whole, fraction.is_zero())
            }
        };
        let Small(whole) = whole else { return None };
        Some((whole.try_into().ok()?, is_exact))
    }

    /// Strips this decimal's trailing zeros, so that equal numbers compare `==` and hash alike.
    pub fn normalized(&self) -> Self {
        if self.is_zero() {
            return 0.into();
        }
        let (unscaled, scale) = strip_zeros(&self.unscaled, self.scale, u32::MAX);
        Self { unscaled, scale }
    }

    /// Converts to the nearest double.
    pub fn to_double(&self) -> f64 {
        match (&self.unscaled, self.scale) {
            // Fast path: the digits and the power of ten are both exact as doubles, so one
            // floating-point division gives the correctly rounded result.
            (Small(small), 0..=18) if small.unsigned_abs() < 1 << f64::MANTISSA_DIGITS => {
                *small as i64 as f64 / 10_i64.pow(self.scale.unsigned_abs()) as f64
            }
            _ => format!("{}e{}", self.unscaled, -self.scale).parse().unwrap_or(f64::NAN),
        }
    }

    pub fn negate(&self) -> Self {
        Self { unscaled: -&self.unscaled, scale: self.scale }
    }

    pub fn abs(&self) -> Self {
        if self.is_negative() { self.negate() } else { self.clone() }
    }

    /// Rounds or zero-pads to exactly `scale` decimal places. Ties round away from zero.
    pub fn with_scale(&self, scale: i32) -> Result<Self, NumberError> {
        match scale {
            _ if scale.unsigned_abs() > MAX_DIGITS => Err(NumberError::TooManyDigits),
            _ if scale >= self.scale => Self::new(self.unscaled_at(scale).into_owned(), scale),
            _ => Self::new(self.unscaled.round_off(self.scale.abs_diff(scale)), scale),
        }
    }

    /// Compares numeric values and ignores scale, so `1.0` and `1.00` are equal.
    #[inline]
    pub fn compare(&self, other: &Self) -> Ordering {
        self.with_aligned_scales(other, |left, right, _| left.cmp(right))
    }

    #[inline]
    pub fn add(&self, other: &Self) -> Result<Self, NumberError> {
        self.with_aligned_scales(other, |left, right, scale| Self::new(left + right, scale))
    }

    #[inline]
    pub fn subtract(&self, other: &Self) -> Result<Self, NumberError> {
        self.with_aligned_scales(other, |left, right, scale| Self::new(left - right, scale))
    }

    #[inline]
    pub fn multiply(&self, other: &Self) -> Result<Self, NumberError> {
        Self::new(&self.unscaled * &other.unscaled, self.scale + other.scale)
    }

    /// Returns the exact quotient if its decimal expansion terminates, and otherwise rounds it as
    /// described at `DIVISION_DIGITS`.
    pub fn divide(&self, divisor: &Self) -> Result<Self, NumberError> {
        if divisor.is_zero() {
            return Err(NumberError::DivisionByZero);
        }
        let (unscaled, scale) =
            self.exact_quotient(divisor).unwrap_or_else(|| self.rounded_quotient(divisor));
        Self::new(unscaled, scale)
    }

    /// The truncated remainder (Jactl's `%%`), which has the sign of `self`.
    pub fn remainder(&self, divisor: &Self) -> Result<Self, NumberError> {
        if divisor.is_zero() {
            return Err(NumberError::DivisionByZero);
        }
        let scale = self.scale.max(divisor.scale);
        let (quotient, remainder) = self.unscaled_at(scale).div_rem(&divisor.unscaled_at(scale));
        // Match the scale that Java gives: if the divisor has more decimal places than `self`, drop
        // one of those extra places for each trailing zero of the integer quotient.
        let (_, unused) = quotient.divide_out(&TEN, scale.abs_diff(self.scale));
        Self::new(remainder.round_off(unused), scale - unused.cast_signed())
    }

    /// The floored remainder (Jactl's `%`), which has the sign of the divisor.
    pub fn modulo(&self, divisor: &Self) -> Result<Self, NumberError> {
        self.remainder(divisor)?.add(divisor)?.remainder(divisor)
    }

    pub fn pow(&self, exponent: u32) -> Result<Self, NumberError> {
        let fits = self.unscaled.rough_log10() * f64::from(exponent) < MAX_DIGITS.into();
        match i32::try_from(i64::from(self.scale) * i64::from(exponent)) {
            Ok(scale) if fits => Self::new(self.unscaled.pow(exponent), scale),
            _ => Err(NumberError::TooManyDigits),
        }
    }

    /// Aligns both numbers to the larger scale, then calls `work` with their unscaled values and
    /// that scale. Equal scales, the usual case when summing prices, need no rescaling.
    #[inline]
    fn with_aligned_scales<T>(
        &self,
        other: &Self,
        work: impl Fn(&Integer, &Integer, i32) -> T,
    ) -> T {
        if self.scale == other.scale {
            return work(&self.unscaled, &other.unscaled, self.scale);
        }
        let scale = self.scale.max(other.scale);
        work(&self.unscaled_at(scale), &other.unscaled_at(scale), scale)
    }

    /// The unscaled value that represents this number at `scale`, which must be at least
    /// `self.scale`.
    #[inline]
    fn unscaled_at(&self, scale: i32) -> Cow<'_, Integer> {
        match scale.abs_diff(self.scale) {
            0 => Cow::Borrowed(&self.unscaled),
            zeros => Cow::Owned(&self.unscaled * &Integer::power_of_ten(zeros)),
        }
    }

    /// Appends `zeros` zeros to the dividend and does an integer division. Returns the unscaled
    /// quotient, its scale and the remainder.
    fn long_division(&self, divisor: &Self, zeros: u32) -> (Integer, i32, Integer) {
        let scale = self.scale + zeros.cast_signed();
        let (quotient, remainder) = self.unscaled_at(scale).div_rem(&divisor.unscaled);
        (quotient, scale - divisor.scale, remainder)
    }

    fn exact_quotient(&self, divisor: &Self) -> Option<(Integer, i32)> {
        // Each zero appended to the dividend cancels one factor of 2 and one of 5 in the divisor.
        // If a remainder is left once all of those are cancelled, the quotient never terminates.
        let factors_of = |prime| divisor.unscaled.divide_out(&Small(prime), u32::MAX).1;
        let zeros = factors_of(2).max(factors_of(5));
        let (quotient, scale, remainder) = self.long_division(divisor, zeros);
        remainder.is_zero().then(|| strip_zeros(&quotient, scale, zeros))
    }

    fn rounded_quotient(&self, divisor: &Self) -> (Integer, i32) {
        let (above, below) = (self.unscaled.digit_count(), divisor.unscaled.digit_count());
        let precision = above.max(below) + DIVISION_DIGITS;
        let (quotient, scale, _) = self.long_division(divisor, precision + 1 + below - above);

        let extra_digits = quotient.digit_count() - precision;
        let (quotient, scale) = (quotient.round_off(extra_digits), scale - extra_digits as i32);

        let places = scale.min(self.scale.max(divisor.scale).max(DIVISION_DIGITS as i32));
        match quotient.round_off(scale.abs_diff(places)) {
            Small(0) => (Small(0), 0),
            rounded => strip_zeros(&rounded, places, u32::MAX),
        }
    }
}

/// Removes up to `limit` trailing zeros, and returns the new unscaled value and scale.
fn strip_zeros(unscaled: &Integer, scale: i32, limit: u32) -> (Integer, i32) {
    let (stripped, count) = unscaled.divide_out(&TEN, limit);
    (stripped, scale - count.cast_signed())
}
