//! The two operands of an arithmetic or comparison node, and the order in which it tries them.

use super::term::Term;
use crate::eval::fast::numbers::forget_numbers;
use crate::eval::fast::prelude::*;

/// The slow path of a binary operation, which handles operands of every type, and every error.
pub trait Fallback: 'static {
    type Output;

    fn finish(&self, frame: &mut Frame, left: Value, right: Value) -> Flow<Self::Output>;
}

/// The operands of a binary operation, and its slow path. The operator is not a type parameter, so
/// the slow paths are compiled once instead of once for each operator.
pub struct Operands<L, R, F> {
    pub left: L,
    pub right: R,
    pub fallback: F,
}

impl<L: Term, R: Term, F: Fallback> Operands<L, R, F> {
    /// Applies `on_numbers` to the operands, or `fallback` if that returns `None`. When both can be
    /// read inline, the only call is the tail call of the slow path, so no registers need saving.
    #[inline(always)]
    pub fn combine(
        &self,
        frame: &mut Frame,
        on_numbers: impl Fn(&Value, &Value) -> Option<F::Output>,
    ) -> Flow<F::Output> {
        if R::IS_COMPUTED {
            let left = match self.left.peek(frame, Value::copy_if_scalar) {
                Some(number) => number,
                None if L::IS_COMPUTED => self.left.evaluate(frame)?,
                None => return self.evaluate_both(frame),
            };
            let right = self.right.evaluate(frame)?;
            let Some(result) = on_numbers(&left, &right) else {
                return self.fallback.finish(frame, left, right);
            };
            forget_numbers([left, right]);
            Ok(result)
        } else if L::IS_COMPUTED {
            let left = self.left.evaluate(frame)?;
            let Some(result) = self.with_right(frame, &left, &on_numbers) else {
                return self.evaluate_right(frame, left);
            };
            forget_numbers([left]);
            Ok(result)
        } else {
            let result =
                self.left.peek(frame, inlined!(|left| self.with_right(frame, left, &on_numbers)));
            result.map_or_else(|| self.evaluate_both(frame), Ok)
        }
    }

    #[inline(always)]
    fn with_right<T>(
        &self,
        frame: &Frame,
        left: &Value,
        apply: &impl Fn(&Value, &Value) -> Option<T>,
    ) -> Option<T> {
        self.right.peek(frame, inlined!(|right| apply(left, right)))
    }

    #[inline(never)]
    fn evaluate_both(&self, frame: &mut Frame) -> Flow<F::Output> {
        let (left, right) = (self.left.evaluate(frame)?, self.right.evaluate(frame)?);
        self.fallback.finish(frame, left, right)
    }

    #[inline(never)]
    fn evaluate_right(&self, frame: &mut Frame, left: Value) -> Flow<F::Output> {
        let right = self.right.evaluate(frame)?;
        self.fallback.finish(frame, left, right)
    }
}
