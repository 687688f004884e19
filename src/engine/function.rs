//! Adapts Rust closures so that scripts can call them.

use super::{Error, Value};
use crate::runtime::value as inner;
use crate::runtime::value::limits::largest_allocation;

/// A closure that [`Engine::register`](super::Engine::register) accepts.
///
/// It has up to six parameters, each of a type that a [`Value`] converts to, and gives
/// `Result<T, Error>` for a `T` that converts to a [`Value`].
pub trait HostFunction<Params>: sealed::Call<Params> + 'static {}

impl<Params, F: sealed::Call<Params> + 'static> HostFunction<Params> for F {}

mod sealed {
    use super::{Error, Value};

    pub trait Call<Params> {
        fn call_with(&self, arguments: Vec<Value>) -> Result<Value, Error>;
    }
}

macro_rules! call_with_arity {
    ($count:literal $(, $param:ident: $ty:ident)*) => {
        impl<Function, Output, $($ty),*> sealed::Call<($($ty,)*)> for Function
        where
            Function: Fn($($ty),*) -> Result<Output, Error>,
            Output: Into<Value>,
            $($ty: TryFrom<Value, Error: Into<Error>>,)*
        {
            fn call_with(&self, arguments: Vec<Value>) -> Result<Value, Error> {
                let [$($param),*] = <[Value; $count]>::try_from(arguments).map_err(|given| wrong_count($count, given.len()))?;
                self($($ty::try_from($param).map_err(Into::into)?),*).map(Into::into)
            }
        }
    };
}

call_with_arity!(0);
call_with_arity!(1, a: A);
call_with_arity!(2, a: A, b: B);
call_with_arity!(3, a: A, b: B, c: C);
call_with_arity!(4, a: A, b: B, c: C, d: D);
call_with_arity!(5, a: A, b: B, c: C, d: D, e: E);
call_with_arity!(6, a: A, b: B, c: C, d: D, e: E, f: F);

fn wrong_count(wanted: usize, given: usize) -> Error {
    let plural = if wanted == 1 { "" } else { "s" };
    Error::new(format!("it takes {wanted} argument{plural}, but was given {given}"))
}

/// Wraps a host function so that it takes and returns the interpreter's internal values and errors.
pub(super) fn adapt<Params, F: HostFunction<Params>>(
    name: &str,
    function: F,
) -> impl Fn(&[inner::Value]) -> inner::Result<inner::Value> + use<Params, F> {
    let context = format!("`{name}`");
    move |arguments| {
        let copy = |argument| Value::from_inner(argument, largest_allocation());
        let arguments = arguments.iter().map(copy).collect::<inner::Result<_>>()?;
        let result = function.call_with(arguments);
        result.map_err(|error| inner::Error::new(error.message()).in_context(&context))?.to_inner()
    }
}
