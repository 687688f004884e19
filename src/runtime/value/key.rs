//! Hashing and equality of values as the keys of a map.
//!
//! Keys are compared by content. Bytes, ints, longs and Decimals that are `==` are one key, also
//! inside a list or map. Doubles have their own keys, since `==` on them is not transitive.
//!
//! Inside a list or map, a cell such as `404` matches both its text and the whole number that it
//! spells. So there, any text that spells a whole number hashes as that number.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;

use super::limits::Depth;
use super::{List, Map, Repr, Result, Value, View, plain_whole};
use crate::java::text::Fingerprint;

/// A list of up to this many whole numbers, such as `[x, y]`, is hashed and compared by a shorter
/// path, and does not count towards the limits on work.
const LARGEST_POINT: usize = 8;

#[inline(always)]
pub fn hash_key(key: &Value) -> Result<Fingerprint> {
    hash_simple_key(key).map_or_else(|| hash_compound_key(key), Ok)
}

/// The hash of a string or a whole number, which can be computed without reading other values.
#[inline(always)]
pub fn hash_simple_key(key: &Value) -> Option<Fingerprint> {
    match key.as_string() {
        Some(text) => Some(text.fingerprint()),
        None => key.as_whole().map(Fingerprint::of_whole),
    }
}

/// Hashes a point such as `[x, y]` with no calls, and leaves any other key to `hash_other_key`.
#[inline(never)]
fn hash_compound_key(key: &Value) -> Result<Fingerprint> {
    let of_point = key.as_list().and_then(|list| hash_point(list, Value::as_whole));
    of_point.map_or_else(|| hash_other_key(key), Ok)
}

#[inline(never)]
fn hash_other_key(key: &Value) -> Result<Fingerprint> {
    if let Some(number) = key.as_exact_long() {
        return Ok(Fingerprint::of_whole(number));
    }
    // `[1.0, '2']` must have the hash of `[1, 2]`.
    let of_point = key.as_list().and_then(|list| hash_point(list, hashed_as_whole));
    of_point.map_or_else(|| hash(key, Depth::default()).map(Fingerprint::of_hash), Ok)
}

/// The hash of a short list, if `as_number` accepts every item.
#[inline(always)]
fn hash_point(list: &List, as_number: impl Fn(&Value) -> Option<i64>) -> Option<Fingerprint> {
    let items = Some(list.items()).filter(|items| items.len() <= LARGEST_POINT)?;
    // The map mixes the bits again before using them, so one multiplication for each item is enough.
    let add = |sum: u64, number: i64| sum.wrapping_add(number as u64).wrapping_mul(LARGE_ODD);
    items
        .iter()
        .try_fold(SEED, |sum, item| Some(add(sum, as_number(item)?)))
        .map(Fingerprint::of_hash)
}

/// The whole number whose hash an item of a compound key has, if any.
#[inline(always)]
fn hashed_as_whole(item: &Value) -> Option<i64> {
    item.as_exact_long().or_else(|| plain_whole(item.as_string()?))
}

/// The hash of an empty list.
const SEED: u64 = 8;
const LARGE_ODD: u64 = 0xF135_7AEA_2E62_A9C5;

#[inline]
fn mix(state: u64, part: u64) -> u64 {
    FixedState::default().hash_one((state, part))
}

#[inline]
fn hash(key: &Value, depth: Depth) -> Result<u64> {
    match key.repr() {
        _ if let Some(number) = hashed_as_whole(key) => Ok(number as u64),
        Repr::String(text) => Ok(mix(1, text.fingerprint().spread())),
        Repr::List(list) => hash_in_order(list.items().iter(), depth),
        _ => hash_other(key, depth),
    }
}

