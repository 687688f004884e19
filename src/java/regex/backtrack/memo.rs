//! Memoizes the states from which a search has already failed, so that they are not explored again.
//!
//! `(a+)+b` can split `aaaa…` between its iterations in exponentially many ways, but all of them
//! pass through the same few (step, position) pairs.

use std::ops::RangeInclusive;

use foldhash::HashMap;

/// The bitset is cleared when it has this many words, which bounds memory at the cost of some
/// repeated work.
const CAPACITY: usize = 3 << 20;

#[derive(Default)]
pub struct FailureMemo {
    /// A sparse bitset of failed states, keyed by (step, position / 64).
    bits: HashMap<(usize, usize), u64>,
    /// For each step that is an unbounded run, such as `.*`, the most recent range of positions
    /// from all of which it has failed.
    failed_ranges: HashMap<usize, RangeInclusive<usize>>,
}

impl FailureMemo {
    pub fn contains(&self, step: usize, at: usize) -> bool {
        self.failed_ranges.get(&step).is_some_and(|range| range.contains(&at))
            || self.bits.get(&(step, at / 64)).is_some_and(|word| word >> (at % 64) & 1 == 1)
    }

    pub fn insert(&mut self, step: usize, at: usize) {
        if self.bits.len() == CAPACITY {
            self.bits.clear();
        }
        *self.bits.entry((step, at / 64)).or_default() |= 1 << (at % 64);
    }

    /// The start of the failed range for `step`, if it is after `at`. A run from `at` need not try
    /// to end there or beyond.
    pub fn failed_range_ahead(&self, step: usize, at: usize) -> Option<usize> {
        self.failed_ranges.get(&step).map(|range| *range.start()).filter(|&start| start > at)
    }

    /// Records that the run at `step` fails from every position in `start..=end`. This merges with
    /// the recorded range if that begins at `end`, and otherwise replaces it.
    pub fn insert_range(&mut self, step: usize, start: usize, end: usize) {
        let known = self.failed_ranges.entry(step).or_insert(end..=end);
        *known = start..=if *known.start() == end { *known.end() } else { end };
    }
}
