//! Type conversions with a fast path for the most likely operand types. Most are casts that a
//! declared type implies, as in `int n = list[0]`, of a value that already has the type. Where that
//! is proven at compile time, the cast is removed. Always valid.
//!
//! Gain: 7% on `programs/strings`.

use std::ptr;

use crate::eval::fast::prelude::*;
use crate::eval::fast::unary;
use crate::eval::nodes::operator::Convert;
use crate::language::types::Conversion;
use crate::runtime::ops::convert::convert;
use crate::runtime::ops::primitive::{as_real, cast_to_int, whole_part};

pub fn rule(lowerer: &mut Lowerer, expr: &Expr) -> Option<Operand> {
    let &ExprKind::Convert(how, ref value) = &expr.kind else { return None };
    if !ptr::eq(lowerer.facts.without_redundant_cast(expr), expr) {
        return Some(lowerer.expr(value));
    }
    let (to, span) = (expr.ty.clone(), expr.span);
    let finish = move |frame: &mut Frame, value| {
        frame.attempt(span, |frame| convert(frame, how, value, &to))
    };
    let mut plain = || Convert { how, value: lowerer.expr(value), to: expr.ty.clone(), span };
    Some(match expr.ty.clone() {
        Type::Int if how == Conversion::Cast => unary::node(lowerer, value, cast_to_int, finish),
        Type::Int => unary::node(
            lowerer,
            value,
            |it| Some(i32::try_from(whole_part(it)?).ok()?.into()),
            finish,
        ),
        Type::Long => unary::node(lowerer, value, |it| Some(whole_part(it)?.into()), finish),
        Type::Double => unary::node(lowerer, value, |it| Some(as_real(it)?.into()), finish),
        Type::Array(element) => checking(plain(), move |it| it.is_array_of(&element)),
        Type::Instance(class) => {
            let id = class.id;
            let is_exactly =
                move |it: &Value| it.as_instance().is_some_and(|it| it.class().id() == id);
            checking(plain(), move |it| is_exactly(it) || it.is_instance_of(&class) || it.is_null())
        }
        ty => checking(plain(), move |it| it.fits(&ty)),
    })
}

fn checking(plain: Convert, has_type: impl Fn(&Value) -> bool + 'static) -> Operand {
    Operand::of(Checking { plain, has_type })
}

struct Checking<F> {
    plain: Convert,
    has_type: F,
}

impl<F: Fn(&Value) -> bool> Node for Checking<F> {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        let value = self.plain.value.eval(frame)?;
        FastPath::Conversions.note_hit();
        if (self.has_type)(&value) { Ok(value) } else { self.plain.finish(frame, value) }
    }
}
