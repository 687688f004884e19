//! Calls.

use std::rc::Rc;

use crate::eval::arguments::{Values, already_fit};
use crate::eval::call::Arguments;
use crate::eval::frame::{Flow, Frame};
use crate::eval::members::{MemberName, Position};
use crate::eval::node::{Node, Operand, SlotOffset};
use crate::eval::routine::{Callable, Routine};
use crate::java::text::Str;
use crate::language::source::Span;
use crate::language::types::ClassId;
use crate::runtime::builtins::{Body, Builtin, Call, ValueBody};
use crate::runtime::value::{Error, Fault, Outcome, Result, Value};

/// The arguments of a call, with a slot set aside for each.
pub struct CallSite {
    pub values: Box<[Operand]>,
    /// One for each value, or none.
    pub names: Box<[Str]>,
    /// The slot of the first value.
    pub base: usize,
    pub span: Span,
}

impl CallSite {
    #[inline(always)]
    fn eval_into_slots(&self, frame: &mut Frame) -> Flow<()> {
        eval_into_slots(&self.values, self.base, frame)
    }

    /// Whether the values in the slots can be the routine's first parameters as they are.
    #[inline(always)]
    fn suits(&self, frame: &Frame, routine: &Routine) -> bool {
        let count = self.values.len();
        self.names.is_empty()
            && ((routine.shape.is_untyped && routine.shape.takes_in_order(count))
                || already_fit(
                    &routine.signature.params,
                    frame.slots(self.base..self.base + count),
                ))
    }

    fn take_from_slots(&self, frame: &mut Frame) -> Arguments<'_> {
        self.with(
            (self.base..).take(self.values.len()).map(|slot| frame.slot_mut(slot).take()).collect(),
        )
    }

    /// Evaluates the arguments, and makes a call with them.
    #[inline(always)]
    fn call<T>(
        &self,
        frame: &mut Frame,
        call: impl FnOnce(&mut Frame, &mut Arguments) -> Result<T>,
    ) -> Flow<T> {
        let mut arguments = self.with(Values::new());
        for operand in &self.values {
            arguments.values.push(operand.eval(frame)?);
        }
        frame.attempt(self.span, |frame| call(frame, &mut arguments))
    }

    /// Calls a built-in in which nothing is lazy. Unlike an `Outcome`, its result fits in registers.
    #[inline(never)]
    fn call_eager(
        &self,
        frame: &mut Frame,
        builtin: &Builtin,
        body: ValueBody,
        receiver: &Value,
    ) -> Flow<Value> {
        self.call(frame, |frame, arguments| {
            let call = frame.bind_builtin(builtin, arguments)?;
            body(frame, Call { receiver, ..call })
        })
    }

    #[inline(always)]
    fn with(&self, values: Values) -> Arguments<'_> {
        Arguments { values, names: &self.names, site: Some(self.span) }
    }

    #[inline(always)]
    fn finish(&self, frame: &mut Frame, outcome: Outcome) -> Flow<Value> {
        frame.attempt(self.span, |frame| outcome.into_value(frame))
    }
}

#[inline(always)]
fn eval_into_slots(operands: &[impl Node], base: usize, frame: &mut Frame) -> Flow<()> {
    for (offset, operand) in operands.iter().enumerate() {
        let value = operand.eval(frame)?;
        frame.slot_mut(base + offset).overwrite(value);
    }
    Ok(())
}

/// How a call finds a routine that is known before the script runs.
pub trait Target {
    /// The arguments are in their slots by now. `None` means that the receiver is null.
    fn routine<'a>(&self, frame: &'a Frame, base: usize) -> Option<&'a Rc<Routine>>;
}

/// A function that captures nothing, by its position in the interpreter's table.
pub struct Function(pub usize);

impl Target for Function {
    #[inline(always)]
    fn routine<'a>(&self, frame: &'a Frame, _: usize) -> Option<&'a Rc<Routine>> {
        Some(&frame.interpreter.functions[self.0].routine)
    }
}

/// The method in this position of the receiver's own class.
pub struct Virtual(pub usize);

impl Target for Virtual {
    #[inline(always)]
    fn routine<'a>(&self, frame: &'a Frame, base: usize) -> Option<&'a Rc<Routine>> {
        let class = frame.slot(base).as_instance()?.class().id();
        Some(&frame.interpreter.classes[class.0].methods[self.0])
    }
}

/// The method in this position of this class.
pub struct Method(pub ClassId, pub usize);

impl Target for Method {
    #[inline(always)]
    fn routine<'a>(&self, frame: &'a Frame, _: usize) -> Option<&'a Rc<Routine>> {
        Some(&frame.interpreter.classes[self.0.0].methods[self.1])
    }
}

/// A call that the resolver has checked, with a value or an absence for every parameter.
pub struct CallKnown<T, Args> {
    pub target: T,
    pub args: Args,
    /// The slot of the first argument.
    pub base: usize,
    pub span: Span,
}

/// The arguments of a `CallKnown`.
pub trait KnownArgs {
    fn operands(&self) -> &[impl Node];
}

impl KnownArgs for SlotOffset {
    #[inline(always)]
    fn operands(&self) -> &[impl Node] {
        std::slice::from_ref(self)
    }
}

impl KnownArgs for Box<[Operand]> {
    #[inline(always)]
    fn operands(&self) -> &[impl Node] {
        self
    }
}

