//! Where the groups of a match lie.

use std::ops::Range;

/// Stands for a position that has not been noted.
pub(super) const UNSET: usize = usize::MAX;

/// The byte ranges of a match and its groups. Reusing one saves an allocation for each match.
#[derive(Clone, Debug, Default)]
pub struct Groups {
    /// The start and the end of each group in turn, and then whatever else a search has noted.
    pub(super) marks: Vec<usize>,
    count: usize,
}

impl Groups {
    /// Group 0 is the whole match. `None` if there is no such group, or it took no part.
    #[inline]
    pub fn get(&self, index: usize) -> Option<Range<usize>> {
        let &[start, end] = self.marks.as_chunks().0.get(index).filter(|_| index < self.count)?;
        (start != UNSET).then_some(start..end)
    }

    /// How many groups the pattern has, counting group 0.
    pub fn count(&self) -> usize {
        self.count
    }

    #[inline]
    pub(super) fn reset(&mut self, group_count: usize, mark_count: usize) {
        self.count = group_count;
        self.marks.clear();
        self.marks.resize(mark_count, UNSET);
    }

    pub(super) fn set_whole(&mut self, whole: Range<usize>) {
        self.marks[..2].copy_from_slice(&[whole.start, whole.end]);
    }
}
