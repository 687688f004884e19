//! The operands of arithmetic and comparisons, and the order in which a node tries them.

use super::prelude::*;
use super::terms::Term;

/// Evaluates `$body` with `$terms` bound to the pair of terms that best suits two operands.
macro_rules! with_terms {
    ($lowerer:ident, $left:expr, $right:expr, |$terms:ident| $body:expr) => {
        with_term!($lowerer, $left, [Direct, Scalar<INDEXED>, Scalar<NAMED>, Linear], |left| {
            with_term!(
                $lowerer,
                $right,
                [IntConstant, Direct, Scalar<INDEXED>, Scalar<NAMED>],
                |right| {
                    let $terms = (left, right);
                    $body
                }
            )
        })
    };
}
pub(super) use with_terms;

/// The slow path of a binary operation with a result of type `T`. It handles operands of every
/// type, and every error.
pub struct SlowPath<T> {
    left: Box<dyn Node>,
    right: Box<dyn Node>,
    finish: Box<Finish<T>>,
}

type Finish<T> = dyn Fn(&mut Frame, Value, Value) -> Flow<T>;

impl<T> SlowPath<T> {
    pub fn new(
        [left, right]: [Operand; 2],
        finish: impl Fn(&mut Frame, Value, Value) -> Flow<T> + 'static,
    ) -> Self {
        Self { left: left.boxed(), right: right.boxed(), finish: Box::new(finish) }
    }

    /// Applies `on_numbers` to the operands, and takes the slow path if that returns `None`. When
    /// both are read inline, the only call is a tail call, so no registers need saving.
    #[inline(always)]
    pub fn after_trying<L: Term, R: Term>(
        &self,
        frame: &mut Frame,
        (left, right): &(L, R),
        on_numbers: impl Fn(&Value, &Value) -> Option<T>,
    ) -> Flow<T> {
        let with_right = inlined!(|frame: &Frame, left: &Value| {
            right.look(frame, inlined!(|right| on_numbers(left, right)))
        });
        if R::IS_OPAQUE {
            let left = match left.look(frame, Value::copy_if_scalar) {
                Some(number) => number,
                None if L::IS_OPAQUE => self.left.eval(frame)?,
                None => return self.evaluate_both(frame),
            };
            let right = self.right.eval(frame)?;
            let Some(result) = on_numbers(&left, &right) else {
                return (self.finish)(frame, left, right);
            };
            forget_numbers([left, right]);
            Ok(result)
        } else if L::IS_OPAQUE {
            let left = self.left.eval(frame)?;
            let Some(result) = with_right(frame, &left) else {
                return self.evaluate_right(frame, left);
            };
            forget_numbers([left]);
            Ok(result)
        } else {
            let result = left.look(frame, inlined!(|left| with_right(frame, left)));
            result.map_or_else(|| self.evaluate_both(frame), Ok)
        }
    }

    #[inline(never)]
    fn evaluate_both(&self, frame: &mut Frame) -> Flow<T> {
        let (left, right) = (self.left.eval(frame)?, self.right.eval(frame)?);
        (self.finish)(frame, left, right)
    }

    #[inline(never)]
    fn evaluate_right(&self, frame: &mut Frame, left: Value) -> Flow<T> {
        let right = self.right.eval(frame)?;
        (self.finish)(frame, left, right)
    }
}
