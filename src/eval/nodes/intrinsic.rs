//! The hottest built-in methods, as nodes of their own. Each handles the receivers for which no
//! other method could be meant, and leaves the rest to the plain call that it wraps.

use super::call::{CallMethod, Message};
use crate::eval::frame::{Flow, Frame};
use crate::eval::node::{Node, Operand};
use crate::eval::routine::Callable;
use crate::java::text::Str;
use crate::runtime::value::{Array, List, Map, Outcome, Sequence, Value};

/// A method without arguments, for a receiver that is not lazy.
pub struct Simple<F> {
    /// The result, for the receivers that it knows.
    pub quick: F,
    pub plain: CallMethod,
}

impl<F: Fn(&Value) -> Option<Value>> Node for Simple<F> {
    #[inline(always)]
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        if let Ok(receiver) = self.plain.receiver.peek(frame)
            && let Some(result) = (self.quick)(receiver)
        {
            return Ok(result);
        }
        let receiver = self.plain.receiver.eval(frame)?;
        let Some(result) = (self.quick)(&receiver) else {
            return self.plain.message.send(frame, Outcome::Value(receiver));
        };
        receiver.discard();
        Ok(result)
    }
}

#[inline(always)]
pub fn size(receiver: &Value) -> Option<Value> {
    let len = (receiver.as_list().map(List::len))
        .or_else(|| receiver.as_string().map(Str::size))
        .or_else(|| receiver.as_map().map(Map::len))
        .or_else(|| receiver.as_array().map(Array::len));
    Some((len? as i32).into())
}

#[inline(always)]
pub fn abs(receiver: &Value) -> Option<Value> {
    match receiver.as_int() {
        Some(number) => Some(number.wrapping_abs().into()),
        None => Some(receiver.as_long()?.wrapping_abs().into()),
    }
}

#[inline(always)]
pub fn sqrt(receiver: &Value) -> Option<Value> {
    receiver.as_double().filter(|number| *number >= 0.0).map(|number| number.sqrt().into())
}

/// `[a, b].min()` or `[a, b].max()`, which for two ints makes no list.
pub struct OfTwo {
    pub pair: [Operand; 2],
    pub is_max: bool,
    pub plain: Message,
}

impl Node for OfTwo {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        let (first, second) = (self.pair[0].eval(frame)?, self.pair[1].eval(frame)?);
        let (Some(a), Some(b)) = (first.as_int(), second.as_int()) else {
            return self.plain.send(frame, Outcome::Value(vec![first, second].into()));
        };
        first.discard();
        second.discard();
        Ok(if self.is_max { a.max(b) } else { a.min(b) }.into())
    }
}

/// `items.each{ … }` as a loop, for a closure of one untyped parameter that runs in this frame.
pub struct Each(pub CallMethod);

impl Node for Each {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        let (receiver, each) = (self.0.receiver.lazy(frame)?, &self.0.message);
        let closure = each.site.values[0].as_constant().and_then(Value::as_function);
        let Some(Callable::InFrame(routine, slot)) = closure.map(Callable::of) else {
            return each.send(frame, receiver);
        };
        let mut items = match receiver {
            Outcome::Lazy(items) => items,
            Outcome::Value(value) => match Sequence::over(&value) {
                Ok(items) => items,
                Err(_) => return each.send(frame, Outcome::Value(value)),
            },
        };
        frame.attempt(each.site.span, |frame| {
            while let Some(item) = items.next(frame)? {
                frame.interpreter.budget.step()?;
                frame.slot_mut(*slot).overwrite(item);
                frame
                    .one_deeper(|frame| routine.body.exec(frame))
                    .or_else(|unwind| frame.stop_at(routine, unwind).map(drop))?;
            }
            Ok(Value::NULL)
        })
    }
}
