//! A closure of a pipeline, which the loop calls directly.

use crate::eval::fast::arguments::resume;
use crate::eval::fast::prelude::*;
use crate::eval::fast::rules::callbacks::Callback;
use crate::eval::fast::rules::methods::MethodSite;

/// The loop counts the depth of these calls and clears their variables once, for all the items.
pub struct Closure {
    callback: Callback,
    /// The same closure as a value, for arguments that need the general matching.
    function: Function,
    /// Whether it has exactly one parameter, without a type.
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

    #[inline(always)]
    pub fn eval(&self, frame: &mut Frame, item: Value) -> Flow<Value> {
        self.call(frame, item, |body, frame| body.eval(frame), |value| value)
    }

    #[inline(always)]
    pub fn exec(&self, frame: &mut Frame, item: Value) -> Flow<()> {
        self.call(frame, item, |body, frame| body.exec(frame), drop)
    }

    #[inline(always)]
    pub fn test(&self, frame: &mut Frame, item: Value) -> Flow<bool> {
        self.call(frame, item, |body, frame| body.test(frame), Value::into_truth)
    }

    /// `run` is one of the methods of `Node`, and `returned` converts a value to its result.
    #[inline(always)]
    fn call<T>(
        &self,
        frame: &mut Frame,
        item: Value,
        run: impl FnOnce(&dyn Node, &mut Frame) -> Flow<T>,
        returned: impl FnOnce(Value) -> T,
    ) -> Flow<T> {
        let Callback { routine, slots, .. } = &self.callback;
        if self.takes_any_item {
            frame.slots[slots.start].overwrite(item);
        } else if let Some(unsuited) = self.bind(frame, item) {
            return self.call_in_full(frame, unsuited).map(returned);
        }
        run(&*routine.body, frame)
            .or_else(|unwind| resume(frame, routine, unwind, self.span).map(returned))
    }

    /// Gives an item to `{ int x -> … }`, or its parts to `{ x, y -> … }`, or else returns it.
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
