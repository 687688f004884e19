//! `show`, which prints a value together with its place and its source text.
//!
//! The body of a built-in sees only values. So where `show` is called by name, the analysis calls
//! [`LABELLED`] instead, and passes it the place and the source as a string.

use super::world::print_error;
use crate::java::text::Str;
use crate::runtime::builtins::row::{Builtin, Need, Quoting};
use crate::runtime::value::display::{Shown, beginning};
use crate::runtime::value::{Result, Runtime, Value};

pub const ROWS: &[Builtin] = rows! {
    /// Returns `value` unchanged, after writing the place of the call, the source text of `value`
    /// and the value itself to standard error.
    fn Global.show(value: Any) -> Any = Value(|runtime, call| show(runtime, "", call.value(0))),
        added, needs(Need::ErrorOutput), quotes(Quoting::Show);
    example "show(2 * 3) + 1" => "7";
};

/// Scripts cannot call this row by name.
pub const LABELLED: &[Builtin] = rows! {
    /// Writes a label and a value to standard error.
    fn Global.show(label: String, value: Any) -> Any =
        Value(|runtime, call| show(runtime, call.arg::<&Str>(0)?, call.value(1))),
        needs(Need::ErrorOutput);
    example "" => "";
};

/// A container is cut short after this many bytes, since the text of linked data can be vast.
const LONGEST_SHOWN: usize = 1 << 16;

fn show(runtime: &mut dyn Runtime, label: &str, value: Value) -> Result<Value> {
    let (text, is_cut) = beginning(runtime, &value, Shown::AsItem, LONGEST_SHOWN)?;
    print_error(runtime, &format!("{label}{text}{}", if is_cut { "…" } else { "" }))?;
    Ok(value)
}
