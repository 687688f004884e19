//! The methods that treat equal items as one.

use super::call::Call;
use super::lazy::map;
use super::row::Builtin;
use super::row::Pitfall::DroppedResult;
use super::search::int;
use super::tally::Tally;
use crate::runtime::value::{Map, Result, Runtime, Sequence, Value};

pub(super) const ROWS: &[Builtin] = rows! {
    /// Keeps the first of each item, or the first item with each key that `closure` gives.
    fn Iterable.distinct(closure?: Function) -> Iterator =
        Stage(distinct), added, pure, only_calls, warns(&[DroppedResult]);
    example "[3, 1, 3, 2, 1].distinct()" => "[3, 1, 2]";

    /// Builds a map from each item, or each key that `closure` gives, to how often it occurs.
    fn Iterable.countBy(closure?: Function) -> Map = Sink(count_by), added, pure, only_calls;
    example "'banana'.countBy()" => "[b:1, a:3, n:2]";

    /// Gives the items that are also in `other`, without repeats.
    fn Iterable.intersect(other: Any) -> Iterator =
        Stage(|items, call| by_membership(true, items, call)), added, pure, warns(&[DroppedResult]);
    example "[3, 1, 3, 2].intersect([2, 3])" => "[3, 2]";

    /// Gives the items that are not in `other`, without repeats.
    fn Iterable.difference(other: Any) -> Iterator =
        Stage(|items, call| by_membership(false, items, call)), added, pure, warns(&[DroppedResult]);
    example "[1, 2, 2, 3].difference([1])" => "[2, 3]";

    /// Gives the items and then those of `other`, without repeats.
    fn Iterable.union(other: Any) -> Iterator = Stage(union), added, pure, warns(&[DroppedResult]);
    example "[1, 1].union([2, 1])" => "[1, 2]";
};

fn distinct(items: Sequence, call: Call) -> Result<Sequence> {
    let (key_of, mut seen) = (call.optional_callback(0), Tally::default());
    Ok(items.filter(move |runtime, item| match &key_of {
        Some(key_of) => seen.add(&key_of.call(runtime, item.clone())?),
        None => seen.add(item),
    }))
}

fn count_by(runtime: &mut dyn Runtime, items: Sequence, call: Call) -> Result<Value> {
    let counts = tally(runtime, map(items, call)?)?.into_counts();
    let result = Map::with_capacity(counts.len());
    for (key, count) in counts {
        result.insert_while_new(key, int(count)?)?;
    }
    Ok(result.into())
}

fn tally(runtime: &mut dyn Runtime, mut items: Sequence) -> Result<Tally> {
    let mut tally = Tally::default();
    while let Some(item) = items.next(runtime)? {
        tally.add(&item)?;
    }
    Ok(tally)
}

fn by_membership(is_wanted: bool, items: Sequence, call: Call) -> Result<Sequence> {
    let (mut unread, mut others, mut seen) =
        (Some(call.items(0)?), Tally::default(), Tally::default());
    Ok(items.filter(move |runtime, item| {
        if let Some(unread) = unread.take() {
            others = tally(runtime, unread)?;
        }
        Ok(others.contains(item)? == is_wanted && seen.add(item)?)
    }))
}

fn union(mut items: Sequence, call: Call) -> Result<Sequence> {
    let (mut others, mut seen) = (call.items(0)?, Tally::default());
    let both = Sequence::from_fn(move |runtime| match items.next_fused(runtime)? {
        None => others.next(runtime),
        item => Ok(item),
    });
    Ok(both.filter(move |_, item| seen.add(item)))
}
