//! The methods that put a collection in order, or pick by order.

use std::cmp::Ordering;

use super::stable_sort::{merge_sort, sort_by_keys};
use crate::runtime::builtins::call::Call;
use crate::runtime::builtins::row::Pitfall::{DroppedResult, KeyAsComparator};
use crate::runtime::builtins::row::{Builtin, Quick};
use crate::runtime::ops::compare::partial_order;
use crate::runtime::value::display::describe;
use crate::runtime::value::{Callback, Error, List, Result, Runtime, Sequence, Value, View, fail};

pub const ROWS: &[Builtin] = rows! {
    /// Gives the items in order, keeping ties as they were; `comparator` takes two and gives an
    /// int, as `<=>` does.
    fn Iterable.sort(comparator?: Function) -> List =
        Sink(sort), pure, only_calls, warns(&[KeyAsComparator, DroppedResult]);
    example "['bb', 'a'].sort{ a, b -> a.size() <=> b.size() }" => "['a', 'bb']";

    /// Gives the items in the order of the keys that `closure` gives, once for each, keeping ties
    /// as they were. Lists make keys of several parts.
    fn Iterable.sortBy(closure: Function) -> List =
        Sink(sort_by), added, pure, only_calls, warns(&[DroppedResult]);
    example "['b', 'cc', 'a'].sortBy{ [-it.size(), it] }" => "['cc', 'a', 'b']";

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

    /// Gives the least of the arguments that are not null, or the least item of a single collection.
    fn Global.min(a: Any, b?: Any, more: Rest) -> Any =
        Value(|runtime, call| extreme_argument(Ordering::Less, runtime, call)), added, pure,
        quick(Quick::Min);
    example "min(3, 1.5, 2)" => "1.5";

    /// Gives the greatest of the arguments that are not null, or the greatest item of a single
    /// collection.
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

fn is_after(
    runtime: &mut dyn Runtime,
    comparator: &Callback,
    a: &Value,
    b: &Value,
) -> Result<bool> {
    let verdict = comparator.call_pair(runtime, a.clone(), b.clone())?;
    // The difference of two cells, `a.age - b.age`, is a data long.
    let sign = verdict.as_whole().filter(|_| verdict.as_int().is_some() || verdict.is_data());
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
