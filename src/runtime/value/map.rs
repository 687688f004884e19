//! Maps, which keep their entries in the order of insertion and remove one in constant time.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use hashbrown::HashTable;

use super::cycles::{Container, note_store};
use super::key::{hash_key, hash_simple_key, is_same_key};
use super::limits::{check_size, count_work};
use super::{Result, Value};
use crate::java::text::{Fingerprint, Str};

/// Up to this many entries, a search from the start is quicker than an index is to build.
const LARGEST_UNINDEXED: usize = 8;

#[derive(Clone, Default)]
pub struct Map(pub(super) Rc<Contents>);

#[derive(Default)]
pub(super) struct Contents {
    table: RefCell<Table>,
}

#[derive(Clone, Default)]
struct Table {
    /// In the order of insertion. A removal leaves a hole.
    entries: Vec<Option<Entry>>,
    /// The positions of the entries by hash, or empty while they are few.
    index: HashTable<u32>,
    len: u32,
    /// Only holes lie before this position, so a map used as a queue finds its head at once.
    first: u32,
    /// Where the last search ended, since a store usually follows a read of the same key.
    last_found: Cell<u32>,
    /// Counts changes to the set of keys, which spoil a walk.
    version: u32,
}

#[derive(Clone)]
struct Entry {
    /// Kept because a list or map that is a key may change afterwards.
    hash: Fingerprint,
    key: Value,
    value: Value,
}

/// A key that is looked for again and again, as `price` is by `orders.map{ it.price }`.
pub struct ConstantKey {
    text: Str,
    hash: Fingerprint,
    last_position: Cell<usize>,
}

impl ConstantKey {
    pub fn new(text: &Str) -> Self {
        Self { text: text.clone(), hash: text.fingerprint(), last_position: Cell::new(0) }
    }
}

impl Map {
    pub fn with_capacity(capacity: usize) -> Self {
        Self::of(Table { entries: Vec::with_capacity(capacity), ..Table::default() })
    }

    fn of(table: Table) -> Self {
        Self(Rc::new(Contents { table: RefCell::new(table) }))
    }

    /// A new map with the same entries.
    pub fn copy(&self) -> Self {
        Self::of(self.0.table.borrow().clone())
    }

