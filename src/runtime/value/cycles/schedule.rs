//! The list of watched containers, and the policy for when to collect.
//!
//! A collection takes time in proportion to the live data that it walks. The next one is due after
//! a proportional number of newly watched containers, or of allocated bytes, so the total cost stays
//! linear while dead cycles are bounded in both number and size.

use std::cell::RefCell;
use std::mem;
use std::rc::{Rc, Weak};

use super::Container;
use super::graph::{self, Survey};
use crate::runtime::value::limits::bytes_allocated;

/// The write barrier must flag at least this many containers between two collections. The number is
/// small because each may hold much memory that `bytes_allocated`, an estimate, does not see.
const SMALLEST_BATCH: usize = 64;
/// After a collection that found garbage, the next is due when this many containers have been
/// flagged for each one that was live.
const BATCH_FACTOR: usize = 2;
/// Replaces `BATCH_FACTOR` after a collection that found no garbage, as while a large structure is
/// being built.
const FRUITLESS_BATCH_FACTOR: usize = 12;

const FEWEST_BYTES: u64 = 8 << 20;
const BYTES_PER_LIVE_CONTAINER: u64 = 512;
const LARGEST_BACKOFF: u64 = 16;

struct Schedule {
    watched: Vec<Weak<dyn Container>>,
    /// A collection is due when `watched` has this length.
    due_at_count: usize,
    /// A collection is also due when `bytes_allocated` reaches this.
    due_at_bytes: u64,
    /// Multiplies the bytes that may be allocated between two collections. It doubles whenever
    /// those bytes start a collection that finds no garbage, which means that the script allocates
    /// much but leaks none.
    backoff: u64,
}

thread_local! {
    static SCHEDULE: RefCell<Schedule> = const {
        RefCell::new(Schedule {
            watched: Vec::new(),
            due_at_count: SMALLEST_BATCH,
            due_at_bytes: FEWEST_BYTES,
            backoff: 1,
        })
    };
}

pub(super) fn watch(container: Rc<dyn Container>) {
    let is_due = SCHEDULE.with_borrow_mut(|schedule| {
        schedule.watched.push(Rc::downgrade(&container));
        schedule.watched.len() >= schedule.due_at_count || schedule.is_due_by_bytes()
    });
    if is_due {
        collect_cycles();
    }
}

/// Frees every cycle on this thread that nothing else refers to.
pub fn collect_cycles() {
    // The thread-local is gone if an engine is dropped as its thread ends.
    let taken = SCHEDULE.try_with(|schedule| mem::take(&mut schedule.borrow_mut().watched));
    let Ok(mut watched) = taken else { return };
    let survey = graph::free_unreachable(&watched);
    watched.retain(|container| container.strong_count() > 0);
    SCHEDULE.with_borrow_mut(|schedule| schedule.plan_next(watched, survey));
}

impl Schedule {
    fn is_due_by_bytes(&self) -> bool {
        bytes_allocated() >= self.due_at_bytes
    }

    fn plan_next(&mut self, watched: Vec<Weak<dyn Container>>, survey: Survey) {
        let Survey { live_size, found_garbage } = survey;
        if found_garbage {
            self.backoff = 1;
        } else if self.is_due_by_bytes() {
            self.backoff = LARGEST_BACKOFF.min(2 * self.backoff);
        }
        let factor = if found_garbage { BATCH_FACTOR } else { FRUITLESS_BATCH_FACTOR };
        let bytes = self.backoff * BYTES_PER_LIVE_CONTAINER * live_size as u64;
        self.due_at_count = watched.len() + SMALLEST_BATCH.max(live_size.saturating_mul(factor));
        self.due_at_bytes = bytes_allocated() + FEWEST_BYTES.max(bytes);
        self.watched = watched;
    }
}
