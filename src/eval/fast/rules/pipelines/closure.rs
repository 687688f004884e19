//! Calls the closures of a fused method chain, such as `xs.filter{ … }.map{ … }`, from its loop.

use crate::eval::fast::arguments::resume;
use crate::eval::fast::prelude::*;
use crate::eval::fast::rules::callbacks::Callback;
use crate::eval::fast::rules::methods::MethodSite;

/// A closure of a fused method chain, whose body runs directly in the current frame. The chain's
/// loop raises the call depth and clears the closure's slots once, instead of for each item.
pub struct Closure {
    callback: Callback,
    /// The closure as a function value, for the slow path when an item does not fit its parameters.
    function: Function,
    /// Whether the closure has exactly one parameter, which is untyped, so an item needs no checks.
    takes_any_item: bool,
    span: Span,
}

impl Closure {
    pub fn of(site: &MethodSite) -> Option<Self> {
        let (callback, value) = site.callback.as_ref()?;
        Some(Self {
            callback: callback.clone(),
            function: value.as_function()?.clone(),
            takes_any_item: callback.routine.untyped_arity == Some(1),
            span: site.plain.site.span,
        })
    }

    /// Calls the closure on `item`.
    #[inline(always)]
    pub fn call<U: Usage>(&self, frame: &mut Frame, item: Value) -> Flow<U> {
        let Callback { routine, slots, .. } = &self.callback;
        if self.takes_any_item {
            frame.slots[slots.start].overwrite(item);
        } else if let Some(unsuited) = self.bind(frame, item) {
            return self.call_in_full(frame, unsuited).map(U::from_value);
        }
        U::of(&*routine.body, frame)
            .or_else(|unwind| resume(frame, routine, unwind, self.span).map(U::from_value))
    }

    /// Stores `item` in a typed parameter, as for `{ int x -> … }`, or spreads it over several, as
    /// for `{ x, y -> … }`. Returns `None` on success, or hands back an item that does not fit.
    #[inline(always)]
    fn bind(&self, frame: &mut Frame, item: Value) -> Option<Value> {
        let slots = &mut frame.slots[self.callback.slots.start..];
        if self.callback.arity != 1 {
            return self.unpack(slots, item);
        }
        slots[0].overwrite(item);
        if self.callback.coerce(0, &mut slots[0]) { None } else { Some(slots[0].take()) }
    }

    #[inline(never)]
    fn unpack(&self, slots: &mut [Value], item: Value) -> Option<Value> {
        let is_unpacked =
            self.callback.spread(&item).is_some_and(|it| self.callback.unpack(it, slots));
        (!is_unpacked).then_some(item)
    }

    #[inline(always)]
    pub fn eval_pair(&self, frame: &mut Frame, first: Value, second: Value) -> Flow<Value> {
        let Callback { routine, slots, arity, .. } = &self.callback;
        if *arity != 2 {
            return self.call_in_full(frame, List::pair(first, second).into());
        }
        let [a, b] = frame.slots[slots.start..].first_chunk_mut().expect("parameters have slots");
        a.overwrite(first);
        b.overwrite(second);
        if !self.callback.coerce(0, a) || !self.callback.coerce(1, b) {
            let pair = List::pair(a.take(), b.take());
            return self.call_in_full(frame, pair.into());
        }
        routine.body.eval(frame).or_else(|unwind| resume(frame, routine, unwind, self.span))
    }

    #[inline(never)]
    fn call_in_full(&self, frame: &mut Frame, item: Value) -> Flow<Value> {
        frame.depth -= 1;
        let result = frame.attempt(self.span, |frame| frame.call_with_one(&self.function, item));
        frame.depth += 1;
        result
    }
}
