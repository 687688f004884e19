//! A comparison with a constant, as a range of whole numbers.

use super::compare;
use crate::language::syntax::operator::Relation;

/// An inclusive range of `i64`s that may wrap around from the maximum to the minimum. Any
/// comparison with a constant, even `!=`, is such a range, and membership takes one unsigned
/// comparison.
#[derive(Clone, Copy, Default)]
pub struct Interval {
    first: i64,
    width: u64,
}

impl Interval {
    /// The integers `n` for which `n relation right` holds. For `<` and 5, that is `i64::MIN..=4`.
    /// Returns `None` for a relation such as `in`.
    pub fn of(relation: Relation, right: i32) -> Option<Self> {
        let includes = |sign: i8| compare::on_numbers(relation, sign, 0);
        let (right, gap) = (i64::from(right), i64::from(!includes(0)?));
        let (first, last) = match (includes(-1)?, includes(1)?) {
            (true, true) => (right + 1, right - 1),
            (true, false) => (i64::MIN, right - gap),
            (false, true) => (right + gap, i64::MAX),
            (false, false) => (right, right),
        };
        Some(Self { first, width: last.wrapping_sub(first) as u64 })
    }

    #[inline(always)]
    pub fn contains(self, number: i64) -> bool {
        number.wrapping_sub(self.first) as u64 <= self.width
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
            let lefts = edges.map(i64::from).into_iter().chain([i64::MIN, i64::MAX]);
            for (left, right) in lefts.flat_map(|left| edges.map(|right| (left, right))) {
                let truth = compare::on_numbers(relation, left, right.into()).unwrap();
                assert_eq!(Interval::of(relation, right).unwrap().contains(left), truth);
            }
        }
    }
}
