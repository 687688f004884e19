//! Operators on ints, longs and doubles, whatever the static types of their operands.

use std::hint::cold_path;

use crate::language::syntax::operator::BinaryOp;
use crate::runtime::ops::arithmetic::{on_doubles, on_ints, on_longs};
use crate::runtime::value::Value;

/// An operator: a `BinaryOp`, or a type of no size that stands for one. A node that is generic
/// over such a type compiles to the code for that operator alone.
pub trait Operator: Copy + 'static {
    fn op(self) -> BinaryOp;

    /// The result, for numbers that need no call. Gives `None` for all else, and for any error.
    #[inline(always)]
    fn apply(self, left: &Value, right: &Value) -> Option<Value> {
        let op = self.op();
        if let Some(left) = left.as_int() {
            if let Some(right) = right.as_int() {
                return on_ints(op, left, right).map(Value::from);
            }
            // These hints only have the compiler ask about ints first.
            cold_path();
            return match right.as_long() {
                // A shift has the type of its left operand.
                Some(right) if !op.is_shift() => on_wholes(op, left.into(), right),
                _ => on_fractions(op, left.into(), right.as_double()?),
            };
        }
        cold_path();
        if let Some(left) = left.as_long() {
            return match right.as_int_or_long() {
                Some(right) => on_wholes(op, left, right),
                None => on_fractions(op, left as f64, right.as_double()?),
            };
        }
        let left = left.as_double()?;
        match right.as_double() {
            Some(right) => on_fractions(op, left, right),
            None => on_fractions(op, left, right.as_int_or_long()? as f64),
        }
    }
}

#[inline(always)]
fn on_wholes(op: BinaryOp, left: i64, right: i64) -> Option<Value> {
    let result = on_longs(op, left, right)?;
    Some(if op == BinaryOp::Compare { (result as i32).into() } else { result.into() })
}

#[inline(always)]
fn on_fractions(op: BinaryOp, left: f64, right: f64) -> Option<Value> {
    let needs_a_call = matches!(op, BinaryOp::Modulo | BinaryOp::Remainder);
    if needs_a_call { None } else { on_doubles(op, left, right).map(Value::from) }
}

impl Operator for BinaryOp {
    #[inline(always)]
    fn op(self) -> Self {
        self
    }
}

/// The operator at this position of [`FIXED`].
#[derive(Clone, Copy)]
pub struct Fixed<const POSITION: usize>;

pub const ADD: Fixed<0> = Fixed;
pub const SUBTRACT: Fixed<1> = Fixed;

const FIXED: [BinaryOp; 6] = {
    use BinaryOp::*;
    [Add, Subtract, Multiply, Divide, Modulo, Compare]
};

impl<const POSITION: usize> Operator for Fixed<POSITION> {
    #[inline(always)]
    fn op(self) -> BinaryOp {
        FIXED[POSITION]
    }
}

/// Something to be made once its operator has a type.
pub trait WithOperator {
    type Output;

    fn make(self, operator: impl Operator) -> Self::Output;
}

pub fn with_operator<W: WithOperator>(op: BinaryOp, maker: W) -> W::Output {
    match FIXED.iter().position(|&fixed| fixed == op) {
        Some(0) => maker.make(Fixed::<0>),
        Some(1) => maker.make(Fixed::<1>),
        Some(2) => maker.make(Fixed::<2>),
        Some(3) => maker.make(Fixed::<3>),
        Some(4) => maker.make(Fixed::<4>),
        Some(5) => maker.make(Fixed::<5>),
        _ => maker.make(op),
    }
}

/// Lets go of values that are known to be numbers, which spares the test of their kinds.
#[inline(always)]
pub fn forget_numbers(numbers: [Value; 2]) {
    std::mem::forget(numbers);
}
