//! The methods that only lists, maps or arrays have.

use crate::runtime::builtins::call::Call;
use crate::runtime::builtins::row::Pitfall::NotCalled;
use crate::runtime::builtins::row::{Builtin, Quick};
use crate::runtime::builtins::sizes::{bad_range, size};
use crate::runtime::ops::access::{from_start, out_of_range};
use crate::runtime::value::{Array, List, Map, Result, Runtime, Value};

pub const ROWS: &[Builtin] = rows! {
    /// Returns the number of items.
    fn List.size() -> Int =
        Value(|_, call| Ok(size(call.receiver::<&List>()?.len()))),
        pure, quick(Quick::Size), warns(&[NotCalled]);
    example "[7, 8].size()" => "2";

    /// Appends `element` to this list, and returns the list.
    fn List.add(element: Any) -> List = Value(add), quick(Quick::Add), flow(Flow::AddsItem);
    example "[1].add(2)" => "[1, 2]";

    /// Inserts `element` before `index` in this list, and returns the list.
    fn List.addAt(index: Int, element: Any) -> List = Value(add_at), flow(Flow::AddsItem);
    example "[1, 3].addAt(1, 2)" => "[1, 2, 3]";

    /// Removes and returns the item at `index`. This takes constant time at either end of the list.
    fn List.remove(index: Int) -> Any = Value(remove_item), quick(Quick::Remove), flow(Flow::Picks);
    example "['a', 'b'].remove(0)" => "a";

    /// Removes and returns the last item, or returns null if the list is empty.
    fn List.pop() -> Any = Value(pop), added, flow(Flow::Picks);
    example "['a', 'b'].pop()" => "b";

    /// Copies the items from `start` up to but not including `end`. A negative index counts from
    /// the end.
    fn List.subList(start: Int, end?: Int) -> List =
        Value(|_, call| sub_list(call.receiver()?, call)), pure, flow(Flow::Selects);
    example "[1, 2, 3, 4].subList(1, -1)" => "[2, 3]";

    /// Returns the number of entries.
    fn Map.size() -> Int =
        Value(|_, call| Ok(size(call.receiver::<&Map>()?.len()))),
        pure, quick(Quick::Size), warns(&[NotCalled]);
    example "[a: 1].size()" => "1";

    /// Returns the value under `key`, or null.
    fn Map.get(key: Any) -> Any =
        Value(|_, call| Ok(call.receiver::<&Map>()?.get(&call.value(0))?.into())), pure,
        quick(Quick::Get), flow(Flow::PicksValue);
    example "[a: 1].get('a')" => "1";

    /// Stores `value` under `key` in this map, and returns the map.
    fn Map.put(key: Any, value: Any) -> Map = Value(put), flow(Flow::AddsEntry);
    example "[a: 1].put('b', 2)" => "[a:1, b:2]";

    /// Stores every entry of `values` in this map, and returns the map.
    fn Map.putAll(values: Map) -> Map = Value(put_all);
    example "[a: 1].putAll([b: 2])" => "[a:1, b:2]";

    /// Removes the entry for `key`, and returns its value or null.
    fn Map.remove(key: Any) -> Any =
        Value(|_, call| Ok(call.receiver::<&Map>()?.remove(&call.value(0))?.into())),
        flow(Flow::PicksValue);
    example "[a: 1].remove('a')" => "1";

    /// Returns the number of elements.
    fn Array.size() -> Int =
        Value(|_, call| Ok(size(call.receiver::<&Array>()?.len()))),
        pure, quick(Quick::Size), warns(&[NotCalled]);
    example "new int[3].size()" => "3";
};

fn add(_: &mut dyn Runtime, call: Call) -> Result<Value> {
    call.receiver::<&List>()?.push(call.value(0))?;
    Ok(call.receiver.clone())
}

fn add_at(_: &mut dyn Runtime, call: Call) -> Result<Value> {
    let list: &List = call.receiver()?;
    match from_start(call.arg(0)?, list.len()) {
        Some(index) if index <= list.len() => list.insert(index, call.value(1))?,
        _ => return Err(out_of_range(&call.value(0), call.receiver, list.len())),
    }
    Ok(call.receiver.clone())
}

fn remove_item(_: &mut dyn Runtime, call: Call) -> Result<Value> {
    let list: &List = call.receiver()?;
    let removed =
        from_start(call.arg(0)?, list.len()).map_or(Ok(None), |index| list.remove(index))?;
    removed.ok_or_else(|| out_of_range(&call.value(0), call.receiver, list.len()))
}

fn pop(_: &mut dyn Runtime, call: Call) -> Result<Value> {
    let list: &List = call.receiver()?;
    Ok(list.remove(list.len().saturating_sub(1))?.into())
}

pub(super) fn sub_list(list: &List, call: Call) -> Result<Value> {
    let (start, end): (i32, i32) = (call.arg(0)?, call.optional(1).unwrap_or(list.len() as i32));
    match (from_start(start, list.len()), from_start(end, list.len())) {
        (Some(start), Some(end)) if start <= end && end <= list.len() => {
            Ok(list.part(start..end).into())
        }
        _ => Err(bad_range(start, end, call.receiver, list.len())),
    }
}

fn put(_: &mut dyn Runtime, call: Call) -> Result<Value> {
    call.receiver::<&Map>()?.insert(call.value(0), call.value(1))?;
    Ok(call.receiver.clone())
}

fn put_all(_: &mut dyn Runtime, call: Call) -> Result<Value> {
    call.receiver::<&Map>()?.extend(call.arg(0)?)?;
    Ok(call.receiver.clone())
}
