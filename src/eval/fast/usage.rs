//! Lets a node write `eval`, `exec` and `test` as one generic function.

use crate::eval::machine::{Flow, Frame, Node};
use crate::eval::operand::Operand;
use crate::runtime::value::Value;

/// What the caller of a node wants from it: a `Value`, a `bool`, or nothing.
pub trait Usage: Sized {
    /// Calls the method of `node` that gives this: `eval`, `test` or `exec`.
    fn of(node: &(impl Node + ?Sized), frame: &mut Frame) -> Flow<Self>;

    fn from_value(value: Value) -> Self;

    fn from_borrowed(value: &Value) -> Self;
}

macro_rules! usages {
    ($($usage:ty: $method:ident, $from_value:expr, $from_borrowed:expr;)*) => {
        $(impl Usage for $usage {
            #[inline(always)]
            fn of(node: &(impl Node + ?Sized), frame: &mut Frame) -> Flow<Self> {
                node.$method(frame)
            }

            #[inline(always)]
            fn from_value(value: Value) -> Self {
                $from_value(value)
            }

            #[inline(always)]
            fn from_borrowed(value: &Value) -> Self {
                $from_borrowed(value)
            }
        })*
    };
}

usages! {
    Value: eval, std::convert::identity, Value::clone;
    (): exec, Value::discard, |_| ();
    bool: test, Value::into_truth, Value::is_truthy;
}

/// A [`Node`] that has one function for every [`Usage`].
pub trait Run {
    /// Whether the node is hardly ever a condition, so that it needs no code of its own for that.
    const IS_STATEMENT: bool = false;

    fn run<U: Usage>(&self, frame: &mut Frame) -> Flow<U>;
}

impl<R: Run> Node for R {
    #[inline(never)]
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        self.run(frame)
    }

    fn exec(&self, frame: &mut Frame) -> Flow<()> {
        self.run(frame)
    }

    fn test(&self, frame: &mut Frame) -> Flow<bool> {
        if R::IS_STATEMENT { self.eval(frame).map(Value::into_truth) } else { self.run(frame) }
    }
}

/// Builds a node that tries `quick`, and runs `general` if that returns `None`. A `quick` that fails
/// must have changed nothing.
pub fn attempt(quick: impl Fn(&mut Frame) -> Option<Value> + 'static, general: Operand) -> Operand {
    Operand::of(Attempt { quick, general: general.boxed() })
}

struct Attempt<F> {
    quick: F,
    general: Box<dyn Node>,
}

impl<F: Fn(&mut Frame) -> Option<Value>> Run for Attempt<F> {
    #[inline(always)]
    fn run<U: Usage>(&self, frame: &mut Frame) -> Flow<U> {
        (self.quick)(frame).map_or_else(|| U::of(&*self.general, frame), |it| Ok(U::from_value(it)))
    }
}
