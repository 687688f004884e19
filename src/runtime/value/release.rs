//! Freeing nested data without recursing as deep as the data is.

use std::cell::{Cell, RefCell};

use super::Repr;

/// How many containers may be in the midst of being freed on the native stack.
const DEEPEST: u32 = 200;

thread_local! {
    static DEPTH: Cell<u32> = const { Cell::new(0) };
    /// Containers found too deep, which the outermost release frees when it has done.
    static POSTPONED: RefCell<Vec<Repr>> = const { RefCell::new(Vec::new()) };
    static HAS_POSTPONED: Cell<bool> = const { Cell::new(false) };
}

/// Frees a value that nothing else holds.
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
    // Telling the two commonest kinds apart first saves a jump through a table.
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
    // This fails only as the thread ends, and the container is then dropped here.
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
