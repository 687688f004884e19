//! Arithmetic on ints, longs and doubles, whether or not the operands are typed.
//!
//! Always valid: the node checks the types of both operands at run time, and leaves any other types
//! to the general evaluator.
//!
//! Gain: 62% on `programs/numeric`.

use crate::eval::fast::numbers::{Operator, forget_numbers, with_operator};
use crate::eval::fast::prelude::*;
use crate::eval::fast::terms::{
    Computed, Direct, IntConstant, Item, Linear, Path, Property, Term, look_at_both, with_first,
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
                Fallback::new(span, move |frame, left, right| apply(frame, op, left, &right));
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
pub struct Fallback {
    apply: Box<Apply>,
    span: Span,
}

type Apply = dyn Fn(&mut Frame, Value, Value) -> Result<Value>;

impl Fallback {
    pub fn new(
        span: Span,
        apply: impl Fn(&mut Frame, Value, Value) -> Result<Value> + 'static,
    ) -> Self {
        Self { apply: Box::new(apply), span }
    }

    #[inline(never)]
    fn finish(&self, frame: &mut Frame, left: Value, right: Value) -> Flow<Value> {
        frame.attempt(self.span, |frame| (self.apply)(frame, left, right))
    }
}

pub fn node(
    lowerer: &mut Lowerer,
    op: BinaryOp,
    [left, right]: [&Expr; 2],
    fallback: Fallback,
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
    fallback: Fallback,
) -> Operand {
    with_first!(lowerer, right, [IntConstant, Direct, Item, Property], Computed, |right| {
        let operands = Operands { left, right, fallback };
        with_operator!(op, [Add, Subtract, Multiply, Modulo], |operator| {
            Operand::of(Arithmetic { operator, operands })
        })
    })
}

struct Arithmetic<O, L, R> {
    operator: O,
    operands: Operands<L, R>,
}

/// The operands and the slow path of an `Arithmetic` node. They are a separate struct, not generic
/// over the operator, so that `fall_back` is compiled once instead of once for each operator.
struct Operands<L, R> {
    left: L,
    right: R,
    fallback: Fallback,
}

impl<O: Operator, L: Term, R: Term> Node for Arithmetic<O, L, R> {
    /// When both operands can be read inline, the only call here is the tail call to the slow path,
    /// so the compiled function need not save any registers.
    #[inline(never)]
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        let Operands { left, right, fallback } = &self.operands;
        if !L::IS_COMPUTED && !R::IS_COMPUTED {
            let result = look_at_both(
                frame,
                (left, right),
                #[inline(always)]
                |a, b| self.operator.apply(a, b),
            );
            return result.map_or_else(|| self.operands.fall_back(frame), Ok);
        }
        let (left, right) = (left.value(frame)?, right.value(frame)?);
        let Some(result) = self.operator.apply(&left, &right) else {
            return fallback.finish(frame, left, right);
        };
        FastPath::Arithmetic.note_hit();
        forget_numbers([left, right]);
        Ok(result)
    }
}

impl<L: Term, R: Term> Operands<L, R> {
    #[inline(never)]
    fn fall_back(&self, frame: &mut Frame) -> Flow<Value> {
        let left = self.left.value_after_miss(frame)?;
        let right = self.right.value_after_miss(frame)?;
        self.fallback.finish(frame, left, right)
    }
}
