//! The errors for a whole-number result that does not fit its type.
//!
//! Every message starts with `overflow`, shows the values, and says how to widen the type and how
//! to ask for wrapping.

use crate::language::syntax::operator::BinaryOp;
use crate::language::types::Numeric;
use crate::runtime::value::display::describe;
use crate::runtime::value::{Error, Value};

const WRAP_HINT: &str = "if it is meant to wrap around, as in a hash, run with `--wrap`";

/// The result of `expression`, such as `50000 * 50000`, does not fit in `ty`, an int or a long.
#[cold]
pub fn of_result(expression: &str, ty: Numeric) -> Error {
    let (name, widening) = match ty {
        Numeric::Int => ("an int", "use a long: start from `0L`, or convert an operand `as long`"),
        _ => ("a long", "use a Decimal, which has no such limit: convert an operand `as Decimal`"),
    };
    error(format!("{expression} does not fit in {name}"), widening)
}

/// `left op right` does not fit in `ty`, or shifts by more bits than `ty` has.
#[cold]
pub fn of_operator(op: BinaryOp, left: i64, right: i64, ty: Numeric) -> Error {
    let expression = format!("{left} {} {right}", op.symbol());
    let (name, last_bit) = if ty == Numeric::Int { ("an int", 31) } else { ("a long", 63) };
    let is_too_far_right = op != BinaryOp::ShiftLeft && right > last_bit;
    if op.is_shift() && (right < 0 || is_too_far_right) {
        let message = format!("{expression}: {name} can be shifted by 0 to {last_bit} bits");
        let widening = "a long has 64 bits: convert the left operand `as long`";
        let can_widen = ty == Numeric::Int && right > 0;
        return error(message, if can_widen { widening } else { "check the count first" });
    }
    of_result(&expression, ty)
}

/// `value` was converted to, or stored in, an int or a long that cannot hold its whole part.
#[cold]
pub fn of_conversion(value: &Value, ty: Numeric) -> Error {
    let (name, widening) = match ty {
        Numeric::Int => ("an int", "use `long` or `Decimal`; the cast `(int)` keeps the low bits"),
        _ => ("a long", "use `Decimal`, which has no such limit"),
    };
    error(format!("{} does not fit in {name}", describe(value)), widening)
}

/// Arithmetic inside a cast wrapped around, and the result then met a fraction, as it does in
/// `(int)(a * b * 0.5)`. The low bits of such a result are no longer exact.
#[cold]
pub fn of_inexact_low_bits() -> Error {
    let message = "this wraps around before it becomes a fraction".to_owned();
    error(message, "widen the first operand: `as long` or `as Decimal`")
}

fn error(message: String, widening: &str) -> Error {
    Error::new(format!("overflow: {message}")).with_hints([widening.into(), WRAP_HINT.into()])
}
