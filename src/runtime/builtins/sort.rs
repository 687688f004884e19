//! The methods that put a collection in order, or pick by order.

use std::cmp::Ordering;

use super::call::Call;
use super::row::Pitfall::{DroppedResult, KeyAsComparator};
use super::row::{Builtin, Quick};
use crate::runtime::ops::compare::order;
use crate::runtime::value::display::describe;
use crate::runtime::value::limits::count_work;
use crate::runtime::value::{Callback, Error, Result, Runtime, Sequence, Value};

pub(super) const ROWS: &[Builtin] = rows! {
    /// Gives the items in order, keeping ties as they were; `comparator` takes two and gives an
    /// int, as `<=>` does.
    fn Iterable.sort(comparator?: Function) -> List =
        Sink(sort), pure, only_calls, warns(&[KeyAsComparator, DroppedResult]);
    example "['bb', 'a'].sort{ a, b -> a.size() <=> b.size() }" => "['a', 'bb']";

    /// Gives the items from last to first.
    fn Iterable.reverse() -> List = Sink(reverse), pure, warns(&[DroppedResult]);
    example "[1, 2, 3].reverse()" => "[3, 2, 1]";

    /// Gives the first of the least items, by themselves or by the key that `closure` gives.
    fn Iterable.min(closure?: Function) -> Any =
        Sink(|runtime, items, call| extreme(Ordering::Less, runtime, items, call)),
        pure, only_calls, quick(Quick::Min);
    example "['bb', 'c'].min{ it.size() }" => "c";

    /// Gives the first of the greatest items, by themselves or by the key that `closure` gives.
    fn Iterable.max(closure?: Function) -> Any =
        Sink(|runtime, items, call| extreme(Ordering::Greater, runtime, items, call)),
        pure, only_calls, quick(Quick::Max);
    example "[3, 9, 4].max()" => "9";
};

fn sort(runtime: &mut dyn Runtime, items: Sequence, call: Call) -> Result<Value> {
    let items = items.collect(runtime)?;
    let sorted = match call.optional_callback(0) {
        Some(comparator) => merge_sort(items, |a, b| is_after(runtime, &comparator, a, b))?,
        None => merge_sort(items, |a, b| Ok(order(a, b)?.is_gt()))?,
    };
    Ok(sorted.into())
}

fn is_after(
    runtime: &mut dyn Runtime,
    comparator: &Callback,
    a: &Value,
    b: &Value,
) -> Result<bool> {
    let verdict = comparator.call_pair(runtime, a.clone(), b.clone())?;
    verdict.as_int().map(|sign| sign > 0).ok_or_else(|| {
        Error::new(format!("a comparator must give an int, not {}", describe(&verdict))).with_hints(
            ["compare two items with `<=>`, as in `sort{ a, b -> a <=> b }`".to_owned()],
        )
    })
}

/// A stable sort that always asks about (earlier, later), as scripts' comparators expect, and
/// that survives one which fails or contradicts itself. The standard library's does neither.
fn merge_sort(
    mut items: Vec<Value>,
    mut is_after: impl FnMut(&Value, &Value) -> Result<bool>,
) -> Result<Vec<Value>> {
    let mut merged: Vec<Value> = Vec::with_capacity(items.len());
    let mut width = 1;
    while width < items.len() {
        for runs in items.chunks_mut(2 * width) {
            count_work(runs.len())?;
            let (left, right) = runs.split_at_mut(width.min(runs.len()));
            let (mut left, mut right) = (left.iter_mut(), right.iter_mut());
            while let ([earlier, ..], [later, ..]) = (left.as_slice(), right.as_slice()) {
                let run = if is_after(earlier, later)? { &mut right } else { &mut left };
                merged.extend(run.next().map(Value::take));
            }
            merged.extend(left.chain(right).map(Value::take));
        }
        items.drain(..).for_each(Value::discard);
        std::mem::swap(&mut items, &mut merged);
        width *= 2;
    }
    Ok(items)
}

fn reverse(runtime: &mut dyn Runtime, items: Sequence, _: Call) -> Result<Value> {
    let mut items = items.collect(runtime)?;
    items.reverse();
    Ok(items.into())
}

fn extreme(
    wanted: Ordering,
    runtime: &mut dyn Runtime,
    mut items: Sequence,
    call: Call,
) -> Result<Value> {
    let key_of = call.optional_callback(0);
    let mut best: Option<(Value, Value)> = None;
    while let Some(item) = items.next(runtime)? {
        let key = match &key_of {
            Some(key_of) => key_of.call(runtime, item.clone())?,
            None => item.clone(),
        };
        match &best {
            Some((best_key, _)) if order(&key, best_key)? != wanted => {}
            _ => best = Some((key, item)),
        }
    }
    Ok(best.map(|(_, item)| item).into())
}
