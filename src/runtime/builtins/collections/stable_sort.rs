//! Stable sorts. They move no items, but return the items' positions in sorted order.

use std::borrow::Borrow;

use crate::runtime::ops::cells;
use crate::runtime::ops::compare::order;
use crate::runtime::value::limits::count_work;
use crate::runtime::value::{Number, Result, Value, is_formatted_number};

/// Sorts by `<=>`.
///
/// Comparing two values means checking their types and following pointers. So each key is first
/// reduced to a 64-bit integer, its rank, and the ranks are sorted. Only keys of equal rank, such
/// as two strings with a common prefix, are then compared in full.
pub(super) fn sort_by_keys(keys: &[Value]) -> Result<Vec<u32>> {
    count_work(keys.len())?;
    // The rank of a list is that of its first item.
    let are_lists = keys.iter().all(|key| key.as_list().is_some());
    let ranked = match are_lists {
        true => {
            rank_all(keys.iter().map(|key| Value::from(key.as_list().and_then(|it| it.get(0)))))
        }
        false => rank_all(keys.iter()),
    };
    let mut ranked = ranked.unwrap_or_else(|| (0..keys.len() as u32).map(|at| (0, at)).collect());
    ranked.sort_unstable_by_key(|&(rank, position)| u128::from(rank) << 32 | u128::from(position));

    let mut positions: Vec<u32> = ranked.iter().map(|&(_, position)| position).collect();
    let is_after = |a: u32, b: u32| Ok(order(&keys[a as usize], &keys[b as usize])?.is_gt());
    let mut rest = positions.as_mut_slice();
    for tie in ranked.chunk_by(|a, b| a.0 == b.0) {
        let tied = rest.split_off_mut(..tie.len()).unwrap_or_default();
        count_work(tied.len())?;
        // Most ties are equal keys, which are already in order.
        if !tied.is_sorted_by(|&a, &b| matches!(is_after(a, b), Ok(false))) {
            merge_sort(tied, is_after)?;
        }
    }
    Ok(positions)
}

/// Pairs each key's rank with its position, if one ranking function suits all the keys. No such
/// function gives a greater key a lesser rank.
fn rank_all(keys: impl Iterator<Item = impl Borrow<Value>> + Clone) -> Option<Vec<(u64, u32)>> {
    let has_cell = || keys.clone().any(|key| key.borrow().as_data_cell().is_some());
    rank_by(keys.clone(), rank_whole)
        .or_else(|| rank_by(keys.clone(), |key| key.as_number().map(rank_number)))
        .or_else(|| rank_by(keys.clone(), if has_cell() { rank_in_column } else { rank_text }))
}

fn rank_by(
    keys: impl Iterator<Item = impl Borrow<Value>>,
    rank: impl Fn(&Value) -> Option<u64>,
) -> Option<Vec<(u64, u32)>> {
    let mut ranked = Vec::with_capacity(keys.size_hint().0);
    for (key, position) in keys.zip(0..) {
        ranked.push((rank(key.borrow())?, position));
    }
    Some(ranked)
}

const SIGN_BIT: u64 = 1 << 63;

fn rank_whole(key: &Value) -> Option<u64> {
    Some(key.as_whole()? as u64 ^ SIGN_BIT)
}

/// Ranks a number by the bits of the nearest double, inverted for negative numbers so that they
/// ascend. NaN comes last.
fn rank_number(number: Number) -> u64 {
    // Adding zero makes -0.0 into 0.0, since a Decimal zero equals both.
    match number.to_double() + 0.0 {
        nearest if nearest.is_nan() => u64::MAX,
        nearest @ 0.0.. => nearest.to_bits() | SIGN_BIT,
        nearest => !nearest.to_bits(),
    }
}

/// Ranks a key among cells: nulls come first, then numbers, and then other text.
fn rank_in_column(key: &Value) -> Option<u64> {
    let content = cells::content(key);
    match content.as_number().or(key.as_number()) {
        Some(number) => Some(rank_number(number) >> 1),
        None if key.is_null() => Some(0),
        // Having no rank leads to a full comparison, which reports the error.
        None if is_formatted_number(key.as_string()?) => None,
        None => Some(SIGN_BIT | rank_text(key)? >> 1),
    }
}

