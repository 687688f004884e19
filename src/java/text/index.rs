//! Finds the bytes of a UTF-16 unit in text that is not all ASCII.
//!
//! A table of every unit would make `s = s.substring(1)` index all of `s` at each turn. So a unit is
//! found by walking from the nearer end, until that has cost as much as the table would.

use std::cell::{Cell, OnceCell};
use std::iter;

use super::surrogate;

pub struct UnitIndex {
    size: u32,
    walked: Cell<u32>,
    /// Boxed so that the many strings without it stay small.
    table: OnceCell<Box<Table>>,
}

/// For each unit, the first byte of its character.
struct Table(Vec<u32>);

pub struct Position {
    pub byte: usize,
    /// Whether the unit is the second of the two that a character such as `😀` has.
    pub is_second_half: bool,
}

impl UnitIndex {
    #[inline]
    pub fn new(size: usize) -> Self {
        Self { size: size as u32, walked: Cell::new(0), table: OnceCell::new() }
    }

    #[inline]
    pub fn size(&self) -> usize {
        self.size as usize
    }

    #[inline(never)]
    pub fn unit(&self, text: &str, unit: usize) -> Option<u16> {
        let Position { byte, is_second_half } = self.locate(text, unit);
        surrogate::units(&text[byte..]).nth(is_second_half.into())
    }

    /// Where a unit lies, or the end of the text if there is no such unit.
    pub fn locate(&self, text: &str, unit: usize) -> Position {
        let (from_start, from_end) = (unit, self.size().saturating_sub(unit));
        let walked = self.walked.get() as usize + from_start.min(from_end);
        let byte_and_previous = if from_end == 0 {
            None
        } else if walked <= self.size() && self.table.get().is_none() {
            self.walked.set(walked as u32);
            walk(text, from_start, from_end)
        } else {
            let table = self.table.get_or_init(|| Box::new(Table(starts(text, 0).collect())));
            Some((table.0[unit], unit.checked_sub(1).map(|previous| table.0[previous])))
        };
        let (byte, previous) = byte_and_previous.unwrap_or((text.len() as u32, None));
        Position { byte: byte as usize, is_second_half: previous == Some(byte) }
    }

    /// Takes note that the text has become `text` by gaining some units.
    #[inline]
    pub fn grow(&mut self, units: usize, text: &str) {
        self.size += units as u32;
        if let Some(table) = self.table.get_mut() {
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
