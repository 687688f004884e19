//! The node for operations on one value, such as `-x`, `x == null`, `(int)x` and `xs.size()`.

use super::prelude::*;
use super::terms::{Direct, Member, Opaque, Path, with_first};

/// The slow path of a unary operation: given the evaluated operand, it handles every type and
/// error.
pub type Fallback = Box<dyn Fn(&mut Frame, Value) -> Flow<Value>>;

/// Builds the node for an operation on `operand`. `quick` is the fast path, which returns `None`
/// for a value that it does not handle. `fallback` then computes the result or reports the error.
pub fn node(
    lowerer: &mut Lowerer,
    operand: &Expr,
    quick: impl Fn(&Value) -> Option<Value> + 'static,
    fallback: Fallback,
) -> Operand {
    with_first!(lowerer, operand, [Direct, Member<Direct>], Opaque, |path| {
        Operand::of(Unary { path, operand: lowerer.expr(operand).boxed(), quick, fallback })
    })
}

struct Unary<P, F> {
    path: P,
    operand: Box<dyn Node>,
    quick: F,
    fallback: Fallback,
}

impl<P: Path, F: Fn(&Value) -> Option<Value>> Node for Unary<P, F> {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        self.path.look(frame, &self.quick).map_or_else(|| self.evaluate_operand(frame), Ok)
    }

    fn test(&self, frame: &mut Frame) -> Flow<bool> {
        match self.path.look(frame, |value| (self.quick)(value)?.as_boolean()) {
            Some(truth) => Ok(truth),
            None => self.test_operand(frame),
        }
    }
}

impl<P: Path, F: Fn(&Value) -> Option<Value>> Unary<P, F> {
    #[inline(never)]
    fn evaluate_operand(&self, frame: &mut Frame) -> Flow<Value> {
        let operand = self.operand.eval(frame)?;
        (self.quick)(&operand).map_or_else(|| (self.fallback)(frame, operand), Ok)
    }

    #[inline(never)]
    fn test_operand(&self, frame: &mut Frame) -> Flow<bool> {
        self.evaluate_operand(frame).map(Value::into_truth)
    }
}
