//! The code behind function values.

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

    /// Calls the function. `function` is the value being called, which holds the captured
    /// variables.
    fn call(
        &self,
        frame: &mut Frame,
        function: &Function,
        arguments: &mut Arguments,
    ) -> Result<Outcome>;

    /// A call with one argument from a built-in, such as the call that `map` makes for each item.
    fn call_with_one(&self, frame: &mut Frame, function: &Function, only: Value) -> Result<Value> {
        call_back(self, frame, function, smallvec![only])
    }

    /// A call with two values from a built-in such as `sort` or `reduce`. It behaves as if they
    /// were passed as one list, which a closure with two parameters spreads over them.
    fn call_with_pair(
        &self,
        frame: &mut Frame,
        function: &Function,
        [first, second]: [Value; 2],
    ) -> Result<Value> {
        call_back(self, frame, function, smallvec![List::pair(first, second).into()])
    }
}

/// Calls a function on behalf of a built-in such as `map`, with the general matching of arguments
/// to parameters. The call counts as a step towards the run's limits.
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

/// The code of a function value. It wraps a [`Callable`] as the opaque `Code` that a value holds,
/// because values are defined in `runtime`, which cannot depend on the evaluator's `Frame`.
pub struct FunctionCode {
    pub callable: Box<dyn Callable>,
    /// The routine to run, if this is a script's closure or named function.
    pub routine: Option<Rc<Routine>>,
}

impl FunctionCode {
    #[inline]
    pub fn of(function: &Function) -> &Self {
        let code: &dyn Any = function.code();
        code.downcast_ref().expect("nothing else implements `Code`")
    }

    /// Creates a function value with this code.
    #[inline]
    pub fn with_captures(self: Rc<Self>, captures: Box<[Value]>) -> Value {
        let declaration = self.routine.as_ref().map(|it| it.declaration).unwrap_or_default();
        Function::new(self, declaration, captures).into()
    }
}

impl Code for FunctionCode {
    fn name(&self) -> &str {
        self.callable.name()
    }
}

pub fn function_value(callable: impl Callable + 'static, captures: Box<[Value]>) -> Value {
    Rc::new(FunctionCode { callable: Box::new(callable), routine: None }).with_captures(captures)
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

/// A bound method: `order.total` without the call. Its only capture is the receiver.
pub struct BoundMethod(pub Rc<Routine>);

impl Callable for BoundMethod {
    fn name(&self) -> &str {
        &self.0.name
    }

    fn call(&self, frame: &mut Frame, it: &Function, arguments: &mut Arguments) -> Result<Outcome> {
        frame.call_method(&self.0, it.captures()[0].clone(), arguments).map(Outcome::Value)
    }
}

/// A built-in used as a function value, such as `nextLine` or `list.size`. A method's receiver is
/// stored as the value's only capture.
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

/// Wraps a function of the embedding program as a value.
pub fn host_function(name: &str, code: impl Fn(&[Value]) -> Result<Value> + 'static) -> Value {
    function_value(HostFunction { name: name.to_owned(), code }, Box::default())
}
