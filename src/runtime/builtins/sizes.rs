//! Helpers for sizes, counts and index ranges, shared by the methods of strings and collections.

use crate::runtime::ops::access::{from_start, out_of_range};
use crate::runtime::value::{Error, Result, Value, fail};

/// Converts a length to an int. The limit on the size of one value ensures that it fits.
pub(super) fn size(len: usize) -> Value {
    (len as i32).into()
}

/// Converts a count or an index to an int. It can fail, because a lazy chain has no limit on its
/// length.
pub(super) fn int(number: i64) -> Result<Value> {
    match i32::try_from(number) {
        Ok(number) => Ok(number.into()),
        Err(_) => fail!("the result, {number}, is too large for an int"),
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
