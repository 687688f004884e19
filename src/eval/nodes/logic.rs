//! Operators that may leave an operand unevaluated, and those that deal in null.

use super::compare::Condition;
use super::eval_by_test;
use crate::eval::frame::{Flow, Frame, Reason, Unwind};
use crate::eval::node::{Node, Operand};
use crate::runtime::value::{Fault, Value};

/// The truth of a condition, as a value.
pub struct Truth(pub Condition);

impl Node for Truth {
    eval_by_test!();

    fn test(&self, frame: &mut Frame) -> Flow<bool> {
        self.0.test(frame)
    }
}

/// A chain of `&&`, or of `||`: it stops at the first operand whose truth is `decisive`.
pub struct Logical {
    pub operands: Box<[Condition]>,
    pub decisive: bool,
}

impl Node for Logical {
    eval_by_test!();

    fn test(&self, frame: &mut Frame) -> Flow<bool> {
        for operand in &self.operands {
            if operand.test(frame)? == self.decisive {
                return Ok(self.decisive);
            }
        }
        Ok(!self.decisive)
    }
}

/// `value == null`, or `value != null`.
pub struct IsNull {
    pub value: Operand,
    pub negated: bool,
}

impl Node for IsNull {
    eval_by_test!();

    fn test(&self, frame: &mut Frame) -> Flow<bool> {
        Ok(self.value.inspect(frame, Value::is_null)? != self.negated)
    }
}

/// `value ?: fallback`, which also falls back where `value` fails by meeting a null.
pub struct OrElse {
    pub value: Operand,
    pub fallback: Operand,
}

impl Node for OrElse {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        let value = self.value.eval(frame).or_else(|unwind| null_for_null_error(frame, unwind))?;
        if value.is_null() { self.fallback.eval(frame) } else { Ok(value) }
    }
}

/// Gives null where its operand fails by meeting one.
pub struct NullSafe(pub Operand);

impl Node for NullSafe {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        self.0.eval(frame).or_else(|unwind| null_for_null_error(frame, unwind))
    }
}

#[cold]
fn null_for_null_error(frame: &mut Frame, unwind: Unwind) -> Flow<Value> {
    match frame.catch(unwind) {
        Reason::Error(error) if error.fault() == Fault::Null => Ok(Value::NULL),
        other => Err(frame.unwind(other)),
    }
}
