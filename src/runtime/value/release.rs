//! Frees nested data with bounded recursion, so that a long linked list cannot overflow the stack.

use std::cell::{Cell, RefCell};
use std::convert::identity;
use std::mem;
use std::rc::Rc;

use super::{List, Repr};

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
    // Testing for only the most common kinds avoids a jump table.
    match value {
        Repr::String(text) => drop(text),
        Repr::List(list) => release_list(list),
        Repr::Instance(instance) => release_nested(instance, Repr::Instance),
        other => release_nested(other, identity),
    }
}

#[inline(never)]
fn release_list(list: List) {
    // A point such as `[x, y]` is the commonest garbage, and only its own memory needs freeing.
    // Nothing is changed, but a mutable borrow takes fewer instructions than a shared one.
    if list.0.try_borrow_mut().is_ok_and(|items| items.own_nothing()) {
        return mem::forget(Rc::into_inner(list.0));
    }
    release_nested(list, Repr::List);
}

/// Frees a container, which may release further containers. `to_repr` wraps it for the queue.
#[inline(never)]
fn release_nested<T>(container: T, to_repr: impl FnOnce(T) -> Repr) {
    let depth = DEPTH.get();
    if depth == DEEPEST {
        return postpone(to_repr(container));
    }
    DEPTH.set(depth + 1);
    drop(container);
    if HAS_POSTPONED.get() && depth == 0 {
        release_postponed();
    }
    DEPTH.set(depth);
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
        assert_eq!(innermost.reference_count(), 1);
    }
}
