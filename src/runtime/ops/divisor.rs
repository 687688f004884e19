//! `%` by a constant, as in `n % 1000000007`, computed with two multiplications instead of a slow
//! division (Barrett reduction).

use std::hint::{cold_path, select_unpredictable};

use super::primitive;
use crate::language::ir::Literal;
use crate::language::syntax::operator::BinaryOp;
use crate::runtime::value::Value;

/// A positive int or long, with its reciprocal.
#[derive(Clone, Copy)]
pub struct Divisor {
    number: u64,
    /// 2⁶⁴ / `number`, rounded down.
    reciprocal: u64,
    is_int: bool,
}

impl Divisor {
    /// Returns `None` for any other literal, and for a power of two, which needs only a mask.
    pub fn of(literal: &Literal) -> Option<Self> {
        let value = Value::from(literal);
        let number = u64::try_from(value.as_int_or_long()?).ok()?;
        let reciprocal = u64::MAX.checked_div(number).filter(|_| !number.is_power_of_two())?;
        Some(Self { number, reciprocal, is_int: value.as_int().is_some() })
    }

    /// Computes `dividend % self`, or returns `None` as [`primitive::apply`] does.
    #[inline(always)]
    pub fn modulo(self, dividend: &Value) -> Option<Value> {
        let Some(whole) = dividend.as_int_or_long() else {
            cold_path();
            return primitive::on_reals(
                BinaryOp::Modulo,
                dividend.as_double()?,
                self.number as f64,
            );
        };
        let rest = if whole >= 0 {
            self.rest_of(whole as u64)
        } else {
            cold_path();
            self.number - 1 - self.rest_of(!whole as u64)
        };
        let is_int = self.is_int && dividend.as_int().is_some();
        Some(if is_int { (rest as i32).into() } else { (rest as i64).into() })
    }

    #[inline(always)]
    fn rest_of(self, dividend: u64) -> u64 {
        // The reciprocal was rounded down, so this quotient may be one too small.
        let quotient = ((u128::from(dividend) * u128::from(self.reciprocal)) >> 64) as u64;
        let rest = dividend - quotient * self.number;
        select_unpredictable(rest < self.number, rest, rest.wrapping_sub(self.number))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn modulo_by_a_reciprocal_agrees_with_division() {
        let sizes = [0, 1, 2, 3, 7, 10, 1_000_000_007, i32::MAX.into(), 3 << 40, i64::MAX];
        let near = sizes.into_iter().flat_map(|it| [it, it - 1, -it, -it - 1]);
        let numbers = near.flat_map(|it| [Literal::Long(it), Literal::Int(it as i32)]);
        let dividends = numbers.clone().chain([-7.5, 0.5].map(Literal::Double));
        for (right, divisor) in numbers.filter_map(|it| Some((it.clone(), Divisor::of(&it)?))) {
            for left in dividends.clone() {
                let expected =
                    primitive::apply(BinaryOp::Modulo, &(&left).into(), &(&right).into());
                let [actual, expected] =
                    [divisor.modulo(&(&left).into()), expected].map(|it| it?.to_literal());
                assert_eq!(actual, expected, "{left:?} % {right:?}");
            }
        }
    }
}
