//! A tally of values that compares them as `==` does. A map would keep `1` and `1L` apart.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use hashbrown::HashTable;

use crate::runtime::ops::compare::equal;
use crate::runtime::value::limits::{Depth, check_size, count_work};
use crate::runtime::value::{Number, Result, Value, View};

#[derive(Default)]
pub(super) struct Tally {
    /// In order of first sight.
    entries: Vec<Entry>,
    /// The positions of the entries, by hash.
    index: HashTable<u32>,
}

struct Entry {
    hash: u64,
    value: Value,
    count: i64,
}

impl Tally {
    /// Counts a value, and tells whether it is the first of its kind.
    #[inline]
    pub fn add(&mut self, value: &Value) -> Result<bool> {
        let hash = hash(value, Depth::default())?;
        if let Some(position) = self.find(hash, value)? {
            self.entries[position].count += 1;
            return Ok(false);
        }
        check_size::<Entry>(self.entries.len() + 1)?;
        let position = self.entries.len() as u32;
        self.entries.push(Entry { hash, value: value.clone(), count: 1 });
        self.index.insert_unique(hash, position, |&at| self.entries[at as usize].hash);
        Ok(true)
    }

    pub fn contains(&self, value: &Value) -> Result<bool> {
        Ok(self.find(hash(value, Depth::default())?, value)?.is_some())
    }

    pub fn into_counts(self) -> impl ExactSizeIterator<Item = (Value, i64)> {
        self.entries.into_iter().map(|entry| (entry.value, entry.count))
    }

    #[inline]
    fn find(&self, hash: u64, value: &Value) -> Result<Option<usize>> {
        count_work(1)?;
        for &position in self.index.iter_hash(hash) {
            let entry = &self.entries[position as usize];
            if entry.hash == hash && equal(&entry.value, value)? {
                return Ok(Some(position as usize));
            }
        }
        Ok(None)
    }
}

#[inline]
fn mix(parts: impl std::hash::Hash) -> u64 {
    FixedState::default().hash_one(parts)
}

#[inline]
fn hash(value: &Value, depth: Depth) -> Result<u64> {
    match (value.as_number(), value.as_string()) {
        (Some(number), _) => Ok(hash_number(number)),
        (_, Some(text)) => Ok(mix(text.as_str())),
        _ => hash_other(value, depth.deeper()?),
    }
}

/// An array can equal a list, and an instance a map, so each pair must hash alike.
fn hash_other(value: &Value, depth: Depth) -> Result<u64> {
    let add_item = |state: u64, item: &Value| {
        count_work(1)?;
        Ok(mix((state, hash(item, depth)?)))
    };
    // The order of entries does not count, nor does a field that is null.
    let add_entry = |sum: u64, key: &Value, value: &Value| match value.is_null() {
        true => Ok(sum),
        false => add_item(hash(key, depth)?, value).map(|entry| sum.wrapping_add(entry)),
    };
    match value.view() {
        View::List(list) => list.items().iter().try_fold(1, add_item),
        View::Array(array) => array.iter().try_fold(1, |state, item| add_item(state, &item)),
        View::Map(map) => map.entries().try_fold(2, |sum, (key, it)| add_entry(sum, &key, &it)),
        View::Instance(instance) => (instance.entries())
            .try_fold(2, |sum, (name, it)| add_entry(sum, &name.clone().into(), &it)),
        View::Temporal(temporal) => Ok(mix(temporal)),
        _ => Ok(mix((value.as_boolean(), value.address()))),
    }
}

/// Equal numbers have the same nearest double. Large ones share theirs with many neighbours, from
/// which their last bits tell them apart.
#[inline]
fn hash_number(number: Number) -> u64 {
    const EXACT: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;
    let nearest = number.to_double() + 0.0;
    match nearest.abs() {
        ..EXACT => mix(nearest.to_bits()),
        size if size.is_nan() => 0,
        size if size < i64::MAX as f64 => mix(number.to_long()),
        _ => mix((nearest.to_bits(), number.to_decimal().map_or(0, |it| it.to_long()))),
    }
}