fn hash_other(key: &Value, depth: Depth) -> Result<u64> {
    Ok(match key.view() {
        View::Null => 0,
        View::Byte(_) | View::Int(_) | View::Long(_) | View::String(_) | View::List(_) => {
            hash(key, depth)?
        }
        View::Boolean(truth) => mix(2, truth.into()),
        View::Double(number) => mix(5, double_bits(number)),
        View::Decimal(number) => FixedState::default().hash_one(number.normalized()),
        View::Temporal(temporal) => FixedState::default().hash_one(temporal),
        View::Instance(instance) => hash_in_order(instance.fields().iter(), depth)?,
        // The entries' hashes are added, so that their order does not affect the result.
        View::Map(map) => map.entries().try_fold(6, |sum: u64, (key, value)| {
            hash_in_order([&key, &value].into_iter(), depth).map(|entry| sum.wrapping_add(entry))
        })?,
        View::Array(_) | View::Function(_) => mix(7, key.address().unwrap_or_default() as u64),
    })
}

#[inline]
fn hash_in_order<'a>(items: impl ExactSizeIterator<Item = &'a Value>, depth: Depth) -> Result<u64> {
    let depth = depth.into_items(items.len())?;
    let mut state = SEED;
    for item in items {
        let part = item.as_whole().map_or_else(|| hash(item, depth), |number| Ok(number as u64))?;
        state = mix(state, part);
    }
    Ok(state)
}

/// The bits that identify a double as a key. As in Java, all NaNs are one key, and `0.0` and `-0.0`
/// are two.
fn double_bits(number: f64) -> u64 {
    if number.is_nan() { f64::NAN.to_bits() } else { number.to_bits() }
}

/// Whether two values are the same key. It also returns false if a limit stops the script during
/// the comparison, so a caller that acts on false must first call `count_work(1)`, which then
/// fails.
#[inline(always)]
pub fn is_same_key(left: &Value, right: &Value) -> bool {
    is_same(left, right, Depth::default())
}

#[inline(always)]
fn is_same(left: &Value, right: &Value, depth: Depth) -> bool {
    match (left.repr(), right.repr()) {
        (Repr::String(left), Repr::String(right)) => left == right,
        (Repr::Int(left) | Repr::Long(left), Repr::Int(right) | Repr::Long(right)) => left == right,
        (Repr::List(left), Repr::List(right)) if are_the_same_point(left, right) => true,
        _ => is_same_other(left, right, depth),
    }
}

#[inline(never)]
fn are_the_same_point(left: &List, right: &List) -> bool {
    let (left, right) = (left.items(), right.items());
    let are_equal =
        |(a, b): (&Value, &Value)| a.as_whole().is_some_and(|a| b.as_whole() == Some(a));
    left.len() == right.len()
        && left.len() <= LARGEST_POINT
        && left.iter().zip(&*right).all(are_equal)
}

#[inline(never)]
fn is_same_other(left: &Value, right: &Value, depth: Depth) -> bool {
    let items = left.as_list().map_or(1, List::len);
    let Ok(depth) = depth.into_items(items) else { return false };
    let same = |(left, right): (&Value, &Value)| is_same(left, right, depth);
    match (left.repr(), right.repr()) {
        _ if left.is_same_object(right) => true,
        (Repr::List(left), Repr::List(right)) => {
            left.len() == right.len() && left.items().iter().zip(&*right.items()).all(same)
        }
        (Repr::Instance(left), Repr::Instance(right)) => {
            left.class().id() == right.class().id()
                && left.fields().iter().zip(&*right.fields()).all(same)
        }
        (Repr::Map(left), Repr::Map(right)) => have_same_entries(left, right, depth),
        (Repr::Boolean(left), Repr::Boolean(right)) => left == right,
        (Repr::Double(left), Repr::Double(right)) => {
            double_bits(f64::from_bits(*left)) == double_bits(f64::from_bits(*right))
        }
        (Repr::Decimal(left), Repr::Decimal(right)) => left.compare(right).is_eq(),
        _ if let Some(number) = left.as_whole_key() => right.as_whole_key() == Some(number),
        (Repr::Temporal(left), Repr::Temporal(right)) => left == right,
        _ => left.is_null() && right.is_null(),
    }
}

fn have_same_entries(left: &Map, right: &Map, depth: Depth) -> bool {
    let is_in_right = |(key, value): (Value, Value)| matches!(right.get(&key), Ok(Some(other)) if is_same(&value, &other, depth));
    left.len() == right.len() && left.entries().all(is_in_right)
}