/// Ranks a string by its first eight bytes. UTF-8 and UTF-16 order characters above U+D7FF
/// differently, so the rank stops at the first such character.
fn rank_text(key: &Value) -> Option<u64> {
    const FIRST_UNORDERED_LEAD: u8 = 0xEE;
    let mut rank = [0; 8];
    for (slot, byte) in rank.iter_mut().zip(key.as_string()?.bytes()) {
        *slot = byte.min(FIRST_UNORDERED_LEAD);
        if *slot == FIRST_UNORDERED_LEAD {
            break;
        }
    }
    Some(u64::from_be_bytes(rank))
}

/// A bottom-up merge sort. Unlike the standard library's sort, it always passes the earlier item
/// first, as scripts' comparators expect, and tolerates a comparator that fails or is inconsistent.
#[inline]
pub(super) fn merge_sort(
    positions: &mut [u32],
    mut is_after: impl FnMut(u32, u32) -> Result<bool>,
) -> Result<()> {
    let mut merged: Vec<u32> = Vec::with_capacity(positions.len());
    let mut width = 1;
    while width < positions.len() {
        for runs in positions.chunks(2 * width) {
            count_work(runs.len())?;
            let (mut left, mut right) = runs.split_at(width.min(runs.len()));
            while let ([earlier, ..], [later, ..]) = (left, right) {
                let run = if is_after(*earlier, *later)? { &mut right } else { &mut left };
                merged.extend(run.split_off_first());
            }
            merged.extend(left.iter().chain(right));
        }
        positions.copy_from_slice(&merged);
        merged.clear();
        width *= 2;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::select;

    use super::*;
    use crate::java::number::Decimal;
    use crate::java::text::{CellKind, Origin, Str};
    use crate::testing::seeded;

    fn agrees_with_the_plain_sort(keys: Vec<Value>) -> bool {
        let in_lists = keys.iter().rev().zip(&keys).map(|(a, b)| vec![a.clone(), b.clone()].into());
        [in_lists.collect(), keys].iter().all(|keys: &Vec<Value>| {
            let mut plain: Vec<u32> = (0..keys.len() as u32).collect();
            plain.sort_by(|&a, &b| order(&keys[a as usize], &keys[b as usize]).unwrap());
            sort_by_keys(keys).unwrap() == plain
        })
    }

    proptest! {
        #![proptest_config(seeded(200))]

        #[test]
        fn ranks_keep_the_order_of_text(texts in prop::collection::vec("(abcdefg)?[a\0éﬁ😀]{0,3}", 0..20)) {
            prop_assert!(agrees_with_the_plain_sort(texts.into_iter().map(Value::from).collect()));
        }

        #[test]
        fn ranks_keep_the_order_of_cells(texts in prop::collection::vec("[-019. a]{0,3}", 0..20)) {
            let cell = |text: &String| Str::cell(text, Origin::new(CellKind::Csv, 1)).into();
            prop_assert!(agrees_with_the_plain_sort(texts.iter().map(cell).collect()));
        }

        #[test]
        fn ranks_keep_the_order_of_doubles(numbers in prop::collection::vec(prop::num::f64::ANY, 0..20)) {
            prop_assert!(agrees_with_the_plain_sort(numbers.into_iter().map(Value::from).collect()));
        }

        #[test]
        fn ranks_keep_the_order_of_longs_and_decimals(
            numbers in prop::collection::vec((select(&[i64::MIN + 9, 0, i64::MAX - 9]), -9..9_i64), 0..20),
            has_decimals: bool,
        ) {
            let key = |(base, offset): (i64, i64)| match has_decimals && offset % 2 == 0 {
                true => Value::from(Decimal::from(base + offset)),
                false => Value::from(base + offset),
            };
            prop_assert!(agrees_with_the_plain_sort(numbers.into_iter().map(key).collect()));
        }
    }
}
