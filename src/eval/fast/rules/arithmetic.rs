//! Arithmetic on ints, longs and doubles, whether or not the operands are typed.
//!
//! Always valid: the node checks the types of both operands at run time, and leaves any other types
//! to the general evaluator.
//!
//! Gain: 71% on `programs/numeric`.

use crate::eval::fast::binary::{SlowPath, with_terms};
use crate::eval::fast::prelude::*;
use crate::eval::fast::terms::*;
use crate::eval::fast::unary;
use crate::language::syntax::operator::UnaryOp;
use crate::runtime::ops::arithmetic;
use crate::runtime::ops::divisor::Divisor;

pub fn rule(lowerer: &mut Lowerer, expr: &Expr) -> Option<Operand> {
    let span = expr.span;
    match expr.kind {
        ExprKind::Binary(op, ref left, ref right) => {
            let operands = [lowerer.expr(left), lowerer.expr(right)];
            let slow = SlowPath::new(operands, move |frame, left, right| {
                frame.attempt(span, |frame| apply(frame, op, left, &right))
            });
            Some(node(lowerer, op, [left, right], slow))
        }
        ExprKind::Unary(op @ UnaryOp::Negate, ref operand) => {
            Some(unary::node(lowerer, operand, primitive::negate, move |frame, operand| {
                frame.attempt(span, |frame| arithmetic::unary(op, &operand, frame.overflow()))
            }))
        }
        _ => None,
    }
}

/// Computes `left op right` for operands of any type. If `left` is the only reference to a string
/// or a collection, it may be modified in place to make the result.
#[inline(never)]
pub fn apply(frame: &mut Frame, op: BinaryOp, left: Value, right: &Value) -> Result<Value> {
    // Numbers can reach this slow path too, if an operand could not be read inline.
    primitive::apply(op, &left, right)
        .map_or_else(|| binary::apply_to_own(frame, op, left, right), Ok)
}

pub fn node(
    lowerer: &Lowerer,
    op: BinaryOp,
    [left, right]: [&Expr; 2],
    slow: SlowPath<Value>,
) -> Operand {
    let constant = lowerer.facts.literal_of(right).filter(|_| op == BinaryOp::Modulo);
    if let Some(divisor) = constant.and_then(Divisor::of) {
        // `apply` holds the divisor itself, so the right term is only a placeholder.
        let apply = inlined!(move |dividend: &_, _: &_| divisor.modulo(dividend));
        return with_term!(lowerer, left, [Direct, Linear], |left| {
            Operand::of(Arithmetic { apply, terms: (left, IntConstant(0)), slow })
        });
    }
    let are_doubles = [left, right].iter().all(|it| *lowerer.facts.type_of(it) == Type::Double);
    // The playground does without the nodes for doubles, to keep its download small.
    with_terms!(lowerer, left, right, |terms| match are_doubles && !cfg!(target_family = "wasm") {
        true => with_operator!(apply_to_doubles, op, [Add, Subtract, Multiply], |apply| {
            Operand::of(Arithmetic { apply, terms, slow })
        }),
        false => with_operator!(apply, op, [Add, Subtract, Multiply, Modulo, Compare], |apply| {
            Operand::of(Arithmetic { apply, terms, slow })
        }),
    })
}

struct Arithmetic<F, L, R> {
    apply: F,
    terms: (L, R),
    slow: SlowPath<Value>,
}

impl<F: Apply, L: Term, R: Term> Node for Arithmetic<F, L, R> {
    #[inline(never)]
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        let apply = inlined!(
            |a: &_, b: &_| (self.apply)(a, b).inspect(|_| FastPath::Arithmetic.note_hit())
        );
        self.slow.after_trying(frame, &self.terms, apply)
    }
}
