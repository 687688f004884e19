//! `new Job(cost)` fills every field at once, and calls no code for the defaults.
//!
//! Valid if the default of each field that is not given is a literal, and so cannot see the other
//! fields, and if the given ones come in the order of their declarations.
//!
//! Gain: 17% on `trees`.

use std::rc::Rc;

use crate::eval::fast::context::Lowerer;
use crate::eval::machine::{Flow, Frame, Node};
use crate::eval::operand::Operand;
use crate::language::ir::{Class, Expr, ExprKind, Field, Literal};
use crate::runtime::value::{Fields, Instance, Value};

pub fn rule(lowerer: &mut Lowerer, expr: &Expr) -> Option<Operand> {
    let ExprKind::New(id, given) = &expr.kind else { return None };
    let class = Rc::clone(lowerer.environment.class(*id));
    let mut fields: Vec<Option<&Expr>> = vec![None; class.fields.len()];
    for ancestor in class.name.lineage() {
        let body = &lowerer.program.classes[*lowerer.substitutes.class_bodies.get(&ancestor.id)?];
        for &(index, function) in &body.initialisers {
            let default = lowerer.program[function].body.unwrapped();
            let is_given = given.iter().any(|(given, _)| *given == index);
            fields[index] = Some(if is_given { default } else { as_literal(default)? });
        }
    }
    if !given.is_sorted_by_key(|(index, _)| index) {
        return None;
    }
    given.iter().for_each(|(index, value)| fields[*index] = Some(value));
    let operand = |(value, field): (Option<&Expr>, &Rc<Field>)| match value {
        Some(value) => lowerer.expr(value),
        None => Operand::constant(&Literal::blank(field.ty())),
    };
    let fields = fields.into_iter().zip(class.fields.iter()).map(operand).collect();
    Some(Operand::of(NewInstance { class, fields }))
}

/// The literal, leaving out the cast in `Job next = null`.
fn as_literal(default: &Expr) -> Option<&Expr> {
    match &default.kind {
        ExprKind::Literal(_) => Some(default),
        ExprKind::Convert(_, value) if value.is_null() && default.ty.class().is_some() => {
            Some(value)
        }
        _ => None,
    }
}

struct NewInstance {
    class: Rc<Class>,
    fields: Box<[Operand]>,
}

impl Node for NewInstance {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        let fields = Fields::evaluate(
            &self.fields,
            #[inline(always)]
            |field| field.eval(frame),
        )?;
        Ok(Instance::new(Rc::clone(&self.class), fields).into())
    }
}
