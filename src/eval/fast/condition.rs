//! Evaluates the condition of an `if` or a loop straight to a Rust `bool`, creating no `Value`.

use super::numbers::{Interval, as_likely_int, forget_numbers};
use super::prelude::*;
use super::rules::comparisons::Relate;
use super::terms::{Direct, Fallback, IntConstant, NO_SLOT, Path};

/// One test, with links to the tests that follow it. In `a && b`, `b` follows if `a` passes, and in
/// `a || b` if it fails. The operators `!`, `&&` and `||` therefore need no nodes.
pub struct Condition {
    test: Test,
    after_pass: Next,
    after_failure: Next,
}

/// The next test, or `None` if the outcome of the last one is that of the whole condition.
type Next = Option<Rc<Condition>>;

/// What a condition consists of: `NODE`, `LOCAL` or `GENERAL`.
pub type Form = u8;
/// The form of a condition that is a single expression with its own node, such as `isOpen(door)`.
pub const NODE: Form = 0;
/// The form of a condition that is a single comparison of a local variable, such as `n < 2`.
pub const LOCAL: Form = 1;
pub const GENERAL: Form = 2;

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
    /// The test passes if its expression has this truth value. It is false under a `!`.
    wanted: bool,
}

impl Condition {
    pub fn of(lowerer: &mut Lowerer, expr: &Expr) -> Self {
        Self::in_statement(lowerer, [expr, expr], true, (None, None))
    }

    /// Lowers a condition that holds when the truth of `expr` equals `wanted`, and then continues
    /// with one of two others. The profiler attributes its time to the line of `statement`.
    pub fn in_statement(
        lowerer: &mut Lowerer,
        [statement, expr]: [&Expr; 2],
        wanted: bool,
        (after_pass, after_failure): (Next, Next),
    ) -> Self {
        let mut part =
            |expr, wanted, next| Self::in_statement(lowerer, [statement, expr], wanted, next);
        match &expr.kind {
            ExprKind::Not(operand) => part(operand, !wanted, (after_pass, after_failure)),
            ExprKind::And(left, right) | ExprKind::Or(left, right) => {
                let right = part(right, wanted, (after_pass.clone(), after_failure.clone()));
                let right = Some(Rc::new(right));
                let needs_both = matches!(expr.kind, ExprKind::And(..)) == wanted;
                part(
                    left,
                    wanted,
                    if needs_both { (right, after_failure) } else { (after_pass, right) },
                )
            }
            _ => Self {
                test: Test::new(lowerer, statement, expr, wanted),
                after_pass,
                after_failure,
            },
        }
    }

    pub fn form(&self) -> Form {
        match self.test {
            _ if self.after_pass.is_some() || self.after_failure.is_some() => GENERAL,
            Test { left: NO_SLOT, comparison: None, wanted: true, .. } => NODE,
            Test { left: NO_SLOT, .. } => GENERAL,
            _ => LOCAL,
        }
    }

    /// Like `test`, but with inline code only for `FORM`, which must be the condition's own.
    #[inline(always)]
    pub fn test_as<const FORM: Form>(&self, frame: &mut Frame) -> Flow<bool> {
        match FORM {
            NODE => self.test.node.test(frame),
            LOCAL => match self.test.difference(frame) {
                Some(difference) => Ok(self.test.interval.contains(difference)),
                None => Ok(self.test.node.test(frame)? == self.test.wanted),
            },
            _ => self.test(frame),
        }
    }

    #[inline(always)]
    pub fn test(&self, frame: &mut Frame) -> Flow<bool> {
        let mut current = self;
        loop {
            current = match (current.test.passes(frame)?, current) {
                (true, Self { after_pass: Some(next), .. }) => next,
                (false, Self { after_failure: Some(next), .. }) => next,
                (outcome, _) => return Ok(outcome),
            };
        }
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
    fn new(lowerer: &mut Lowerer, statement: &Expr, expr: &Expr, wanted: bool) -> Self {
        let (mut slot, mut subtrahend, mut interval) = (NO_SLOT, None, Interval::default());
        let (mut evaluated, mut comparison) = (expr, None);
        if let ExprKind::Relation(relation, left, right) = &expr.kind
            && let constant = IntConstant::of(lowerer, right).map(|it| it.0)
            && let Some(passing) = Interval::of(*relation, constant.unwrap_or(0), wanted)
        {
            interval = passing;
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
        Self { left: slot, right: subtrahend, interval, node, comparison, wanted }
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
        let Some(number) = as_likely_int(&left) else {
            return Ok(relate.finish(frame, left, (*right).into())? == self.wanted);
        };
        forget_numbers([left]);
        Ok(self.interval.contains(number))
    }

    #[inline(always)]
    fn difference(&self, frame: &Frame) -> Option<i64> {
        let left = as_likely_int(frame.slots.get(self.left)?)?;
        self.right.as_ref().map_or(Some(left), |right| left.checked_sub(right.whole_number(frame)?))
    }
}
