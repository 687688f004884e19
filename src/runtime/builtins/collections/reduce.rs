//! The methods that consume a collection, and so make a lazy chain run.

use super::containers::sub_list;
use super::lazy::map;
use crate::java::number::Decimal;
use crate::java::text::Str;
use crate::language::syntax::operator::BinaryOp;
use crate::runtime::builtins::call::Call;
use crate::runtime::builtins::row::Pitfall::RegexAsTest;
use crate::runtime::builtins::row::{Builtin, Quick};
use crate::runtime::ops::convert::insert_pair;
use crate::runtime::ops::{arithmetic, primitive};
use crate::runtime::value::display::{append, describe};
use crate::runtime::value::limits::{check_whole, reserve_text};
use crate::runtime::value::{
    Error, List, Map, Overflow, Result, Runtime, Sequence, Value, View, fail,
};

pub const ROWS: &[Builtin] = rows! {
    /// Calls `action` with each item.
    fn Iterable.each(action?: Function) -> Any = Sink(each), pure, only_calls, quick(Quick::Each),
        flow(Flow::Visits);
    example "def sum = 0; [1, 2].each{ sum += it }; sum" => "3";

    /// Counts the items.
    fn Iterable.size() -> Long = Sink(count), pure, quick(Quick::Size);
    example "10.filter{ it > 6 }.size()" => "3";

    /// Applies `mapper` to every item at once and returns a list. Unlike `map`, it is not lazy.
    fn Iterable.collect(mapper?: Function) -> List =
        Sink(|runtime, items, call| Ok(map(items, call)?.collect(runtime)?.into())),
        pure, only_calls, quick(Quick::Collect), flow(Flow::Maps);
    example "3.collect{ it + 1 }" => "[1, 2, 3]";

    /// Builds a map from `[key, value]` pairs, which are the items or the results of `mapper`.
    fn Iterable.collectEntries(mapper?: Function) -> Map = Sink(collect_entries), pure, only_calls,
        flow(Flow::MakesEntries);
    example "'ab'.collectEntries{ [it, (int)it] }" => "[a:97, b:98]";

    /// Groups the items by the key that `closure` returns, as a map from each key to a list.
    fn Iterable.groupBy(closure: Function) -> Map = Sink(group_by), pure, only_calls,
        flow(Flow::Groups);
    example "['ox', 'owl', 'elk'].groupBy{ it[0] }" => "[o:['ox', 'owl'], e:['elk']]";

    /// Combines the items from left to right, calling `accumulator` with the result so far and the
    /// next item. Without `initial` it starts from the first item, and returns null if there are
    /// none.
    fn Iterable.reduce(initial?: Any, accumulator?: Function) -> Any =
        Sink(reduce), shortened, pure, only_calls, quick(Quick::Reduce), flow(Flow::Reduces);
    example "[2, 3, 4].reduce(1){ product, n -> product * n }" => "24";

    /// Adds up the items, or the results of `closure`, which must be numbers. A sum too large for
    /// an int is a long.
    fn Iterable.sum(closure?: Function) -> Any =
        Sink(|runtime, items, call| Ok(total(runtime, map(items, call)?, 0.into())?.0)),
        extended, pure, only_calls, quick(Quick::Sum), flow(Flow::Sums);
    example "[1, 2.5].sum()" => "3.5";

    /// Multiplies the items, or the results of `closure`. The product of whole numbers is a long.
    fn Iterable.product(closure?: Function) -> Any = Sink(product), added, pure, only_calls,
        flow(Flow::Sums);
    example "[100000, 100000].product()" => "10000000000";

    /// Returns the mean of the items, or of the results of `closure`, as a Decimal.
    fn Iterable.avg(closure?: Function) -> Any = Sink(avg), extended, pure, only_calls,
        flow(Flow::Visits);
    example "[1, 2].avg()" => "1.5";

    /// Joins the text of the items, with `separator` between them.
    fn Iterable.join(separator?: String) -> String = Sink(join);
    example "[1, 2].join(', ')" => "1, 2";

    /// Returns whether `predicate` is true of every item.
    fn Iterable.allMatch(predicate?: Function) -> Boolean =
        Sink(|runtime, items, call| Ok((!any_result_is(false, runtime, items, call)?).into())),
        pure, only_calls, quick(Quick::Search { stops_at: false, answer: false }),
        warns(&[RegexAsTest]), flow(Flow::Visits);
    example "[2, 4].allMatch{ it % 2 == 0 }" => "true";

    /// Returns whether `predicate` is true of some item.
    fn Iterable.anyMatch(predicate?: Function) -> Boolean =
        Sink(|runtime, items, call| Ok(any_result_is(true, runtime, items, call)?.into())),
        pure, only_calls, quick(Quick::Search { stops_at: true, answer: true }),
        warns(&[RegexAsTest]), flow(Flow::Visits);
    example "[2, 4].anyMatch{ it > 3 }" => "true";

    /// Returns whether `predicate` is true of no item.
    fn Iterable.noneMatch(predicate?: Function) -> Boolean =
        Sink(|runtime, items, call| Ok((!any_result_is(true, runtime, items, call)?).into())),
        pure, only_calls, quick(Quick::Search { stops_at: true, answer: false }),
        warns(&[RegexAsTest]), flow(Flow::Visits);
    example "[2, 4].noneMatch{ it > 3 }" => "false";

    /// Returns the items from `start` up to but not including `end`. A negative index counts from
    /// the end.
    fn Iterable.subList(start: Int, end?: Int) -> List =
        Sink(|runtime, items, call| sub_list(&items.collect(runtime)?.into(), call)), pure,
        flow(Flow::Selects);
    example "'rope'.subList(2)" => "['p', 'e']";

    /// Turns rows into columns, filling short rows with null.
    fn Iterable.transpose() -> List = Sink(transpose), pure;
    example "[[1, 2], [3, 4]].transpose()" => "[[1, 3], [2, 4]]";
};

