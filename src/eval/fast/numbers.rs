//! Operators and relations on ints, longs and doubles, whatever the static types of the operands.
//!
//! Every function returns `None` for other values, and where the result would be an error.

use std::cmp::Ordering;
use std::hint::cold_path;

use super::prelude::*;
use crate::runtime::ops::arithmetic::{on_doubles, on_ints, on_longs};

/// A `BinaryOp`, or a zero-sized type that stands for one. A node that is generic over such a type
/// compiles to the code for that operator alone.
pub trait Operator: Copy + 'static {
    fn op(self) -> BinaryOp;

    #[inline(always)]
    fn apply(self, left: &Value, right: &Value) -> Option<Value> {
        let op = self.op();
        if let Some(left) = left.as_int()
            && let Some(right) = right.as_int()
        {
            return on_ints(op, left, right).map(Value::from);
        }
        // This path is not really rare. The hint only makes the compiler put the int case first.
        cold_path();
        if let Some(a) = left.as_double() {
            return on_reals(op, a, as_real(right)?);
        }
        if let Some(a) = left.as_int_or_long()
            && let Some(b) = right.as_int_or_long()
        {
            return match op {
                BinaryOp::Compare => Some((a.cmp(&b) as i32).into()),
                // A shift has the type of its left operand, so `int << long` is left to the slow
                // path.
                _ if op.is_shift() && left.as_int().is_some() => None,
                _ => on_longs(op, a, b).map(Value::from),
            };
        }
        on_reals(op, left.as_int_or_long()? as f64, right.as_double()?)
    }
}

#[inline(always)]
fn on_reals(op: BinaryOp, a: f64, b: f64) -> Option<Value> {
    match op {
        BinaryOp::Modulo | BinaryOp::Remainder => remainder(op, a, b).map(Value::from),
        _ => on_doubles(op, a, b).map(Value::from),
    }
}

/// Computes `%` or `%%` on doubles by division, which is much faster than `fmod`. Returns `None`
/// where the result might differ from that of `fmod`.
#[inline(always)]
fn remainder(op: BinaryOp, a: f64, b: f64) -> Option<f64> {
    let quotient = (a.abs() / b) as i64;
    // The product is exact if the quotient fits in the unused bits of the divisor's significand.
    let is_exact = quotient <= 1 << (b.to_bits() | 1 << 52).trailing_zeros();
    let rest = a.abs() - quotient as f64 * b;
    let rest = (is_exact && (0.0..b).contains(&rest)).then(|| rest.copysign(a))?;
    match rest + b {
        _ if op == BinaryOp::Remainder => Some(rest),
        sum => Some(if sum < b { sum } else { sum - b }).filter(|&it| it < b),
    }
}

impl Operator for BinaryOp {
    #[inline(always)]
    fn op(self) -> Self {
        self
    }
}

macro_rules! fixed_operators {
    ($($name:ident),*) => {$(
        #[derive(Clone, Copy)]
        pub struct $name;

        impl Operator for $name {
            #[inline(always)]
            fn op(self) -> BinaryOp {
                BinaryOp::$name
            }
        }
    )*};
}

fixed_operators!(Add, Subtract, Multiply, Modulo, Compare);

/// Evaluates `$body` with `$operator` bound to the zero-sized type of `$op`, if it is one of those
/// listed, and otherwise to `$op` itself.
macro_rules! with_operator {
    ($op:expr, [$($fixed:ident),*], |$operator:ident| $body:expr) => {
        match $op {
            $($crate::language::syntax::operator::BinaryOp::$fixed => {
                let $operator = $crate::eval::fast::numbers::$fixed;
                $body
            })*
            $operator => $body,
        }
    };
}
pub(super) use with_operator;

/// Like [`Value::as_int_or_long`], but shorter for an int and longer for a long.
#[inline(always)]
pub fn as_likely_int(number: &Value) -> Option<i64> {
    if let Some(int) = number.as_int() {
        return Some(int.into());
    }
    cold_path();
    number.as_long()
}

