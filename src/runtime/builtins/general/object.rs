//! The methods that every value has, and those of functions.

use crate::runtime::builtins::call::Call;
use crate::runtime::builtins::row::Builtin;
use crate::runtime::value::display::{Notation, to_text, to_text_in};
use crate::runtime::value::{Result, Runtime, Value};

pub const ROWS: &[Builtin] = rows! {
    /// Returns the text that `println` shows. With an `indent`, each entry of a map has its own
    /// line.
    fn Any.toString(indent?: Int) -> String = Value(to_string);
    example "[a: 'b'].toString()" => "[a:'b']";

    /// Returns the name of the value's type.
    fn Any.className() -> String = Value(|_, call| Ok(call.receiver.ty().full_name().into())), pure;
    example "1.5.className()" => "Decimal";

    /// Returns a function that caches this function's result for each list of arguments. A closure
    /// that calls the variable holding it recurses through the cache.
    fn Function.memoize() -> Function =
        Value(|runtime, call| Ok(runtime.memoize(call.receiver()?))), added;
    example "def f; f = { it < 2 ? 1L : f(it - 1) + f(it - 2) }.memoize(); f(50)" => "20365011074";
};

fn to_string(runtime: &mut dyn Runtime, call: Call) -> Result<Value> {
    if call.receiver.as_int_or_long().is_some() {
        return Ok(to_text(runtime, call.receiver)?.into());
    }
    let indent = usize::try_from(call.optional::<i32>(0).unwrap_or(0)).unwrap_or(0);
    Ok(to_text_in(runtime, call.receiver, Notation::Script { indent })?.into())
}
