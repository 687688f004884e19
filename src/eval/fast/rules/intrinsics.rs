//! `size()`, `abs()` and `sqrt()` are worked out in the node, with no call of a built-in.
//!
//! Always valid: each handles the receivers for which no other method could be meant.
//!
//! Gain: 11% on `rope2`.

use crate::eval::fast::context::Lowerer;
use crate::eval::fast::terms::{Term, with_term};
use crate::eval::machine::{Flow, Frame, Node};
use crate::eval::nodes::call::Message;
use crate::eval::operand::Operand;
use crate::java::text::Str;
use crate::language::ir::{Expr, ExprKind, MethodCall};
use crate::language::source::Span;
use crate::language::types::Type;
use crate::runtime::builtins::{self, Quick};
use crate::runtime::value::{Array, List, Map, Outcome, Value};

pub fn rule(lowerer: &mut Lowerer, expr: &Expr) -> Option<Operand> {
    let ExprKind::CallMethod(call) = &expr.kind else { return None };
    // The size of a lazy chain is a long, which the list that it becomes would not know.
    let may_be_lazy = call.receiver.may_be_lazy();
    let quick = builtins::methods_named(&call.name).find_map(|row| row.quick);
    Some(match quick.filter(|_| call.args.values.is_empty())? {
        Quick::Size if may_be_lazy => return None,
        // Only a string has `length()`.
        Quick::Size if builtins::method(&Type::List, &call.name).is_none() => {
            node(lowerer, call, expr.span, length)
        }
        Quick::Size => node(lowerer, call, expr.span, size),
        Quick::Abs => node(lowerer, call, expr.span, abs),
        Quick::Sqrt => node(lowerer, call, expr.span, sqrt),
        _ => return None,
    })
}

fn node(
    lowerer: &mut Lowerer,
    call: &MethodCall,
    span: Span,
    quickly: impl Fn(&Value) -> Option<Value> + 'static,
) -> Operand {
    let plain = Message::new(call, lowerer.site(&[], &[], span));
    with_term!(lowerer, &call.receiver, [local, outside, part], |receiver| {
        Operand::of(Intrinsic { receiver, quickly, plain })
    })
}

struct Intrinsic<T, F> {
    receiver: T,
    quickly: F,
    plain: Message,
}

impl<T: Term, F: Fn(&Value) -> Option<Value>> Node for Intrinsic<T, F> {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        self.receiver.look(frame, &self.quickly).map_or_else(|| self.in_turn(frame), Ok)
    }
}

impl<T: Term, F: Fn(&Value) -> Option<Value>> Intrinsic<T, F> {
    #[inline(never)]
    fn in_turn(&self, frame: &mut Frame) -> Flow<Value> {
        let receiver = self.receiver.value(frame)?;
        (self.quickly)(&receiver)
            .map_or_else(|| self.plain.send(frame, Outcome::Value(receiver)), Ok)
    }
}

#[inline(always)]
fn size(receiver: &Value) -> Option<Value> {
    let size = (receiver.as_list().map(List::len))
        .or_else(|| receiver.as_string().map(Str::size))
        .or_else(|| receiver.as_map().map(Map::len))
        .or_else(|| receiver.as_array().map(Array::len));
    Some((size? as i32).into())
}

#[inline(always)]
fn length(receiver: &Value) -> Option<Value> {
    Some((receiver.as_string()?.size() as i32).into())
}

#[inline(always)]
fn abs(receiver: &Value) -> Option<Value> {
    match receiver.as_int() {
        Some(number) => Some(number.checked_abs()?.into()),
        None => Some(receiver.as_long()?.checked_abs()?.into()),
    }
}

#[inline(always)]
fn sqrt(receiver: &Value) -> Option<Value> {
    receiver.as_double().filter(|number| *number >= 0.0).map(|number| number.sqrt().into())
}
