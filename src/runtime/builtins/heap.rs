//! A list as a binary min-heap: no item is less than its parent, which is at `(index - 1) / 2`.
//!
//! Both methods finish comparing before they move anything, so a failure leaves the heap as it was.

use std::iter::successors;
use std::mem::replace;

use super::call::Call;
use super::row::Builtin;
use crate::runtime::ops::compare::order;
use crate::runtime::value::{Error, List, Result, Runtime, Value};

pub(super) const ROWS: &[Builtin] = rows! {
    /// Adds `item` to this list, which is kept as a min-heap, and gives the list. For a priority
    /// queue, push `[cost, state]`.
    fn List.heapPush(item: Any) -> List = Value(push), added;
    example "[].heapPush(5).heapPush(2)" => "[2, 5]";

    /// Takes the least item out of this list, which must be a heap, and gives it or null. An empty
    /// or a sorted list is a heap.
    fn List.heapPop() -> Any = Value(pop), added;
    example "[].heapPush([7, 'far']).heapPush([2, 'near']).heapPop()" => "[2, 'near']";
};

fn push(_: &mut dyn Runtime, call: Call) -> Result<Value> {
    let (heap, item): (&List, Value) = (call.receiver()?, call.value(0));
    let mut index = heap.len();
    let place = rise(heap, &item, index)?;
    heap.push(Value::NULL)?;
    while index > place {
        heap.set(index, heap.get(parent(index)).into())?;
        index = parent(index);
    }
    heap.set(place, item)?;
    Ok(call.receiver.clone())
}

/// Where `item` belongs, on the way from `index` up to the root.
fn rise(heap: &List, item: &Value, mut index: usize) -> Result<usize> {
    let items = heap.items();
    while index > 0 && is_less(item, &items[parent(index)])? {
        index = parent(index);
    }
    Ok(index)
}

fn pop(_: &mut dyn Runtime, call: Call) -> Result<Value> {
    let heap: &List = call.receiver()?;
    let Some(last) = heap.len().checked_sub(1) else { return Ok(Value::NULL) };
    let place = place_for_last(heap, last)?;
    // The last item takes its place, and each item from there to the root takes its parent's.
    let mut moving = Value::from(heap.remove(last)?);
    let path = successors(Some(place), |&index| (index > 0).then(|| parent(index)));
    for index in path.filter(|&index| index < last) {
        heap.set(index, replace(&mut moving, heap.get(index).into()))?;
    }
    Ok(moving)
}

/// Where the last item belongs once the root is gone. That is nearly always far down, so it takes
/// half the comparisons to follow the lesser children to the bottom and then climb back.
fn place_for_last(heap: &List, last: usize) -> Result<usize> {
    let (items, mut index) = (heap.items(), 0);
    while 2 * index + 1 < last {
        let (left, right) = (2 * index + 1, 2 * index + 2);
        index = left + usize::from(right < last && is_less(&items[right], &items[left])?);
    }
    while index > 0 && is_less(&items[last], &items[index])? {
        index = parent(index);
    }
    Ok(index)
}

fn parent(index: usize) -> usize {
    (index - 1) / 2
}

#[inline]
fn is_less(a: &Value, b: &Value) -> Result<bool> {
    order(a, b).map(|order| order.is_lt()).map_err(with_tie_hint)
}

#[cold]
fn with_tie_hint(error: Error) -> Error {
    let hint = "equal costs are ordered by what follows, so number them: `[cost, n++, state]`";
    error.with_hints([hint.to_owned()])
}
