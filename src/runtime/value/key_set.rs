//! The keys of a map, in insertion order. They are stored apart from the values, so that maps with
//! the same keys, such as the rows of a table, can share them.

use std::mem;
use std::rc::Rc;

use super::hash_index::HashIndex;
use super::{Columns, Value};
use crate::java::text::Fingerprint;

/// Up to this many keys, a linear search is faster than building a hash index.
const LARGEST_UNINDEXED: usize = 8;

#[derive(Clone, Default)]
pub(super) struct KeySet {
    /// The keys by position. A removal leaves `Key::REMOVED`, so that the other keys keep their
    /// positions.
    keys: Vec<Key>,
    /// Finds a key's position from its hash. It is empty while there are few keys.
    index: HashIndex,
    len: u32,
    /// The position of the first remaining key, so that a map used as a queue finds its head in
    /// constant time.
    first: u32,
    /// Whether a key may be found under another spelling: a cell under the number that it spells,
    /// or a column under another letter case. Other maps skip the second search after a miss.
    pub has_aliases: bool,
    /// Whether any key is or was a container, which could be part of a cycle.
    pub has_containers: bool,
    /// The header of the CSV or TSV file, if the map is one of its rows.
    pub columns: Option<Rc<Columns>>,
}

#[derive(Clone)]
pub(super) struct Key {
    /// The hash at the time of insertion. It is stored because a list or map that is a key may
    /// change later.
    pub hash: Fingerprint,
    pub value: Value,
}

impl Key {
    /// No key has this hash, so a search needs no other test for a removed key.
    const REMOVED: Self = Self { hash: Fingerprint::OF_NOTHING, value: Value::NULL };

    #[inline]
    pub fn is_present(&self) -> bool {
        self.hash != Fingerprint::OF_NOTHING
    }
}

impl KeySet {
    pub fn with_capacity(capacity: usize) -> Self {
        Self { keys: Vec::with_capacity(capacity), ..Self::default() }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.len as usize
    }

    pub fn first_position(&self) -> usize {
        self.first as usize
    }

    /// Returns the keys by position, including those that were removed.
    #[inline(always)]
    pub fn by_position(&self) -> &[Key] {
        &self.keys
    }

    pub fn iter(&self) -> impl Iterator<Item = &Value> {
        self.keys.iter().filter(|key| key.is_present()).map(|key| &key.value)
    }

    /// Whether the key at `position` has this hash and passes the equality test `is_key`.
    #[inline(always)]
    pub fn has_at(
        &self,
        position: usize,
        hash: Fingerprint,
        is_key: impl Fn(&Value) -> bool,
    ) -> bool {
        matches!(self.keys.get(position), Some(key) if key.hash == hash && is_key(&key.value))
    }

    #[inline(always)]
    pub fn find(&self, hash: Fingerprint, is_key: impl Fn(&Value) -> bool + Copy) -> Option<usize> {
        if self.keys.len() <= LARGEST_UNINDEXED {
            // `Iterator::position` would not be inlined here.
            for (position, key) in self.keys.iter().enumerate() {
                if key.hash == hash && is_key(&key.value) {
                    return Some(position);
                }
            }
            return None;
        }
        self.index.find(hash.spread(), |position| self.has_at(position, hash, is_key))
    }

    #[inline]
    pub fn push(&mut self, key: Key) {
        self.has_aliases |= key.value.as_data_cell().is_some();
        self.has_containers |= key.value.is_container();
        let (hash, position) = (key.hash, self.keys.len());
        self.keys.push(key);
        self.len += 1;
        if self.index.has_room_for(position) {
            self.index.insert(hash.spread(), position);
        } else if position >= LARGEST_UNINDEXED {
            self.rebuild_index();
        }
    }

    #[inline(never)]
    fn rebuild_index(&mut self) {
        self.index = HashIndex::default();
        if self.keys.len() > LARGEST_UNINDEXED {
            self.index = HashIndex::with_room_for(self.keys.len() - 1);
            for (position, key) in self.keys.iter().enumerate().filter(|it| it.1.is_present()) {
                self.index.insert(key.hash.spread(), position);
            }
        }
    }

    pub fn remove(&mut self, position: usize) -> Option<Key> {
        let key =
            Some(mem::replace(&mut self.keys[position], Key::REMOVED)).filter(Key::is_present)?;
        self.index.remove(key.hash.spread(), position);
        self.len -= 1;
        while self.keys.get(self.first_position()).is_some_and(|key| !key.is_present()) {
            self.first += 1;
        }
        Some(key)
    }

    /// Compacts the keys, and the corresponding `values`, once removed entries outnumber live ones.
    pub fn compact(&mut self, values: &mut Vec<Value>) {
        if self.keys.len() > 2 * self.len() {
            let mut keys = self.keys.iter();
            values.retain(|_| keys.next().is_some_and(Key::is_present));
            self.keys.retain(Key::is_present);
            self.first = 0;
            self.rebuild_index();
        }
    }
}
