//! Operands of which only the truth matters, and the relations between whole numbers.

use super::context::Lowerer;
use super::terms::{self, Local, Term};
use crate::eval::machine::{Flow, Frame, Node};
use crate::language::ir::{Expr, ExprKind};
use crate::language::syntax::operator::Relation;
use crate::runtime::ops::compare;
use crate::runtime::value::Value;

/// A relation, as its answer to each of the three ways in which two numbers can compare.
#[derive(Clone, Copy)]
pub struct Answers {
    /// A bit each for less, equal and greater. Unlike a `match`, testing these takes no jump.
    bits: u8,
}

impl Answers {
    /// Gives `None` for a relation that numbers do not have.
    pub fn of(relation: Relation) -> Option<Self> {
        let bit = |left: u8| compare::on_numbers(relation, left, 1).map(|it| u8::from(it) << left);
        Some(Self { bits: bit(0)? | bit(1)? | bit(2)? })
    }

    #[inline(always)]
    pub fn hold_for<T: PartialOrd>(self, left: T, right: T) -> bool {
        self.bits >> (u8::from(left >= right) + u8::from(left > right)) & 1 != 0
    }

    /// The whole numbers that have this relation to `right`.
    #[inline]
    pub fn interval(self, right: i32) -> Interval {
        let [less, equal, greater] = [0, 1, 2].map(|bit| self.bits >> bit & 1 != 0);
        let (right, gap) = (i64::from(right), i64::from(!equal));
        let (first, last) = match (less, greater) {
            (true, true) => (right + 1, right - 1),
            (true, false) => (i64::MIN, right - gap),
            (false, true) => (right + gap, i64::MAX),
            (false, false) => (right, right),
        };
        Interval { first, width: last.wrapping_sub(first) as u64 }
    }
}

/// A run of longs, which may wrap round, so that one comparison tests for any relation.
#[derive(Clone, Copy)]
pub struct Interval {
    first: i64,
    width: u64,
}

impl Interval {
    #[inline(always)]
    pub fn contains(self, number: i64) -> bool {
        number.wrapping_sub(self.first) as u64 <= self.width
    }
}

/// A test of ints or longs in locals, which is made where it is wanted.
enum Shortcut {
    Within(Local, Interval),
    Between(Local, Answers, Local),
}

impl Shortcut {
    fn of(lowerer: &Lowerer, condition: &Expr) -> Option<Self> {
        let ExprKind::Relation(relation, left, right) = &condition.kind else { return None };
        let (left, answers) = (terms::local(lowerer, left)?, Answers::of(*relation)?);
        Some(match terms::int(lowerer, right) {
            Some(right) => Self::Within(left, answers.interval(right)),
            None => Self::Between(left, answers, terms::local(lowerer, right)?),
        })
    }

    #[inline(always)]
    fn test(&self, frame: &Frame) -> Option<bool> {
        let whole = |local: &Local| local.look(frame, Value::as_int_or_long);
        match self {
            Self::Within(left, interval) => Some(interval.contains(whole(left)?)),
            Self::Between(left, answers, right) => {
                Some(answers.hold_for(whole(left)?, whole(right)?))
            }
        }
    }
}

/// The test of a branch or a loop. A `!` costs nothing, and `n < 2` or `i < n` no call.
pub struct Condition {
    shortcut: Option<Shortcut>,
    node: Box<dyn Node>,
    is_negated: bool,
}

impl Condition {
    pub fn of(lowerer: &mut Lowerer, expr: &Expr) -> Self {
        Self::in_statement(lowerer, expr, expr)
    }

    /// For a statement that has no node of its own, by which a profiler could know it.
    pub fn in_statement(lowerer: &mut Lowerer, statement: &Expr, expr: &Expr) -> Self {
        if let ExprKind::Not(operand) = &expr.kind {
            return Self::in_statement(lowerer, statement, operand).negated();
        }
        let node = lowerer.traced(statement, |it| it.expr(expr)).boxed();
        Self { shortcut: Shortcut::of(lowerer, expr), node, is_negated: false }
    }

    pub fn negated(self) -> Self {
        Self { is_negated: !self.is_negated, ..self }
    }

    #[inline(always)]
    pub fn test(&self, frame: &mut Frame) -> Flow<bool> {
        let truth = match &self.shortcut {
            Some(shortcut) if let Some(truth) = shortcut.test(frame) => truth,
            _ => self.node.test(frame)?,
        };
        Ok(truth != self.is_negated)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_interval_holds_the_numbers_that_have_its_relation() {
        use Relation::*;
        let edges = [i32::MIN, i32::MIN + 1, -1, 0, 1, i32::MAX - 1, i32::MAX];
        for relation in [Less, LessOrEqual, Equal, NotEqual, GreaterOrEqual, Greater] {
            let answers = Answers::of(relation).unwrap();
            let lefts = edges.map(i64::from).into_iter().chain([i64::MIN, i64::MAX]);
            for (left, right) in lefts.flat_map(|left| edges.map(|right| (left, right))) {
                let holds = answers.hold_for(left, right.into());
                assert_eq!(answers.interval(right).contains(left), holds);
            }
        }
    }
}
