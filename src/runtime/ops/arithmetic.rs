//! Operators on numbers. A whole-number result is exact or an error, unless wrapping is asked for.

use std::cmp::Ordering;
use std::hint::select_unpredictable;

use super::overflow;
use crate::java::number::{Decimal, NumberError};
use crate::language::diagnostic::{LIST_DIFFERENCE, UNCALLED_FUNCTION};
use crate::language::syntax::operator::{BinaryOp, UnaryOp};
use crate::language::types::{Numeric, Type};
use crate::runtime::value::display::describe;
use crate::runtime::value::{Error, Number, Overflow, Result, Value};

/// Computes `left op right`. Each operand must be a number, or a CSV cell or field whose text is a
/// number.
#[inline]
pub fn apply(op: BinaryOp, left: &Value, right: &Value, overflow: Overflow) -> Result<Value> {
    if left.is_data() || right.is_data() {
        on_data(op, &left.cell_to_number()?, &right.cell_to_number()?, overflow)
    } else {
        on_numbers(op, left, right, overflow)
    }
}

/// Arithmetic in which an operand was read from a CSV or JSON file. Unlike on ordinary longs, `/`
/// keeps the fraction and a result too large for a long becomes a Decimal. A whole result keeps
/// those rules.
#[inline]
fn on_data(op: BinaryOp, left: &Value, right: &Value, overflow: Overflow) -> Result<Value> {
    let is_arithmetic = !op.is_bitwise() && op != BinaryOp::Compare;
    let (Some(a), Some(b), true) = (left.as_whole(), right.as_whole(), is_arithmetic) else {
        return on_numbers(op, left, right, overflow);
    };
    match on_longs(op, a, b) {
        Some(result) if op != BinaryOp::Divide || result * b == a => Ok(Value::data_long(result)),
        None if overflow == Overflow::Wrap => on_numbers(op, left, right, overflow),
        _ => Ok(on_decimals(op, &a.into(), &b.into())?.into()),
    }
}

fn on_numbers(op: BinaryOp, left: &Value, right: &Value, overflow: Overflow) -> Result<Value> {
    let (Some(a), Some(b)) = (left.as_number(), right.as_number()) else {
        return Err(unsuitable(op, left, right));
    };
    if let (
        Number::Decimal(a),
        Number::Decimal(b),
        BinaryOp::Add | BinaryOp::Subtract | BinaryOp::Multiply,
    ) = (a, b, op)
    {
        return Ok(on_decimals(op, a, b)?.into());
    }
    if op == BinaryOp::Compare {
        return Ok((order(a, b) as i32).into());
    }
    let Some(ty) = Numeric::promote(op, a.numeric(), b.numeric()) else {
        return Err(unsuitable(op, left, right));
    };
    match ty {
        Numeric::Double => on_doubles(op, a.to_double(), b.to_double())
            .map(Value::from)
            .ok_or_else(|| unsuitable(op, left, right)),
        Numeric::Decimal => Ok(on_decimals(op, &*a.to_decimal()?, &*b.to_decimal()?)?.into()),
        _ => on_wholes(op, a.to_long(), b.to_long(), ty, overflow),
    }
}

/// Computes `a op b` in the type `ty`, which is byte, int or long.
fn on_wholes(op: BinaryOp, a: i64, b: i64, ty: Numeric, overflow: Overflow) -> Result<Value> {
    // Java uses only the low bits of a shift count. That is allowed where wrapping is, and for
    // shifting zero.
    let is_masked = op.is_shift() && (overflow == Overflow::Wrap || ty == Numeric::Byte || a == 0);
    let b = if is_masked { b & (bit_count(ty) - 1) } else { b };
    let exact = match ty {
        Numeric::Long => on_longs(op, a, b),
        _ => i32::try_from(b).ok().and_then(|b| on_ints(op, a as i32, b)).map(i64::from),
    };
    let result = match (exact, overflow) {
        (Some(exact), _) => exact,
        (None, _) if b == 0 => return Err(NumberError::DivisionByZero.into()),
        (None, Overflow::Wrap) if let Some((wrapped, _)) = overflowing(op, a, b) => wrapped,
        (None, _) => return Err(overflow::of_operator(op, a, b, ty)),
    };
    Number::Long(result).convert(ty)
}

fn bit_count(ty: Numeric) -> i64 {
    match ty {
        Numeric::Byte => 8,
        Numeric::Int => 32,
        _ => 64,
    }
}

/// The low 64 bits of `a op b` and whether any were lost, for the operators that can overflow.
#[inline(always)]
fn overflowing(op: BinaryOp, a: i64, b: i64) -> Option<(i64, bool)> {
    Some(match op {
        BinaryOp::Add => a.overflowing_add(b),
        BinaryOp::Subtract => a.overflowing_sub(b),
        BinaryOp::Multiply => a.overflowing_mul(b),
        BinaryOp::Divide if b != 0 => a.overflowing_div(b),
        BinaryOp::ShiftLeft if (0..64).contains(&b) => (a << b, a << b >> b != a),
        _ => return None,
    })
}

