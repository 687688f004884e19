//! Maps, which keep their entries in insertion order and can remove an entry in constant time.

use std::cell::{Cell, Ref, RefCell, RefMut};
use std::rc::Rc;
use std::slice;

use super::cycles::{Container, note_store};
use super::key::{hash_key, hash_simple_key, is_same_key};
use super::key_set::{Key, KeySet};
use super::limits::{check_size, count_work};
use super::{Columns, Result, Value};
use crate::java::text::{Fingerprint, Str};

#[derive(Clone, Default)]
pub struct Map(pub(super) Rc<RefCell<Table>>);

#[derive(Clone, Default)]
pub(super) struct Table {
    /// The keys, shared copy-on-write with copies of the map. Keys that include a container are
    /// never shared, because the cycle collector would count their references twice.
    keys: Rc<KeySet>,
    /// The value for each position in `keys`.
    values: Vec<Value>,
    /// The position that the last lookup found. It is tried first, since a store usually follows a
    /// read of the same key.
    last_found: Cell<u32>,
    /// Counts insertions and removals of keys, so that an iteration can detect them.
    version: u32,
}

/// A string key that is written in the script, such as the `price` of `it.price`, with an inline
/// cache of the position at which it was last found.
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
        Self::of(Table::new(Rc::new(KeySet::with_capacity(capacity)), Vec::with_capacity(capacity)))
    }

    fn of(table: Table) -> Self {
        Self(Rc::new(RefCell::new(table)))
    }

    /// A new map with the same entries.
    pub fn copy(&self) -> Self {
        let mut table = self.0.borrow().clone();
        if table.keys.has_containers {
            Rc::make_mut(&mut table.keys);
        }
        Self::of(table)
    }

    pub fn len(&self) -> usize {
        self.0.borrow().keys.len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Looks up a key. Fails only if the key is nested too deeply to hash, or a limit stops the
    /// script.
    #[inline(always)]
    pub fn get(&self, key: &Value) -> Result<Option<Value>> {
        let hash = hash_key(key)?;
        if hash.is_exact() { Ok(self.get_exact(hash, key)) } else { self.get_compared(hash, key) }
    }

    /// Borrows the value under a key, if the key's inline cache hits. That is usual for records,
    /// which have their keys in the same order.
    #[inline(always)]
    pub fn entry(&self, key: &ConstantKey) -> Option<Ref<'_, Value>> {
        let table = self.0.try_borrow().ok()?;
        let position = table.cached_position(key)?;
        table.values.get(position)?;
        Some(Ref::map(table, |table| &table.values[position]))
    }

    /// Like `entry`, but mutable. This skips the write barrier, so the caller must not store a
    /// container.
    #[inline(always)]
    pub fn entry_mut(&self, key: &ConstantKey) -> Option<RefMut<'_, Value>> {
        let table = self.0.try_borrow_mut().ok()?;
        let position = table.cached_position(key)?;
        table.values.get(position)?;
        Some(RefMut::map(table, |table| &mut table.values[position]))
    }

    /// Like `put`, but tries the key's inline cache first.
    #[inline(never)]
    pub fn put_constant(&self, key: &ConstantKey, value: Value) -> Option<Value> {
        note_store(&self.0, &value);
        let Ok(mut table) = self.0.try_borrow_mut() else { return Some(value) };
        let Some(position) = table.cached_position(key).or_else(|| table.find_constant(key)) else {
            drop(table);
            return self.put(&key.text.clone().into(), value);
        };
        table.values[position].overwrite(value);
        None
    }

    /// The slow path after `entry` has missed: searches for the key and updates its inline cache.
    #[inline(never)]
    pub fn get_and_remember(&self, key: &ConstantKey) -> Option<Value> {
        let table = self.0.borrow();
        let alias =
            || table.keys.has_aliases.then(|| table.search_aliases(&key.text.clone().into()))?;
        table.values.get(table.find_constant(key).or_else(alias)?).cloned()
    }

    /// Creates a map that shares this map's keys, with one of `values` for each. The keys must be
    /// strings, and none may have been removed.
    #[inline]
    pub fn with_values(&self, values: Vec<Value>) -> Self {
        let keys = Rc::clone(&self.0.borrow().keys);
        debug_assert!(values.len() == keys.by_position().len() && !keys.has_containers);
        Self::of(Table::new(keys, values))
    }

    #[inline(never)]
    fn get_exact(&self, hash: Fingerprint, key: &Value) -> Option<Value> {
        self.0.borrow().get(hash, key, |_| true)
    }

    #[inline(never)]
    fn get_compared(&self, hash: Fingerprint, key: &Value) -> Result<Option<Value>> {
        match self.0.borrow().get(hash, key, |held| is_same_key(key, held)) {
            Some(value) => Ok(Some(value)),
            // The comparison may have been cut short by a limit, which this reports.
            None => count_work(1).map(|()| None),
        }
    }

    /// Borrows the value under any key mutably. This skips the write barrier, so the caller must
    /// not store a container.
    #[inline(never)]
    pub fn find_mut(&self, key: &Value) -> Option<RefMut<'_, Value>> {
        let Some((table, hash)) = self.for_exact_key(key) else { return self.search_mut(key) };
        let position = table.find_again(hash, |_| true)?;
        RefMut::filter_map(table, |table| table.values.get_mut(position)).ok()
    }

    #[inline(never)]
    fn search_mut(&self, key: &Value) -> Option<RefMut<'_, Value>> {
        let position = self.position(hash_key(key).ok()?, key)?;
        RefMut::filter_map(self.0.try_borrow_mut().ok()?, |table| table.values.get_mut(position))
            .ok()
    }

    /// Borrows the table for a key that its hash alone identifies, such as an int or a short string.
    /// Searching for one reads no other value, so the borrow can be mutable from the start.
    #[inline(always)]
    fn for_exact_key(&self, key: &Value) -> Option<(RefMut<'_, Table>, Fingerprint)> {
        let hash = hash_simple_key(key).filter(|hash| hash.is_exact())?;
        let table = self.0.try_borrow_mut().ok()?;
        (!table.may_have_alias(key)).then_some((table, hash))
    }

    /// The fast path for `insert`. Returns the value unstored if the map is borrowed or the
    /// insertion would fail.
    #[inline(never)]
    pub fn put(&self, key: &Value, value: Value) -> Option<Value> {
        let needs_barrier = value.is_container();
        let Some((mut table, hash)) = self.for_exact_key(key).filter(|_| !needs_barrier) else {
            return self.search_and_put(key, value);
        };
        let found = table.find_again(hash, |_| true);
        table.put_at(found, hash, key, value)
    }

    #[inline(never)]
    fn search_and_put(&self, key: &Value, value: Value) -> Option<Value> {
        let Ok(hash) = hash_key(key) else { return Some(value) };
        note_store(&self.0, &value);
        let found = self.position(hash, key);
        if found.is_none() {
            note_store(&self.0, key);
        }
        let Ok(mut table) = self.0.try_borrow_mut() else { return Some(value) };
        table.put_at(found, hash, key, value)
    }

    /// Finds a key's position. Comparing keys may read this same map, so callers search first and
    /// borrow mutably afterwards.
    #[inline(always)]
    fn position(&self, hash: Fingerprint, key: &Value) -> Option<usize> {
        let table = self.0.borrow();
        table.find_again(hash, is_key(hash, key)).or_else(|| table.find_alias(key))
    }

    pub fn insert(&self, key: Value, value: Value) -> Result<()> {
        note_store(&self.0, &key);
        note_store(&self.0, &value);
        self.insert_while_new(key, value)
    }

    /// Inserts without the write barrier. It is for a map that is still being built, which cannot
    /// be part of a cycle because nothing else refers to it.
    #[inline]
    pub fn insert_while_new(&self, key: Value, value: Value) -> Result<()> {
        let hash = hash_key(&key)?;
        let found = self.position(hash, &key);
        let mut table = self.0.borrow_mut();
        match found {
            Some(position) => table.values[position].overwrite(value),
            None => table.check_room().map(|()| table.push(Key { hash, value: key }, value))?,
        }
        Ok(())
    }

    pub fn remove(&self, key: &Value) -> Result<Option<Value>> {
        let hash = hash_key(key)?;
        let found = self.0.borrow().find(hash, is_key(hash, key));
        let found = found.or_else(|| self.0.borrow().find_alias(key));
        let removed = found.and_then(|position| self.0.borrow_mut().remove(position));
        count_work(1)?;
        Ok(removed.map(|(_, value)| value))
    }

    /// Makes this map, and the maps that are later made from it, rows of a file with these columns.
    pub fn set_columns(&self, columns: Rc<Columns>) {
        let mut table = self.0.borrow_mut();
        let keys = Rc::make_mut(&mut table.keys);
        (keys.columns, keys.has_aliases) = (Some(columns), true);
    }

    pub fn columns(&self) -> Option<Rc<Columns>> {
        self.0.borrow().keys.columns.clone()
    }

    /// Inserts every entry of `other`, which may be this same map.
    pub fn extend(&self, other: &Self) -> Result<()> {
        other.entries().try_for_each(|(key, value)| self.insert(key, value))
    }

    /// Iterates over the entries in order. It holds no borrow between items, so script code may
    /// run.
    pub fn entries(&self) -> Entries {
        let table = self.0.borrow();
        Entries { map: self.clone(), position: table.keys.first_position(), version: table.version }
    }
}

