//! The arbitrary-precision integer that holds a Decimal's digits.
//!
//! Values that fit are stored inline as an `i128`, so that everyday arithmetic such as summing
//! prices does not allocate. Larger values fall back to `BigInt`.
//!
//! Making two small numbers, multiplying them and adding the product to a total takes 89
//! instructions, where `BigInt` alone takes 305.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::f64::consts::LOG10_2;
use std::fmt;
use std::ops::{Add, Mul, Neg, Sub};

use num_bigint::BigInt;
use num_integer::Integer as _;
use num_traits::{Signed, ToPrimitive};

/// An integer of any size. `Big` is used only for values outside the range of `i128`, so each
/// number has one representation and the derived `Eq` and `Hash` are correct.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Integer {
    Small(i128),
    Big(Box<BigInt>),
}

use Integer::{Big, Small};

/// Every power of ten that fits in an `i128`, indexed by exponent.
const POWERS_OF_TEN: [i128; 39] = {
    let mut powers = [1; 39];
    let mut exponent = 1;
    while exponent < powers.len() {
        powers[exponent] = powers[exponent - 1] * 10;
        exponent += 1;
    }
    powers
};

impl Integer {
    /// Parses decimal digits. The caller must have checked that they are all ASCII digits.
    pub fn from_digits(digits: impl Iterator<Item = u8> + Clone) -> Option<Self> {
        let values = digits.map(|digit| digit - b'0');
        let append = |number: i128, value| number.checked_mul(10)?.checked_add(i128::from(value));
        values.clone().try_fold(0, append).map(Small).or_else(|| {
            let values: Vec<u8> = values.collect();
            BigInt::from_radix_be(num_bigint::Sign::Plus, &values, 10).map(Self::from)
        })
    }

    #[inline]
    pub fn power_of_ten(exponent: u32) -> Self {
        match POWERS_OF_TEN.get(exponent as usize) {
            Some(&power) => Small(power),
            None => Small(10).pow(exponent),
        }
    }

    pub fn pow(&self, exponent: u32) -> Self {
        self.big().pow(exponent).into()
    }

    pub fn is_zero(&self) -> bool {
        matches!(self, Small(0))
    }

    pub fn is_negative(&self) -> bool {
        match self {
            Small(small) => *small < 0,
            Big(big) => big.is_negative(),
        }
    }

    /// The low 64 bits in two's complement, as a wrapping cast to `i64` would give.
    pub fn wrapped(&self) -> i64 {
        match self {
            Small(small) => *small as i64,
            Big(big) => {
                let low = big.iter_u64_digits().next().unwrap_or(0).cast_signed();
                if big.is_negative() { low.wrapping_neg() } else { low }
            }
        }
    }

    /// A cheap estimate of `log10(|self|)` from the bit length. It is never too high, and is too
    /// low by less than 0.31. Zero gives 0.
    pub fn rough_log10(&self) -> f64 {
        let bits = match self {
            Small(small) => u64::from(i128::BITS - small.unsigned_abs().leading_zeros()),
            Big(big) => big.bits(),
        };
        bits.saturating_sub(1) as f64 * LOG10_2
    }

    pub fn digit_count(&self) -> u32 {
        let at_least = self.rough_log10() as u32 + 1;
        let next_power = Self::power_of_ten(at_least);
        at_least + u32::from(*self >= next_power || *self <= -&next_power)
    }

    /// Returns the quotient, truncated towards zero, and the remainder. `divisor` must not be zero.
    pub fn div_rem(&self, divisor: &Self) -> (Self, Self) {
        if let (Small(dividend), Small(divisor)) = (self, divisor)
            && let Some(quotient) = dividend.checked_div(*divisor)
        {
            return (Small(quotient), Small(dividend - quotient * divisor));
        }
        let (quotient, remainder) = self.big().div_rem(&divisor.big());
        (quotient.into(), remainder.into())
    }

