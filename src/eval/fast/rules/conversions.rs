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
        to => {
            let check = TypeCheck::new(&to);
            let plain = Convert { how, value: lowerer.expr(value), to, span };
            Operand::of(Checking { plain, check })
        }
    })
}

struct Checking {
    plain: Convert,
    check: TypeCheck,
}

impl Node for Checking {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        let value = self.plain.value.eval(frame)?;
        FastPath::Conversions.note_hit();
        if self.check.accepts(&value) { Ok(value) } else { self.plain.finish(frame, value) }
    }
}
