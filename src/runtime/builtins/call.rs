//! The receiver and arguments of a call, as the body of a built-in sees them.

use crate::java::text::Str;
use crate::java::time::Temporal;
use crate::language::source::Span;
use crate::runtime::value::display::describe;
use crate::runtime::value::{
    Array, Callback, Error, Fault, Function, List, Map, Number, Result, Sequence, Value,
};

/// One call of a built-in. The arguments are in declared order, and have been cast to their
/// declared types.
#[derive(Clone, Copy)]
pub struct Call<'a> {
    /// Null for a global function, and for a body that takes the receiver as a `Sequence`.
    pub receiver: &'a Value,
    /// An optional argument that was left out is null, or missing from the end of the slice.
    pub args: &'a [Value],
    /// The position of the call in the script, or `None` if another built-in makes the call.
    pub site: Option<Span>,
}

impl<'a> Call<'a> {
    #[inline]
    pub fn receiver<T: FromValue<'a>>(self) -> Result<T> {
        T::from_value(self.receiver).ok_or_else(|| null_error("the receiver"))
    }

    /// Returns a required argument. Its type has been checked already, so this fails only for null.
    #[inline]
    pub fn arg<T: FromValue<'a>>(self, index: usize) -> Result<T> {
        self.optional(index).ok_or_else(|| null_error(&format!("argument {}", index + 1)))
    }

    #[inline]
    pub fn optional<T: FromValue<'a>>(self, index: usize) -> Option<T> {
        T::from_value(self.args.get(index)?)
    }

    /// Returns an argument of any type, or null if it was left out.
    #[inline]
    pub fn value(self, index: usize) -> Value {
        self.args.get(index).cloned().unwrap_or_default()
    }

    /// Returns an argument that must be a whole number. Declaring it as a long would silently drop
    /// a fraction.
    pub fn whole_arg(self, index: usize) -> Result<i64> {
        let value = self.value(index);
        value.as_exact_long().ok_or_else(|| {
            Error::about(&[&value], format!("a whole number is needed, not {}", describe(&value)))
        })
    }

    /// Returns the items of an argument that must be a collection.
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

/// A Rust type that a built-in can extract from its receiver or an argument.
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
