//! Freeing nested data without recursing as deep as the data is.

use std::cell::{Cell, RefCell};

use super::Value;

/// How many containers may be in the midst of being freed on the native stack.
const DEEPEST: u32 = 200;

thread_local! {
    static DEPTH: Cell<u32> = const { Cell::new(0) };
    /// Containers found too deep, which the outermost release frees when it has done.
    static POSTPONED: RefCell<Vec<Value>> = const { RefCell::new(Vec::new()) };
    static HAS_POSTPONED: Cell<bool> = const { Cell::new(false) };
}

/// Drops a value that a dying container held.
#[inline(always)]
pub(super) fn release(value: Value) {
    if value.is_container() { release_container(value) } else { value.discard() }
}

fn release_container(container: Value) {
    let depth = DEPTH.get();
    if depth == DEEPEST {
        // This fails only as the thread ends, and the container is then dropped here.
        let postponed = POSTPONED.try_with(|queue| queue.borrow_mut().push(container));
        return HAS_POSTPONED.set(postponed.is_ok());
    }
    DEPTH.set(depth + 1);
    container.discard();
    if depth == 0 && HAS_POSTPONED.get() {
        while let Some(next) = POSTPONED.with_borrow_mut(Vec::pop) {
            drop(next);
        }
        HAS_POSTPONED.set(false);
    }
    DEPTH.set(depth);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::runtime::value::List;

    #[test]
    fn a_very_deep_list_is_freed_to_its_end() {
        let innermost = List::default();
        let outermost = (0..300_000).fold(Value::from(innermost.clone()), |it, _| vec![it].into());
        drop(outermost);
        assert_eq!(std::rc::Rc::strong_count(&innermost.0), 1);
    }
}
