//! The positions of a match's capture groups.

use std::ops::Range;

/// The sentinel for a slot in which no position has been saved.
pub(super) const UNSET: usize = usize::MAX;

/// The byte ranges of a match and its capture groups. Callers reuse a `Groups` between searches to
/// avoid an allocation per match.
#[derive(Clone, Debug, Default)]
pub struct Groups {
    /// Saved positions: the start and end of each group, followed by the backtracker's scratch
    /// slots.
    pub(super) slots: Vec<usize>,
    count: usize,
}

impl Groups {
    /// The range of group `index`, where group 0 is the whole match. Returns `None` if the group
    /// does not exist or did not participate in the match.
    #[inline]
    pub fn get(&self, index: usize) -> Option<Range<usize>> {
        let &[start, end] = self.slots.as_chunks().0.get(index).filter(|_| index < self.count)?;
        (start != UNSET).then_some(start..end)
    }

    /// How many groups the pattern has, counting group 0.
    pub fn count(&self) -> usize {
        self.count
    }

    #[inline]
    pub(super) fn reset(&mut self, group_count: usize, slot_count: usize) {
        self.count = group_count;
        self.slots.clear();
        self.slots.resize(slot_count, UNSET);
    }

    pub(super) fn set_whole(&mut self, whole: Range<usize>) {
        self.slots[..2].copy_from_slice(&[whole.start, whole.end]);
    }
}
