//! Bit counts, logarithms and trigonometry.

use crate::runtime::builtins::call::Call;
use crate::runtime::builtins::row::Builtin;
use crate::runtime::value::display::describe;
use crate::runtime::value::{Number, Result, Runtime, Value, fail};

pub const ROWS: &[Builtin] = rows! {
    /// Counts the bits that are 1.
    fn Whole.bitCount() -> Int = Value(bit_count), added, pure;
    example "0b1011.bitCount()" => "3";

    /// Returns the logarithm to `base`, or the natural logarithm if there is no base.
    fn Number.log(base?: Number) -> Double = Value(log), added, pure;
    example "1000.log(10)" => "3.0";

    /// Returns e to the power of the number.
    fn Number.exp() -> Double = Value(|_, call| of_double(call, f64::exp)), added, pure;
    example "1.exp().round(5)" => "2.71828";

    /// Returns the sine of an angle in radians.
    fn Number.sin() -> Double = Value(|_, call| of_double(call, f64::sin)), added, pure;
    example "1.sin().round(3)" => "0.841";

    /// Returns the cosine of an angle in radians.
    fn Number.cos() -> Double = Value(|_, call| of_double(call, f64::cos)), added, pure;
    example "0.cos()" => "1.0";

    /// Returns the tangent of an angle in radians.
    fn Number.tan() -> Double = Value(|_, call| of_double(call, f64::tan)), added, pure;
    example "1.tan().round(3)" => "1.557";

    /// Returns the angle in radians, from -π to π, of the point (`x`, y), where y is this number.
    fn Number.atan2(x: Number) -> Double = Value(atan2), added, pure;
    example "0.atan2(-1)" => "3.141592653589793";
};

fn bit_count(_: &mut dyn Runtime, call: Call) -> Result<Value> {
    let count = match call.receiver()? {
        Number::Long(number) => number.count_ones(),
        number => number.to_int().count_ones(),
    };
    Ok((count as i32).into())
}

fn log(_: &mut dyn Runtime, call: Call) -> Result<Value> {
    let number = call.receiver::<Number>()?.to_double();
    if number <= 0.0 {
        fail!("{} is not above 0, and has no logarithm", describe(call.receiver));
    }
    Ok(Value::from(match call.optional(0).map(Number::to_double) {
        None => number.ln(),
        // `log2` and `log10` are exact for powers of their base, which `ln(x) / ln(base)` is not.
        Some(2.0) => number.log2(),
        Some(10.0) => number.log10(),
        Some(..=0.0 | 1.0) => {
            fail!("{} cannot be the base of a logarithm", describe(&call.value(0)))
        }
        Some(base) => number.log(base),
    }))
}

fn of_double(call: Call, function: fn(f64) -> f64) -> Result<Value> {
    Ok(function(call.receiver::<Number>()?.to_double()).into())
}

fn atan2(_: &mut dyn Runtime, call: Call) -> Result<Value> {
    let (y, x): (Number, Number) = (call.receiver()?, call.arg(0)?);
    Ok(y.to_double().atan2(x.to_double()).into())
}
