//! Evaluates one test of a condition straight to a Rust `bool`, creating no `Value`.

use super::prelude::*;
use super::rules::comparisons::Relate;
use super::terms::*;

/// A condition without `&&`, `||` or `!`, which `statements::fork` turns into links between tests.
pub struct Test {
    /// Whether the test compares a local variable with a variable or an int constant, as `i < n` and
    /// `i < 2` do. Integers are then compared without calling `node`.
    pub has_local: bool,
    /// The slot of that local variable.
    left: usize,
    /// The right operand of a comparison such as `i < n`. It is `None` for an int constant, which is
    /// folded into `interval` instead.
    right: Option<Direct>,
    /// The values of `left - right` for which the test passes, or of the left operand alone if the
    /// right one is an int constant.
    interval: Interval,
    /// The node that evaluates the whole test, or only its left operand if `comparison` is set.
    pub node: Box<dyn Node>,
    /// For a computed value compared with an int constant, as in `x % 2 == 0`: the relation and the
    /// constant. They are used if the value is not an int or a long, so `interval` does not apply.
    comparison: Option<Box<(Relate, i32)>>,
}

impl Test {
    /// Lowers `expr`, whose time the profiler attributes to the line of `statement`.
    pub fn new(lowerer: &mut Lowerer, statement: &Expr, expr: &Expr) -> Self {
        let (mut slot, mut other, mut interval) = (NO_SLOT, None, Interval::default());
        let (mut evaluated, mut comparison) = (expr, None);
        if let ExprKind::Relation(relation, left, right) = &expr.kind
            && let constant = IntConstant::of(lowerer, right).map(|it| it.0)
            && let Some(passing) = Interval::of(*relation, constant.unwrap_or(0))
        {
            interval = passing;
            other = Direct::of(lowerer, right)
                .filter(|_| constant.is_none() && right.as_literal().is_none());
            match (Direct::of(lowerer, left), constant) {
                (Some(left), _) if constant.is_some() || other.is_some() => slot = left.slot,
                (None, Some(constant)) if left.place_read().is_none() => {
                    let relate = Relate::new(*relation, [left, right], expr.span);
                    (evaluated, comparison) = (left, Some(Box::new((relate, constant))));
                }
                _ => {}
            }
        }
        let node = lowerer.traced(statement, |lowerer| lowerer.expr(evaluated)).boxed();
        Self { has_local: slot != NO_SLOT, left: slot, right: other, interval, node, comparison }
    }

    /// Runs a test that has no local variable to compare.
    #[inline(always)]
    pub fn by_node(&self, frame: &mut Frame) -> Flow<bool> {
        let Some((relate, right)) = self.comparison.as_deref() else {
            return self.node.test(frame);
        };
        let left = self.node.eval(frame)?;
        let Some(number) = primitive::as_likely_int(&left) else {
            return relate.finish(frame, left, (*right).into());
        };
        forget_numbers([left]);
        Ok(self.interval.contains(number))
    }

    /// The outcome, if the test compares a local variable that holds an int or a long.
    #[inline(always)]
    pub fn on_local(&self, frame: &Frame) -> Option<bool> {
        let mut difference = primitive::as_likely_int(frame.slots.get(self.left)?)?;
        if let Some(right) = &self.right {
            difference = difference.checked_sub(right.whole_number(frame)?)?;
        }
        Some(self.interval.contains(difference))
    }
}
