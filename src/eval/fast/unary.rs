//! The node for operations on one value, such as `-x`, `x == null`, `(int)x` and `xs.size()`.

use super::prelude::*;
use super::terms::*;

/// Builds the node for an operation on `operand`. `quick` is the fast path, which returns `None`
/// for a value that it does not handle. `finish` then computes the result or reports the error.
pub fn node(
    lowerer: &mut Lowerer,
    operand: &Expr,
    quick: impl Fn(&Value) -> Option<Value> + Copy + 'static,
    finish: impl Fn(&mut Frame, Value) -> Flow<Value> + 'static,
) -> Operand {
    let general = Operand::of(Unary { operand: lowerer.expr(operand).boxed(), quick, finish });
    with_term!(
        lowerer,
        operand,
        [Direct, Member<Direct>],
        |term| attempt(inlined!(move |frame| term.look(frame, quick)), general),
        general
    )
}

struct Unary<Q, F> {
    operand: Box<dyn Node>,
    quick: Q,
    finish: F,
}

impl<Q: Fn(&Value) -> Option<Value>, F: Fn(&mut Frame, Value) -> Flow<Value>> Run for Unary<Q, F> {
    #[inline(always)]
    fn run<U: Usage>(&self, frame: &mut Frame) -> Flow<U> {
        let operand = self.operand.eval(frame)?;
        (self.quick)(&operand).map_or_else(|| (self.finish)(frame, operand), Ok).map(U::from_value)
    }
}
