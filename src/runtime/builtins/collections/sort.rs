//! Sorting, reversing, and finding the minimum or maximum.

use std::cmp::Ordering;

use super::stable_sort::{merge_sort, sort_by_keys};
use crate::runtime::builtins::call::Call;
use crate::runtime::builtins::row::Pitfall::{DroppedResult, KeyAsComparator};
use crate::runtime::builtins::row::{Builtin, Quick};
use crate::runtime::ops::compare::partial_order;
use crate::runtime::value::display::describe;
use crate::runtime::value::{Callback, Error, List, Result, Runtime, Sequence, Value, View, fail};

pub const ROWS: &[Builtin] = rows! {
    /// Returns the items in ascending order. The sort is stable. `comparator` takes two items and
    /// returns an int, as `<=>` does.
    fn Iterable.sort(comparator?: Function) -> List =
        Sink(sort), pure, only_calls, warns(&[KeyAsComparator, DroppedResult]), flow(Flow::Sorts);
    example "['bb', 'a'].sort{ a, b -> a.size() <=> b.size() }" => "['a', 'bb']";

    /// Returns the items sorted by the key that `closure` returns, which is called once for each
    /// item. The sort is stable. To sort by several keys, return a list.
    fn Iterable.sortBy(closure: Function) -> List =
        Sink(sort_by), added, pure, only_calls, warns(&[DroppedResult]), flow(Flow::Selects);
    example "['b', 'cc', 'a'].sortBy{ [-it.size(), it] }" => "['cc', 'a', 'b']";

    /// Returns the items in reverse order.
    fn Iterable.reverse() -> List = Sink(reverse), pure, warns(&[DroppedResult]),
        flow(Flow::Selects);
    example "[1, 2, 3].reverse()" => "[3, 2, 1]";

    /// Returns the least item, or the item for which `closure` returns the least key. The first one
    /// wins a tie.
    fn Iterable.min(closure?: Function) -> Any =
        Sink(|runtime, items, call| extreme(Ordering::Less, runtime, items, call)),
        pure, only_calls, quick(Quick::Min), flow(Flow::Picks);
    example "['bb', 'c'].min{ it.size() }" => "c";

    /// Returns the greatest item, or the item for which `closure` returns the greatest key. The
    /// first one wins a tie.
    fn Iterable.max(closure?: Function) -> Any =
        Sink(|runtime, items, call| extreme(Ordering::Greater, runtime, items, call)),
        pure, only_calls, quick(Quick::Max), flow(Flow::Picks);
    example "[3, 9, 4].max()" => "9";

    /// Returns the least argument, ignoring nulls. Given a single list, returns its least item.
    fn Global.min(a: Any, b?: Any, more: Rest) -> Any =
        Value(|runtime, call| extreme_argument(Ordering::Less, runtime, call)), added, pure,
        quick(Quick::Min);
    example "min(3, 1.5, 2)" => "1.5";

    /// Returns the greatest argument, ignoring nulls. Given a single list, returns its greatest
    /// item.
    fn Global.max(a: Any, b?: Any, more: Rest) -> Any =
        Value(|runtime, call| extreme_argument(Ordering::Greater, runtime, call)), added, pure,
        quick(Quick::Max);
    example "max(3, 9)" => "9";
};

fn sort(runtime: &mut dyn Runtime, items: Sequence, call: Call) -> Result<Value> {
    let items = items.collect(runtime)?;
    let positions = match call.optional_callback(0) {
        Some(comparator) => {
            let mut positions: Vec<u32> = (0..items.len() as u32).collect();
            let item = |position: u32| &items[position as usize];
            merge_sort(&mut positions, |a, b| is_after(runtime, &comparator, item(a), item(b)))?;
            positions
        }
        None => sort_by_keys(&items)?,
    };
    Ok(arrange(items, &positions))
}

fn sort_by(runtime: &mut dyn Runtime, items: Sequence, call: Call) -> Result<Value> {
    let (key_of, items) = (call.callback(0)?, items.collect(runtime)?);
    let keys = items.iter().map(|item| key_of.call(runtime, item.clone()));
    let positions = sort_by_keys(&keys.collect::<Result<Vec<_>>>()?)?;
    Ok(arrange(items, &positions))
}

fn arrange(mut items: Vec<Value>, positions: &[u32]) -> Value {
    positions.iter().map(|&position| items[position as usize].take()).collect::<Vec<_>>().into()
}

#[inline]
fn is_after(
    runtime: &mut dyn Runtime,
    comparator: &Callback,
    a: &Value,
    b: &Value,
) -> Result<bool> {
    let verdict = comparator.call_pair(runtime, a.clone(), b.clone())?;
    // A comparator may subtract two cells, as in `a.age - b.age`, and that result is not an int.
    let of_cells = || verdict.as_whole().filter(|_| verdict.is_data());
    let sign = verdict.as_int().map(i64::from).or_else(of_cells);
    sign.map(|sign| sign > 0).ok_or_else(|| {
        Error::new(format!("a comparator must give an int, not {}", describe(&verdict))).with_hints(
            ["compare two items with `<=>`, as in `sort{ a, b -> a <=> b }`".to_owned()],
        )
    })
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
            _ if key.is_blank_cell() => {}
            Some((best_key, _)) if partial_order(&key, best_key)? != Some(wanted) => {}
            _ => best = Some((key, item)),
        }
    }
    Ok(best.map(|(_, item)| item).into())
}

/// `min(a, b, …)` or `max(a, b, …)`. Nulls are skipped so that `least = min(least, n)` works on a
/// variable that starts as null.
fn extreme_argument(wanted: Ordering, runtime: &mut dyn Runtime, call: Call) -> Result<Value> {
    let more = call.optional::<&List>(2).map(List::to_vec).unwrap_or_default();
    if let [only] = call.args {
        if !matches!(only.view(), View::List(_) | View::Array(_)) {
            fail!("give several values or one List, not just {}", describe(only));
        }
        return extreme(wanted, runtime, Sequence::over(only)?, Call { args: &[], ..call });
    }
    let mut best: Option<&Value> = None;
    for value in call.args.iter().take(2).chain(&more) {
        match best {
            _ if value.is_null() || value.is_blank_cell() => {}
            Some(best) if partial_order(value, best)? != Some(wanted) => {}
            _ => best = Some(value),
        }
    }
    Ok(best.cloned().into())
}
