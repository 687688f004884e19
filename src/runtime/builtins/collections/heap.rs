//! A list as a binary min-heap: no item is less than its parent, which is at `(index - 1) / 2`.
//!
//! Both methods finish comparing before they move anything, so a failure leaves the heap as it was.

use crate::runtime::builtins::call::Call;
use crate::runtime::builtins::row::Builtin;
use crate::runtime::ops::compare::order;
use crate::runtime::value::{Error, List, Result, Runtime, Value};

pub const ROWS: &[Builtin] = rows! {
    /// Adds `item` to this list, which is kept as a min-heap, and returns the list. For a priority
    /// queue, push `[cost, state]`.
    fn List.heapPush(item: Any) -> List = Value(push), added, flow(Flow::AddsItem);
    example "[].heapPush(5).heapPush(2)" => "[2, 5]";

    /// Removes and returns the least item of this list, which must be a heap, or returns null if it
    /// is empty. An empty or sorted list is a valid heap.
    fn List.heapPop() -> Any = Value(pop), added, flow(Flow::Picks);
    example "[].heapPush([7, 'far']).heapPush([2, 'near']).heapPop()" => "[2, 'near']";
};

fn push(_: &mut dyn Runtime, call: Call) -> Result<Value> {
    let (heap, item): (&List, Value) = (call.receiver()?, call.value(0));
    let mut index = heap.len();
    let place = place_for_new(&heap.items(), &item)?;
    heap.push(item)?;
    let mut items = heap.items_to_rearrange()?;
    while index > place {
        items.swap(index, parent(index));
        index = parent(index);
    }
    Ok(call.receiver.clone())
}

/// Returns the index where a new item belongs, by sifting up from the end without moving anything.
fn place_for_new(items: &[Value], item: &Value) -> Result<usize> {
    let mut index = items.len();
    while index > 0 && is_less(item, &items[parent(index)])? {
        index = parent(index);
    }
    Ok(index)
}

fn pop(_: &mut dyn Runtime, call: Call) -> Result<Value> {
    let heap: &List = call.receiver()?;
    let Some(last) = heap.len().checked_sub(1) else { return Ok(Value::NULL) };
    let mut index = place_for_last(&heap.items(), last)?;
    // Put the last item at `index`, and move each item on the path from there to the root up a
    // level.
    let mut items = heap.items_to_rearrange()?;
    while index > 0 {
        items.swap(index, last);
        index = parent(index);
    }
    items.swap(0, last);
    drop(items);
    Ok(heap.remove(last)?.into())
}

/// Returns the index where the last item belongs once the root is removed. That is nearly always
/// near the bottom, so following the lesser children down and then climbing back takes half the
/// comparisons of the usual sift-down.
fn place_for_last(items: &[Value], last: usize) -> Result<usize> {
    let mut index = 0;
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
    // Fast path: most heaps hold lists such as `[cost, x, y]`, whose order is decided by whole
    // numbers.
    if let (Some(a), Some(b)) = (a.as_list(), b.as_list()) {
        for (a, b) in a.items().iter().zip(&*b.items()) {
            let (Some(a), Some(b)) = (a.as_int_or_long(), b.as_int_or_long()) else { break };
            if a != b {
                return Ok(a < b);
            }
        }
    }
    order(a, b).map(|order| order.is_lt()).map_err(with_tie_hint)
}

#[cold]
fn with_tie_hint(error: Error) -> Error {
    let hint = "equal costs are ordered by what follows, so number them: `[cost, n++, state]`";
    error.with_hints([hint.to_owned()])
}