/// Returns a test of whether a stored key, whose hash has already matched, equals `key`.
#[inline(always)]
fn is_key(hash: Fingerprint, key: &Value) -> impl Fn(&Value) -> bool + Copy {
    move |held| hash.is_exact() || is_same_key(key, held)
}

impl Table {
    #[inline]
    fn new(keys: Rc<KeySet>, values: Vec<Value>) -> Self {
        Self { keys, values, last_found: Cell::new(0), version: 0 }
    }

    #[inline(always)]
    fn find(&self, hash: Fingerprint, is_key: impl Fn(&Value) -> bool + Copy) -> Option<usize> {
        self.keys.find(hash, is_key).inspect(|&position| self.last_found.set(position as u32))
    }

    #[inline(always)]
    fn get(
        &self,
        hash: Fingerprint,
        key: &Value,
        is_key: impl Fn(&Value) -> bool + Copy,
    ) -> Option<Value> {
        self.values.get(self.find(hash, is_key).or_else(|| self.find_alias(key))?).cloned()
    }

    /// The second lookup after a miss, which finds a key under one of its aliases: see
    /// `search_aliases`.
    #[inline(always)]
    fn find_alias(&self, key: &Value) -> Option<usize> {
        if self.may_have_alias(key) { self.search_aliases(key) } else { None }
    }