impl<T: Target, Args: KnownArgs> Node for CallKnown<T, Args> {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        eval_into_slots(self.args.operands(), self.base, frame)?;
        let Some(routine) = self.target.routine(frame, self.base).cloned() else {
            return Err(
                frame.raise(Error::of(Fault::Null, "cannot call a method of null"), self.span)
            );
        };
        frame.enter_from(&routine, self.base, self.span)
    }
}

/// A call of a small function, whose body has been lowered again to run in the caller's frame.
pub struct InlinedCall {
    /// The arguments that are not already in a slot, each with the slot for it.
    pub args: Box<[(usize, Operand)]>,
    pub routine: Routine,
    pub span: Span,
}

impl InlinedCall {
    #[inline(always)]
    fn call<T>(
        &self,
        frame: &mut Frame,
        run: impl Fn(&dyn Node, &mut Frame) -> Flow<T>,
        returned: impl Fn(Value) -> T,
    ) -> Flow<T> {
        for (slot, operand) in &self.args {
            let value = operand.eval(frame)?;
            frame.slot_mut(*slot).overwrite(value);
        }
        frame
            .one_deeper(|frame| run(&*self.routine.body, frame))
            .or_else(|unwind| frame.resume_after(&self.routine, unwind, self.span).map(returned))
    }
}

impl Node for InlinedCall {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        self.call(frame, |body, frame| body.eval(frame), |value| value)
    }

    fn test(&self, frame: &mut Frame) -> Flow<bool> {
        self.call(frame, |body, frame| body.test(frame), Value::into_truth)
    }

    fn int(&self, frame: &mut Frame) -> Flow<i32> {
        self.call(frame, |body, frame| body.int(frame), |value| value.as_int().unwrap_or_default())
    }
}

/// A call of whatever function an expression gives.
pub struct CallValue {
    pub callee: Operand,
    pub site: CallSite,
}

impl Node for CallValue {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        let site = &self.site;
        let callee = self.callee.eval(frame)?;
        site.eval_into_slots(frame)?;
        if let Some(function) = callee.as_function()
            && let Callable::Script(routine) = Callable::of(function)
            && site.suits(frame, routine)
        {
            return frame.attempt(site.span, |frame| {
                frame.call_closure_in_place(function, routine, site.base, site.values.len())
            });
        }
        let arguments = &mut site.take_from_slots(frame);
        frame.attempt(site.span, |frame| frame.call_value(&callee, arguments)?.into_value(frame))
    }
}

pub struct CallBuiltin {
    pub builtin: &'static Builtin,
    pub site: CallSite,
}

impl Node for CallBuiltin {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        match self.builtin.body {
            Body::Value(body) => self.site.call_eager(frame, self.builtin, body, &Value::NULL),
            _ => self.lazy(frame).and_then(|outcome| self.site.finish(frame, outcome)),
        }
    }

    fn lazy(&self, frame: &mut Frame) -> Flow<Outcome> {
        self.site.call(frame, |frame, arguments| {
            frame.call_builtin(self.builtin, Outcome::Value(Value::NULL), arguments)
        })
    }
}

/// A call of whatever method of this name the receiver has.
pub struct CallMethod {
    pub receiver: Operand,
    pub message: Message,
}

/// The `.name(arguments)` of a call. The slot before the arguments is set aside for the receiver.
pub struct Message {
    pub name: MemberName,
    pub null_safe: bool,
    pub site: CallSite,
}

impl Message {
    #[inline(never)]
    fn send_lazily(&self, frame: &mut Frame, receiver: Outcome) -> Flow<Outcome> {
        if let Outcome::Value(value) = &receiver {
            if value.is_null() && self.null_safe {
                return Ok(receiver);
            }
            if let Some(class) = value.as_instance().map(|instance| instance.class())
                && let Some(Position::Method(slot)) = self.name.position_in(class)
                && !self.name.is_built_in()
            {
                let routine = Rc::clone(&frame.interpreter.classes[class.id().0].methods[slot]);
                return self.call_declared(frame, &routine, value.clone()).map(Outcome::Value);
            }
        }
        self.site.call(frame, |frame, arguments| frame.call_member(receiver, &self.name, arguments))
    }

    fn call_declared(&self, frame: &mut Frame, routine: &Routine, this: Value) -> Flow<Value> {
        let site = &self.site;
        site.eval_into_slots(frame)?;
        if site.values.len() == routine.shape.arity && site.suits(frame, routine) {
            return frame.attempt(site.span, |frame| {
                frame.enter(routine, &[], site.base - 1, |slots| slots[0].overwrite(this))
            });
        }
        let arguments = &mut site.take_from_slots(frame);
        frame.attempt(site.span, |frame| frame.call_method(routine, this, arguments))
    }

    #[inline(never)]
    pub fn send(&self, frame: &mut Frame, receiver: Outcome) -> Flow<Value> {
        self.send_lazily(frame, receiver).and_then(|outcome| self.site.finish(frame, outcome))
    }
}

impl Node for CallMethod {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        let Message { name, site, .. } = &self.message;
        match self.receiver.lazy(frame)? {
            Outcome::Value(receiver)
                if let Some(builtin) = name.builtin_for(&receiver)
                    && let Body::Value(body) = builtin.body =>
            {
                receiver.consume(|receiver| site.call_eager(frame, builtin, body, receiver))
            }
            receiver => self.message.send(frame, receiver),
        }
    }

    fn lazy(&self, frame: &mut Frame) -> Flow<Outcome> {
        let receiver = self.receiver.lazy(frame)?;
        self.message.send_lazily(frame, receiver)
    }
}