#[inline(always)]
pub fn as_real(number: &Value) -> Option<f64> {
    number.as_double().or_else(|| Some(number.as_int_or_long()? as f64))
}

/// Compares two numbers. The sign of the result is that of `left - right`.
#[inline(always)]
pub fn difference(left: &Value, right: &Value) -> Option<i64> {
    if let Some(left) = left.as_int()
        && let Some(right) = right.as_int()
    {
        return Some(i64::from(left) - i64::from(right));
    }
    cold_path();
    if let Some(left) = left.as_int_or_long()
        && let Some(right) = right.as_int_or_long()
    {
        return left.checked_sub(right);
    }
    let (left, right) = (as_real(left)?, as_real(right)?);
    match i64::from(left > right) - i64::from(left < right) {
        // How NaN and the two zeros compare depends on the static types of the operands.
        0 => (left == right && left.to_bits() == right.to_bits()).then_some(0),
        sign => Some(sign),
    }
}

#[inline(always)]
pub fn order(left: &Value, right: &Value) -> Option<Ordering> {
    difference(left, right).map(|difference| difference.cmp(&0))
}

/// Discards values that are known to be ints, longs or doubles. They own no memory, so this skips
/// the check for a reference count that dropping a `Value` makes.
#[inline(always)]
pub fn forget_numbers<const COUNT: usize>(numbers: [Value; COUNT]) {
    mem::forget(numbers);
}

/// An inclusive range of `i64`s that may wrap around from the maximum to the minimum. Any
/// comparison with a constant, even `!=`, is such a range, and membership takes one unsigned
/// comparison.
#[derive(Clone, Copy, Default)]
pub struct Interval {
    first: i64,
    width: u64,
}

impl Interval {
    /// The integers `n` for which `n relation right` has the truth value `wanted`. For `<`, 5 and
    /// true, that is `i64::MIN..=4`. Returns `None` for a relation such as `in`.
    pub fn of(relation: Relation, right: i32, wanted: bool) -> Option<Self> {
        let includes = |sign: i8| compare::on_numbers(relation, sign, 0).map(|it| it == wanted);
        let (right, gap) = (i64::from(right), i64::from(!includes(0)?));
        let (first, last) = match (includes(-1)?, includes(1)?) {
            (true, true) => (right + 1, right - 1),
            (true, false) => (i64::MIN, right - gap),
            (false, true) => (right + gap, i64::MAX),
            (false, false) => (right, right),
        };
        Some(Self { first, width: last.wrapping_sub(first) as u64 })
    }

    #[inline(always)]
    pub fn contains(self, number: i64) -> bool {
        number.wrapping_sub(self.first) as u64 <= self.width
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_remainder_agrees_with_fmod() {
        let sizes = [0.0, 5e-324, 0.1, 0.3, 1.0, 3.0, 6.3, 7.5, 1e9, 1e17, f64::MAX, f64::INFINITY];
        let numbers = sizes.into_iter().flat_map(|it| [it, -it]);
        for (a, b) in numbers.clone().flat_map(|a| numbers.clone().map(move |b| (a, b))) {
            for op in [BinaryOp::Modulo, BinaryOp::Remainder] {
                let exact = on_doubles(op, a, b).map(f64::to_bits);
                assert!(remainder(op, a, b).is_none_or(|it| Some(it.to_bits()) == exact));
            }
        }
    }

    #[test]
    fn an_interval_holds_the_numbers_that_have_its_relation() {
        use Relation::*;
        let edges = [i32::MIN, i32::MIN + 1, -1, 0, 1, i32::MAX - 1, i32::MAX];
        for relation in [Less, LessOrEqual, Equal, NotEqual, GreaterOrEqual, Greater] {
            let lefts = edges.map(i64::from).into_iter().chain([i64::MIN, i64::MAX]);
            for (left, right) in lefts.flat_map(|left| edges.map(|right| (left, right))) {
                let truth = compare::on_numbers(relation, left, right.into()).unwrap();
                assert!(Interval::of(relation, right, truth).unwrap().contains(left));
                assert!(!Interval::of(relation, right, !truth).unwrap().contains(left));
            }
        }
    }
}
