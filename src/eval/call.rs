//! Calling function values and built-ins.

use std::rc::Rc;

use smallvec::smallvec;

use super::arguments::{Values, bind};
use super::frame::Frame;
use super::routine::{Callable, Routine, Shape};
use crate::java::text::Str;
use crate::language::ir::Member;
use crate::language::source::Span;
use crate::runtime::builtins::{Body, Builtin, Call};
use crate::runtime::value::display::describe;
use crate::runtime::value::{Error, Function, Instance, List, Outcome, Result, Value, fail};

/// The arguments of a call, as they were written. They are passed by reference, since moving
/// what has only just been written stalls the processor.
pub struct Arguments<'a> {
    pub values: Values,
    /// One for each value, or none.
    pub names: &'a [Str],
    /// Where the call is, if it is written in the current function.
    pub site: Option<Span>,
}

impl Drop for Arguments<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        while let Some(value) = self.values.pop() {
            value.discard();
        }
    }
}

impl Arguments<'_> {
    fn of(values: Values) -> Self {
        Self { values, names: &[], site: None }
    }
}

impl Frame<'_> {
    pub fn call_value(&mut self, callee: &Value, arguments: &mut Arguments) -> Result<Outcome> {
        match callee.as_function() {
            Some(function) => self.call_function(function, arguments),
            None => Err(Error::about(&[callee], format!("cannot call {}", describe(callee)))),
        }
    }

    /// The one full definition of a call.
    fn call_function(&mut self, function: &Function, arguments: &mut Arguments) -> Result<Outcome> {
        let receiver = || function.captures().first().cloned().unwrap_or_default();
        let value = match Callable::of(function) {
            Callable::Script(routine) => {
                self.bind(routine, arguments)?;
                self.call_closure(function, routine, &mut arguments.values)
            }
            Callable::InFrame(routine, first_slot) => {
                self.bind(routine, arguments)?;
                self.call_in_frame(routine, *first_slot, &mut arguments.values)
            }
            Callable::Method(routine) => self.call_method(routine, receiver(), arguments),
            Callable::Builtin(builtin) => {
                return self.call_builtin(builtin, Outcome::Value(receiver()), arguments);
            }
            Callable::Host(_, code) if arguments.names.is_empty() => code(&arguments.values),
            Callable::Host(name, _) => {
                fail!("`{name}` takes its arguments by position, not by name")
            }
        };
        value.map(Outcome::Value)
    }

    fn bind(&mut self, routine: &Routine, arguments: &mut Arguments) -> Result<()> {
        bind(self, &routine.name, &routine.signature.params, &mut arguments.values, arguments.names)
    }

    /// The arguments suit the first parameters.
    #[inline(always)]
    fn call_closure(
        &mut self,
        function: &Function,
        routine: &Routine,
        given: &mut [Value],
    ) -> Result<Value> {
        self.enter(routine, function.captures(), self.top(), |slots| {
            move_into(slots, given);
            complete(slots, given.len(), function, routine);
        })
    }

    /// As `call_closure`, for `count` arguments that are already in the slots from `base` on.
    #[inline(always)]
    pub fn call_closure_in_place(
        &mut self,
        function: &Function,
        routine: &Routine,
        base: usize,
        count: usize,
    ) -> Result<Value> {
        self.enter(routine, function.captures(), base, |slots| {
            complete(slots, count, function, routine)
        })
    }

    fn call_in_frame(
        &mut self,
        routine: &Routine,
        first_slot: usize,
        given: &mut [Value],
    ) -> Result<Value> {
        for (index, value) in given.iter_mut().enumerate() {
            self.slot_mut(first_slot + index).overwrite(value.take());
        }
        for index in given.len()..routine.shape.arity {
            self.slot_mut(first_slot + index).overwrite(Value::ABSENT);
        }
        self.run_in_frame(routine)
    }

    #[inline(always)]
    fn run_in_frame(&mut self, routine: &Routine) -> Result<Value> {
        self.interpreter.budget.step()?;
        self.one_deeper(|frame| routine.body.eval(frame))
            .or_else(|unwind| self.stop_at(routine, unwind))
    }

    pub fn call_method(
        &mut self,
        routine: &Routine,
        this: Value,
        arguments: &mut Arguments,
    ) -> Result<Value> {
        self.bind(routine, arguments)?;
        let given = &mut arguments.values;
        self.enter(routine, &[], self.top(), |slots| {
            slots[0].overwrite(this);
            move_into(&mut slots[1..], given);
            slots[1..][given.len()..routine.shape.arity].fill_with(|| Value::ABSENT);
        })
    }

    #[inline]
    pub fn call_builtin(
        &mut self,
        builtin: &Builtin,
        receiver: Outcome,
        arguments: &mut Arguments,
    ) -> Result<Outcome> {
        let call = self.bind_builtin(builtin, arguments)?;
        match builtin.body {
            Body::Value(body) => {
                let receiver = receiver.into_value(self)?;
                receiver
                    .consume(|receiver| body(self, Call { receiver, ..call }))
                    .map(Outcome::Value)
            }
            Body::Source(body) => {
                let receiver = receiver.into_value(self)?;
                body(self, Call { receiver: &receiver, ..call }).map(Outcome::Lazy)
            }
            Body::Stage(body) => body(receiver.into_sequence()?, call).map(Outcome::Lazy),
            Body::Sink(body) => body(self, receiver.into_sequence()?, call).map(Outcome::Value),
        }
    }

    /// Gives the call as its body will see it, but with no receiver yet.
    #[inline(always)]
    pub fn bind_builtin<'a>(
        &mut self,
        builtin: &Builtin,
        arguments: &'a mut Arguments,
    ) -> Result<Call<'a>> {
        bind(self, builtin.name, builtin.params, &mut arguments.values, arguments.names)
            .map_err(|error| error.with_hints([builtin.usage_hint()]))?;
        Ok(Call { receiver: &Value::NULL, args: &arguments.values, site: arguments.site })
    }

    pub fn call_own_to_string(&mut self, instance: &Instance) -> Result<Option<Value>> {
        let class = instance.class();
        match class.member("toString") {
            Some(&Member::Method(slot)) if !class.methods[slot].is_static => {
                let routine = Rc::clone(&self.interpreter.classes[class.id().0].methods[slot]);
                self.call_method(
                    &routine,
                    instance.clone().into(),
                    &mut Arguments::of(Values::new()),
                )
                .map(Some)
            }
            _ => Ok(None),
        }
    }

    /// A call by a built-in. Two values stand for the list of them.
    #[inline(always)]
    pub fn call_back<const COUNT: usize>(
        &mut self,
        function: &Function,
        given: [Value; COUNT],
    ) -> Result<Value> {
        match Callable::of(function) {
            Callable::InFrame(routine, first_slot)
                if routine.shape.callback_arity == Some(COUNT) =>
            {
                for (slot, value) in (*first_slot..).zip(given) {
                    self.slot_mut(slot).overwrite(value);
                }
                self.run_in_frame(routine)
            }
            code => self.call_back_elsewhere(function, code, given),
        }
    }

    #[inline(never)]
    fn call_back_elsewhere<const COUNT: usize>(
        &mut self,
        function: &Function,
        code: &Callable,
        mut given: [Value; COUNT],
    ) -> Result<Value> {
        let result = match code {
            Callable::InFrame(routine, first_slot) if let Some(list) = spread(&given, routine) => {
                copy_into(self.slots_from(*first_slot), list);
                self.run_in_frame(routine)
            }
            Callable::Script(routine) if let Some(list) = spread(&given, routine) => {
                self.enter(routine, function.captures(), self.top(), |slots| {
                    copy_into(slots, list);
                    complete(slots, routine.shape.arity, function, routine);
                })
            }
            Callable::Script(routine) if routine.shape.callback_arity == Some(COUNT) => {
                self.call_closure(function, routine, &mut given)
            }
            _ => self.call_back_in_full(function, &mut given),
        };
        given.into_iter().for_each(Value::discard);
        result
    }

    #[inline(never)]
    fn call_back_in_full(&mut self, function: &Function, given: &mut [Value]) -> Result<Value> {
        let values = match given {
            [first, second] => smallvec![List::pair(first.take(), second.take()).into()],
            _ => given.iter_mut().map(Value::take).collect(),
        };
        self.interpreter.budget.step()?;
        self.call_function(function, &mut Arguments::of(values))?.into_value(self)
    }
}

#[inline(always)]
fn move_into(slots: &mut [Value], given: &mut [Value]) {
    for (slot, value) in slots.iter_mut().zip(given) {
        slot.overwrite(value.take());
    }
}

/// The lone list among the arguments, if its items suit the parameters, as in `{ x, y -> … }`.
#[inline(always)]
fn spread<'a>(given: &'a [Value], routine: &Routine) -> Option<&'a List> {
    let (Shape { is_untyped, spreads_a_list, arity, .. }, [only]) = (routine.shape, given) else {
        return None;
    };
    only.as_list().filter(|list| is_untyped && spreads_a_list && list.len() == arity)
}

#[inline(always)]
fn copy_into(slots: &mut [Value], list: &List) {
    for (slot, item) in slots.iter_mut().zip(&*list.items()) {
        slot.overwrite(item.clone());
    }
}

/// Marks the parameters after the first `given` as absent, and hands a function to itself.
#[inline(always)]
fn complete(slots: &mut [Value], given: usize, function: &Function, routine: &Routine) {
    let arity = routine.shape.arity;
    slots[given..arity].fill_with(|| Value::ABSENT);
    if routine.needs_itself {
        slots[arity].overwrite(function.clone().into());
    }
}
