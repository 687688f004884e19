//! Comparisons, and conditions: the operands of which only the truth matters.

use super::eval_by_test;
use super::operator::{Binary, Ready};
use crate::eval::frame::{Flow, Frame};
use crate::eval::node::{Node, Operand, Slot};
use crate::language::source::Span;
use crate::language::syntax::operator::Relation;
use crate::runtime::ops::compare;
use crate::runtime::value::Value;

/// A relation, with its answer for each of the three ways in which two ints can compare.
#[derive(Clone, Copy)]
pub struct IntRelation {
    relation: Relation,
    /// A bit each for less, equal and greater. Unlike a `match`, testing these takes no jump.
    answers: u8,
}

impl IntRelation {
    /// Gives `None` for a relation that ints do not have.
    pub fn new(relation: Relation) -> Option<Self> {
        let answer =
            |left: u8| compare::on_numbers(relation, left, 1).map(|it| u8::from(it) << left);
        Some(Self { relation, answers: answer(0)? | answer(1)? | answer(2)? })
    }

    #[inline(always)]
    pub fn holds<T: Ord>(self, left: T, right: T) -> bool {
        self.answers >> (u8::from(left >= right) + u8::from(left > right)) & 1 != 0
    }

    /// The ints that have this relation to `right`.
    #[inline]
    pub fn to(self, right: i32) -> Interval {
        let [less, equal, greater] = [0, 1, 2].map(|bit| self.answers >> bit & 1 != 0);
        let first = match (less, equal, greater) {
            (true, _, false) => i32::MIN,
            (_, true, _) => right,
            _ => right.wrapping_add(1),
        };
        let parts =
            [(less, right.abs_diff(i32::MIN)), (equal, 1), (greater, right.abs_diff(i32::MAX))];
        Interval {
            first,
            len: parts.iter().map(|&(is_in, len)| u64::from(is_in) * u64::from(len)).sum(),
        }
    }
}

/// A run of ints, which may wrap round, so that one comparison tests for any relation.
#[derive(Clone, Copy)]
pub struct Interval {
    first: i32,
    len: u64,
}

impl Interval {
    #[inline(always)]
    pub fn contains(self, number: i32) -> bool {
        u64::from(number.wrapping_sub(self.first) as u32) < self.len
    }
}

/// An operand of which only the truth matters.
pub struct Condition {
    /// The answer with no call, if that slot holds an int: whether the int is in the interval.
    pub shortcut: Option<(Slot, Interval)>,
    pub node: Box<dyn Node>,
    pub is_negated: bool,
}

impl Condition {
    pub fn negated(self) -> Self {
        Self { is_negated: !self.is_negated, ..self }
    }

    #[inline(always)]
    pub fn test(&self, frame: &mut Frame) -> Flow<bool> {
        let truth = match self.shortcut {
            Some((slot, interval)) if let Some(number) = slot.ready_int(frame) => {
                interval.contains(number)
            }
            _ => self.node.test(frame)?,
        };
        Ok(truth != self.is_negated)
    }
}

/// A relation between values of any types, which are tried as ints or longs first.
pub struct Comparison<L, R>(pub Binary<IntRelation, L, R>);

impl<L: Node, R: Node> Node for Ready<Comparison<L, R>> {
    eval_by_test!();

    fn test(&self, frame: &mut Frame) -> Flow<bool> {
        let Self(plain @ Comparison(operands)) = self;
        match operands.ready_ints(frame) {
            Some((left, right)) => Ok(operands.op.holds(left, right)),
            None => plain.test(frame),
        }
    }
}

impl<L: Node, R: Node> Node for Comparison<L, R> {
    eval_by_test!();

    #[inline(never)]
    fn test(&self, frame: &mut Frame) -> Flow<bool> {
        let Binary { op, left, right, span } = &self.0;
        let (left, right) = (left.eval(frame)?, right.eval(frame)?);
        let (Some(a), Some(b)) = (left.as_int_or_long(), right.as_int_or_long()) else {
            return relate(frame, op.relation, left, right, *span);
        };
        left.discard();
        right.discard();
        Ok(op.holds(a, b))
    }
}

/// A relation by the plain definition alone.
pub struct PlainComparison(pub Binary<Relation, Operand, Operand>);

impl Node for PlainComparison {
    eval_by_test!();

    fn test(&self, frame: &mut Frame) -> Flow<bool> {
        let Binary { op, left, right, span } = &self.0;
        let (left, right) = (left.eval(frame)?, right.eval(frame)?);
        relate(frame, *op, left, right, *span)
    }
}

#[inline(never)]
fn relate(
    frame: &mut Frame,
    relation: Relation,
    left: Value,
    right: Value,
    span: Span,
) -> Flow<bool> {
    let truth = frame.attempt(span, |_| compare::relate(relation, &left, &right));
    left.discard();
    right.discard();
    truth
}

/// A relation between primitive numbers of which one is declared `double`. Unlike untyped
/// doubles these follow IEEE 754: NaN equals nothing, and the two zeros are equal.
pub struct DoubleComparison(pub Binary<Relation, Operand, Operand>);

impl Node for DoubleComparison {
    eval_by_test!();

    fn test(&self, frame: &mut Frame) -> Flow<bool> {
        let Binary { op, left, right, .. } = &self.0;
        let to_double = |value: &Value| value.as_number().map(|number| number.to_double());
        let (left, right) = (left.inspect(frame, to_double)?, right.inspect(frame, to_double)?);
        Ok(compare::on_numbers(*op, left, right).unwrap_or(false))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_interval_holds_the_ints_that_have_its_relation() {
        use Relation::*;
        let edges = [i32::MIN, i32::MIN + 1, -1, 0, 1, i32::MAX - 1, i32::MAX];
        for relation in [Less, LessOrEqual, Equal, NotEqual, GreaterOrEqual, Greater] {
            let relation = IntRelation::new(relation).unwrap();
            for (left, right) in edges.iter().flat_map(|&left| edges.map(|right| (left, right))) {
                assert_eq!(relation.to(right).contains(left), relation.holds(left, right));
            }
        }
    }
}
