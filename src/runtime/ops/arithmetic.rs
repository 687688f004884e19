//! Operators on numbers, as Java has them: whole numbers wrap, and shift counts are masked.

use std::cmp::Ordering;
use std::hint::select_unpredictable;

use crate::java::number::{Decimal, NumberError};
use crate::language::diagnostic::UNCALLED_FUNCTION;
use crate::language::syntax::operator::{BinaryOp, UnaryOp};
use crate::language::types::{Numeric, Type};
use crate::runtime::value::display::describe;
use crate::runtime::value::{Error, Number, Result, Value};

/// `left op right`, where both must be numbers.
pub fn apply(op: BinaryOp, left: &Value, right: &Value) -> Result<Value> {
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
    let result = match Numeric::promote(op, a.numeric(), b.numeric()) {
        None => return Err(unsuitable(op, left, right)),
        Some(Numeric::Byte) => on_bytes(op, a.to_int(), b.to_int()).map(Value::from),
        Some(Numeric::Int) => on_ints(op, a.to_int(), b.to_int()).map(Value::from),
        Some(Numeric::Long) => on_longs(op, a.to_long(), b.to_long()).map(Value::from),
        Some(Numeric::Double) => on_doubles(op, a.to_double(), b.to_double()).map(Value::from),
        Some(Numeric::Decimal) => {
            Some(on_decimals(op, &*a.to_decimal()?, &*b.to_decimal()?)?.into())
        }
    };
    result.ok_or_else(|| NumberError::DivisionByZero.into())
}

/// The commonest pairs of numbers. The result has the type of `left`.
#[inline(always)]
pub fn on_like_numbers(op: BinaryOp, left: &Value, right: &Value) -> Option<Value> {
    if let (Some(a), Some(b)) = (left.as_int(), right.as_int()) {
        on_ints(op, a, b).map(Value::from)
    } else if let (Some(a), Some(b)) = (left.as_long(), right.as_int_or_long()) {
        on_longs(op, a, b).filter(|_| op != BinaryOp::Compare).map(Value::from)
    } else {
        on_doubles(op, left.as_double()?, right.as_double()?).map(Value::from)
    }
}

#[cold]
fn unsuitable(op: BinaryOp, left: &Value, right: &Value) -> Error {
    let (symbol, a, b) = (op.symbol(), describe(left), describe(right));
    let has_text = left.as_string().is_some() || right.as_string().is_some();
    let hint = if has_text {
        Some("to use text as a number, convert it: `text as int` or `text as Decimal`".to_owned())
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
        /// Gives `None` for a division by zero.
        #[inline(always)]
        pub fn $name(op: BinaryOp, a: $signed, b: $signed) -> Option<$signed> {
            Some(match op {
                // The commonest case needs no care for signs, and to wrap round needs no division.
                BinaryOp::Modulo if a >= 0 && b > 0 => match a - b {
                    beyond if beyond < b => select_unpredictable(beyond < 0, a, beyond),
                    _ => a % b,
                },
                BinaryOp::Divide | BinaryOp::Modulo | BinaryOp::Remainder if b == 0 => return None,
                BinaryOp::Add => a.wrapping_add(b),
                BinaryOp::Subtract => a.wrapping_sub(b),
                BinaryOp::Multiply => a.wrapping_mul(b),
                BinaryOp::Divide => a.wrapping_div(b),
                BinaryOp::Remainder => a.wrapping_rem(b),
                BinaryOp::Modulo => match a.wrapping_rem(b) {
                    rest if rest != 0 && (rest < 0) != (b < 0) => rest + b,
                    rest => rest,
                },
                BinaryOp::BitAnd => a & b,
                BinaryOp::BitOr => a | b,
                BinaryOp::BitXor => a ^ b,
                BinaryOp::ShiftLeft => a.wrapping_shl(b as u32),
                BinaryOp::ShiftRight => a.wrapping_shr(b as u32),
                BinaryOp::ShiftRightUnsigned => (a as $unsigned).wrapping_shr(b as u32) as $signed,
                BinaryOp::Compare => a.cmp(&b) as $signed,
            })
        }
    };
}

whole_number_operators!(on_ints, i32, u32);
whole_number_operators!(on_longs, i64, u64);

fn on_bytes(op: BinaryOp, a: i32, b: i32) -> Option<u8> {
    on_ints(op, a, if op.is_shift() { b & 7 } else { b }).map(|result| result as u8)
}

/// Gives `None` for an operator whose result is not a double.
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

/// `op` is one of the six that promotion lets through for fractions.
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

pub fn unary(op: UnaryOp, operand: &Value) -> Result<Value> {
    Ok(match (op, operand.as_number()) {
        (UnaryOp::Plus, Some(_)) => operand.clone(),
        (UnaryOp::Negate, Some(Number::Byte(number))) => number.wrapping_neg().into(),
        (UnaryOp::Negate, Some(Number::Int(number))) => number.wrapping_neg().into(),
        (UnaryOp::Negate, Some(Number::Long(number))) => number.wrapping_neg().into(),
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
        let edges = [i32::MIN, -8, -7, -1, 0, 1, 6, 7, 8, 13, 14, 15, i32::MAX - 1, i32::MAX];
        for a in edges {
            for b in edges.into_iter().filter(|&b| b > 0) {
                assert_eq!(on_ints(BinaryOp::Modulo, a, b), Some(a.rem_euclid(b)), "{a} % {b}");
            }
        }
    }
}
