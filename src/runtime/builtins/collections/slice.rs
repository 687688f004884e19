//! `slice`, which takes part of a string or a collection as Python's `[from:to]` does.

use std::ops::Range;

use crate::java::text::Str;
use crate::runtime::builtins::call::Call;
use crate::runtime::builtins::row::Builtin;
use crate::runtime::value::limits::count_work;
use crate::runtime::value::{Array, List, Result, Runtime, Sequence, Value};

pub const ROWS: &[Builtin] = rows! {
    /// Returns the characters from `from` up to but not including `to`, or to the end. A negative
    /// index counts from the end, and an index out of range is clamped.
    fn String.slice(from: Number, to?: Number) -> String = Value(slice_string), added, pure;
    example "['rope'.slice(1, 99), 'rope'.slice(-2)]" => "['ope', 'pe']";

    /// Returns the items from `from` up to but not including `to`, or to the end. A negative index
    /// counts from the end, and an index out of range is clamped.
    fn List.slice(from: Number, to?: Number) -> List =
        Value(|_, call| slice_list(call.receiver()?, call)), added, pure, flow(Flow::Selects);
    example "[1, 2, 3].slice(-2, 99)" => "[2, 3]";

    /// Returns a new array of the elements that `slice` on a list would give.
    fn Array.slice(from: Number, to?: Number) -> Any = Value(slice_array), added, pure;
    example "([1, 2, 3] as int[]).slice(1)" => "[2, 3]";

    /// Returns the items from `from` up to but not including `to`, or to the end. A negative index
    /// counts from the end, and an index out of range is clamped.
    fn Iterable.slice(from: Number, to?: Number) -> List = Sink(slice_items), added, pure,
        flow(Flow::Selects);
    example "5.map{ it * it }.slice(1, -1)" => "[1, 4, 9]";
};

/// The range that the arguments select among `len` items.
fn bounds(call: Call, len: usize) -> Result<Range<usize>> {
    let clamp = |index: i64| {
        (if index < 0 { index + len as i64 } else { index }).clamp(0, len as i64) as usize
    };
    let start = clamp(call.whole_arg(0)?);
    let end = if call.value(1).is_null() { len } else { clamp(call.whole_arg(1)?) };
    Ok(start..end.max(start))
}

fn slice_string(_: &mut dyn Runtime, call: Call) -> Result<Value> {
    let text: &Str = call.receiver()?;
    Ok(text.substring(bounds(call, text.size())?).into())
}

fn slice_list(list: &List, call: Call) -> Result<Value> {
    Ok(list.part(bounds(call, list.len())?).into())
}

fn slice_items(runtime: &mut dyn Runtime, items: Sequence, call: Call) -> Result<Value> {
    slice_list(&items.collect(runtime)?.into(), call)
}

fn slice_array(_: &mut dyn Runtime, call: Call) -> Result<Value> {
    let array: &Array = call.receiver()?;
    let range = bounds(call, array.len())?;
    count_work(range.len())?;
    let part = Array::new(array.element_type(), range.len());
    for (index, element) in range.filter_map(|index| array.get(index)).enumerate() {
        part.replace(index, element);
    }
    Ok(part.into())
}