    #[inline(always)]
    fn may_have_alias(&self, key: &Value) -> bool {
        self.keys.has_aliases || key.as_data_cell().is_some()
    }

    /// A whole number and the cell that spells it plainly find each other, and a column is found in
    /// any letter case.
    #[inline(never)]
    fn search_aliases(&self, key: &Value) -> Option<usize> {
        let find = |alias: Value| {
            let hash = hash_simple_key(&alias)?;
            self.find(hash, is_key(hash, &alias))
        };
        if let Some(number) = key.as_exact_long() {
            let position = find(itoa::Buffer::new().format(number).into())?;
            return self.keys.by_position()[position].value.as_data_cell().map(|_| position);
        }
        match key.as_data_cell().and_then(|cell| cell.as_whole_key()) {
            Some(number) => find(number.into()),
            None => {
                find(self.keys.columns.as_ref()?.own_spelling(key.as_string()?)?.clone().into())
            }
        }
    }

    #[inline(always)]
    fn find_again(
        &self,
        hash: Fingerprint,
        is_key: impl Fn(&Value) -> bool + Copy,
    ) -> Option<usize> {
        let last = self.last_found.get() as usize;
        if self.keys.has_at(last, hash, is_key) { Some(last) } else { self.find(hash, is_key) }
    }

