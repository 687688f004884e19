//! The methods that only lists, maps or arrays have.

use super::{Body, Builtin, Call, Example, Receiver};
use crate::language::types::{Param, Type};
use crate::runtime::ops::access::{from_start, out_of_range};
use crate::runtime::value::{Array, Error, List, Map, Result, Runtime, Value};

pub(super) const ROWS: &[Builtin] = &[
    Builtin {
        on: Receiver::List,
        name: "size",
        aliases: &[],
        params: &[],
        returns: Type::Int,
        doc: "Gives the number of items.",
        example: Example { code: "[7, 8].size()", shows: "2" },
        body: Body::Value(|_, call| Ok(size(call.receiver::<&List>()?.len()))),
    },
    Builtin {
        on: Receiver::List,
        name: "add",
        aliases: &[],
        params: &[Param::required("element", Type::Any)],
        returns: Type::List,
        doc: "Appends `element` to this list, and gives the list.",
        example: Example { code: "[1].add(2)", shows: "[1, 2]" },
        body: Body::Value(add),
    },
    Builtin {
        on: Receiver::List,
        name: "addAt",
        aliases: &[],
        params: &[Param::required("index", Type::Int), Param::required("element", Type::Any)],
        returns: Type::List,
        doc: "Inserts `element` before `index` in this list, and gives the list.",
        example: Example { code: "[1, 3].addAt(1, 2)", shows: "[1, 2, 3]" },
        body: Body::Value(add_at),
    },
    Builtin {
        on: Receiver::List,
        name: "remove",
        aliases: &[],
        params: &[Param::required("index", Type::Int)],
        returns: Type::Any,
        doc: "Takes the item at `index` out of this list and gives it, quickly at either end.",
        example: Example { code: "['a', 'b'].remove(0)", shows: "a" },
        body: Body::Value(remove_item),
    },
    Builtin {
        on: Receiver::List,
        name: "subList",
        aliases: &[],
        params: &[Param::required("start", Type::Int), Param::optional("end", Type::Int)],
        returns: Type::List,
        doc: "Copies the items from `start` to just before `end`; a negative index counts from the end.",
        example: Example { code: "[1, 2, 3, 4].subList(1, -1)", shows: "[2, 3]" },
        body: Body::Value(|_, call| sub_list(call.receiver()?, call)),
    },
    Builtin {
        on: Receiver::Map,
        name: "size",
        aliases: &[],
        params: &[],
        returns: Type::Int,
        doc: "Gives the number of entries.",
        example: Example { code: "[a: 1].size()", shows: "1" },
        body: Body::Value(|_, call| Ok(size(call.receiver::<&Map>()?.len()))),
    },
    Builtin {
        on: Receiver::Map,
        name: "get",
        aliases: &[],
        params: &[Param::required("key", Type::Any)],
        returns: Type::Any,
        doc: "Gives the value under `key`, or null.",
        example: Example { code: "[a: 1].get('a')", shows: "1" },
        body: Body::Value(|_, call| Ok(call.receiver::<&Map>()?.get(&call.value(0))?.into())),
    },
    Builtin {
        on: Receiver::Map,
        name: "put",
        aliases: &[],
        params: &[Param::required("key", Type::Any), Param::required("value", Type::Any)],
        returns: Type::Map,
        doc: "Stores `value` under `key` in this map, and gives the map.",
        example: Example { code: "[a: 1].put('b', 2)", shows: "[a:1, b:2]" },
        body: Body::Value(put),
    },
    Builtin {
        on: Receiver::Map,
        name: "putAll",
        aliases: &[],
        params: &[Param::required("values", Type::Map)],
        returns: Type::Map,
        doc: "Stores every entry of `values` in this map, and gives the map.",
        example: Example { code: "[a: 1].putAll([b: 2])", shows: "[a:1, b:2]" },
        body: Body::Value(put_all),
    },
    Builtin {
        on: Receiver::Map,
        name: "remove",
        aliases: &[],
        params: &[Param::required("key", Type::Any)],
        returns: Type::Any,
        doc: "Takes the entry for `key` out of this map, and gives its value or null.",
        example: Example { code: "[a: 1].remove('a')", shows: "1" },
        body: Body::Value(|_, call| Ok(call.receiver::<&Map>()?.remove(&call.value(0))?.into())),
    },
    Builtin {
        on: Receiver::Array,
        name: "size",
        aliases: &[],
        params: &[],
        returns: Type::Int,
        doc: "Gives the number of elements.",
        example: Example { code: "new int[3].size()", shows: "3" },
        body: Body::Value(|_, call| Ok(size(call.receiver::<&Array>()?.len()))),
    },
];

/// The limit on one allocation keeps every size within an int.
pub(super) fn size(len: usize) -> Value {
    (len as i32).into()
}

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

pub(super) fn sub_list(list: &List, call: Call) -> Result<Value> {
    let (start, end): (i32, i32) = (call.arg(0)?, call.optional(1).unwrap_or(list.len() as i32));
    match (from_start(start, list.len()), from_start(end, list.len())) {
        (Some(start), Some(end)) if start <= end && end <= list.len() => {
            Ok(list.items().range(start..end).cloned().collect::<Vec<_>>().into())
        }
        _ => Err(bad_range(start, end, call.receiver, list.len())),
    }
}

#[cold]
pub(super) fn bad_range(start: i32, end: i32, whole: &Value, size: usize) -> Error {
    let is_outside = |index: &i32| from_start(*index, size).is_none_or(|index| index > size);
    match [start, end].into_iter().find(is_outside) {
        Some(index) => out_of_range(&index.into(), whole, size),
        None => Error::new(format!("the start, {start}, comes after the end, {end}")),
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
