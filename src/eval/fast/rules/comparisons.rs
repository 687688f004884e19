//! Comparisons of numbers and of strings, tests for null, and searches in a list of constants.
//!
//! The first two are always valid. The list of `x in [1, 2]` is built only once, which is valid
//! since nothing else can get hold of it.
//!
//! Gain: 17% on `numeric`.

use crate::analysis::constant;
use crate::eval::fast::condition::Answers;
use crate::eval::fast::context::Lowerer;
use crate::eval::fast::numbers::forget_numbers;
use crate::eval::fast::terms::{Term, look_at_scalars, with_term};
use crate::eval::machine::{Flow, Frame, Node};
use crate::eval::operand::Operand;
use crate::language::ir::{Expr, ExprKind};
use crate::language::source::Span;
use crate::language::syntax::operator::Relation;
use crate::runtime::ops::compare;
use crate::runtime::value::Value;

pub fn rule(lowerer: &mut Lowerer, expr: &Expr) -> Option<Operand> {
    let &ExprKind::Relation(relation, ref left, ref right) = &expr.kind else { return None };
    if right.is_null() && matches!(relation, Relation::Equal | Relation::NotEqual) {
        let wanted = relation == Relation::Equal;
        return Some(with_term!(lowerer, left, [local, part], |value| {
            Operand::of(IsNull { value, wanted })
        }));
    }
    let meaning = compare::meaning(&left.ty, &right.ty);
    let plain = Plain { relation, meaning, span: expr.span };
    let Some(answers) = Answers::of(relation) else {
        let item = lowerer.expr(left);
        let collection = constant(right).map_or_else(|| lowerer.expr(right), Operand::constant);
        return Some(Operand::of(Search { item, collection, plain }));
    };
    Some(with_term!(lowerer, left, [local, outside, part, linear], |left| {
        with_term!(lowerer, right, [local, int, outside, part, linear], |right| {
            Operand::of(Comparison { answers, left, right, plain })
        })
    }))
}

struct Comparison<L, R> {
    answers: Answers,
    left: L,
    right: R,
    plain: Plain,
}

impl<L: Term, R: Term> Node for Comparison<L, R> {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        self.test(frame).map(Value::from)
    }

    #[inline(never)]
    fn test(&self, frame: &mut Frame) -> Flow<bool> {
        if L::LIES_READY && R::LIES_READY {
            let terms = (&self.left, &self.right);
            let truth = look_at_scalars(
                frame,
                terms,
                #[inline(always)]
                |a, b| on_numbers(self.answers, a, b),
            );
            return truth.map_or_else(|| self.in_full(frame), Ok);
        }
        let (left, right) = (self.left.value(frame)?, self.right.value(frame)?);
        let Some(truth) = on_numbers(self.answers, &left, &right) else {
            return self.plain.relate(frame, left, right);
        };
        forget_numbers([left, right]);
        Ok(truth)
    }
}

impl<L: Term, R: Term> Comparison<L, R> {
    #[inline(never)]
    fn in_full(&self, frame: &mut Frame) -> Flow<bool> {
        let on_strings =
            |left: &Value| self.right.look(frame, |it| self.plain.on_strings(left, it));
        if let Some(truth) = self.left.look(frame, on_strings) {
            return Ok(truth);
        }
        let (left, right) = (self.left.value(frame)?, self.right.value(frame)?);
        self.plain.relate(frame, left, right)
    }
}

#[inline(always)]
fn on_numbers(answers: Answers, left: &Value, right: &Value) -> Option<bool> {
    if let (Some(left), Some(right)) = (left.as_int_or_long(), right.as_int_or_long()) {
        return Some(answers.hold_for(left, right));
    }
    let right = right.as_double().or_else(|| Some(right.as_int()?.into()))?;
    let left = left.as_double()?;
    // What NaN and the two zeros compare as depends on the operands' static types.
    let is_ordinary = left.partial_cmp(&right)?.is_ne() || left.to_bits() == right.to_bits();
    is_ordinary.then(|| answers.hold_for(left, right))
}

struct Plain {
    relation: Relation,
    meaning: compare::Meaning,
    span: Span,
}

impl Plain {
    #[inline(never)]
    fn relate(&self, frame: &mut Frame, left: Value, right: Value) -> Flow<bool> {
        let in_general = |_: &mut Frame| (self.meaning)(self.relation, &left, &right);
        self.on_strings(&left, &right).map_or_else(|| frame.attempt(self.span, in_general), Ok)
    }

    #[inline]
    fn on_strings(&self, left: &Value, right: &Value) -> Option<bool> {
        let (left, right) = (left.as_string()?, right.as_string()?);
        match self.relation {
            Relation::Equal => Some(left == right),
            Relation::NotEqual => Some(left != right),
            Relation::In | Relation::NotIn => None,
            _ if left.origin().or(right.origin()).is_some() => None,
            order => compare::on_numbers(order, left.cmp(right) as i8, 0),
        }
    }
}

/// `value == null` or `value != null`.
struct IsNull<T> {
    value: T,
    wanted: bool,
}

impl<T: Term> Node for IsNull<T> {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        self.test(frame).map(Value::from)
    }

    fn test(&self, frame: &mut Frame) -> Flow<bool> {
        let is_null = match self.value.look(frame, |value| Some(value.is_null())) {
            Some(is_null) => is_null,
            None => self.value.value(frame)?.is_null(),
        };
        Ok(is_null == self.wanted)
    }
}

/// `item in collection` or `item !in collection`.
struct Search {
    item: Operand,
    collection: Operand,
    plain: Plain,
}

impl Node for Search {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        self.test(frame).map(Value::from)
    }

    fn test(&self, frame: &mut Frame) -> Flow<bool> {
        let (item, collection) = (self.item.eval(frame)?, self.collection.eval(frame)?);
        self.plain.relate(frame, item, collection)
    }
}
