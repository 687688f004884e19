//! Shortcuts for operators and casts on ints, longs and doubles, which are small enough to inline.
//!
//! They agree with `arithmetic.rs`, `compare.rs` and `convert.rs`. Every function returns `None` for other values,
//! and where the result would be an error.

use std::cmp::Ordering;
use std::hint::cold_path;
use std::mem;

use super::arithmetic::{on_doubles, on_ints, on_longs};
use crate::language::syntax::operator::BinaryOp;
use crate::runtime::value::{Content, DataCell, Value};

/// Computes `left op right`. With a constant `op`, this compiles to the code for that operator.
#[inline(always)]
pub fn apply(op: BinaryOp, left: &Value, right: &Value) -> Option<Value> {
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
            // A shift has the type of its left operand, so `int << long` is not done here.
            _ if op.is_shift() && left.as_int().is_some() => None,
            _ => on_longs(op, a, b).map(Value::from),
        };
    }
    on_reals(op, left.as_int_or_long()? as f64, right.as_double()?)
}

/// Like `apply`, but only for two doubles, so it need not test for ints first.
#[inline(always)]
pub fn apply_to_doubles(op: BinaryOp, left: &Value, right: &Value) -> Option<Value> {
    on_reals(op, left.as_double()?, right.as_double()?)
}

#[inline(always)]
pub(super) fn on_reals(op: BinaryOp, a: f64, b: f64) -> Option<Value> {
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

#[inline(always)]
pub fn negate(number: &Value) -> Option<Value> {
    match (number.as_int(), number.as_long()) {
        (Some(int), _) => Some(int.checked_neg()?.into()),
        (_, Some(long)) => Some(long.checked_neg()?.into()),
        _ => Some((-number.as_double()?).into()),
    }
}

#[inline(always)]
pub fn abs(number: &Value) -> Option<Value> {
    if let Some(int) = number.as_int() {
        return Some(int.checked_abs()?.into());
    }
    // This path is not really rare. The hint only makes the compiler put the int case first.
    cold_path();
    match number.as_long() {
        Some(long) => Some(long.checked_abs()?.into()),
        None => number.as_double().filter(|it| *it != 0.0).map(|it| it.abs().into()),
    }
}

#[inline(always)]
pub fn sqrt(number: &Value) -> Option<Value> {
    number.as_double().filter(|it| *it >= 0.0).map(|it| it.sqrt().into())
}

/// `(int)value`, which gives the code of a character.
#[inline(always)]
pub fn cast_to_int(value: &Value) -> Option<Value> {
    let code = value.as_plain_string().filter(|it| it.size() == 1).and_then(|it| it.unit(0));
    Some((code.map(i64::from).or_else(|| whole_part(value))? as i32).into())
}

/// The integer value of an int or a long, of a double within the range of an int (truncated), or of
/// input data that holds an integer. Returns `None` for anything else.
#[inline(always)]
pub fn whole_part(number: &Value) -> Option<i64> {
    let truncated =
        || number.as_double().filter(|it| it.abs() < i32::MAX.into()).map(|it| it as i64);
    number.as_int_or_long().or_else(truncated).or_else(|| whole_data(number))
}

/// The integer in a value read from input data: a number from `--json`, or a text field such as a
/// CSV cell that spells an integer.
#[inline(never)]
fn whole_data(value: &Value) -> Option<i64> {
    match value.as_data_cell().map(DataCell::content) {
        Some(Content::Whole(number)) => Some(number),
        _ => value.as_whole(),
    }
}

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
}
