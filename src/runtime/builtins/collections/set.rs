//! `distinct`, `countBy` and the set operations, which compare items with `==`.

use super::lazy::map;
use super::tally::Tally;
use crate::runtime::builtins::call::Call;
use crate::runtime::builtins::row::Builtin;
use crate::runtime::builtins::row::Pitfall::DroppedResult;
use crate::runtime::builtins::sizes::int;
use crate::runtime::value::{Map, Result, Runtime, Sequence, Value};

pub const ROWS: &[Builtin] = rows! {
    /// Drops duplicates, keeping the first of each. With `closure`, items are duplicates if it
    /// returns equal keys for them.
    fn Iterable.distinct(closure?: Function) -> Iterator =
        Stage(distinct), added, pure, only_calls, warns(&[DroppedResult]), flow(Flow::Selects);
    example "[3, 1, 3, 2, 1].distinct()" => "[3, 1, 2]";

    /// Counts how often each item occurs, or each key that `closure` returns, as a map.
    fn Iterable.countBy(closure?: Function) -> Map = Sink(count_by), added, pure, only_calls,
        flow(Flow::Counts);
    example "'banana'.countBy()" => "[b:1, a:3, n:2]";

    /// Returns the items that are also in `other`, without duplicates.
    fn Iterable.intersect(other: Any) -> Iterator =
        Stage(intersect), added, pure, warns(&[DroppedResult]), flow(Flow::Selects);
    example "[3, 1, 3, 2].intersect([2, 3])" => "[3, 2]";

    /// Returns the items that are not in `other`, without duplicates.
    fn Iterable.difference(other: Any) -> Iterator =
        Stage(difference), added, pure, warns(&[DroppedResult]), flow(Flow::Selects);
    example "[1, 2, 2, 3].difference([1])" => "[2, 3]";

    /// Returns the items followed by those of `other`, without duplicates.
    fn Iterable.union(other: Any) -> Iterator = Stage(union), added, pure, warns(&[DroppedResult]);
    example "[1, 1].union([2, 1])" => "[1, 2]";
};

fn distinct(items: Sequence, call: Call) -> Result<Sequence> {
    let (key_of, mut seen) = (call.optional_callback(0), Tally::default());
    Ok(items.filter(move |runtime, item| match &key_of {
        Some(key_of) => seen.add(&key_of.call(runtime, item.clone())?, 1),
        None => seen.add(item, 1),
    }))
}

fn count_by(runtime: &mut dyn Runtime, items: Sequence, call: Call) -> Result<Value> {
    let (mut keys, counts, mut may_have_equal_keys) = (map(items, call)?, Map::default(), false);
    while let Some(key) = keys.next(runtime)? {
        let count = counts.get(&key)?.and_then(|count| count.as_int_or_long()).unwrap_or(0);
        may_have_equal_keys |= count == 0 && !is_found_by_equality(&key);
        counts.insert_while_new(key, int(count + 1)?)?;
    }
    Ok(if may_have_equal_keys { merge_equal_keys(&counts)? } else { counts }.into())
}

/// Whether map lookup agrees with `==` for this key. For other keys it may not: `1` and `1D` are
/// equal, but are two keys of a map.
fn is_found_by_equality(key: &Value) -> bool {
    let is_simple = |it: &Value| it.as_int().is_some() || it.as_string().is_some();
    key.as_list().map_or_else(|| is_simple(key), |list| list.items().iter().all(is_simple))
}

fn merge_equal_keys(counts: &Map) -> Result<Map> {
    let (mut tally, merged) = (Tally::default(), Map::default());
    for (key, count) in counts.entries() {
        tally.add(&key, count.as_int_or_long().unwrap_or(0))?;
    }
    for (key, count) in tally.into_counts() {
        merged.insert_while_new(key, int(count)?)?;
    }
    Ok(merged)
}

fn intersect(items: Sequence, call: Call) -> Result<Sequence> {
    filter_by_others(items, call, |others, item| Ok(others.take(item)? > 0))
}

fn difference(items: Sequence, call: Call) -> Result<Sequence> {
    filter_by_others(items, call, |others, item| others.add(item, 1))
}

/// Counts the items of the argument in a `Tally`, and keeps the receiver's items that pass `test`
/// against it.
fn filter_by_others(
    items: Sequence,
    call: Call,
    test: impl Fn(&mut Tally, &Value) -> Result<bool> + 'static,
) -> Result<Sequence> {
    let (mut unread, mut others) = (call.items(0)?, Tally::default());
    Ok(items.filter(move |runtime, item| {
        while let Some(other) = unread.next_fused(runtime)? {
            others.add(&other, 1)?;
        }
        test(&mut others, item)
    }))
}

fn union(mut items: Sequence, call: Call) -> Result<Sequence> {
    let (mut others, mut seen) = (call.items(0)?, Tally::default());
    let both = Sequence::from_fn(move |runtime| match items.next_fused(runtime)? {
        None => others.next(runtime),
        item => Ok(item),
    });
    Ok(both.filter(move |_, item| seen.add(item, 1)))
}
