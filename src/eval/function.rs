//! What a function value runs when it is called.

use std::any::Any;
use std::rc::Rc;

use smallvec::smallvec;

use super::arguments::{Arguments, Values};
use super::machine::{Frame, Routine};
use crate::runtime::builtins::Builtin;
use crate::runtime::value::{Code, Function, List, Outcome, Result, Value, fail};

/// One kind of function: a script's closure, a method with its receiver, a built-in, and so on.
pub trait Callable {
    fn name(&self) -> &str;

    /// `function` is the value that has this code, and has the captures for it.
    fn call(
        &self,
        frame: &mut Frame,
        function: &Function,
        arguments: &mut Arguments,
    ) -> Result<Outcome>;

    /// A call by a built-in, as `list.map{ … }` makes for each item.
    fn call_with_one(&self, frame: &mut Frame, function: &Function, only: Value) -> Result<Value> {
        call_back(self, frame, function, smallvec![only])
    }

    /// Likewise, as `sort` and `reduce` make. The one argument is the list of the two.
    fn call_with_pair(
        &self,
        frame: &mut Frame,
        function: &Function,
        first: Value,
        second: Value,
    ) -> Result<Value> {
        call_back(self, frame, function, smallvec![List::pair(first, second).into()])
    }
}

/// The full meaning of a call by a built-in.
#[inline(never)]
pub fn call_back(
    callable: &(impl Callable + ?Sized),
    frame: &mut Frame,
    function: &Function,
    values: Values,
) -> Result<Value> {
    frame.interpreter.budget.step()?;
    callable.call(frame, function, &mut Arguments::positional(values))?.into_value(frame)
}

/// A [`Callable`] in the form that a function value can hold, since values know nothing of frames.
pub struct FunctionCode {
    pub callable: Box<dyn Callable>,
    /// What it enters, if it is a script's closure or named function.
    pub routine: Option<Rc<Routine>>,
}

impl FunctionCode {
    #[inline]
    pub fn of(function: &Function) -> &Self {
        let code: &dyn Any = function.code();
        code.downcast_ref().expect("nothing else implements `Code`")
    }
}

impl Code for FunctionCode {
    fn name(&self) -> &str {
        self.callable.name()
    }
}

pub fn function_value(callable: impl Callable + 'static, captures: Box<[Value]>) -> Value {
    let code = FunctionCode { callable: Box::new(callable), routine: None };
    Function::new(Rc::new(code), captures).into()
}

/// A closure, a named function or a static method.
pub struct ScriptFunction(pub Rc<Routine>);

impl ScriptFunction {
    pub fn code(routine: Rc<Routine>) -> Rc<FunctionCode> {
        let callable = Box::new(Self(Rc::clone(&routine)));
        Rc::new(FunctionCode { callable, routine: Some(routine) })
    }
}

impl Callable for ScriptFunction {
    fn name(&self) -> &str {
        &self.0.name
    }

    fn call(&self, frame: &mut Frame, it: &Function, arguments: &mut Arguments) -> Result<Outcome> {
        frame.call_function(&self.0, it, arguments).map(Outcome::Value)
    }
}

/// `order.total` without the call. Its one capture is the receiver.
pub struct BoundMethod(pub Rc<Routine>);

impl Callable for BoundMethod {
    fn name(&self) -> &str {
        &self.0.name
    }

    fn call(&self, frame: &mut Frame, it: &Function, arguments: &mut Arguments) -> Result<Outcome> {
        frame.call_method(&self.0, it.captures()[0].clone(), arguments).map(Outcome::Value)
    }
}

/// `nextLine`, or `list.size` without the call, whose one capture is then the receiver.
impl Callable for &'static Builtin {
    fn name(&self) -> &str {
        self.name
    }

    fn call(&self, frame: &mut Frame, it: &Function, arguments: &mut Arguments) -> Result<Outcome> {
        let receiver = it.captures().first().cloned().unwrap_or(Value::NULL);
        frame.call_builtin(self, Outcome::Value(receiver), arguments)
    }
}

struct HostFunction<F> {
    name: String,
    code: F,
}

impl<F: Fn(&[Value]) -> Result<Value>> Callable for HostFunction<F> {
    fn name(&self) -> &str {
        &self.name
    }

    fn call(&self, _: &mut Frame, _: &Function, arguments: &mut Arguments) -> Result<Outcome> {
        if !arguments.names.is_empty() {
            fail!("`{}` takes its arguments by position, not by name", self.name);
        }
        (self.code)(&arguments.values).map(Outcome::Value)
    }
}

/// A function of the program that embeds the engine, as a value.
pub fn host_function(name: &str, code: impl Fn(&[Value]) -> Result<Value> + 'static) -> Value {
    function_value(HostFunction { name: name.to_owned(), code }, Box::default())
}