fn each(runtime: &mut dyn Runtime, mut items: Sequence, call: Call) -> Result<Value> {
    let action = call.optional_callback(0);
    while let Some(item) = items.next(runtime)? {
        if let Some(action) = &action {
            action.call(runtime, item)?;
        }
    }
    Ok(Value::NULL)
}

fn count(runtime: &mut dyn Runtime, mut items: Sequence, _: Call) -> Result<Value> {
    let mut count: i64 = 0;
    while items.next(runtime)?.is_some() {
        count += 1;
    }
    Ok(count.into())
}

fn collect_entries(runtime: &mut dyn Runtime, items: Sequence, call: Call) -> Result<Value> {
    let (mut pairs, entries) = (map(items, call)?, Map::default());
    while let Some(pair) = pairs.next(runtime)? {
        insert_pair(&entries, &pair)?;
    }
    Ok(entries.into())
}

fn group_by(runtime: &mut dyn Runtime, mut items: Sequence, call: Call) -> Result<Value> {
    let (key_of, groups) = (call.callback(0)?, Map::default());
    while let Some(item) = items.next(runtime)? {
        let key = key_of.call(runtime, item.clone())?;
        match groups.get(&key)?.as_ref().and_then(Value::as_list) {
            Some(group) => group.push(item)?,
            None => groups.insert_while_new(key, vec![item].into())?,
        }
    }
    Ok(groups.into())
}

fn reduce(runtime: &mut dyn Runtime, mut items: Sequence, call: Call) -> Result<Value> {
    let (start, accumulator) = match call.args {
        [initial, _] if !initial.is_absent() => (Some(initial.clone()), call.callback(1)?),
        _ => {
            let Some(accumulator) = call.optional_callback(1).or(call.optional_callback(0)) else {
                fail!("`reduce` needs a closure, as in `reduce{{ a, b -> a + b }}`");
            };
            (items.next(runtime)?, accumulator)
        }
    };
    let Some(mut result) = start else { return Ok(Value::NULL) };
    while let Some(item) = items.next(runtime)? {
        result = accumulator.call_pair(runtime, result, item)?;
    }
    Ok(result)
}

/// Returns the sum of `start` and the items, and the number of items. Blank cells are skipped.
fn total(runtime: &mut dyn Runtime, mut items: Sequence, start: Value) -> Result<(Value, i64)> {
    let (mut sum, mut count, overflow) = (start, 0, runtime.overflow());
    while let Some(item) = items.next(runtime)? {
        match primitive::apply(BinaryOp::Add, &sum, &item) {
            Some(new) => sum.overwrite(new),
            None if item.is_blank_cell() => continue,
            None => sum = add_widening(&sum, &number(item, "added up")?, overflow)?,
        }
        count += 1;
    }
    Ok((sum, count))
}

/// Returns `sum + item`, as a long if two ints would overflow.
fn add_widening(sum: &Value, item: &Value, overflow: Overflow) -> Result<Value> {
    match (sum.as_int(), item.as_int().or(item.as_byte().map(i32::from))) {
        (Some(a), Some(b)) if overflow == Overflow::Fail && a.checked_add(b).is_none() => {
            Ok((i64::from(a) + i64::from(b)).into())
        }
        _ => arithmetic::apply(BinaryOp::Add, sum, item, overflow),
    }
}

