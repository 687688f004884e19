//! The places from which a search has already failed, so that it need not try them again.
//!
//! `(a+)+b` can share `aaaa…` among its rounds in countless ways, but they all pass through the
//! same few pairs of a step and a position.

use std::ops::RangeInclusive;

use foldhash::HashMap;

/// With this many words of bits it starts afresh, which costs time but bounds the memory.
const CAPACITY: usize = 3 << 20;

#[derive(Default)]
pub struct DeadEnds {
    /// One bit for each position, by the step and the position's 64th part.
    bits: HashMap<(usize, usize), u64>,
    /// For a step such as `.*`, the latest stretch of text in which every end has been tried.
    stretches: HashMap<usize, RangeInclusive<usize>>,
}

impl DeadEnds {
    pub fn contains(&self, step: usize, at: usize) -> bool {
        self.stretches.get(&step).is_some_and(|stretch| stretch.contains(&at))
            || self.bits.get(&(step, at / 64)).is_some_and(|word| word >> (at % 64) & 1 == 1)
    }

    pub fn insert(&mut self, step: usize, at: usize) {
        if self.bits.len() == CAPACITY {
            self.bits.clear();
        }
        *self.bits.entry((step, at / 64)).or_default() |= 1 << (at % 64);
    }

    /// Where a run from `at` would enter the stretch that it has already failed in.
    pub fn stretch_ahead(&self, step: usize, at: usize) -> Option<usize> {
        self.stretches.get(&step).map(|stretch| *stretch.start()).filter(|&start| start > at)
    }

    /// Adds the stretch from `start` to `end`, which may be where the known one starts.
    pub fn insert_stretch(&mut self, step: usize, start: usize, end: usize) {
        let known = self.stretches.entry(step).or_insert(end..=end);
        *known = start..=if *known.start() == end { *known.end() } else { end };
    }
}