    /// Returns the position in the key's inline cache, if this map has the key there.
    #[inline(always)]
    fn cached_position(&self, key: &ConstantKey) -> Option<usize> {
        let position = key.last_position.get();
        let is_key = |held: &Value| {
            key.hash.is_exact() || held.as_string().is_some_and(|held| held.is_same(&key.text))
        };
        if !self.keys.has_at(position, key.hash, is_key) {
            std::hint::cold_path();
            return None;
        }
        Some(position)
    }

    #[inline(always)]
    fn find_constant(&self, key: &ConstantKey) -> Option<usize> {
        let is_key = |held: &Value| key.hash.is_exact() || held.as_string() == Some(&key.text);
        self.find(key.hash, is_key).inspect(|&position| key.last_position.set(position))
    }

    /// Stores at the position that a search found, or else adds the key. Returns the value unstored
    /// if there is no room.
    #[inline(always)]
    fn put_at(
        &mut self,
        found: Option<usize>,
        hash: Fingerprint,
        key: &Value,
        value: Value,
    ) -> Option<Value> {
        match found {
            Some(position) => self.values[position].overwrite(value),
            None if self.check_room().is_ok() => self.push(Key { hash, value: key.clone() }, value),
            None => return Some(value),
        }
        None
    }

    #[inline]
    fn check_room(&self) -> Result<()> {
        check_size::<(Key, Value)>(self.values.len() + 1)
    }

    #[inline]
    fn push(&mut self, key: Key, value: Value) {
        Rc::make_mut(&mut self.keys).push(key);
        self.values.push(value);
        self.version = self.version.wrapping_add(1);
    }

    fn remove(&mut self, position: usize) -> Option<(Key, Value)> {
        let keys = Rc::make_mut(&mut self.keys);
        let entry = (keys.remove(position)?, self.values[position].take());
        keys.compact(&mut self.values);
        self.version = self.version.wrapping_add(1);
        Some(entry)
    }
}

/// An iterator over the entries of a map.
pub struct Entries {
    map: Map,
    position: usize,
    version: u32,
}

impl Entries {
    /// Whether keys have been added or removed since the iteration began.
    pub fn is_invalidated(&self) -> bool {
        self.map.0.borrow().version != self.version
    }
}

impl Iterator for Entries {
    type Item = (Value, Value);

    fn next(&mut self) -> Option<Self::Item> {
        let table = self.map.0.borrow();
        loop {
            let key = table.keys.by_position().get(self.position)?;
            self.position += 1;
            if key.is_present() {
                return Some((key.value.clone(), table.values[self.position - 1].clone()));
            }
        }
    }
}

impl Container for RefCell<Table> {
    #[inline]
    fn visit(&self, visit: &mut dyn FnMut(&[Value])) -> bool {
        let Ok(table) = self.try_borrow() else { return false };
        visit(&table.values);
        if table.keys.has_containers {
            table.keys.iter().map(slice::from_ref).for_each(visit);
        }
        true
    }

    fn clear(&self) {
        self.take();
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    #[test]
    fn maps_that_share_their_keys_change_apart() {
        let keys = |map: &Map| map.entries().filter_map(|it| it.0.as_int()).collect::<Vec<_>>();
        let original = Map::default();
        (1..=2).for_each(|key| original.insert(key.into(), Value::NULL).unwrap());
        let (grown, shrunk) = (original.copy(), original.with_values(vec![7.into(), 8.into()]));
        grown.insert(3.into(), Value::NULL).unwrap();
        assert_eq!(shrunk.remove(&1.into()).unwrap().and_then(|it| it.as_int()), Some(7));
        assert_eq!([&original, &grown, &shrunk].map(keys), [vec![1, 2], vec![1, 2, 3], vec![2]]);
    }

    #[test]
    fn a_removed_key_is_not_found_as_null() {
        let map = Map::default();
        (1..=3).for_each(|key| map.insert(key.into(), key.into()).unwrap());
        map.remove(&2.into()).unwrap();
        assert!(map.get(&Value::NULL).unwrap().is_none());
        assert_eq!(map.entries().count(), 2);
    }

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
