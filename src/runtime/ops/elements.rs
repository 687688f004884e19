//! Shortcuts for the size and the elements of a list, an array or a string, which are small enough
//! to inline. An index counts from the end if it is negative.
//!
//! They agree with `access.rs`, and return `None` for other values and for an index out of range.

use std::hint::cold_path;

use crate::java::text::Str;
use crate::runtime::value::{Array, List, Map, Value};

/// The result of `size()` on a list, a string, a map or an array.
#[inline(always)]
pub fn size(owner: &Value) -> Option<Value> {
    let size = (owner.as_list().map(List::len))
        .or_else(|| owner.as_string().map(Str::size))
        .or_else(|| owner.as_map().map(Map::len))
        .or_else(|| owner.as_array().map(Array::len));
    Some((size? as i32).into())
}

/// The item of a list or an array, or the character of a string.
#[inline(always)]
pub fn get(owner: &Value, index: i64) -> Option<Value> {
    if let Some(list) = owner.as_list() {
        return list_item(list, index);
    }
    match owner.as_string() {
        Some(text) => Some(Str::from_unit(text.unit(from_start(index, || text.size()))?).into()),
        None => owner.as_array().and_then(|array| array.get(in_array(array, index))),
    }
}

#[inline(always)]
pub fn list_item(list: &List, index: i64) -> Option<Value> {
    list.item_mut(index).map(|item| item.clone()).or_else(|| shared_item(list, index))
}

/// The slow path of `list_item`, for when the index is out of range, or the list shares its buffer
/// with another or is already borrowed.
#[inline(never)]
fn shared_item(list: &List, index: i64) -> Option<Value> {
    list.get(from_start(index, || list.len()))
}

#[inline(always)]
pub fn in_array(array: &Array, index: i64) -> usize {
    from_start(index, || array.len())
}

/// Converts an index to a position. An index before the start gives a huge position, so that the
/// caller's bounds check rejects it.
#[inline(always)]
fn from_start(index: i64, len: impl FnOnce() -> usize) -> usize {
    let position = if index < 0 {
        cold_path();
        index + len() as i64
    } else {
        index
    };
    usize::try_from(position as u64).unwrap_or(usize::MAX)
}
