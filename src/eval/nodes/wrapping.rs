//! Arithmetic of which only the low bits are used, as in `(h * 31 + c) & 0xffff`.

use crate::eval::machine::{Flow, Frame, Node};
use crate::eval::operand::Operand;
use crate::language::source::Span;
use crate::language::syntax::operator::BinaryOp;
use crate::runtime::ops::{arithmetic, binary, overflow, primitive};
use crate::runtime::value::{Overflow, Runtime, Value};

/// A tree of operators on which whole numbers wrap around instead of failing.
///
/// Wrapping preserves the low bits only if every operand is an integer. With untyped operands that
/// is not known in advance, so the root reports an overflow if some operator wrapped and the final
/// result is not an integer.
pub struct Wrapping {
    pub op: BinaryOp,
    pub left: WrappingOperand,
    pub right: WrappingOperand,
    pub span: Span,
}

pub enum WrappingOperand {
    Nested(Box<Wrapping>),
    Leaf(Operand),
}

impl Node for Wrapping {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        let mut has_wrapped = false;
        let result = self.compute(frame, &mut has_wrapped)?;
        if has_wrapped && result.as_whole().is_none() && frame.overflow() == Overflow::Fail {
            return frame.attempt(self.span, |_| Err(overflow::of_inexact_low_bits()));
        }
        Ok(result)
    }
}

impl Wrapping {
    fn compute(&self, frame: &mut Frame, has_wrapped: &mut bool) -> Flow<Value> {
        let left = self.left.compute(frame, has_wrapped)?;
        let right = self.right.compute(frame, has_wrapped)?;
        match arithmetic::low_bits(self.op, &left, &right) {
            Some((result, wrapped)) => {
                *has_wrapped |= wrapped;
                Ok(result)
            }
            None => self.compute_in_general(frame, &left, &right),
        }
    }

    #[inline(never)]
    fn compute_in_general(&self, frame: &mut Frame, left: &Value, right: &Value) -> Flow<Value> {
        match primitive::apply(self.op, left, right) {
            Some(result) => Ok(result),
            None => frame.attempt(self.span, |frame| binary::apply(frame, self.op, left, right)),
        }
    }
}

impl WrappingOperand {
    #[inline(always)]
    fn compute(&self, frame: &mut Frame, has_wrapped: &mut bool) -> Flow<Value> {
        match self {
            Self::Nested(inner) => inner.compute(frame, has_wrapped),
            Self::Leaf(operand) => operand.eval(frame),
        }
    }
}
