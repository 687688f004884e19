//! Operators on numbers as a script sees them: an int or long wraps round, unless
//! `--trap-overflow` makes that an error.

use super::arithmetic;
use crate::language::syntax::operator::{BinaryOp, UnaryOp};
use crate::language::types::{Numeric, Type};
use crate::runtime::value::display::describe;
use crate::runtime::value::{Error, Result, Runtime, Value};

pub fn apply(runtime: &dyn Runtime, op: BinaryOp, left: &Value, right: &Value) -> Result<Value> {
    if runtime.traps_overflow() {
        check(op, left, right)?;
    }
    arithmetic::apply(op, left, right)
}

pub fn unary(runtime: &dyn Runtime, op: UnaryOp, operand: &Value) -> Result<Value> {
    if op == UnaryOp::Negate && runtime.traps_overflow() {
        check_opposite(operand)?;
    }
    arithmetic::unary(op, operand)
}

/// `++` or `--`, which keeps the type of its operand.
pub fn step(runtime: &dyn Runtime, op: BinaryOp, operand: &Value) -> Result<Value> {
    if operand.as_number().is_none() {
        let message = format!("cannot apply `{0}{0}` to {1}", op.symbol(), describe(operand));
        return Err(Error::about(&[operand], message));
    }
    apply(runtime, op, operand, &1u8.into())
}

/// Fails if the true result of `left op right` does not fit its type. Shifts are left alone.
pub fn check(op: BinaryOp, left: &Value, right: &Value) -> Result<()> {
    let (Some(a), Some(b)) = (left.as_number(), right.as_number()) else { return Ok(()) };
    let (ty, a, b) = (a.numeric().max(b.numeric()), a.to_long(), b.to_long());
    let exact = match op {
        BinaryOp::Add => i128::from(a) + i128::from(b),
        BinaryOp::Subtract => i128::from(a) - i128::from(b),
        BinaryOp::Multiply => i128::from(a) * i128::from(b),
        BinaryOp::Divide if b != 0 => i128::from(a) / i128::from(b),
        _ => return Ok(()),
    };
    must_fit(exact, ty, || format!("{a} {} {b}", op.symbol()))
}

/// Likewise for `-number` and `number.abs()`, since the least number has no opposite.
pub fn check_opposite(number: &Value) -> Result<()> {
    let Some(number) = number.as_number() else { return Ok(()) };
    let whole = number.to_long();
    must_fit(-i128::from(whole), number.numeric(), || format!("the opposite of {whole}"))
}

/// Likewise for a long that is to be stored in an int, with no cast written.
pub fn check_narrowing(value: &Value, to: &Type) -> Result<()> {
    match (value.as_long(), to) {
        (Some(long), Type::Int) => must_fit(long.into(), Numeric::Int, || long.to_string()),
        _ => Ok(()),
    }
}

fn must_fit(exact: i128, ty: Numeric, what: impl FnOnce() -> String) -> Result<()> {
    let (name, cure) = match ty {
        Numeric::Int if i32::try_from(exact).is_err() => {
            ("an int", "use a long: declare it `long`, or write a literal as `1L`")
        }
        Numeric::Long if i64::try_from(exact).is_err() => {
            ("a long", "use a Decimal, which has no such limit: `number as Decimal`")
        }
        _ => return Ok(()),
    };
    Err(Error::new(format!("overflow: {} does not fit in {name}", what()))
        .with_hints([cure.into()]))
}