    pub fn len(&self) -> usize {
        self.0.table.borrow().len as usize
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Fails only for a key that is too deep to hash.
    #[inline(always)]
    pub fn get(&self, key: &Value) -> Result<Option<Value>> {
        let hash = hash_key(key)?;
        if hash.is_exact() { Ok(self.get_exact(hash)) } else { self.get_compared(hash, key) }
    }

    /// Looks at the value under a key where it lies, if this map has it at the same position as
    /// the last one did. Records that were made alike have their keys in the same order.
    #[inline(always)]
    pub fn look_at<T>(
        &self,
        key: &ConstantKey,
        look: impl FnOnce(&Value) -> Option<T>,
    ) -> Option<T> {
        let table = self.0.table.try_borrow().ok()?;
        let entry = table.entries.get(key.last_position.get())?.as_ref()?;
        let is_key = entry.hash == key.hash
            && (key.hash.is_exact() || entry.key.as_string()?.is_same(&key.text));
        if is_key { look(&entry.value) } else { None }
    }

    /// The value under a key, whose position is then remembered for `look_at`.
    pub fn get_and_remember(&self, key: &ConstantKey) -> Option<Value> {
        let table = self.0.table.borrow();
        let is_key = |held: &Value| key.hash.is_exact() || held.as_string() == Some(&key.text);
        let (position, entry) = table.find(key.hash, is_key)?;
        key.last_position.set(position);
        Some(entry.value.clone())
    }

    /// A new map with the same keys, and with other values, which are asked for in order.
    #[inline]
    pub fn copy_with<E>(
        &self,
        mut value_at: impl FnMut(usize) -> std::result::Result<Value, E>,
    ) -> std::result::Result<Self, E> {
        let mut table = self.0.table.borrow().clone();
        for (position, entry) in table.entries.iter_mut().flatten().enumerate() {
            entry.value.overwrite(value_at(position)?);
        }
        Ok(Self::of(table))
    }

    /// It makes no call, and so saves no registers.
    #[inline(never)]
    fn get_exact(&self, hash: Fingerprint) -> Option<Value> {
        self.0.table.borrow().find(hash, |_| true).map(|(_, entry)| entry.value.clone())
    }

    #[inline(never)]
    fn get_compared(&self, hash: Fingerprint, key: &Value) -> Result<Option<Value>> {
        match self.0.table.borrow().find(hash, |held| is_same_key(key, held)) {
            Some((_, entry)) => Ok(Some(entry.value.clone())),
            // The comparison may have been cut short by a limit, which this reports.
            None => count_work(1).map(|()| None),
        }
    }

    /// Lets `change` alter a value where it lies, if its key is there and is a string or an int.
    #[inline(always)]
    pub fn change_at(
        &self,
        key: &Value,
        change: impl FnOnce(&mut Value) -> Option<()>,
    ) -> Option<()> {
        change(self.0.table.try_borrow_mut().ok()?.value_at_simple(key)?)
    }

    /// Likewise stores over a value. Otherwise it gives the new one back.
    #[inline(always)]
    pub fn replace(&self, key: &Value, mut value: Value) -> Option<Value> {
        note_store(&self.0, &value);
        let swap = |old: &mut Value| {
            std::mem::swap(old, &mut value);
            Some(())
        };
        self.change_at(key, swap).is_none().then_some(value)
    }

    pub fn insert(&self, key: Value, value: Value) -> Result<()> {
        note_store(&self.0, &key);
        note_store(&self.0, &value);
        self.insert_while_new(key, value)
    }

    /// Inserts into a map that nothing else holds yet, which therefore can't be part of a cycle.
    #[inline]
    pub fn insert_while_new(&self, key: Value, value: Value) -> Result<()> {
        let hash = hash_key(&key)?;
        // Comparing keys may read this very map, so the search ends before the change begins.
        let found = self.0.table.borrow().find_again(hash, is_key(hash, &key));
        let mut table = self.0.table.borrow_mut();
        match found.and_then(|position| table.entries[position].as_mut()) {
            Some(entry) => entry.value.overwrite(value),
            None => table.push(Entry { hash, key, value })?,
        }
        Ok(())
    }

    pub fn remove(&self, key: &Value) -> Result<Option<Value>> {
        let hash = hash_key(key)?;
        let found =
            self.0.table.borrow().find(hash, is_key(hash, key)).map(|(position, _)| position);
        let removed = found.and_then(|position| self.0.table.borrow_mut().remove(position));
        count_work(1)?;
        Ok(removed.map(|entry| entry.value))
    }

    /// Inserts every entry of `other`, which may be this very map.
    pub fn extend(&self, other: &Self) -> Result<()> {
        other.entries().try_for_each(|(key, value)| self.insert(key, value))
    }

    /// The entries in order. No borrow is held between them, so script code may run meanwhile.
    pub fn entries(&self) -> Entries {
        let table = self.0.table.borrow();
        Entries { map: self.clone(), position: table.first as usize, version: table.version }
    }
}

/// The test of whether a key that has the right hash is this one.
#[inline(always)]
fn is_key(hash: Fingerprint, key: &Value) -> impl Fn(&Value) -> bool + Copy {
    move |held| hash.is_exact() || is_same_key(key, held)
}

impl Table {
    #[inline(always)]
    fn entry_if_match(
        &self,
        position: usize,
        hash: Fingerprint,
        is_key: impl Fn(&Value) -> bool + Copy,
    ) -> Option<(usize, &Entry)> {
        let entry = self.entries.get(position)?.as_ref()?;
        (entry.hash == hash && is_key(&entry.key)).then_some((position, entry))
    }

    #[inline(always)]
    fn find(
        &self,
        hash: Fingerprint,
        is_key: impl Fn(&Value) -> bool + Copy,
    ) -> Option<(usize, &Entry)> {
        if self.entries.len() <= LARGEST_UNINDEXED {
            return (0..self.entries.len()).find_map(|at| self.entry_if_match(at, hash, is_key));
        }
        for &position in self.index.iter_hash(hash.spread()) {
            if let Some(found) = self.entry_if_match(position as usize, hash, is_key) {
                self.last_found.set(position);
                return Some(found);
            }
        }
        None
    }

    #[inline(always)]
    fn find_again(
        &self,
        hash: Fingerprint,
        is_key: impl Fn(&Value) -> bool + Copy,
    ) -> Option<usize> {
        match self.entry_if_match(self.last_found.get() as usize, hash, is_key) {
            Some((position, _)) => Some(position),
            None => Some(self.find(hash, is_key)?.0),
        }
    }

