//! Finds the bytes of a UTF-16 unit in text that is not all ASCII.
//!
//! A table of every unit would make `s = s.substring(1)` index all of `s` at each turn. So a unit is
//! found by walking from the nearer end, until that has cost as much as the table would.

use std::cell::{Cell, OnceCell};
use std::iter;

use super::surrogate;

/// A walk of at most this many units is too cheap to be worth counting.
const SHORT_WALK: usize = 32;

/// Allocated at the first long walk, so that most strings spend only a null pointer on it.
#[derive(Default)]
pub struct UnitIndex(OnceCell<Box<Lookups>>);

#[derive(Default)]
struct Lookups {
    /// How many units have been walked so far.
    walked: Cell<usize>,
    table: OnceCell<Table>,
}

/// For each unit, the first byte of its character.
struct Table(Vec<u32>);

pub struct Position {
    pub byte: usize,
    /// Whether the unit is the second of the two that a character such as `😀` has.
    pub is_second_half: bool,
}

impl UnitIndex {
    /// The unit at a position in `text`, which has `size` units.
    #[inline(never)]
    pub fn unit(&self, text: &str, size: usize, unit: usize) -> Option<u16> {
        let Position { byte, is_second_half } = self.locate(text, size, unit);
        surrogate::units(&text[byte..]).nth(is_second_half.into())
    }

    /// Where a unit starts in `text`, which has `size` units, or the end if there is no such unit.
    pub fn locate(&self, text: &str, size: usize, unit: usize) -> Position {
        let (from_start, from_end) = (unit, size.saturating_sub(unit));
        let byte_and_previous = if from_end == 0 {
            None
        } else if let Some(Table(table)) = self.table(text, size, from_start.min(from_end)) {
            Some((table[unit], unit.checked_sub(1).map(|previous| table[previous])))
        } else {
            walk(text, from_start, from_end)
        };
        let (byte, previous) = byte_and_previous.unwrap_or((text.len() as u32, None));
        Position { byte: byte as usize, is_second_half: previous == Some(byte) }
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
    #[inline]
    pub fn grow(&mut self, text: &str) {
        if let Some(table) = self.0.get_mut().and_then(|lookups| lookups.table.get_mut()) {
            table.catch_up(text);
        }
    }
}

impl Table {
    /// Enters the last character again, since it may have been half a pair that is now whole.
    fn catch_up(&mut self, text: &str) {
        let last = self.0.last().copied().unwrap_or(0);
        while self.0.pop_if(|start| *start == last).is_some() {}
        self.0.extend(starts(text, last as usize));
    }
}

/// What the table would hold for a unit and for the one before it.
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

/// The first byte of the character of each unit, from the byte `from` on.
fn starts(text: &str, from: usize) -> impl DoubleEndedIterator<Item = u32> {
    text[from..].char_indices().flat_map(move |(offset, character)| {
        iter::repeat_n((from + offset) as u32, surrogate::width(character))
    })
}
