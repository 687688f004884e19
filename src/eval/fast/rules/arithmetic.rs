//! Arithmetic on ints, longs and doubles, whether or not the operands are typed.
//!
//! Always valid: the node checks the types of both operands at run time, and leaves any other types
//! to the general evaluator.
//!
//! Gain: 65% on `programs/numeric`.

use crate::eval::fast::numbers::{Operator, with_operator};
use crate::eval::fast::prelude::*;
use crate::eval::fast::terms::{
    Computed, Direct, Fallback, IntConstant, Item, Linear, Operands, Path, Property, Term,
    with_first,
};
use crate::eval::fast::unary;
use crate::language::syntax::operator::UnaryOp;
use crate::runtime::ops::arithmetic;
use crate::runtime::value::Result;

pub fn rule(lowerer: &mut Lowerer, expr: &Expr) -> Option<Operand> {
    let span = expr.span;
    match expr.kind {
        ExprKind::Binary(op, ref left, ref right) => {
            let fallback =
                SlowPath::new(span, move |frame, left, right| apply(frame, op, left, &right));
            Some(node(lowerer, op, [left, right], fallback))
        }
        ExprKind::Unary(op @ UnaryOp::Negate, ref operand) => {
            let fallback = move |frame: &mut Frame, operand: Value| {
                frame.attempt(span, |frame| arithmetic::unary(op, &operand, frame.overflow()))
            };
            Some(unary::node(lowerer, operand, negate, Box::new(fallback)))
        }
        _ => None,
    }
}

#[inline(always)]
fn negate(number: &Value) -> Option<Value> {
    match (number.as_int(), number.as_long()) {
        (Some(int), _) => Some(int.checked_neg()?.into()),
        (_, Some(long)) => Some(long.checked_neg()?.into()),
        _ => Some((-number.as_double()?).into()),
    }
}

/// Computes `left op right` for operands of any type. If `left` is the only reference to a string
/// or a collection, it may be modified in place to make the result.
#[inline(never)]
pub fn apply(frame: &mut Frame, op: BinaryOp, left: Value, right: &Value) -> Result<Value> {
    // Numbers can reach this slow path too, if an operand could not be read inline.
    op.apply(&left, right).map_or_else(|| binary::apply_to_own(frame, op, left, right), Ok)
}

/// The slow path of an arithmetic node, for operands that are not ints, longs or doubles and for
/// errors such as overflow. `span` is where errors are reported.
pub struct SlowPath {
    apply: Box<Apply>,
    span: Span,
}

type Apply = dyn Fn(&mut Frame, Value, Value) -> Result<Value>;

impl SlowPath {
    pub fn new(
        span: Span,
        apply: impl Fn(&mut Frame, Value, Value) -> Result<Value> + 'static,
    ) -> Self {
        Self { apply: Box::new(apply), span }
    }
}

impl Fallback for SlowPath {
    type Output = Value;

    #[inline(never)]
    fn finish(&self, frame: &mut Frame, left: Value, right: Value) -> Flow<Value> {
        frame.attempt(self.span, |frame| (self.apply)(frame, left, right))
    }
}

pub fn node(
    lowerer: &mut Lowerer,
    op: BinaryOp,
    [left, right]: [&Expr; 2],
    fallback: SlowPath,
) -> Operand {
    with_first!(lowerer, left, [Direct, Item, Property, Linear], Computed, |left| {
        with_left(lowerer, op, left, right, fallback)
    })
}

pub fn with_left(
    lowerer: &mut Lowerer,
    op: BinaryOp,
    left: impl Term,
    right: &Expr,
    fallback: SlowPath,
) -> Operand {
    with_first!(lowerer, right, [IntConstant, Direct, Item, Property], Computed, |right| {
        let operands = Operands { left, right, fallback };
        with_operator!(op, [Add, Subtract, Multiply, Modulo, Compare], |operator| {
            Operand::of(Arithmetic { operator, operands })
        })
    })
}

struct Arithmetic<O, L, R> {
    operator: O,
    operands: Operands<L, R, SlowPath>,
}

impl<O: Operator, L: Term, R: Term> Node for Arithmetic<O, L, R> {
    #[inline(never)]
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        self.operands.combine(
            frame,
            inlined!(|a, b| self.operator.apply(a, b).inspect(|_| FastPath::Arithmetic.note_hit())),
        )
    }
}
