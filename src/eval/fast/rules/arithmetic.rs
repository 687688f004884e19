//! Arithmetic on ints, longs and doubles, typed or not.
//!
//! Always valid: it looks at the two values, and leaves any other pair to the plain definition.
//!
//! Gain: 63% on `numeric`.

use crate::eval::fast::context::Lowerer;
use crate::eval::fast::numbers::{Operator, WithOperator, forget_numbers, with_operator};
use crate::eval::fast::terms::{Term, look_at_scalars, with_term};
use crate::eval::machine::{Flow, Frame, Node};
use crate::eval::operand::Operand;
use crate::language::ir::{Expr, ExprKind};
use crate::language::source::Span;
use crate::language::syntax::operator::BinaryOp;
use crate::runtime::ops::binary;
use crate::runtime::value::{Result, Value};

pub fn rule(lowerer: &mut Lowerer, expr: &Expr) -> Option<Operand> {
    let &ExprKind::Binary(op, ref left, ref right) = &expr.kind else { return None };
    let plain = move |frame: &mut Frame, left, right| binary::apply_to_own(frame, op, left, &right);
    Some(node(lowerer, op, [left, right], expr.span, Box::new(plain)))
}

/// What becomes of two operands that are not such numbers.
pub type Otherwise = Box<dyn Fn(&mut Frame, Value, Value) -> Result<Value>>;

pub fn node(
    lowerer: &mut Lowerer,
    op: BinaryOp,
    [left, right]: [&Expr; 2],
    span: Span,
    otherwise: Otherwise,
) -> Operand {
    let fallback = Fallback { otherwise, span };
    with_term!(lowerer, left, [local, outside, part, linear], |left| {
        with_term!(lowerer, right, [local, int, outside, part], |right| {
            with_operator(op, Operands { left, right, fallback })
        })
    })
}

struct Operands<L, R> {
    left: L,
    right: R,
    fallback: Fallback,
}

impl<L: Term, R: Term> WithOperator for Operands<L, R> {
    type Output = Operand;

    fn make(self, operator: impl Operator) -> Operand {
        Operand::of(Arithmetic { operator, operands: self })
    }
}

struct Arithmetic<O, L, R> {
    operator: O,
    operands: Operands<L, R>,
}

impl<O: Operator, L: Term, R: Term> Node for Arithmetic<O, L, R> {
    /// With operands that lie ready it makes no call but in its last step, so it saves no registers.
    #[inline(never)]
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        let Operands { left, right, fallback } = &self.operands;
        if L::LIES_READY && R::LIES_READY {
            let result = look_at_scalars(
                frame,
                (left, right),
                #[inline(always)]
                |a, b| self.operator.apply(a, b),
            );
            return result.map_or_else(|| self.operands.in_full(frame), Ok);
        }
        let (left, right) = (left.value(frame)?, right.value(frame)?);
        let Some(result) = self.operator.apply(&left, &right) else {
            return fallback.finish(frame, left, right);
        };
        forget_numbers([left, right]);
        Ok(result)
    }
}

impl<L: Term, R: Term> Operands<L, R> {
    #[inline(never)]
    fn in_full(&self, frame: &mut Frame) -> Flow<Value> {
        let (left, right) = (self.left.value(frame)?, self.right.value(frame)?);
        self.fallback.finish(frame, left, right)
    }
}

struct Fallback {
    otherwise: Otherwise,
    span: Span,
}

impl Fallback {
    #[inline(never)]
    fn finish(&self, frame: &mut Frame, left: Value, right: Value) -> Flow<Value> {
        frame.attempt(self.span, |frame| (self.otherwise)(frame, left, right))
    }
}
