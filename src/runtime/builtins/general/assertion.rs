//! `assert`, whose error message quotes the condition.
//!
//! The body of a built-in sees only values. So where `assert` is called by name, the analysis tests
//! the condition itself, and calls [`FAILURE`] with the source text and the two sides of a
//! comparison.

use crate::java::text::Str;
use crate::runtime::builtins::call::Call;
use crate::runtime::builtins::row::{Builtin, Quoting};
use crate::runtime::value::display::{Shown, beginning, to_text};
use crate::runtime::value::{Error, List, Result, Runtime, Value, fail};

pub const ROWS: &[Builtin] = rows! {
    /// Stops the script unless `condition` is true, with an error that shows the `message`, the
    /// condition's source and both sides of a comparison.
    fn Global.assert(condition: Any, message?: Any) -> Any =
        Value(assert), added, quotes(Quoting::Assertion);
    example "assert(6 * 7 == 42, 'arithmetic'); 'passed'" => "passed";
};

/// Scripts cannot call this row by name.
pub const FAILURE: &[Builtin] = rows! {
    /// Raises the error for a failed assertion.
    fn Global.assert(source: String, message: Any, sides: List) -> Any = Value(report_failure);
    example "" => "";
};

fn assert(runtime: &mut dyn Runtime, call: Call) -> Result<Value> {
    match call.value(0).is_truthy() {
        true => Ok(Value::NULL),
        false => fail!("{}", headline(runtime, "the assertion", &call.value(1))?),
    }
}

fn report_failure(runtime: &mut dyn Runtime, call: Call) -> Result<Value> {
    let subject = format!("the assertion `{}`", call.arg::<&Str>(0)?);
    let mut message = headline(runtime, &subject, &call.value(1))?;
    if let [left, right] = &call.arg::<&List>(2)?.to_vec()[..] {
        let (left, right) = (shown(runtime, left)?, shown(runtime, right)?);
        message += &format!("\n left: {left}\nright: {right}");
    }
    Err(Error::new(message))
}

fn headline(runtime: &mut dyn Runtime, subject: &str, message: &Value) -> Result<String> {
    match message.is_null() {
        true => Ok(format!("{subject} failed")),
        false => Ok(format!("{subject} failed: {}", to_text(runtime, message)?)),
    }
}

/// Formats one side of a comparison, with quotes so that `'1'` differs from `1`. Long text is
/// truncated.
fn shown(runtime: &mut dyn Runtime, side: &Value) -> Result<String> {
    const BYTES: usize = 1000;
    let (text, is_cut) = beginning(runtime, side, Shown::AsItem, BYTES)?;
    Ok(if is_cut { text + "…" } else { text })
}
