//! The methods of numbers that Jactl on the JVM also has.

use crate::java::number::Decimal;
use crate::java::text::Str;
use crate::language::syntax::operator::{BinaryOp, UnaryOp};
use crate::language::types::Numeric;
use crate::runtime::builtins::call::Call;
use crate::runtime::builtins::row::{Builtin, Quick};
use crate::runtime::ops::{arithmetic, overflow};
use crate::runtime::value::display::describe;
use crate::runtime::value::{Number, Overflow, Result, Runtime, Value, fail};

pub const ROWS: &[Builtin] = rows! {
    /// Returns the square, as an int.
    fn Byte.sqr() -> Int =
        Value(|_, call| Ok(call.receiver::<Number>()?.to_int().pow(2).into())), pure;
    example "((byte)200).sqr()" => "40000";

    /// Returns the character with this UTF-16 code.
    fn Int.asChar() -> String = Value(as_char), pure;
    example "65.asChar()" => "A";

    /// Formats the number as unsigned in `base`, which is from 2 to 36.
    fn Whole.toBase(base: Int) -> String = Value(to_base), pure;
    example "255.toBase(16)" => "FF";

    /// Returns the absolute value.
    fn Number.abs() -> Number = Value(abs), pure, quick(Quick::Abs);
    example "(3 - 5).abs()" => "2";

    /// Returns the square.
    fn Number.sqr() -> Number = Value(sqr), pure;
    example "1.5.sqr()" => "2.25";

    /// Returns the square root. That of a perfect square is a whole number.
    fn Number.sqrt() -> Any = Value(sqrt), pure, quick(Quick::Sqrt);
    example "[16.sqrt(), 2.sqrt()]" => "[4, 1.4142135623730951]";

    /// Raises the number to `power`. A whole power of a whole number or a Decimal is exact.
    fn Number.pow(power: Number) -> Any = Value(pow), pure;
    example "2.pow(40)" => "1099511627776";
};

fn as_char(_: &mut dyn Runtime, call: Call) -> Result<Value> {
    Ok(Str::from_unit(call.receiver::<Number>()?.to_int() as u16).into())
}

pub fn radix(base: i32) -> Result<u32> {
    match base {
        2..=36 => Ok(base as u32),
        _ => fail!("a base must be from 2 to 36, not {base}"),
    }
}

fn to_base(_: &mut dyn Runtime, call: Call) -> Result<Value> {
    let unsigned: u64 = match call.receiver()? {
        Number::Int(number) => (number as u32).into(),
        number => number.to_long() as u64,
    };
    let digits = num_bigint::BigUint::from(unsigned).to_str_radix(radix(call.arg(0)?)?);
    Ok(digits.to_ascii_uppercase().into())
}

fn abs(runtime: &mut dyn Runtime, call: Call) -> Result<Value> {
    match call.receiver()? {
        Number::Double(number) => Ok(number.abs().into()),
        Number::Decimal(number) => Ok(number.abs().into()),
        whole if whole.to_long() >= 0 => Ok(call.receiver.clone()),
        _ => arithmetic::unary(UnaryOp::Negate, call.receiver, runtime.overflow()),
    }
}

fn sqr(runtime: &mut dyn Runtime, call: Call) -> Result<Value> {
    arithmetic::apply(BinaryOp::Multiply, call.receiver, call.receiver, runtime.overflow())
}

fn sqrt(_: &mut dyn Runtime, call: Call) -> Result<Value> {
    let number: Number = call.receiver()?;
    if number.to_double() < 0.0 {
        fail!("{} is negative, and has no square root", describe(call.receiver));
    }
    let like = if number.numeric().is_whole() { Numeric::Int } else { number.numeric() };
    let root = with_type_of_operand(number.to_double().sqrt(), like)?;
    Ok(root.as_whole().filter(|_| call.receiver.is_data()).map_or(root, Value::data_long))
}

fn pow(runtime: &mut dyn Runtime, call: Call) -> Result<Value> {
    let (base, power): (Number, Number) = (call.receiver()?, call.arg(0)?);
    let count =
        power.checked_long().filter(|&count| arithmetic::order(power, Number::Long(count)).is_eq());
    let small_count = count.and_then(|count| u32::try_from(count).ok());
    // A double as the power asks for floating-point arithmetic.
    let is_exact = power.numeric() != Numeric::Double;
    match (base, small_count) {
        (Number::Decimal(base), Some(count)) if is_exact => return Ok(base.pow(count)?.into()),
        // A power of a number from data cannot overflow, and still divides as data does.
        (Number::Long(base), Some(count)) if is_exact && call.receiver.is_data() => {
            return Ok(match base.checked_pow(count) {
                Some(exact) => Value::data_long(exact),
                None => Decimal::from(base).pow(count)?.into(),
            });
        }
        (_, Some(count))
            if let Some(exact) = call.receiver.as_whole().and_then(|it| it.checked_pow(count)) =>
        {
            return Ok(int_or_long(exact, base.numeric()));
        }
        _ => {}
    }
    if let (Some(base @ (..=-2 | 2..)), Some(count @ 0..)) = (call.receiver.as_whole(), count)
        && is_exact
        && runtime.overflow() == Overflow::Fail
    {
        return Err(overflow::of_result(&format!("{base} to the power of {count}"), Numeric::Long));
    }
    match base.to_double().powf(power.to_double()) {
        result if result.is_nan() => {
            fail!("cannot raise {} to {}", describe(call.receiver), describe(&call.value(0)))
        }
        result => with_type_of_operand(result, base.numeric()),
    }
}

/// Converts a result to the type of its operand, or to a wider type if its value would not fit.
fn with_type_of_operand(result: f64, operand: Numeric) -> Result<Value> {
    let fits_long = result.fract() == 0.0 && result.abs() < i64::MAX as f64;
    match operand {
        Numeric::Decimal => Number::Double(result).convert(operand),
        _ if operand.is_whole() && fits_long => Ok(int_or_long(result as i64, operand)),
        _ => Ok(result.into()),
    }
}

fn int_or_long(result: i64, operand: Numeric) -> Value {
    match i32::try_from(result) {
        Ok(small) if operand < Numeric::Long => small.into(),
        _ => result.into(),
    }
}