/// `left op right` on ints and longs, wrapped around, and whether it did wrap. Returns `None` for
/// other operands, and where not even the low bits would be exact.
#[inline(always)]
pub fn low_bits(op: BinaryOp, left: &Value, right: &Value) -> Option<(Value, bool)> {
    // Numbers read from a file are left to `apply`, since they divide differently and never wrap.
    let plain = |value: &Value| value.as_whole().filter(|_| !value.is_data());
    let (a, b) = (plain(left)?, plain(right)?);
    let (result, has_wrapped) = overflowing(op, a, b)?;
    match Numeric::promote(op, whole_type(left), whole_type(right))? {
        Numeric::Long => Some((result.into(), has_wrapped)),
        Numeric::Int if !op.is_shift() || b < 32 => {
            Some(((result as i32).into(), i32::try_from(result).is_err()))
        }
        _ => None,
    }
}

#[inline(always)]
fn whole_type(number: &Value) -> Numeric {
    number.as_number().map_or(Numeric::Byte, Number::numeric)
}

/// `++` or `--`, which keeps the type of its operand.
pub fn step(op: BinaryOp, operand: &Value, overflow: Overflow) -> Result<Value> {
    if operand.as_number().is_none() && !operand.is_data() {
        let message = format!("cannot apply `{0}{0}` to {1}", op.symbol(), describe(operand));
        return Err(Error::about(&[operand], message));
    }
    apply(op, operand, &1u8.into(), overflow)
}

#[cold]
fn unsuitable(op: BinaryOp, left: &Value, right: &Value) -> Error {
    let (symbol, a, b) = (op.symbol(), describe(left), describe(right));
    let has_text = left.as_string().is_some() || right.as_string().is_some();
    let hint = if op == BinaryOp::ShiftLeft && left.as_int() == Some(0) {
        let hint =
            "a missing entry starts at 0, so make the list first: `m[key] = [] unless key in m`";
        Some(hint.to_owned())
    } else if has_text && left.as_list().is_none() {
        Some("to use text as a number, convert it: `text as int` or `text as Decimal`".to_owned())
    } else if op == BinaryOp::Subtract && left.as_list().is_some() {
        Some(LIST_DIFFERENCE.to_owned())
    } else if right.is_null() && left.is_data() {
        Some("give a missing number a default, as in `it.n ?: 0`".to_owned())
    } else if left.is_a(&Type::Function) || right.is_a(&Type::Function) {
        Some(UNCALLED_FUNCTION.to_owned())
    } else {
        op.is_bitwise().then(|| format!("`{symbol}` works on whole numbers: byte, int and long"))
    };
    Error::about(&[left, right], format!("cannot apply `{symbol}` to {a} and {b}")).with_hints(hint)
}

/// Defines the operators on one width of whole number.
macro_rules! whole_number_operators {
    ($name:ident, $signed:ty, $unsigned:ty) => {
        /// Returns `None` for a division by zero, an overflow, or a shift count out of range.
        #[inline(always)]
        pub fn $name(op: BinaryOp, a: $signed, b: $signed) -> Option<$signed> {
            Some(match op {
                // A division is slow, and the commonest divisors need only a mask or a shift.
                BinaryOp::Modulo if b > 0 && b & (b - 1) == 0 => a & (b - 1),
                BinaryOp::Divide if b == 2 => a / 2,
                // Fast path for positive operands: `a < 2 * b`, as when an index wraps around,
                // needs no division.
                BinaryOp::Modulo if a >= 0 && b > 0 => match a - b {
                    beyond if beyond < b => select_unpredictable(beyond < 0, a, beyond),
                    _ => a % b,
                },
                BinaryOp::Divide | BinaryOp::Modulo | BinaryOp::Remainder if b == 0 => return None,
                BinaryOp::Add => a.checked_add(b)?,
                BinaryOp::Subtract => a.checked_sub(b)?,
                BinaryOp::Multiply => a.checked_mul(b)?,
                BinaryOp::Divide => a.checked_div(b)?,
                BinaryOp::Remainder => a.wrapping_rem(b),
                BinaryOp::Modulo => match a.wrapping_rem(b) {
                    rest if rest != 0 && (rest < 0) != (b < 0) => rest + b,
                    rest => rest,
                },
                BinaryOp::BitAnd => a & b,
                BinaryOp::BitOr => a | b,
                BinaryOp::BitXor => a ^ b,
                BinaryOp::ShiftLeft => {
                    let shifted = a.checked_shl(b.try_into().ok()?)?;
                    // Shifting into the sign bit loses nothing: `1 << 31` is a bit mask.
                    let keeps_bits =
                        shifted >> b == a || shifted as $unsigned >> b == a as $unsigned;
                    keeps_bits.then_some(shifted)?
                }
                BinaryOp::ShiftRight => a.checked_shr(b.try_into().ok()?)?,
                BinaryOp::ShiftRightUnsigned => {
                    (a as $unsigned).checked_shr(b.try_into().ok()?)? as $signed
                }
                BinaryOp::Compare => a.cmp(&b) as $signed,
            })
        }
    };
}

