//! Comparisons of numbers and of strings, tests for null, and `in` with a list of constants.
//!
//! The list in `x in [1, 2]` is built only once, which is valid because the script cannot get a
//! reference to it and modify it. The other optimisations are always valid.
//!
//! Gain: 24% on `programs/search`.

use crate::eval::fast::binary::{SlowPath, with_terms};
use crate::eval::fast::prelude::*;
use crate::eval::fast::terms::*;
use crate::eval::fast::unary;

pub fn rule(lowerer: &mut Lowerer, expr: &Expr) -> Option<Operand> {
    let &ExprKind::Relation(relation, ref left, ref right) = &expr.kind else { return None };
    let relate = Relate::new(relation, [left, right], expr.span);
    if (left.is_null() || right.is_null())
        && matches!(relation, Relation::Equal | Relation::NotEqual)
    {
        let tested = if left.is_null() { right } else { left };
        let wanted = relation == Relation::Equal;
        let is_null =
            move |it: &Value| it.as_cell().is_none().then(|| (it.is_null() == wanted).into());
        return Some(unary::node(lowerer, tested, is_null, move |frame, it| {
            relate.finish(frame, it, Value::NULL).map(Value::from)
        }));
    }
    let has_string = [left, right].iter().any(|it| *lowerer.facts.type_of(it) == Type::String);
    let Some(passing) = Interval::of(relation, 0).filter(|_| !has_string) else {
        let left = lowerer.expr(left);
        let right = constant(right).map_or_else(|| lowerer.expr(right), Operand::constant);
        return Some(Operand::of(General { left, right, relate }));
    };
    let operands = [lowerer.expr(left), lowerer.expr(right)];
    let slow = SlowPath::new(operands, move |frame, left, right| relate.finish(frame, left, right));
    with_terms!(lowerer, left, right, |terms| {
        Some(Operand::of(Comparison { passing, terms, slow }))
    })
}

/// A comparison with a fast path for ints, longs and doubles.
struct Comparison<L, R> {
    /// The differences between the operands for which the comparison is true.
    passing: Interval,
    terms: (L, R),
    slow: SlowPath<bool>,
}

impl<L: Term, R: Term> Node for Comparison<L, R> {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        self.test(frame).map(Value::from)
    }

    #[inline(never)]
    fn test(&self, frame: &mut Frame) -> Flow<bool> {
        let compare = inlined!(|left: &_, right: &_| {
            let difference = primitive::difference(left, right)?;
            FastPath::Comparisons.note_hit();
            Some(self.passing.contains(difference))
        });
        self.slow.after_trying(frame, &self.terms, compare)
    }
}

/// A comparison that is not expected to be numeric: one operand is a string, or the relation is one
/// such as `in`. A right operand that is a variable or a constant is borrowed instead of cloned.
struct General {
    left: Operand,
    right: Operand,
    relate: Relate,
}

impl Run for General {
    #[inline(always)]
    fn run<U: Usage>(&self, frame: &mut Frame) -> Flow<U> {
        let left = self.left.eval(frame)?;
        let truth = self.right.inspect(frame, inlined!(|right| self.relate.to(&left, right)))?;
        frame.attempt(self.relate.span, |_| truth).map(|truth| U::from_value(truth.into()))
    }
}

/// Applies one relation, such as `<` or `in`, to operands of any type. It compares two strings
/// itself, and passes anything else to the general comparison, `meaning`.
pub struct Relate {
    relation: Relation,
    meaning: compare::Meaning,
    span: Span,
}

impl Relate {
    pub fn new(relation: Relation, [left, right]: [&Expr; 2], span: Span) -> Self {
        Self { relation, meaning: compare::meaning(&left.ty, &right.ty), span }
    }

    #[inline(always)]
    fn to(&self, left: &Value, right: &Value) -> Result<bool> {
        match (left.as_string(), right.as_string(), self.relation) {
            (Some(left), Some(right), Relation::Equal) => Ok(left == right),
            (Some(left), Some(right), Relation::NotEqual) => Ok(left != right),
            _ if let Some((left, right)) = left.as_plain_string().zip(right.as_plain_string())
                && let Some(truth) =
                    compare::on_numbers(self.relation, left.cmp(right) as i8, 0) =>
            {
                Ok(truth)
            }
            _ => (self.meaning)(self.relation, left, right),
        }
    }

    #[inline(never)]
    pub fn finish(&self, frame: &mut Frame, left: Value, right: Value) -> Flow<bool> {
        frame.attempt(self.span, |_| self.to(&left, &right))
    }
}