    /// Comparing a string or an int reads no map, so it can be done while this one is being changed.
    #[inline(never)]
    fn value_at_simple(&mut self, key: &Value) -> Option<&mut Value> {
        let hash = hash_simple_key(key)?;
        let is_key = |held: &Value| hash.is_exact() || held.as_string() == key.as_string();
        let position = self.find_again(hash, is_key)?;
        Some(&mut self.entries.get_mut(position)?.as_mut()?.value)
    }

    #[inline]
    fn push(&mut self, entry: Entry) -> Result<()> {
        check_size::<Entry>(self.entries.len() + 1)?;
        self.entries.push(Some(entry));
        self.len += 1;
        self.version = self.version.wrapping_add(1);
        match self.entries.len() - 1 {
            ..LARGEST_UNINDEXED => {}
            LARGEST_UNINDEXED => self.rebuild_index(),
            last => self.add_to_index(last),
        }
        Ok(())
    }

    fn add_to_index(&mut self, position: usize) {
        let hash_at = |position: usize| self.entries[position].as_ref().map(|it| it.hash.spread());
        if let Some(hash) = hash_at(position) {
            let rehash = |&position: &u32| hash_at(position as usize).unwrap_or_default();
            self.index.insert_unique(hash, position as u32, rehash);
        }
    }

    fn rebuild_index(&mut self) {
        self.index = HashTable::new();
        if self.entries.len() > LARGEST_UNINDEXED {
            self.index = HashTable::with_capacity(self.entries.len());
            (0..self.entries.len()).for_each(|position| self.add_to_index(position));
        }
    }

    fn remove(&mut self, position: usize) -> Option<Entry> {
        let entry = self.entries[position].take()?;
        if let Ok(indexed) = self.index.find_entry(entry.hash.spread(), |&at| at == position as u32)
        {
            indexed.remove();
        }
        self.len -= 1;
        self.version = self.version.wrapping_add(1);
        if self.entries.len() > 2 * self.len as usize {
            self.entries.retain(Option::is_some);
            self.first = 0;
            self.rebuild_index();
        }
        while let Some(None) = self.entries.get(self.first as usize) {
            self.first += 1;
        }
        Some(entry)
    }
}

/// A walk over a map.
pub struct Entries {
    map: Map,
    position: usize,
    version: u32,
}

impl Entries {
    /// Whether keys have been added or removed since the walk began.
    pub fn is_spoilt(&self) -> bool {
        self.map.0.table.borrow().version != self.version
    }
}

impl Iterator for Entries {
    type Item = (Value, Value);

    fn next(&mut self) -> Option<Self::Item> {
        let table = self.map.0.table.borrow();
        loop {
            let entry = table.entries.get(self.position)?;
            self.position += 1;
            if let Some(entry) = entry {
                return Some((entry.key.clone(), entry.value.clone()));
            }
        }
    }
}

impl Container for Contents {
    fn visit(&self, visit: &mut dyn FnMut(&Value)) {
        let Ok(table) = self.table.try_borrow() else { return };
        for entry in table.entries.iter().flatten() {
            visit(&entry.key);
            visit(&entry.value);
        }
    }

    fn clear(&self) {
        self.table.take();
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded(200))]

        #[test]
        fn a_map_agrees_with_a_list_of_pairs(
            steps in prop::collection::vec((any::<bool>(), 0..40_i32, any::<i32>()), 0..300)
        ) {
            let (map, mut model) = (Map::default(), Vec::<(i32, i32)>::new());
            for (is_insertion, key, value) in steps {
                let position = model.iter().position(|pair| pair.0 == key);
                let found = map.get(&key.into()).unwrap().and_then(|value| value.as_int());
                prop_assert_eq!(found, position.map(|position| model[position].1));
                match (is_insertion, position) {
                    (true, Some(position)) => model[position].1 = value,
                    (true, None) => model.push((key, value)),
                    (false, _) => model.retain(|pair| pair.0 != key),
                }
                if is_insertion {
                    map.insert(key.into(), value.into()).unwrap();
                } else {
                    map.remove(&key.into()).unwrap();
                }
                let pairs = map.entries().map(|(k, v)| (k.as_int().unwrap(), v.as_int().unwrap()));
                prop_assert_eq!(&pairs.collect::<Vec<_>>(), &model);
                prop_assert_eq!(map.len(), model.len());
            }
        }
    }
}
