//! Short-circuit operators, and the operators that handle null.

use crate::eval::machine::{Flow, Frame, Node, Reason, Unwind};
use crate::eval::operand::Operand;
use crate::runtime::value::{Fault, Value};

pub struct Not(pub Operand);

impl Node for Not {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        Ok((!self.0.test(frame)?).into())
    }
}

/// `left && right` or `left || right`. It skips `right` if the truth of `left` equals `decisive`.
pub struct ShortCircuit {
    pub left: Operand,
    pub right: Operand,
    pub decisive: bool,
}

impl Node for ShortCircuit {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        let left = self.left.test(frame)?;
        Ok(if left == self.decisive { left } else { self.right.test(frame)? }.into())
    }
}

/// `value ?: fallback`. The fallback is used if `value` is null, or if evaluating it fails by using
/// a null, as `a.b` does when `a` is null.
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

/// Evaluates its operand, but gives null if that fails by using a null, as `a.b` does when `a` is
/// null.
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
