//! The write barrier, which decides whether a store may close a cycle.

use std::cell::Cell;
use std::rc::Rc;

use super::schedule::watch;
use super::{Container, address, is_watched};
use crate::runtime::value::Value;

/// The search for a path back to the target gives up after this many values.
const SEARCH_BUDGET: usize = 8;

thread_local! {
    /// Counts the barrier's searches. Every 256th store flags its target without a search, so that
    /// a container which is stored to repeatedly soon stops paying for searches.
    static SEARCHES: Cell<u8> = const { Cell::new(0) };
}

/// The write barrier. It must be called before `value` is stored in `target`, and flags `target`
/// for the cycle collector if the store might close a cycle.
#[inline(always)]
pub(in crate::runtime::value) fn note_store<T: Container + 'static>(target: &Rc<T>, value: &Value) {
    if value.is_container() && !is_watched(target) {
        watch_unless_harmless(target, value);
    }
}

#[inline(never)]
fn watch_unless_harmless<T: Container + 'static>(target: &Rc<T>, value: &Value) {
    // In `node.left = insert(node.left, key)` the reference exists already, so no cycle is new.
    if value.reference_count() > 1 && holds(&**target, value) {
        return;
    }
    SEARCHES.set(SEARCHES.get().wrapping_add(1));
    let mut search = PathSearch { target: address(target), budget: SEARCH_BUDGET };
    if SEARCHES.get() == 0 || search.may_lead_to_target(value) {
        watch(target.clone());
    }
}

/// Whether `value` is among the first few values of `container`.
#[inline(always)]
fn holds(container: &impl Container, value: &Value) -> bool {
    let mut is_found = false;
    container.visit(&mut |held| {
        is_found |= held.iter().take(SEARCH_BUDGET).any(|it| it.is_same_object(value));
    });
    is_found
}

/// A depth-first search for the target of a store, among what the stored value reaches.
struct PathSearch {
    target: usize,
    /// How many more values may be looked at.
    budget: usize,
}

impl PathSearch {
    /// Returns false only if the search is certain that there is no path.
    fn may_lead_to_target(&mut self, value: &Value) -> bool {
        let Some(container) = value.as_container() else { return false };
        if value.address() == Some(self.target) {
            return true;
        }
        let mut may_lead = false;
        let is_complete =
            container.visit(&mut |held| may_lead = may_lead || self.any_may_lead(held));
        may_lead || !is_complete
    }

    #[inline(always)]
    fn any_may_lead(&mut self, values: &[Value]) -> bool {
        let Some(budget) = self.budget.checked_sub(values.len()) else { return true };
        self.budget = budget;
        values.iter().any(|value| value.is_container() && self.may_lead_to_target(value))
    }
}
