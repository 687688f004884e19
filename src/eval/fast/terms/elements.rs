//! Finds an element by its index, which counts from the end if it is negative.

use std::hint::cold_path;

use crate::eval::fast::prelude::*;

/// Lets `change` modify a copy of an element in an array of primitives, and stores the result.
#[inline(always)]
pub fn change_element<T>(
    array: &Array,
    index: i64,
    change: impl FnOnce(&mut Value) -> Option<T>,
) -> Option<T> {
    let index = in_array(array, index);
    let mut element = ManuallyDrop::new(array.get_unboxed(index)?);
    change(&mut element).filter(|_| array.set_unboxed(index, &element))
}

/// The item of a list or an array, or the character of a string, at an index that is in range.
#[inline(always)]
pub fn element(owner: &Value, index: i64) -> Option<Value> {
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

/// The slow path of `list_item`, for when `item_mut` fails: the list shares its buffer with
/// another, or is already borrowed.
#[inline(never)]
fn shared_item(list: &List, index: i64) -> Option<Value> {
    list.get(from_start(index, || list.len()))
}

#[inline(always)]
pub fn in_array(array: &Array, index: i64) -> usize {
    from_start(index, || array.len())
}

/// Converts an index to a position, counting a negative index from the end. An index before the
/// start gives a huge position, so that the caller's bounds check rejects it.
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
