//! Interning of cells, for a script that keeps its rows, as it must to sort them.
//!
//! A string takes 64 bytes however short it is, and most columns repeat a few values. Sharing one
//! string among equal cells of a column cuts the memory of such a table to about half. A shared
//! cell names the line where its text first appeared, so sharing starts only in a long file.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;

use super::cells::RawRow;
use crate::java::text::{Origin, Str};
use crate::runtime::value::Value;

/// How many rows are read between two checks of whether the script keeps them.
const ROWS_PER_CHECK: u64 = 4096;
const SLOTS: usize = 1 << 16;
/// A column is left out once its misses exceed its hits by this many. Its cells, such as ids, would
/// only evict those that do repeat.
const MOST_NET_MISSES: u32 = 1 << 14;

#[derive(Default)]
pub struct CellSharing {
    /// The cells of the row at the last check. If others still hold most of them, rows are being kept.
    probe: Vec<Str>,
    /// A direct-mapped cache of cells with their hashes. It is empty until sharing starts.
    slots: Vec<Option<(u64, Str)>>,
    /// For each column, its misses less its hits.
    net_misses: Vec<u32>,
}

impl CellSharing {
    /// The cells at `positions` in `row`, which is the `number`th of its file. Null stands for a
    /// cell that the row lacks.
    #[inline]
    pub fn cells(
        &mut self,
        row: &RawRow,
        number: u64,
        positions: impl Iterator<Item = usize>,
        origin: Origin,
    ) -> Vec<Value> {
        if !self.slots.is_empty() {
            self.net_misses.resize(self.net_misses.len().max(row.len()), 0);
            return positions.map(|position| self.shared(row, position, origin).into()).collect();
        }
        let cells = positions.map(|position| row.cell(position, origin));
        if !number.is_multiple_of(ROWS_PER_CHECK) {
            return cells.map(Value::from).collect();
        }
        // A script may have replaced some cells of the rows that it keeps.
        let kept = self.probe.drain(..).map(|cell| if cell.reference_count() > 1 { 1 } else { -1 });
        if kept.sum::<i64>() > 0 {
            self.slots = vec![None; SLOTS];
        }
        cells.inspect(|cell| self.probe.extend(cell.clone())).map(Value::from).collect()
    }

    #[inline]
    fn shared(&mut self, row: &RawRow, position: usize, origin: Origin) -> Option<Str> {
        let net_misses = self.net_misses.get_mut(position)?;
        if *net_misses > MOST_NET_MISSES {
            return row.cell(position, origin);
        }
        let text = row.text(position)?;
        let hash = FixedState::with_seed(position as u64).hash_one(text.as_bytes());
        match &mut self.slots[hash as usize % SLOTS] {
            Some((known, cell)) if *known == hash && **cell == *text => {
                *net_misses = net_misses.saturating_sub(1);
                Some(cell.clone())
            }
            slot => {
                *net_misses += 1;
                Some(slot.insert((hash, row.cell(position, origin)?)).1.clone())
            }
        }
    }
}
