//! A multiset whose values are compared with `==`. A `Map` would not do, since it keeps some equal
//! values apart, such as `1` and `1D`, or a list and an array.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use hashbrown::HashTable;

use crate::runtime::ops::compare::equal;
use crate::runtime::value::limits::{Depth, check_size, count_work};
use crate::runtime::value::{Content, Number, Result, Value, View};

/// A new tally has room for this many values, so that short lists never make it grow.
const FIRST_CAPACITY: usize = 28;

pub(super) struct Tally {
    /// Each value and its count, in insertion order.
    entries: Vec<(Value, i64)>,
    index: HashTable<Bucket>,
}

/// An entry of the hash index. It stores the hash so that the table can grow without rehashing the
/// values.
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
    /// Adds `times` to the count of a value, and returns whether the value is new.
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

    /// Returns the count of a value, and sets it to zero.
    pub fn take(&mut self, value: &Value) -> Result<i64> {
        let position = self.find(hash(value, Depth::default())? as u32, value)?;
        Ok(position.map_or(0, |position| std::mem::take(&mut self.entries[position].1)))
    }

    pub fn into_counts(self) -> Vec<(Value, i64)> {
        self.entries
    }

    #[inline(always)]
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

/// Repeats a 32-bit hash in both halves of a word, because `HashTable` uses both the lowest and the
/// highest bits.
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

/// A cell equals both the number that it spells and its plain text, so all three must have the same
/// hash.
#[inline]
fn hash_text(text: &str) -> u64 {
    Content::of(text, true).as_number().map_or_else(|| mix(text), hash_number)
}

/// An array can equal a list, and an instance can equal a map, so each pair must have the same
/// hash.
fn hash_other(value: &Value, depth: Depth) -> Result<u64> {
    let add_item = |state: u64, item: &Value| {
        count_work(1)?;
        // An int, as in `[x, y]`, is hashed without a recursive call.
        let of_int = item.as_int().map(|it| Ok(hash_number(Number::Int(it))));
        Ok(mix((state, of_int.unwrap_or_else(|| hash(item, depth))?)))
    };
    // Equality ignores the order of entries and any null field, so the hash must ignore them too.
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

/// Hashes a number by its nearest double, which equal numbers share. Many large numbers round to
/// the same double, so their low bits are hashed as well.
#[inline(always)]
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
