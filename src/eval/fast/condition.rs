//! Evaluates the condition of an `if` or a loop straight to a Rust `bool`, creating no `Value`.

use super::numbers::{Interval, TruthTable, forget_numbers};
use super::prelude::*;
use super::rules::comparisons::Relate;
use super::terms::{Direct, IntConstant, NO_SLOT, Path};

/// A chain of tests that stops at the first to fail. `a && b` is such a chain, and so is `a || b`,
/// as `!(!a && !b)`. The operators `!`, `&&` and `||` therefore need no nodes.
pub struct Condition {
    first: Test,
    /// The condition's result if every test passes: true for `a && b`, and false for `a || b`.
    if_all_pass: bool,
}

struct Test {
    /// If the test compares a local variable with a variable or an int literal, as `i < n` and
    /// `i < 2` do, the slot of `i`. Integers are then compared without calling `node`. It is
    /// `NO_SLOT` in any other test.
    left: usize,
    /// The right operand of a comparison such as `i < n`. It is `None` for an int literal, which is
    /// folded into `interval` instead.
    right: Option<Direct>,
    /// The values of `left - right` for which the test passes, or of the left operand alone if the
    /// right one is an int literal.
    interval: Interval,
    /// The node that evaluates the whole test, or only its left operand if `comparison` is set.
    node: Box<dyn Node>,
    /// For a computed value compared with an int literal, as in `x % 2 == 0`: the relation and the
    /// literal. They are used if the value is not an int or a long, so `interval` does not apply.
    comparison: Option<Box<(Relate, i32)>>,
    /// The test passes if its expression has this truth value. It is false under a `!`, for
    /// example.
    wanted: bool,
    next: Option<Box<Self>>,
}

impl Condition {
    pub fn of(lowerer: &mut Lowerer, expr: &Expr) -> Self {
        Self::in_statement(lowerer, expr, expr, true)
    }

    /// Lowers a condition that holds when the truth of `expr` equals `wanted`. The profiler
    /// attributes its time to the line of `statement`.
    pub fn in_statement(
        lowerer: &mut Lowerer,
        statement: &Expr,
        expr: &Expr,
        wanted: bool,
    ) -> Self {
        if let ExprKind::Not(operand) = &expr.kind {
            return Self::in_statement(lowerer, statement, operand, !wanted);
        }
        let chain_truth = match expr.kind {
            ExprKind::And(..) => true,
            ExprKind::Or(..) => false,
            _ => wanted,
        };
        let first = Test::chain(lowerer, statement, expr, chain_truth, None);
        Self { first, if_all_pass: chain_truth == wanted }
    }

    #[inline(always)]
    pub fn test(&self, frame: &mut Frame) -> Flow<bool> {
        let mut test = &self.first;
        while test.passes(frame)? {
            let Some(next) = &test.next else { return Ok(self.if_all_pass) };
            test = next;
        }
        Ok(!self.if_all_pass)
    }
}

impl Node for Condition {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        Node::test(self, frame).map(Value::from)
    }

    #[inline(never)]
    fn test(&self, frame: &mut Frame) -> Flow<bool> {
        Self::test(self, frame)
    }
}

impl Test {
    /// Flattens `expr` into a linked list of tests, which all pass exactly when its truth equals
    /// `wanted`. The list continues with `next`.
    fn chain(
        lowerer: &mut Lowerer,
        statement: &Expr,
        expr: &Expr,
        wanted: bool,
        next: Option<Box<Self>>,
    ) -> Self {
        match (&expr.kind, wanted) {
            (ExprKind::Not(operand), _) => Self::chain(lowerer, statement, operand, !wanted, next),
            (ExprKind::And(left, right), true) | (ExprKind::Or(left, right), false) => {
                let right = Self::chain(lowerer, statement, right, wanted, next);
                Self::chain(lowerer, statement, left, wanted, Some(Box::new(right)))
            }
            _ => Self { next, ..Self::new(lowerer, statement, expr, wanted) },
        }
    }

    fn new(lowerer: &mut Lowerer, statement: &Expr, expr: &Expr, wanted: bool) -> Self {
        let (mut slot, mut subtrahend, mut interval) = (NO_SLOT, None, Interval::default());
        let (mut evaluated, mut comparison) = (expr, None);
        if let ExprKind::Relation(relation, left, right) = &expr.kind
            && let Some(table) = TruthTable::of(*relation)
        {
            let constant = IntConstant::of(lowerer, right).map(|it| it.0);
            interval = table.interval(constant.unwrap_or(0), wanted);
            subtrahend = Direct::of(lowerer, right).filter(|_| right.as_literal().is_none());
            match (Direct::of(lowerer, left), constant) {
                (Some(left), _) if constant.is_some() || subtrahend.is_some() => slot = left.slot,
                (None, Some(constant)) if left.place_read().is_none() => {
                    let relate = Relate::new(*relation, [left, right], expr.span);
                    (evaluated, comparison) = (left, Some(Box::new((relate, constant))));
                }
                _ => {}
            }
        }
        let node = lowerer.traced(statement, |lowerer| lowerer.expr(evaluated)).boxed();
        Self { left: slot, right: subtrahend, interval, node, comparison, wanted, next: None }
    }

    #[inline(always)]
    fn passes(&self, frame: &mut Frame) -> Flow<bool> {
        if let Some(difference) = self.difference(frame) {
            return Ok(self.interval.contains(difference));
        }
        let Some((relate, right)) = self.comparison.as_deref() else {
            return Ok(self.node.test(frame)? == self.wanted);
        };
        let left = self.node.eval(frame)?;
        let Some(number) = left.as_int_or_long() else {
            return Ok(relate.apply(frame, left, (*right).into())? == self.wanted);
        };
        forget_numbers([left]);
        Ok(self.interval.contains(number))
    }

    #[inline(always)]
    fn difference(&self, frame: &Frame) -> Option<i64> {
        let left = frame.slots.get(self.left)?.as_int_or_long()?;
        self.right.as_ref().map_or(Some(left), |right| left.checked_sub(right.whole_number(frame)?))
    }
}
