//! Where the groups of a match lie.

use std::ops::Range;

use regex_automata::util::primitives::NonMaxUsize;

/// One end of a group, if the group took part.
pub(super) type Slot = Option<NonMaxUsize>;

/// The byte ranges of a match and its groups. Reusing one saves an allocation for each match.
#[derive(Clone, Debug, Default)]
pub struct Groups {
    /// The start and the end of each group in turn, as `regex-automata` fills them in.
    pub(super) slots: Vec<Slot>,
}

impl Groups {
    /// Group 0 is the whole match. `None` if there is no such group, or it took no part.
    #[inline]
    pub fn get(&self, index: usize) -> Option<Range<usize>> {
        let [start, end] = *self.slots.as_chunks().0.get(index)?;
        Some(start?.get()..end?.get())
    }

    /// How many groups the pattern has, counting group 0.
    pub fn count(&self) -> usize {
        self.slots.len() / 2
    }

    #[inline]
    pub(super) fn reset(&mut self, count: usize) {
        self.slots.clear();
        self.slots.resize(count * 2, None);
    }

    pub(super) fn set(&mut self, index: usize, range: Range<usize>) {
        if let Some(pair) = self.slots.as_chunks_mut().0.get_mut(index) {
            *pair = [range.start, range.end].map(NonMaxUsize::new);
        }
    }
}