fn product(runtime: &mut dyn Runtime, items: Sequence, call: Call) -> Result<Value> {
    let (mut factors, mut product) = (map(items, call)?, Value::from(1_i64));
    while let Some(factor) = factors.next(runtime)? {
        let factor = number(factor, "multiplied")?;
        product = arithmetic::apply(BinaryOp::Multiply, &product, &factor, runtime.overflow())?;
    }
    Ok(product)
}

/// Converts the items to numbers, and skips blank cells. `done` completes the error message "only
/// numbers can be …".
pub(super) fn numbers(items: Sequence, done: &'static str) -> Sequence {
    let mut items = items.filter(|_, item| Ok(!item.is_blank_cell()));
    Sequence::from_fn(move |runtime| items.next(runtime)?.map(|it| number(it, done)).transpose())
}

#[inline]
fn number(item: Value, done: &str) -> Result<Value> {
    match item.as_data_cell() {
        Some(cell) => cell.to_number(),
        None if item.as_number().is_some() => Ok(item),
        None => Err(not_a_number(&item, done)),
    }
}

#[cold]
fn not_a_number(item: &Value, done: &str) -> Error {
    let hint = match item.view() {
        View::String(_) => Some("convert text first: `.map{ it as long }`".into()),
        View::Null => Some("leave out the nulls first: `.filter{ it != null }`".into()),
        _ => None,
    };
    Error::new(format!("only numbers can be {done}, not {}", describe(item))).with_hints(hint)
}

fn avg(runtime: &mut dyn Runtime, items: Sequence, call: Call) -> Result<Value> {
    let mut items = map(items, call)?;
    // Ints are added as longs, and longs as Decimals, so that the sum cannot overflow.
    let widen = |item: Value| item.as_long().map_or(item, |long| Decimal::from(long).into());
    let widened = Sequence::from_fn(move |runtime| Ok(items.next(runtime)?.map(widen)));
    match total(runtime, widened, 0i64.into())? {
        (_, 0) => fail!("an empty collection has no average"),
        (sum, count) => {
            arithmetic::apply(BinaryOp::Divide, &sum, &Decimal::from(count).into(), Overflow::Fail)
        }
    }
}

fn join(runtime: &mut dyn Runtime, mut items: Sequence, call: Call) -> Result<Value> {
    let mut text = String::with_capacity(64);
    let (mut separator, given) = ("", call.optional(0).map_or("", Str::as_str));
    while let Some(item) = items.next(runtime)? {
        reserve_text(&mut text, separator.len())?;
        text.push_str(separator);
        append(runtime, &mut text, &item)?;
        separator = given;
    }
    Ok(text.into())
}

/// Returns whether the predicate's result is `wanted` for some item, and stops at the first such
/// item.
fn any_result_is(
    wanted: bool,
    runtime: &mut dyn Runtime,
    mut items: Sequence,
    call: Call,
) -> Result<bool> {
    let predicate = call.optional_callback(0);
    while let Some(item) = items.next(runtime)? {
        let truth = match &predicate {
            Some(predicate) => predicate.test(runtime, item)?,
            None => item.is_truthy(),
        };
        if truth == wanted {
            return Ok(true);
        }
    }
    Ok(false)
}

fn transpose(runtime: &mut dyn Runtime, mut items: Sequence, _: Call) -> Result<Value> {
    let mut rows: Vec<Vec<Value>> = Vec::new();
    while let Some(row) = items.next(runtime)? {
        if !matches!(row.view(), View::List(_) | View::Array(_) | View::Map(_)) {
            let hint = row.as_string().map(|_| "split text first: `.map{ it as List }`".into());
            let message = format!("each row to transpose must be a List, not {}", describe(&row));
            return Err(Error::new(message).with_hints(hint));
        }
        rows.push(Sequence::over(&row)?.collect(runtime)?);
    }
    let width = rows.iter().map(Vec::len).max().unwrap_or(0);
    check_whole::<Value>(width.saturating_mul(rows.len()))?;
    let mut column = |index: usize| -> Value {
        let cells = rows.iter_mut().map(|row| row.get_mut(index).map(Value::take).into());
        List::from(cells.collect::<Vec<Value>>()).into()
    };
    Ok((0..width).map(&mut column).collect::<Vec<_>>().into())
}
