//! A conversion tries its likeliest operands first. Most are casts that a declared type implies,
//! as in `int n = list[0]`, of a value that has the type already. Always valid.
//!
//! A `def` variable needs no cast if its first value had the type, and it never gets another.
//!
//! Gain: 13% on `trees`.

use std::sync::Arc;

use foldhash::HashMap;

use crate::eval::fast::context::Lowerer;
use crate::eval::fast::effects::may_change;
use crate::eval::machine::{Flow, Frame, Node};
use crate::eval::nodes::operator::Convert;
use crate::eval::operand::Operand;
use crate::language::ir::{Expr, ExprKind, Home, Program, VariableId};
use crate::language::types::{Conversion, Type};
use crate::runtime::value::Value;

/// Finds the types that untyped variables start with.
pub fn prepare(program: &Program) -> HashMap<VariableId, Type> {
    let first_type = |expr: &Expr| match &expr.kind {
        // A function may read a global before it is declared.
        ExprKind::Declare(it, value) if !matches!(program[*it].home, Home::Global(_)) => {
            program[*it].ty.is_any().then(|| (*it, value.ty.clone()))
        }
        _ => None,
    };
    program.expressions().filter_map(first_type).collect()
}

pub fn rule(lowerer: &mut Lowerer, expr: &Expr) -> Option<Operand> {
    let &ExprKind::Convert(how, ref value) = &expr.kind else { return None };
    // Null has any type that is not primitive, yet a cast to Function refuses it, as may an `as`.
    if let Some(variable) = value.as_variable().filter(|&it| !may_change(lowerer, it))
        && lowerer.substitutes.first_types.get(&variable) == Some(&expr.ty)
        && how == Conversion::Implied
        && expr.ty != Type::Function
    {
        return Some(lowerer.expr(value));
    }
    let plain = Convert { how, value: lowerer.expr(value), to: expr.ty.clone(), span: expr.span };
    Some(match &expr.ty {
        Type::Int if how == Conversion::Cast => converting(plain, |it| {
            let code = || it.as_plain_string().filter(|it| it.size() == 1)?.unit(0).map(i64::from);
            Some((it.as_int_or_long().or_else(code)? as i32).into())
        }),
        Type::Int => converting(plain, |it| Some(i32::try_from(it.as_int_or_long()?).ok()?.into())),
        Type::Long => converting(plain, |it| Some(it.as_int_or_long()?.into())),
        Type::Double => converting(plain, |it| {
            Some(it.as_double().or_else(|| Some(it.as_int_or_long()? as f64))?.into())
        }),
        Type::Array(element) => {
            let element = Arc::clone(element);
            checking(plain, move |it| it.is_array_of(&element))
        }
        Type::Instance(class) => {
            let class = Arc::clone(class);
            checking(plain, move |it| it.is_instance_of(&class) || it.is_null())
        }
        ty => {
            let ty = ty.clone();
            checking(plain, move |it| it.fits(&ty))
        }
    })
}

fn converting(plain: Convert, quickly: impl Fn(&Value) -> Option<Value> + 'static) -> Operand {
    Operand::of(Converting { plain, quickly })
}

struct Converting<F> {
    plain: Convert,
    quickly: F,
}

impl<F: Fn(&Value) -> Option<Value>> Node for Converting<F> {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        let value = self.plain.value.eval(frame)?;
        (self.quickly)(&value).map_or_else(|| self.plain.finish(frame, value), Ok)
    }
}

fn checking(plain: Convert, has_the_type: impl Fn(&Value) -> bool + 'static) -> Operand {
    Operand::of(Checking { plain, has_the_type })
}

struct Checking<F> {
    plain: Convert,
    has_the_type: F,
}

impl<F: Fn(&Value) -> bool> Node for Checking<F> {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        let value = self.plain.value.eval(frame)?;
        if (self.has_the_type)(&value) { Ok(value) } else { self.plain.finish(frame, value) }
    }
}
