//! Calls. The callee or receiver is evaluated first, and then the arguments from left to right.

use std::rc::Rc;

use crate::eval::arguments::{Arguments, Values};
use crate::eval::machine::{Flow, Frame, Node, Routine};
use crate::eval::members::MethodName;
use crate::eval::operand::Operand;
use crate::java::text::Str;
use crate::language::ir::MethodCall;
use crate::language::source::Span;
use crate::language::types::ClassId;
use crate::runtime::builtins::Builtin;
use crate::runtime::value::{Error, Fault, Outcome, Result, Value, View};

/// The `(arguments)` of a call.
pub struct CallSite {
    pub values: Box<[Operand]>,
    /// The name of each value. Empty if the arguments are positional.
    pub names: Box<[Str]>,
    pub span: Span,
}

impl CallSite {
    /// Evaluates the arguments and passes them to a closure that makes the call.
    pub fn call<T>(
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

    pub fn with(&self, values: Values) -> Arguments<'_> {
        Arguments { values, names: &self.names, site: Some(self.span) }
    }

    /// Converts a call's result to a value, collecting it into a list if it is a lazy sequence.
    #[inline]
    pub fn finish(&self, frame: &mut Frame, outcome: Outcome) -> Flow<Value> {
        frame.attempt(self.span, |frame| outcome.into_value(frame))
    }
}

/// A call of the function that an expression evaluates to.
pub struct CallValue {
    pub callee: Operand,
    pub site: CallSite,
}

impl Node for CallValue {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        let callee = self.callee.eval(frame)?;
        self.site.call(frame, |frame, given| frame.call_value(&callee, given)?.into_value(frame))
    }
}

/// A method call that the resolver has checked. Any receiver is the first argument, and every
/// parameter has an argument, which may be `Value::ABSENT`.
pub struct CallKnown {
    /// The class whose method is called, for a static method or a `super` call. If it is `None`,
    /// the call is virtual and uses the receiver's class.
    pub class: Option<ClassId>,
    pub position: usize,
    pub site: CallSite,
}

impl Node for CallKnown {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        self.site.call(frame, |frame, arguments| {
            let receivers_class = || Some(arguments.values[0].as_instance()?.class().id());
            let class = self.class.or_else(receivers_class).ok_or_else(null_receiver)?;
            let (routine, count) = (method(frame, class, self.position), arguments.values.len());
            frame.enter(&routine, &[], |slots| arguments.move_into(&mut slots[..count]))
        })
    }
}

#[inline]
pub fn method(frame: &Frame, class: ClassId, position: usize) -> Rc<Routine> {
    Rc::clone(&frame.interpreter.classes[class.0].methods[position])
}

#[cold]
pub fn null_receiver() -> Error {
    Error::of(Fault::Null, "cannot call a method of null")
}

/// A call of a global function, or of a static method of a date type.
pub struct CallBuiltin {
    pub builtin: &'static Builtin,
    pub site: CallSite,
}

impl Node for CallBuiltin {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        self.lazy(frame).and_then(|outcome| self.site.finish(frame, outcome))
    }

    fn lazy(&self, frame: &mut Frame) -> Flow<Outcome> {
        let receiver = Outcome::Value(Value::NULL);
        self.site.call(frame, |frame, given| frame.call_builtin(self.builtin, receiver, given))
    }
}

/// A method call that is dispatched on the receiver's run-time type.
pub struct CallMethod {
    pub receiver: Operand,
    pub message: Message,
}

impl Node for CallMethod {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        let receiver = self.receiver.lazy(frame)?;
        self.message.send(frame, receiver)
    }

    fn lazy(&self, frame: &mut Frame) -> Flow<Outcome> {
        let receiver = self.receiver.lazy(frame)?;
        self.message.send_lazily(frame, receiver)
    }
}

/// A method chain such as `xs.map{ … }`, which is collected into a list at once if `source`, its
/// first receiver, is a list, a map or an array. On any other receiver it stays lazy.
pub struct EagerChain {
    pub source: Operand,
    pub chain: Operand,
}

impl Node for EagerChain {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        self.chain.eval(frame)
    }

    fn lazy(&self, frame: &mut Frame) -> Flow<Outcome> {
        let is_collection =
            |it: &Value| matches!(it.view(), View::List(_) | View::Map(_) | View::Array(_));
        if self.source.inspect(frame, is_collection)? {
            return self.chain.eval(frame).map(Outcome::Value);
        }
        self.chain.lazy(frame)
    }
}

/// A method call without its receiver: the `.name(arguments)`, which `send` applies to a receiver.
pub struct Message {
    pub name: MethodName,
    null_safe: bool,
    pub site: CallSite,
}

impl Message {
    pub fn new(call: &MethodCall, site: CallSite) -> Self {
        Self { name: MethodName::new(&call.name), null_safe: call.null_safe, site }
    }

    #[inline(never)]
    pub fn send(&self, frame: &mut Frame, receiver: Outcome) -> Flow<Value> {
        self.send_lazily(frame, receiver).and_then(|outcome| self.site.finish(frame, outcome))
    }

    #[inline(never)]
    pub fn send_lazily(&self, frame: &mut Frame, receiver: Outcome) -> Flow<Outcome> {
        if self.null_safe && matches!(&receiver, Outcome::Value(value) if value.is_null()) {
            return Ok(receiver);
        }
        self.site.call(frame, |frame, given| frame.call_member(receiver, &self.name, given))
    }
}
