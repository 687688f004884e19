//! Finding and counting the items of a collection.

use crate::language::ir::AccessStyle;
use crate::runtime::builtins::call::Call;
use crate::runtime::builtins::row::Pitfall::RegexAsTest;
use crate::runtime::builtins::row::{Builtin, Quick};
use crate::runtime::builtins::sizes::int;
use crate::runtime::ops::access;
use crate::runtime::ops::compare::{equal, position_in};
use crate::runtime::value::{Map, Result, Runtime, Sequence, Value};

pub const ROWS: &[Builtin] = rows! {
    /// Returns the first item, or null.
    fn Iterable.first() -> Any =
        Sink(|runtime, mut items, _| Ok(items.next(runtime)?.into())), added, pure,
        quick(Quick::First), flow(Flow::Picks);
    example "[4, 5, 6].first()" => "4";

    /// Returns the last item, or null.
    fn Indexed.last() -> Any = Value(last_by_index), added, pure, quick(Quick::Last),
        flow(Flow::Picks);
    example "[4, 5, 6].last()" => "6";

    /// Returns the last item, or null.
    fn Iterable.last() -> Any = Sink(last), added, pure, flow(Flow::Picks);
    example "10.filter{ it % 4 == 0 }.last()" => "8";

    /// Returns the first item for which `predicate` is true, or null.
    fn Iterable.find(predicate: Function) -> Any =
        Sink(find), added, pure, only_calls, warns(&[RegexAsTest]), quick(Quick::Find),
        flow(Flow::Picks);
    example "[4, 5, 6].find{ it > 4 }" => "5";

    /// Returns the index of the first item for which `predicate` is true, or -1.
    fn Iterable.findIndexOf(predicate: Function) -> Int =
        Sink(find_index_of), added, pure, only_calls, warns(&[RegexAsTest]), flow(Flow::Visits);
    example "[4, 5, 6].findIndexOf{ it > 4 }" => "1";

    /// Returns the index of the first item that equals `item`, or -1.
    fn Iterable.indexOf(item: Any) -> Int =
        Sink(|runtime, items, call| int(position_of(runtime, items, call)?)), added, pure;
    example "[4, 5, 6].indexOf(6)" => "2";

    /// Returns whether the map has `item` as a key, as `in` does.
    fn Map.contains(item: Any) -> Boolean = Value(has_key), added, pure;
    example "[a: 1].contains('a')" => "true";

    /// Returns whether some item equals `item`.
    fn Iterable.contains(item: Any) -> Boolean = Sink(contains), added, pure;
    example "[[0, 1], [2, 3]].contains([2, 3])" => "true";

    /// Counts the items that equal `item`. If `item` is a closure, counts the items for which it is
    /// true.
    fn Iterable.count(item: Any) -> Int =
        Sink(count), added, pure, only_calls, warns(&[RegexAsTest]), quick(Quick::Count);
    example "10.count{ it % 3 == 0 }" => "4";
};

fn last_by_index(_: &mut dyn Runtime, call: Call) -> Result<Value> {
    let is_empty = call.receiver.as_array().map_or(!call.receiver.is_truthy(), |it| it.is_empty());
    match is_empty {
        true => Ok(Value::NULL),
        false => access::get(call.receiver, &(-1).into(), AccessStyle::Square),
    }
}

fn last(runtime: &mut dyn Runtime, mut items: Sequence, _: Call) -> Result<Value> {
    let mut last = Value::NULL;
    while let Some(item) = items.next(runtime)? {
        last = item;
    }
    Ok(last)
}

fn find(runtime: &mut dyn Runtime, mut items: Sequence, call: Call) -> Result<Value> {
    let predicate = call.callback(0)?;
    while let Some(item) = items.next(runtime)? {
        if predicate.test(runtime, item.clone())? {
            return Ok(item);
        }
    }
    Ok(Value::NULL)
}

fn find_index_of(runtime: &mut dyn Runtime, items: Sequence, call: Call) -> Result<Value> {
    let predicate = call.callback(0)?;
    int(position(runtime, items, |runtime, item| predicate.test(runtime, item))?)
}

fn has_key(_: &mut dyn Runtime, call: Call) -> Result<Value> {
    Ok(call.receiver::<&Map>()?.get(&call.value(0))?.is_some().into())
}

fn contains(runtime: &mut dyn Runtime, items: Sequence, call: Call) -> Result<Value> {
    Ok((position_of(runtime, items, call)? >= 0).into())
}

fn position_of(runtime: &mut dyn Runtime, items: Sequence, call: Call) -> Result<i64> {
    let wanted = call.value(0);
    if let Some(list) = items.as_list() {
        return Ok(position_in(&list.items(), &wanted)?.map_or(-1, |it| it as i64));
    }
    position(runtime, items, |_, item| equal(&item, &wanted))
}

/// The index of the first item that passes the test, or -1.
fn position(
    runtime: &mut dyn Runtime,
    mut items: Sequence,
    test: impl Fn(&mut dyn Runtime, Value) -> Result<bool>,
) -> Result<i64> {
    let mut index = 0;
    while let Some(item) = items.next(runtime)? {
        if test(runtime, item)? {
            return Ok(index);
        }
        index += 1;
    }
    Ok(-1)
}

pub fn count(runtime: &mut dyn Runtime, mut items: Sequence, call: Call) -> Result<Value> {
    let (wanted, predicate, mut count) = (call.value(0), call.optional_callback(0), 0);
    while let Some(item) = items.next(runtime)? {
        count += i64::from(match &predicate {
            Some(predicate) => predicate.test(runtime, item)?,
            None => equal(&item, &wanted)?,
        });
    }
    int(count)
}
