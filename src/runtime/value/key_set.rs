//! The keys of a map, in the order of insertion. They are apart from its values, so that records
//! which were made alike, such as the rows of a table, can share one set of them.

use std::rc::Rc;

use hashbrown::HashTable;

use super::{Columns, Value};
use crate::java::text::Fingerprint;

/// Up to this many keys, a search from the start is quicker than an index is to build.
const LARGEST_UNINDEXED: usize = 8;

#[derive(Clone, Default)]
pub(super) struct KeySet {
    /// A removal leaves a hole, so that the other keys keep their positions.
    keys: Vec<Option<Key>>,
    /// The positions by hash, or empty while they are few.
    index: HashTable<u32>,
    len: u32,
    /// Only holes lie before this position, so a map used as a queue finds its head at once.
    first: u32,
    /// Whether a key may be found under another spelling: a cell under the number that it spells,
    /// or a column under another letter case. Other maps skip the second search after a miss.
    pub has_aliases: bool,
    /// Set in the rows of a CSV or TSV file.
    pub columns: Option<Rc<Columns>>,
}

#[derive(Clone)]
pub(super) struct Key {
    /// Kept because a list or map that is a key may change afterwards.
    pub hash: Fingerprint,
    pub value: Value,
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

    /// The key or the hole at each position.
    #[inline(always)]
    pub fn by_position(&self) -> &[Option<Key>] {
        &self.keys
    }

    pub fn iter(&self) -> impl Iterator<Item = &Value> {
        self.keys.iter().flatten().map(|key| &key.value)
    }

    /// `is_key` tells whether a key that has the right hash is the one.
    #[inline(always)]
    pub fn has_at(
        &self,
        position: usize,
        hash: Fingerprint,
        is_key: impl Fn(&Value) -> bool,
    ) -> bool {
        matches!(self.keys.get(position), Some(Some(key)) if key.hash == hash && is_key(&key.value))
    }

    #[inline(always)]
    pub fn find(&self, hash: Fingerprint, is_key: impl Fn(&Value) -> bool + Copy) -> Option<usize> {
        if self.keys.len() <= LARGEST_UNINDEXED {
            return (0..self.keys.len()).find(|&position| self.has_at(position, hash, is_key));
        }
        // With `find`, the compiler would leave a call in this loop.
        for &position in self.index.iter_hash(hash.spread()) {
            if self.has_at(position as usize, hash, is_key) {
                return Some(position as usize);
            }
        }
        None
    }

    #[inline]
    pub fn push(&mut self, key: Key) {
        self.has_aliases |= key.value.as_data_cell().is_some();
        self.keys.push(Some(key));
        self.len += 1;
        match self.keys.len() - 1 {
            ..LARGEST_UNINDEXED => {}
            LARGEST_UNINDEXED => self.rebuild_index(),
            last => self.add_to_index(last),
        }
    }

    fn add_to_index(&mut self, position: usize) {
        let hash_at = |position: usize| self.keys[position].as_ref().map(|it| it.hash.spread());
        if let Some(hash) = hash_at(position) {
            let rehash = |&position: &u32| hash_at(position as usize).unwrap_or_default();
            self.index.insert_unique(hash, position as u32, rehash);
        }
    }

    fn rebuild_index(&mut self) {
        self.index = HashTable::new();
        if self.keys.len() > LARGEST_UNINDEXED {
            self.index = HashTable::with_capacity(self.keys.len());
            (0..self.keys.len()).for_each(|position| self.add_to_index(position));
        }
    }

    pub fn remove(&mut self, position: usize) -> Option<Key> {
        let key = self.keys[position].take()?;
        if let Ok(indexed) = self.index.find_entry(key.hash.spread(), |&at| at == position as u32) {
            indexed.remove();
        }
        self.len -= 1;
        while let Some(None) = self.keys.get(self.first_position()) {
            self.first += 1;
        }
        Some(key)
    }

    /// Closes the holes if they outnumber the keys, and the same ones in `values`.
    pub fn tidy(&mut self, values: &mut Vec<Value>) {
        if self.keys.len() > 2 * self.len() {
            let mut keys = self.keys.iter();
            values.retain(|_| keys.next().is_some_and(Option::is_some));
            self.keys.retain(Option::is_some);
            self.first = 0;
            self.rebuild_index();
        }
    }
}
