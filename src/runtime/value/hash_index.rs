//! The hash table that finds the position of a key in a [`KeySet`](super::key_set::KeySet).
//!
//! It uses open addressing with linear probing. A slot holds a position in its low bits and part of
//! the key's hash in the rest, so a lookup reads one cache line of the table and seldom looks at a
//! key that does not match. `hashbrown` keeps those two in separate arrays.

/// No slot in use has either value, because positions are below half the number of slots.
const EMPTY: u32 = u32::MAX;
const TOMBSTONE: u32 = u32::MAX - 1;

/// The number of slots is zero or a power of two.
#[derive(Clone, Default)]
pub(super) struct HashIndex {
    slots: Box<[u32]>,
}

impl HashIndex {
    /// An empty table for the positions up to and including `position`.
    pub fn with_room_for(position: usize) -> Self {
        Self { slots: vec![EMPTY; (2 * (position + 1)).next_power_of_two().max(8)].into() }
    }

    /// Each position is inserted once, so this also keeps half of the slots empty.
    #[inline]
    pub fn has_room_for(&self, position: usize) -> bool {
        position < self.slots.len() / 2
    }

    /// The position that was inserted with this hash and passes the test.
    #[inline(always)]
    pub fn find(&self, hash: u64, is_wanted: impl Fn(usize) -> bool) -> Option<usize> {
        self.find_slot(hash, is_wanted).map(|(_, position)| position)
    }

    #[inline]
    pub fn insert(&mut self, hash: u64, position: usize) {
        let mask = self.slots.len() - 1;
        let mut at = hash as usize & mask;
        while self.slots[at] < TOMBSTONE {
            at = (at + 1) & mask;
        }
        self.slots[at] = tag(hash, mask) | position as u32;
    }

    pub fn remove(&mut self, hash: u64, position: usize) {
        if let Some((at, _)) = self.find_slot(hash, |found| found == position) {
            self.slots[at] = TOMBSTONE;
        }
    }

    #[inline(always)]
    fn find_slot(&self, hash: u64, is_wanted: impl Fn(usize) -> bool) -> Option<(usize, usize)> {
        let mask = self.slots.len().checked_sub(1)?;
        let (mut at, tag) = (hash as usize & mask, tag(hash, mask));
        while self.slots[at] != EMPTY {
            // Unless the tags are equal, this has high bits set and is no position.
            let position = (self.slots[at] ^ tag) as usize;
            if position <= mask / 2 && is_wanted(position) {
                return Some((at, position));
            }
            at = (at + 1) & mask;
        }
        None
    }
}

/// The bits of the hash that a slot has room for beside a position.
#[inline(always)]
fn tag(hash: u64, mask: usize) -> u32 {
    (hash >> 32) as u32 & !(mask as u32)
}