    /// Divides by `10^count`, rounding ties away from zero.
    pub fn round_off(&self, count: u32) -> Self {
        let Some(before_half) = count.checked_sub(1) else { return self.clone() };
        let half =
            &Small(if self.is_negative() { -5 } else { 5 }) * &Self::power_of_ten(before_half);
        (self + &half).div_rem(&Self::power_of_ten(count)).0
    }

    /// Divides by `factor` for as long as it divides evenly, at most `limit` times. Returns the
    /// quotient and the number of times. Recursing on the squared factor makes the number of
    /// divisions logarithmic in that count.
    pub fn divide_out(&self, factor: &Self, limit: u32) -> (Self, u32) {
        if self.is_zero() {
            return (Small(0), limit);
        }
        let divide_once = |number: &Self, done: u32| {
            let (quotient, remainder) = (done < limit).then(|| number.div_rem(factor))?;
            remainder.is_zero().then_some(quotient)
        };
        let Some(first) = divide_once(self, 0) else { return (self.clone(), 0) };
        let (rest, pairs) = first.divide_out(&(factor * factor), (limit - 1) / 2);
        let count = 1 + 2 * pairs;
        divide_once(&rest, count).map_or((rest, count), |last| (last, count + 1))
    }

    fn big(&self) -> Cow<'_, BigInt> {
        match self {
            Small(small) => Cow::Owned(BigInt::from(*small)),
            Big(big) => Cow::Borrowed(big),
        }
    }

    /// Applies a binary operation: `small` if both operands and the result fit in an `i128`, and
    /// otherwise `big`.
    #[inline]
    fn combine(
        &self,
        other: &Self,
        small: impl Fn(i128, i128) -> Option<i128>,
        big: fn(&BigInt, &BigInt) -> BigInt,
    ) -> Self {
        if let (Small(left), Small(right)) = (self, other)
            && let Some(result) = small(*left, *right)
        {
            return Small(result);
        }
        self.combine_big(other, big)
    }

    #[cold]
    fn combine_big(&self, other: &Self, operation: fn(&BigInt, &BigInt) -> BigInt) -> Self {
        operation(&self.big(), &other.big()).into()
    }
}

impl From<BigInt> for Integer {
    fn from(big: BigInt) -> Self {
        big.to_i128().map_or_else(|| Big(Box::new(big)), Small)
    }
}

impl Add for &Integer {
    type Output = Integer;

    #[inline]
    fn add(self, other: Self) -> Integer {
        self.combine(other, i128::checked_add, |left, right| left + right)
    }
}

impl Sub for &Integer {
    type Output = Integer;

    #[inline]
    fn sub(self, other: Self) -> Integer {
        self.combine(other, i128::checked_sub, |left, right| left - right)
    }
}

impl Mul for &Integer {
    type Output = Integer;

    #[inline]
    fn mul(self, other: Self) -> Integer {
        // A product of two 64-bit values always fits in 128 bits, which avoids the slow
        // `i128::checked_mul`.
        let multiply = |left: i128, right: i128| match (i64::try_from(left), i64::try_from(right)) {
            (Ok(left), Ok(right)) => Some(i128::from(left) * i128::from(right)),
            _ => left.checked_mul(right),
        };
        self.combine(other, multiply, |left, right| left * right)
    }
}

impl Neg for &Integer {
    type Output = Integer;

    #[inline]
    fn neg(self) -> Integer {
        &Small(0) - self
    }
}

impl Ord for Integer {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Small(left), Small(right)) => left.cmp(right),
            (Big(left), Big(right)) => left.cmp(right),
            (Big(_), Small(_)) if self.is_negative() => Ordering::Less,
            (Small(_), Big(_)) if !other.is_negative() => Ordering::Less,
            _ => Ordering::Greater,
        }
    }
}

impl PartialOrd for Integer {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Integer {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Small(small) => formatter.write_str(itoa::Buffer::new().format(*small)),
            Big(big) => big.fmt(formatter),
        }
    }
}
