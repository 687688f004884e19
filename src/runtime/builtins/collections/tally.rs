//! A tally of values that compares them as `==` does. A map would keep `1` and `1L` apart.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use hashbrown::HashTable;

use crate::runtime::ops::compare::equal;
use crate::runtime::value::limits::{Depth, check_size, count_work};
use crate::runtime::value::{Content, Number, Result, Value, View};

/// A new tally has room for this many values, so that short lists never make it grow.
const FIRST_CAPACITY: usize = 28;

pub(super) struct Tally {
    /// Each value and its count, in order of first sight.
    entries: Vec<(Value, i64)>,
    index: HashTable<Bucket>,
}

/// The hash is kept here so that the index can grow without a visit to each entry.
struct Bucket {
    hash: u32,
    position: u32,
}

impl Default for Tally {
    fn default() -> Self {
        let entries = Vec::with_capacity(FIRST_CAPACITY);
        Self { entries, index: HashTable::with_capacity(FIRST_CAPACITY) }
    }
}

impl Tally {
    /// Counts a value so many times, and tells whether it is the first of its kind.
    #[inline]
    pub fn add(&mut self, value: &Value, times: i64) -> Result<bool> {
        let hash = hash(value, Depth::default())? as u32;
        if let Some(position) = self.find(hash, value)? {
            self.entries[position].1 += times;
            return Ok(false);
        }
        check_size::<(Value, i64)>(self.entries.len() + 1)?;
        let bucket = Bucket { hash, position: self.entries.len() as u32 };
        self.index.insert_unique(widen(hash), bucket, |bucket| widen(bucket.hash));
        self.entries.push((value.clone(), times));
        Ok(true)
    }

    /// Gives the count of a value, and sets it to zero.
    pub fn take(&mut self, value: &Value) -> Result<i64> {
        let position = self.find(hash(value, Depth::default())? as u32, value)?;
        Ok(position.map_or(0, |position| std::mem::take(&mut self.entries[position].1)))
    }

    pub fn into_counts(self) -> Vec<(Value, i64)> {
        self.entries
    }

    #[inline]
    fn find(&self, hash: u32, value: &Value) -> Result<Option<usize>> {
        for bucket in self.index.iter_hash(widen(hash)) {
            let position = bucket.position as usize;
            if bucket.hash == hash && equal(&self.entries[position].0, value)? {
                return Ok(Some(position));
            }
        }
        Ok(None)
    }
}

/// The index uses both the lowest and the highest bits of a hash.
#[inline]
fn widen(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

#[inline]
fn mix(parts: impl std::hash::Hash) -> u64 {
    FixedState::default().hash_one(parts)
}

#[inline]
fn hash(value: &Value, depth: Depth) -> Result<u64> {
    match (value.as_number(), value.as_string()) {
        (Some(number), _) => Ok(hash_number(number)),
        (_, Some(text)) => count_work(text.len()).map(|()| hash_text(text)),
        _ => hash_other(value, depth.deeper()?),
    }
}

/// A cell equals both the number that it spells and its plain text, so all three must hash alike.
#[inline]
fn hash_text(text: &str) -> u64 {
    Content::of(text, true).as_number().map_or_else(|| mix(text), hash_number)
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
