//! Rounding a number.

use std::cmp::Ordering;

use crate::java::number::Decimal;
use crate::runtime::builtins::call::Call;
use crate::runtime::builtins::row::Builtin;
use crate::runtime::ops::arithmetic::order;
use crate::runtime::value::display::describe;
use crate::runtime::value::{Number, Result, Runtime, Value, fail};

pub const ROWS: &[Builtin] = rows! {
    /// Rounds to the nearest long or, with `places`, to that many decimal places in the same type.
    /// Halves round away from zero.
    fn Number.round(places?: Int) -> Any = Value(round), added, pure;
    example "[2.5.round(), 2.675.round(2), 1250.round(-2)]" => "[3, 2.68, 1300]";

    /// Rounds down to a long.
    fn Number.floor() -> Long = Value(|_, call| to_long(call, f64::floor, -1)), added, pure;
    example "(-2.5).floor()" => "-3";

    /// Rounds up to a long.
    fn Number.ceil() -> Long = Value(|_, call| to_long(call, f64::ceil, 1)), added, pure;
    example "2.1.ceil()" => "3";

    /// Returns -1, 0 or 1 for a negative, zero or positive number.
    fn Number.sign() -> Int = Value(sign), added, pure;
    example "(3 - 8).sign()" => "-1";
};

fn round(_: &mut dyn Runtime, call: Call) -> Result<Value> {
    let Some(places) = call.optional::<i32>(0) else { return to_long(call, f64::round, 0) };
    let number: Number = call.receiver()?;
    match number {
        Number::Double(double) if !double.is_finite() => return Ok(call.receiver.clone()),
        _ if number.numeric().is_whole() && places >= 0 => return Ok(call.receiver.clone()),
        _ => {}
    }
    // A double is rounded from the digits that it prints with, so 2.675D also becomes 2.68.
    let rounded = number.to_decimal()?.with_scale(places)?.with_scale(places.max(0))?;
    let result = Number::Decimal(&rounded).convert(number.numeric())?;
    match result.as_whole() {
        Some(wrapped) if rounded.compare(&wrapped.into()).is_ne() => {
            fail!("{} is too large for {}", describe(&rounded.into()), result.ty().with_article())
        }
        _ => Ok(result),
    }
}

/// Rounds to a long. A double is rounded by `round_double`. A Decimal is rounded down if
/// `direction` is -1, to the nearest if it is 0, and up if it is 1.
fn to_long(call: Call, round_double: fn(f64) -> f64, direction: i64) -> Result<Value> {
    let long = match call.receiver()? {
        Number::Double(number) => {
            let rounded = round_double(number);
            (i64::MIN as f64..i64::MAX as f64).contains(&rounded).then_some(rounded as i64)
        }
        Number::Decimal(number) => {
            let mut rounded = number.with_scale(0)?;
            if number.compare(&rounded) as i64 == direction {
                rounded = rounded.add(&Decimal::from(direction))?;
            }
            Some(rounded.to_long()).filter(|&long| rounded.compare(&long.into()).is_eq())
        }
        number => Some(number.to_long()),
    };
    match long {
        Some(long) => Ok(long.into()),
        None => fail!("{} cannot be rounded to a long", describe(call.receiver)),
    }
}

fn sign(_: &mut dyn Runtime, call: Call) -> Result<Value> {
    let sign: Option<Ordering> = match call.receiver()? {
        Number::Double(number) => number.partial_cmp(&0.0),
        number => Some(order(number, Number::Int(0))),
    };
    match sign {
        Some(sign) => Ok((sign as i32).into()),
        None => fail!("NaN has no sign"),
    }
}