whole_number_operators!(on_ints, i32, u32);
whole_number_operators!(on_longs, i64, u64);

/// Returns `None` for an operator whose result is not a double.
#[inline(always)]
pub fn on_doubles(op: BinaryOp, a: f64, b: f64) -> Option<f64> {
    Some(match op {
        BinaryOp::Add => a + b,
        BinaryOp::Subtract => a - b,
        BinaryOp::Multiply => a * b,
        BinaryOp::Divide => a / b,
        BinaryOp::Remainder => a % b,
        BinaryOp::Modulo => (a % b + b) % b,
        _ => return None,
    })
}

/// `op` must be `+`, `-`, `*`, `/`, `%` or `%%`. Type promotion rejects the others for Decimals.
fn on_decimals(op: BinaryOp, a: &Decimal, b: &Decimal) -> Result<Decimal> {
    Ok(match op {
        BinaryOp::Add => a.add(b)?,
        BinaryOp::Subtract => a.subtract(b)?,
        BinaryOp::Multiply => a.multiply(b)?,
        BinaryOp::Divide => a.divide(b)?,
        BinaryOp::Modulo => a.modulo(b)?,
        _ => a.remainder(b)?,
    })
}

/// A total order, in which NaN is largest and -0.0 is below 0.0.
#[inline]
pub fn order(a: Number, b: Number) -> Ordering {
    if let (Number::Decimal(a), Number::Decimal(b)) = (a, b) {
        return a.compare(b);
    }
    let widest = a.numeric().max(b.numeric());
    if widest.is_whole() {
        return a.to_long().cmp(&b.to_long());
    }
    if widest == Numeric::Decimal
        && let (Ok(a), Ok(b)) = (a.to_decimal(), b.to_decimal())
    {
        return a.compare(&b);
    }
    let canonical = |number: f64| if number.is_nan() { f64::NAN.abs() } else { number };
    canonical(a.to_double()).total_cmp(&canonical(b.to_double()))
}

pub fn unary(op: UnaryOp, operand: &Value, overflow: Overflow) -> Result<Value> {
    let operand = &operand.cell_to_number()?;
    Ok(match (op, operand.as_number()) {
        (UnaryOp::Negate, _) if operand.is_data() => {
            on_data(BinaryOp::Subtract, &0.into(), operand, overflow)?
        }
        (UnaryOp::Plus, Some(_)) => operand.clone(),
        (UnaryOp::Negate, Some(number @ (Number::Byte(_) | Number::Int(_) | Number::Long(_)))) => {
            let (whole, ty) = (number.to_long(), number.numeric());
            on_wholes(BinaryOp::Subtract, 0, whole, ty, overflow)
                .map_err(|_| overflow::of_result(&format!("-({whole})"), ty))?
        }
        (UnaryOp::Negate, Some(Number::Double(number))) => (-number).into(),
        (UnaryOp::Negate, Some(Number::Decimal(number))) => number.negate().into(),
        (UnaryOp::BitNot, Some(Number::Byte(number))) => (!number).into(),
        (UnaryOp::BitNot, Some(Number::Int(number))) => (!number).into(),
        (UnaryOp::BitNot, Some(Number::Long(number))) => (!number).into(),
        _ => {
            let message = format!("cannot apply `{}` to {}", op.symbol(), describe(operand));
            return Err(Error::about(&[operand], message));
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn modulo_by_a_positive_number_is_euclidean_on_both_sides_of_a_wrap() {
        let edges = [i32::MIN, -8, -7, -1, 0, 1, 2, 6, 7, 8, 13, 14, 15, i32::MAX - 1, i32::MAX];
        for a in edges {
            for b in edges.into_iter().filter(|&b| b > 0) {
                assert_eq!(on_ints(BinaryOp::Modulo, a, b), Some(a.rem_euclid(b)), "{a} % {b}");
            }
        }
    }

    #[test]
    fn halving_rounds_towards_zero() {
        let halves = [i64::MIN, -3, -1, 1, 3].map(|it| on_longs(BinaryOp::Divide, it, 2));
        assert_eq!(halves, [i64::MIN / 2, -1, 0, 0, 1].map(Some));
    }
}
