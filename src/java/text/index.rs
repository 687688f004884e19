//! Maps UTF-16 indexes to byte offsets in a non-ASCII string.
//!
//! Building a lookup table eagerly would make each `s = s.substring(1)` in a loop index the whole
//! string. So a lookup scans from the nearer end, and the table is built only when the scans have
//! together cost as much as building it.

use std::cell::{Cell, OnceCell};
use std::iter;

use super::surrogate;

/// A scan of at most this many code units is too cheap to count towards building the table.
const SHORT_WALK: usize = 32;

/// A string's UTF-16 index. It is allocated at the first long scan, so most strings pay only for a
/// null pointer.
#[derive(Default)]
pub struct UnitIndex(OnceCell<Box<Lookups>>);

#[derive(Default)]
struct Lookups {
    /// How many code units the long scans have covered so far.
    walked: Cell<usize>,
    table: OnceCell<Table>,
}

/// For each UTF-16 code unit, the byte offset of the character that contains it.
struct Table(Vec<u32>);

pub struct UnitPosition {
    pub byte: usize,
    /// Whether the code unit is the second half of a surrogate pair, in a character such as `😀`.
    pub is_second_half: bool,
}

impl UnitIndex {
    /// The unit at a position in `text`, which has `size` units.
    #[inline(never)]
    pub fn unit(&self, text: &str, size: usize, unit: usize) -> Option<u16> {
        let UnitPosition { byte, is_second_half } = self.locate(text, size, unit);
        surrogate::units(&text[byte..]).nth(is_second_half.into())
    }

    /// Where a unit starts in `text`, which has `size` units, or the end if there is no such unit.
    pub fn locate(&self, text: &str, size: usize, unit: usize) -> UnitPosition {
        let (from_start, from_end) = (unit, size.saturating_sub(unit));
        let byte_and_previous = if from_end == 0 {
            None
        } else if let Some(Table(table)) = self.table(text, size, from_start.min(from_end)) {
            Some((table[unit], unit.checked_sub(1).map(|previous| table[previous])))
        } else {
            walk(text, from_start, from_end)
        };
        let (byte, previous) = byte_and_previous.unwrap_or((text.len() as u32, None));
        UnitPosition { byte: byte as usize, is_second_half: previous == Some(byte) }
    }

    /// The table, or `None` while a walk of `distance` units is still the cheaper way.
    fn table(&self, text: &str, size: usize, distance: usize) -> Option<&Table> {
        if distance <= SHORT_WALK {
            return self.0.get()?.table.get();
        }
        let Lookups { walked, table } = &**self.0.get_or_init(Box::default);
        walked.set(walked.get().saturating_add(distance));
        (walked.get() > size).then(|| table.get_or_init(|| Table(starts(text, 0).collect())))
    }

    /// Updates the table after an append, which made the text `text`.
    #[inline(always)]
    pub fn grow(&mut self, text: &impl AsRef<str>) {
        if let Some(table) = self.0.get_mut().and_then(|lookups| lookups.table.get_mut()) {
            table.catch_up(text.as_ref());
        }
    }
}

impl Table {
    /// Extends the table to cover text that was appended. The last character is indexed again,
    /// because it may have been a lone surrogate that the new text completed.
    fn catch_up(&mut self, text: &str) {
        let last = self.0.last().copied().unwrap_or(0);
        while self.0.pop_if(|start| *start == last).is_some() {}
        self.0.extend(starts(text, last as usize));
    }
}

/// Finds the byte offsets of a code unit and of the one before it without the table, by scanning
/// from the nearer end.
fn walk(text: &str, from_start: usize, from_end: usize) -> Option<(u32, Option<u32>)> {
    if from_start <= from_end {
        let mut starts = starts(text, 0);
        let previous = from_start.checked_sub(1).and_then(|previous| starts.nth(previous));
        Some((starts.next()?, previous))
    } else {
        let mut starts = starts(text, 0).rev();
        Some((starts.nth(from_end - 1)?, starts.next()))
    }
}

/// Yields, for each code unit from byte `from` onwards, the byte offset of its character.
fn starts(text: &str, from: usize) -> impl DoubleEndedIterator<Item = u32> {
    text[from..].char_indices().flat_map(move |(offset, character)| {
        iter::repeat_n((from + offset) as u32, surrogate::width(character))
    })
}
