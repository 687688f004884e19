//! Frees nested data with bounded recursion, so that a long linked list cannot overflow the stack.

use std::cell::{Cell, RefCell};

use super::Repr;

/// The deepest recursion of `release`. Containers below that depth are queued and freed later.
const DEEPEST: u32 = 200;

thread_local! {
    static DEPTH: Cell<u32> = const { Cell::new(0) };
    /// The queue of containers that were too deep. The outermost call of `release` drains it.
    static POSTPONED: RefCell<Vec<Repr>> = const { RefCell::new(Vec::new()) };
    static HAS_POSTPONED: Cell<bool> = const { Cell::new(false) };
}

/// Frees a value whose last reference has been dropped.
#[inline(never)]
pub(super) fn release(value: Repr) {
    match value {
        Repr::String(text) => drop(text),
        other => release_with_contents(other),
    }
}

#[inline(never)]
fn release_with_contents(value: Repr) {
    let depth = DEPTH.get();
    if depth == DEEPEST {
        return postpone(value);
    }
    DEPTH.set(depth + 1);
    // Testing for the two most common kinds first avoids a jump table.
    match value {
        Repr::List(list) => drop(list),
        Repr::Instance(instance) => drop(instance),
        other => release_any(other),
    }
    if HAS_POSTPONED.get() && depth == 0 {
        release_postponed();
    }
    DEPTH.set(depth);
}

#[inline(never)]
fn release_any(value: Repr) {
    drop(value);
}

#[cold]
fn postpone(container: Repr) {
    // The thread-local is missing only while the thread exits, and the container is then dropped
    // here.
    let postponed = POSTPONED.try_with(|queue| queue.borrow_mut().push(container));
    HAS_POSTPONED.set(postponed.is_ok());
}

#[cold]
fn release_postponed() {
    while let Some(next) = POSTPONED.with_borrow_mut(Vec::pop) {
        drop(next);
    }
    HAS_POSTPONED.set(false);
}

#[cfg(test)]
mod tests {
    use crate::runtime::value::{List, Value};

    #[test]
    fn a_very_deep_list_is_freed_to_its_end() {
        let innermost = Value::from(List::default());
        let outermost = (0..300_000).fold(innermost.clone(), |it, _| vec![it].into());
        drop(outermost);
        assert_eq!(innermost.holders(), 1);
    }
}
