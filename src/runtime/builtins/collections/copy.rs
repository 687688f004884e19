//! The methods that copy a list, a map or an array, or the keys or values of a map.

use crate::runtime::builtins::call::Call;
use crate::runtime::builtins::row::Builtin;
use crate::runtime::value::limits::{check_whole, count_work};
use crate::runtime::value::{Array, List, Map, Result, Runtime, Value};

pub const ROWS: &[Builtin] = rows! {
    /// Returns a shallow copy of the list.
    fn List.copy() -> List = Value(copy_list), added, pure, flow(Flow::Copies);
    example "def list = [1]; [list.copy().add(2), list]" => "[[1, 2], [1]]";

    /// Returns a shallow copy of the map.
    fn Map.copy() -> Map = Value(copy_map), added, pure, flow(Flow::Copies);
    example "def map = [a: 1]; [map.copy().put('a', 2), map]" => "[[a:2], [a:1]]";

    /// Returns a shallow copy of the array.
    fn Array.copy() -> Any = Value(copy_array), added, pure;
    example "new int[2].copy()" => "[0, 0]";

    /// Returns a list of the keys.
    fn Map.keys() -> List = Value(|_, call| list_of(call, |(key, _)| key)), added, pure,
        flow(Flow::Keys);
    example "[a: 1, b: 2].keys()" => "['a', 'b']";

    /// Returns a list of the values.
    fn Map.values() -> List = Value(|_, call| list_of(call, |(_, value)| value)), added, pure,
        flow(Flow::Values);
    example "[a: 1, b: 2].values()" => "[1, 2]";

    /// Returns a new map with the same keys, and with `mapper` applied to each value.
    fn Map.mapValues(mapper: Function) -> Map = Value(map_values), added, pure, only_calls,
        flow(Flow::MapsValues);
    example "[a: 1, b: 2].mapValues{ it * 10 }" => "[a:10, b:20]";
};

fn copy_list(_: &mut dyn Runtime, call: Call) -> Result<Value> {
    let list: &List = call.receiver()?;
    check_whole::<Value>(list.len()).map(|()| list.to_vec().into())
}

fn copy_map(_: &mut dyn Runtime, call: Call) -> Result<Value> {
    let map: &Map = call.receiver()?;
    check_whole::<Value>(map.len()).map(|()| map.copy().into())
}

fn copy_array(_: &mut dyn Runtime, call: Call) -> Result<Value> {
    let array: &Array = call.receiver()?;
    count_work(array.len())?;
    let copy = Array::new(array.element_type(), array.len());
    for (index, element) in array.iter().enumerate() {
        copy.replace(index, element);
    }
    Ok(copy.into())
}

fn list_of(call: Call, part: impl Fn((Value, Value)) -> Value) -> Result<Value> {
    let map: &Map = call.receiver()?;
    check_whole::<Value>(map.len()).map(|()| map.entries().map(part).collect::<Vec<_>>().into())
}

fn map_values(runtime: &mut dyn Runtime, call: Call) -> Result<Value> {
    // Iterate over a copy, since the mapper may change the map.
    let (original, mapper) = (call.receiver::<&Map>()?.copy(), call.callback(0)?);
    let result = Map::with_capacity(original.len());
    for (key, value) in original.entries() {
        result.insert_while_new(key, mapper.call(runtime, value)?)?;
    }
    Ok(result.into())
}
