//! Arithmetic on Decimals, which keep their scale: `1.5 - 1.50` is `0.00`.

use std::borrow::Cow;
use std::cmp::Ordering;

use super::integer::Integer::{self, Big, Small};
use super::{MAX_DIGITS, NumberError};

/// A quotient that never ends gets this many places, and this many digits beyond its operands'.
const DIVISION_DIGITS: u32 = 10;
const TEN: Integer = Small(10);

/// The number `unscaled / 10^scale`.
///
/// `==` and hashing tell `1.0` from `1.00`, as map keys do. [`Decimal::compare`] does not.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Decimal {
    pub(super) unscaled: Integer,
    /// Never beyond `MAX_DIGITS` either way, so sums of a few scales cannot overflow.
    pub(super) scale: i32,
}

impl From<i64> for Decimal {
    fn from(whole: i64) -> Self {
        Self { unscaled: Small(whole.into()), scale: 0 }
    }
}

impl Decimal {
    #[inline]
    pub(super) fn new(unscaled: Integer, scale: i32) -> Result<Self, NumberError> {
        let too_long = matches!(unscaled, Big(_)) && unscaled.rough_log10() >= MAX_DIGITS.into();
        if too_long || scale.unsigned_abs() > MAX_DIGITS {
            return Err(NumberError::TooManyDigits);
        }
        Ok(Self { unscaled, scale })
    }

    /// How many of the digits follow the point. `1E+3` has the scale -3.
    pub fn scale(&self) -> i32 {
        self.scale
    }

    pub fn is_zero(&self) -> bool {
        self.unscaled.is_zero()
    }

    pub fn is_negative(&self) -> bool {
        self.unscaled.is_negative()
    }

    /// The whole part, wrapped to 64 bits.
    pub fn to_long(&self) -> i64 {
        let places = self.scale.unsigned_abs();
        if self.scale <= 0 {
            self.unscaled.wrapped().wrapping_mul(10_i64.wrapping_pow(places))
        } else {
            self.unscaled.div_rem(&Integer::power_of_ten(places)).0.wrapped()
        }
    }

    /// The nearest double.
    pub fn to_double(&self) -> f64 {
        match (&self.unscaled, self.scale) {
            // Both operands are exact as doubles, so the division rounds only once.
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

    /// The nearest number with exactly so many places. A half goes away from zero.
    pub fn with_scale(&self, scale: i32) -> Result<Self, NumberError> {
        match scale {
            _ if scale.unsigned_abs() > MAX_DIGITS => Err(NumberError::TooManyDigits),
            _ if scale >= self.scale => Self::new(self.unscaled_at(scale).into_owned(), scale),
            _ => Self::new(self.unscaled.round_off(self.scale.abs_diff(scale)), scale),
        }
    }

    /// Orders by value alone.
    #[inline]
    pub fn compare(&self, other: &Self) -> Ordering {
        self.at_one_scale(other, |left, right, _| left.cmp(right))
    }

    #[inline]
    pub fn add(&self, other: &Self) -> Result<Self, NumberError> {
        self.at_one_scale(other, |left, right, scale| Self::new(left + right, scale))
    }

    #[inline]
    pub fn subtract(&self, other: &Self) -> Result<Self, NumberError> {
        self.at_one_scale(other, |left, right, scale| Self::new(left - right, scale))
    }

    #[inline]
    pub fn multiply(&self, other: &Self) -> Result<Self, NumberError> {
        Self::new(&self.unscaled * &other.unscaled, self.scale + other.scale)
    }

    /// The exact quotient if its digits end, and otherwise a rounded one.
    pub fn divide(&self, divisor: &Self) -> Result<Self, NumberError> {
        if divisor.is_zero() {
            return Err(NumberError::DivisionByZero);
        }
        let (unscaled, scale) =
            self.exact_quotient(divisor).unwrap_or_else(|| self.rounded_quotient(divisor));
        Self::new(unscaled, scale)
    }

    /// `%%`: the result has the sign of `self`.
    pub fn remainder(&self, divisor: &Self) -> Result<Self, NumberError> {
        if divisor.is_zero() {
            return Err(NumberError::DivisionByZero);
        }
        let scale = self.scale.max(divisor.scale);
        let (quotient, remainder) = self.unscaled_at(scale).div_rem(&divisor.unscaled_at(scale));
        // The divisor's extra places stay only as far as the quotient's digits reach into them.
        let (_, unused) = quotient.divide_out(&TEN, scale.abs_diff(self.scale));
        Self::new(remainder.round_off(unused), scale - unused.cast_signed())
    }

    /// `%`: the result has the sign of the divisor.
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

    /// Works on the digits of both at the larger scale. Sums of money mostly have just the one.
    #[inline]
    fn at_one_scale<T>(&self, other: &Self, work: impl Fn(&Integer, &Integer, i32) -> T) -> T {
        if self.scale == other.scale {
            return work(&self.unscaled, &other.unscaled, self.scale);
        }
        let scale = self.scale.max(other.scale);
        work(&self.unscaled_at(scale), &other.unscaled_at(scale), scale)
    }

    /// The digits that this number has at a scale no smaller than its own.
    #[inline]
    fn unscaled_at(&self, scale: i32) -> Cow<'_, Integer> {
        match scale.abs_diff(self.scale) {
            0 => Cow::Borrowed(&self.unscaled),
            zeros => Cow::Owned(&self.unscaled * &Integer::power_of_ten(zeros)),
        }
    }

    /// Long division that brings down `zeros` more digits: the quotient, its scale, the remainder.
    fn long_division(&self, divisor: &Self, zeros: u32) -> (Integer, i32, Integer) {
        let scale = self.scale + zeros.cast_signed();
        let (quotient, remainder) = self.unscaled_at(scale).div_rem(&divisor.unscaled);
        (quotient, scale - divisor.scale, remainder)
    }

    fn exact_quotient(&self, divisor: &Self) -> Option<(Integer, i32)> {
        // Each zero brought down cancels one 2 and one 5 of the divisor, and nothing else.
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

/// The same number with up to `limit` fewer trailing zeros.
fn strip_zeros(unscaled: &Integer, scale: i32, limit: u32) -> (Integer, i32) {
    let (stripped, count) = unscaled.divide_out(&TEN, limit);
    (stripped, scale - count.cast_signed())
}
