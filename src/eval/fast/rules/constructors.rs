//! Builds map literals and class instances in one step.
//!
//! All the maps that `[id: n, name: text]` makes share one set of keys, so no key is stored or
//! hashed. That is valid if the keys are distinct literal strings.
//!
//! `new Job(cost)` fills every field at once, instead of running code for each field's default.
//! That is valid if each omitted field has a constant default, which cannot depend on the other
//! fields.
//!
//! Gain: 10% on `programs/closures`.

use crate::eval::fast::arguments::{clear, fill, in_slots, with_array};
use crate::eval::fast::prelude::*;
use crate::eval::nodes::build::{NewList, NewMap};
use crate::language::ir::{ConstantDefault, Field};
use crate::runtime::value::Fields;

pub fn rule(lowerer: &mut Lowerer, expr: &Expr) -> Option<Operand> {
    match &expr.kind {
        ExprKind::Literal(literal) => {
            Some(Operand::constant(lowerer.substitutes.constant(literal)))
        }
        ExprKind::List(items) => {
            let items = lowerer.exprs(items).into_vec();
            Some(with_array!(items, [2, 3], |items| Operand::of(NewList(items))))
        }
        ExprKind::Map(entries) => record(lowerer, entries),
        ExprKind::New(class, given) => {
            instance(lowerer, Rc::clone(lowerer.environment.class(*class)), given, expr.span)
        }
        _ => None,
    }
}

fn record(lowerer: &mut Lowerer, entries: &[(Expr, Expr)]) -> Option<Operand> {
    let keys = Map::with_capacity(entries.len());
    for (key, _) in entries {
        let key = lowerer.substitutes.intern(key.as_text()?);
        keys.insert_while_new(key.into(), Value::NULL).ok()?;
    }
    (keys.len() == entries.len() && !entries.is_empty()).then(|| {
        let values = entries.iter().map(|(_, value)| lowerer.expr(value)).collect();
        Operand::of(NewRecord { keys, values })
    })
}

struct NewRecord {
    keys: Map,
    values: Box<[Operand]>,
}

impl Node for NewRecord {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        Ok(self.keys.with_values(Operand::eval_all(&self.values, frame)?).into())
    }
}

fn instance(
    lowerer: &mut Lowerer,
    class: Rc<Class>,
    given: &[(usize, Expr)],
    span: Span,
) -> Option<Operand> {
    let default = |(index, field): (usize, &Rc<Field>)| match field.constant_default.get() {
        Some(ConstantDefault::Literal(literal)) => Some(Operand::constant(literal)),
        Some(ConstantDefault::EmptyList) => Some(Operand::of(NewList([]))),
        Some(ConstantDefault::EmptyMap) => {
            Some(Operand::of(NewMap { entries: Box::default(), span }))
        }
        None => given.iter().any(|(given, _)| *given == index).then_some(Operand::NULL),
    };
    let mut fields: Vec<Operand> =
        class.fields.iter().enumerate().map(default).collect::<Option<_>>()?;
    if given.is_sorted_by_key(|(index, _)| index) {
        given.iter().for_each(|(index, value)| fields[*index] = lowerer.expr(value));
        let node = with_array!(fields, [1, 2, 3, 4], |it| Operand::of(NewInstance(class, it)));
        return Some(node);
    }
    let (values, base) = in_slots(lowerer, given, |lowerer, (_, value)| lowerer.expr(value));
    (base..).zip(given).for_each(|(slot, (index, _))| fields[*index] = Operand::Slot(slot));
    Some(Operand::of(Reordered { values, base, instance: NewInstance(class, fields) }))
}

/// A class, and an operand for each of its fields.
struct NewInstance<A>(Rc<Class>, A);

impl<A: AsRef<[Operand]>> Node for NewInstance<A> {
    #[inline(never)]
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        FastPath::Constructors.note_hit();
        let fields = Fields::evaluate(self.1.as_ref(), inlined!(|field| field.eval(frame)))?;
        Ok(Instance::new(Rc::clone(&self.0), fields).into())
    }
}

/// A `new` whose named arguments are not in the order of the class's fields. They are evaluated
/// into temporary slots in source order, and `instance` then reads them in field order.
struct Reordered {
    values: Vec<Operand>,
    base: usize,
    instance: NewInstance<Vec<Operand>>,
}

impl Node for Reordered {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        fill(&self.values, self.base, frame)?;
        let instance = self.instance.eval(frame);
        clear(frame, &(self.base..self.base + self.values.len()));
        instance
    }
}
