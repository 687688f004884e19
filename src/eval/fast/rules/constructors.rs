//! Builds map literals and class instances in one step.
//!
//! All the maps that `[id: n, name: text]` makes share one set of keys, so no key is stored or
//! hashed. That is valid if the keys are distinct literal strings.
//!
//! `new Job(cost)` fills every field at once, instead of running code for each field's default.
//! That is valid if each omitted field has a constant default, which cannot depend on the other
//! fields.
//!
//! Gain: 9% on `programs/closures`.

use crate::eval::fast::arguments::{fill, in_slots, with_array};
use crate::eval::fast::prelude::*;
use crate::eval::nodes::build::{NewList, NewMap, new_list};
use crate::language::ir::{ConstantDefault, Field};
use crate::runtime::value::Fields;

pub fn rule(lowerer: &mut Lowerer, expr: &Expr) -> Option<Operand> {
    match &expr.kind {
        ExprKind::Literal(literal) => {
            Some(Operand::constant(lowerer.substitutes.constant(literal)))
        }
        ExprKind::List(items) => match &items[..] {
            [a, b] => Some(Operand::of(NewTuple([a, b].map(|it| lowerer.expr(it))))),
            [a, b, c] => Some(Operand::of(NewTuple([a, b, c].map(|it| lowerer.expr(it))))),
            _ => None,
        },
        ExprKind::Map(entries) => record(lowerer, entries),
        ExprKind::New(class, given) => {
            instance(lowerer, Rc::clone(lowerer.environment.class(*class)), given, expr.span)
        }
        _ => None,
    }
}

/// Evaluates a list of literals, such as `[1, 2, 3]`, at compile time. Every run then shares the
/// one list, so the caller must only read its items.
pub fn shared_constant(expr: &Expr) -> Option<Value> {
    let ExprKind::List(items) = &expr.kind else { return None };
    items.iter().all(|item| item.as_literal().is_some()).then(|| constant(expr))?
}

/// A list literal with a few items, such as `[x, y]`.
struct NewTuple<const LEN: usize>([Operand; LEN]);

impl<const LEN: usize> Node for NewTuple<LEN> {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        new_list(&self.0, frame)
    }
}

fn record(lowerer: &mut Lowerer, entries: &[(Expr, Expr)]) -> Option<Operand> {
    let keys = Map::with_capacity(entries.len());
    for (key, _) in entries {
        keys.insert_while_new(lowerer.substitutes.intern(key.as_text()?).into(), Value::NULL)
            .ok()?;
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

/// Records the constant defaults of a program's fields in their classes, where later programs,
/// such as entries at the REPL, find them too.
pub fn note_defaults(program: &Program) {
    for body in &program.classes {
        for &(index, initialiser) in &body.initialisers {
            let default = program[initialiser].body.unwrapped();
            let constant = match &default.kind {
                ExprKind::Literal(literal) => ConstantDefault::Literal(literal.clone()),
                ExprKind::Convert(_, value) if value.is_null() && default.ty.class().is_some() => {
                    ConstantDefault::Literal(Literal::Null)
                }
                ExprKind::List(items) if items.is_empty() => ConstantDefault::EmptyList,
                ExprKind::Map(entries) if entries.is_empty() => ConstantDefault::EmptyMap,
                _ => continue,
            };
            body.class.fields[index].constant_default.get_or_init(|| constant);
        }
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
        Some(ConstantDefault::EmptyList) => Some(Operand::of(NewList(Box::default()))),
        Some(ConstantDefault::EmptyMap) => {
            Some(Operand::of(NewMap { entries: Box::default(), span }))
        }
        None => given.iter().any(|(given, _)| *given == index).then_some(Operand::NULL),
    };
    let mut fields: Vec<Operand> =
        class.fields.iter().enumerate().map(default).collect::<Option<_>>()?;
    if given.is_sorted_by_key(|(index, _)| index) {
        given.iter().for_each(|(index, value)| fields[*index] = lowerer.expr(value));
        return Some(with_array!(fields, [1, 2, 3, 4], |fields| Operand::of(NewInstance {
            class,
            fields
        })));
    }
    let (values, base) = in_slots(lowerer, given, |lowerer, (_, value)| lowerer.expr(value));
    (base..).zip(given).for_each(|(slot, (index, _))| fields[*index] = Operand::Slot(slot));
    Some(Operand::of(Reordered { values, base, instance: NewInstance { class, fields } }))
}

struct NewInstance<A> {
    class: Rc<Class>,
    fields: A,
}

impl<A: AsRef<[Operand]>> Node for NewInstance<A> {
    #[inline(never)]
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        FastPath::Constructors.note_hit();
        let fields = Fields::evaluate(self.fields.as_ref(), inlined!(|field| field.eval(frame)))?;
        Ok(Instance::new(Rc::clone(&self.class), fields).into())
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
        frame.slots[self.base..][..self.values.len()].iter_mut().for_each(Value::clear);
        instance
    }
}
