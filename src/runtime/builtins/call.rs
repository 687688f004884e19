//! The receiver and arguments of a call, as the body of a built-in sees them.

use crate::java::text::Str;
use crate::java::time::Temporal;
use crate::language::source::Span;
use crate::runtime::value::display::describe;
use crate::runtime::value::{
    Array, Callback, Error, Fault, Function, List, Map, Number, Result, Sequence, Value,
};

/// The arguments are in declared order and have been cast to their declared types.
#[derive(Clone, Copy)]
pub struct Call<'a> {
    /// Null for a function, and for a body that gets the receiver as a sequence.
    pub receiver: &'a Value,
    /// Optional ones that were left out are null, or missing from the end.
    pub args: &'a [Value],
    /// Where the call is written, unless another built-in makes it.
    pub site: Option<Span>,
}

impl<'a> Call<'a> {
    #[inline]
    pub fn receiver<T: FromValue<'a>>(self) -> Result<T> {
        T::from_value(self.receiver).ok_or_else(|| null_error("the receiver"))
    }

    /// A required argument, which can fail only by being null.
    #[inline]
    pub fn arg<T: FromValue<'a>>(self, index: usize) -> Result<T> {
        self.optional(index).ok_or_else(|| null_error(&format!("argument {}", index + 1)))
    }

    #[inline]
    pub fn optional<T: FromValue<'a>>(self, index: usize) -> Option<T> {
        T::from_value(self.args.get(index)?)
    }

    /// An argument of any type, null included.
    #[inline]
    pub fn value(self, index: usize) -> Value {
        self.args.get(index).cloned().unwrap_or_default()
    }

    /// An argument that must be a whole number. A cast would drop a fraction in silence.
    pub fn whole_arg(self, index: usize) -> Result<i64> {
        let value = self.value(index);
        value.as_exact_long().ok_or_else(|| {
            Error::about(&[&value], format!("a whole number is needed, not {}", describe(&value)))
        })
    }

    /// An argument that must be a collection.
    pub fn items(self, index: usize) -> Result<Sequence> {
        Sequence::over(&self.value(index))
    }

    #[inline]
    pub fn callback(self, index: usize) -> Result<Callback> {
        let function: &Function = self.arg(index)?;
        Ok(Callback { function: function.clone(), site: self.site })
    }

    #[inline]
    pub fn optional_callback(self, index: usize) -> Option<Callback> {
        let function: &Function = self.optional(index)?;
        Some(Callback { function: function.clone(), site: self.site })
    }
}

#[cold]
fn null_error(what: &str) -> Error {
    Error::of(Fault::Null, format!("{what} of this call cannot be null"))
}

/// A Rust type as which a body can take an argument.
pub trait FromValue<'a>: Sized {
    fn from_value(value: &'a Value) -> Option<Self>;
}

macro_rules! from_value {
    ($($ty:ty => $accessor:ident,)*) => {$(
        impl<'a> FromValue<'a> for $ty {
            #[inline]
            fn from_value(value: &'a Value) -> Option<Self> {
                value.$accessor()
            }
        }
    )*};
}

from_value! {
    i32 => as_int,
    i64 => as_long,
    Number<'a> => as_number,
    &'a Str => as_string,
    &'a Temporal => as_temporal,
    &'a List => as_list,
    &'a Map => as_map,
    &'a Array => as_array,
    &'a Function => as_function,
}
