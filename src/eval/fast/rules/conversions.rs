//! Type conversions with a fast path for the most likely operand types. Most are casts that a
//! declared type implies, as in `int n = list[0]`, of a value that already has the type. Where that
//! is proven at compile time, the cast is removed. Always valid.
//!
//! Gain: 6% on `programs/strings`.

use std::ptr;
use std::sync::Arc;

use crate::eval::fast::numbers::as_real;
use crate::eval::fast::prelude::*;
use crate::eval::nodes::operator::Convert;
use crate::language::types::Conversion;
use crate::runtime::value::{Content, DataCell};

pub fn rule(lowerer: &mut Lowerer, expr: &Expr) -> Option<Operand> {
    let &ExprKind::Convert(how, ref value) = &expr.kind else { return None };
    if !ptr::eq(lowerer.facts.without_redundant_cast(expr), expr) {
        return Some(lowerer.expr(value));
    }
    let plain = Convert { how, value: lowerer.expr(value), to: expr.ty.clone(), span: expr.span };
    Some(match &expr.ty {
        Type::Int if how == Conversion::Cast => converting(plain, |it| {
            let code = || it.as_plain_string().filter(|it| it.size() == 1)?.unit(0).map(i64::from);
            Some((code().or_else(|| whole_part(it))? as i32).into())
        }),
        Type::Int => converting(plain, |it| Some(i32::try_from(whole_part(it)?).ok()?.into())),
        Type::Long => converting(plain, |it| Some(whole_part(it)?.into())),
        Type::Double => converting(plain, |it| Some(as_real(it)?.into())),
        Type::Array(element) => {
            let element = Arc::clone(element);
            checking(plain, move |it| it.is_array_of(&element))
        }
        Type::Instance(class) => {
            let (id, class) = (class.id, Arc::clone(class));
            let is_exactly =
                move |it: &Value| it.as_instance().is_some_and(|it| it.class().id() == id);
            checking(plain, move |it| is_exactly(it) || it.is_instance_of(&class) || it.is_null())
        }
        ty => {
            let ty = ty.clone();
            checking(plain, move |it| it.fits(&ty))
        }
    })
}

/// The integer value of an int or a long, of a double within the range of an int (truncated), or of
/// input data that holds an integer. Returns `None` for anything else.
#[inline(always)]
fn whole_part(number: &Value) -> Option<i64> {
    let truncated =
        || number.as_double().filter(|it| it.abs() < i32::MAX.into()).map(|it| it as i64);
    number.as_int_or_long().or_else(truncated).or_else(|| whole_data(number))
}

/// The integer in a value read from input data: a number from `--json`, or a text field such as a
/// CSV cell that spells an integer.
#[inline(never)]
fn whole_data(value: &Value) -> Option<i64> {
    match value.as_data_cell().map(DataCell::content) {
        Some(Content::Whole(number)) => Some(number),
        _ => value.as_whole(),
    }
}

fn converting(plain: Convert, quick: impl Fn(&Value) -> Option<Value> + 'static) -> Operand {
    Operand::of(Converting { plain, quick })
}

struct Converting<F> {
    plain: Convert,
    quick: F,
}

impl<F: Fn(&Value) -> Option<Value>> Node for Converting<F> {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        let value = self.plain.value.eval(frame)?;
        let converted = (self.quick)(&value).inspect(|_| FastPath::Conversions.note_hit());
        converted.map_or_else(|| self.plain.finish(frame, value), Ok)
    }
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
        if (self.has_type)(&value) { Ok(value) } else { self.plain.finish(frame, value) }
    }
}
