//! The general case of a call, for each kind of callee.

use std::rc::Rc;

use super::arguments::{Arguments, Values};
use super::function::FunctionCode;
use super::machine::{Frame, Routine};
use crate::language::ir::{Class, Member};
use crate::language::source::Span;
use crate::runtime::builtins::{Body, Builtin, Call};
use crate::runtime::value::display::describe;
use crate::runtime::value::{Error, Function, Instance, Outcome, Result, Value};

impl Frame<'_> {
    /// Calls a function value, as in `callee(arguments)`. Fails if `callee` is not a function.
    pub(super) fn call_value(
        &mut self,
        callee: &Value,
        arguments: &mut Arguments,
    ) -> Result<Outcome> {
        match callee.as_function() {
            Some(function) => FunctionCode::of(function).callable.call(self, function, arguments),
            None => Err(Error::about(&[callee], format!("cannot call {}", describe(callee)))),
        }
    }

    pub(super) fn call_function(
        &mut self,
        routine: &Routine,
        function: &Function,
        arguments: &mut Arguments,
    ) -> Result<Value> {
        arguments.bind_to_routine(self, routine)?;
        self.enter(routine, function.captures(), |slots| {
            let arity = routine.signature.params.len();
            arguments.move_into(&mut slots[..arity]);
            if routine.needs_itself {
                slots[arity] = function.clone().into();
            }
        })
    }

    pub(super) fn call_method(
        &mut self,
        routine: &Routine,
        this: Value,
        arguments: &mut Arguments,
    ) -> Result<Value> {
        arguments.bind_to_routine(self, routine)?;
        self.enter(routine, &[], |slots| {
            slots[0] = this;
            arguments.move_into(&mut slots[1..=routine.signature.params.len()]);
        })
    }

    pub(super) fn call_builtin(
        &mut self,
        builtin: &Builtin,
        receiver: Outcome,
        arguments: &mut Arguments,
    ) -> Result<Outcome> {
        if self.interpreter.environment.is_portable
            && let Some(message) = builtin.portability_error(arguments.values.len())
        {
            return Err(Error::new(message));
        }
        (arguments.bind(self, builtin.name, builtin.params))
            .map_err(|error| error.with_hints([builtin.usage_hint()]))?;
        self.run_builtin(builtin, receiver, &arguments.values, arguments.site)
    }

    /// Runs a built-in whose arguments already match its parameters.
    #[inline]
    pub(super) fn run_builtin(
        &mut self,
        builtin: &Builtin,
        receiver: Outcome,
        args: &[Value],
        site: Option<Span>,
    ) -> Result<Outcome> {
        let call = Call { receiver: const { &Value::NULL }, args, site };
        match builtin.body {
            Body::Value(body) => {
                let receiver = &receiver.into_value(self)?;
                body(self, Call { receiver, ..call }).map(Outcome::Value)
            }
            Body::Source(body) => {
                let receiver = &receiver.into_value(self)?;
                body(self, Call { receiver, ..call }).map(Outcome::Lazy)
            }
            Body::Stage(body) => body(receiver.into_sequence()?, call).map(Outcome::Lazy),
            Body::Sink(body) => body(self, receiver.into_sequence()?, call).map(Outcome::Value),
        }
    }

    /// The result of the instance's own `toString()`, if its class declares one.
    pub(super) fn call_own_to_string(&mut self, instance: &Instance) -> Result<Option<Value>> {
        let class = instance.class();
        match class.member(Class::TO_STRING) {
            Some(&Member::Method(position)) if !class.methods[position].is_static => {
                let routine = Rc::clone(&self.interpreter.classes[class.id().0].methods[position]);
                let arguments = &mut Arguments::positional(Values::new());
                self.call_method(&routine, instance.clone().into(), arguments).map(Some)
            }
            _ => Ok(None),
        }
    }
}
