//! The lazy methods of collections. Each item passes through a whole chain of them before the next
//! item is read.

use std::collections::VecDeque;

use crate::language::types::Type;
use crate::runtime::builtins::call::Call;
use crate::runtime::builtins::row::Pitfall::{DistantRepeats, DroppedResult, RegexAsTest};
use crate::runtime::builtins::row::{Builtin, Quick};
use crate::runtime::ops::compare::equal;
use crate::runtime::value::limits::{Depth, check_size, count_work};
use crate::runtime::value::{List, Result, Runtime, Sequence, Value, View, fail};

pub const ROWS: &[Builtin] = rows! {
    /// Applies `mapper` to each item.
    fn Iterable.map(mapper?: Function) -> Iterator = Stage(map), pure, only_calls, quick(Quick::Map),
        flow(Flow::Maps);
    example "[1, 2, 3].map{ it * it }" => "[1, 4, 9]";

    /// Applies `mapper` to each item and its index.
    fn Iterable.mapWithIndex(mapper?: Function) -> Iterator =
        Stage(map_with_index), pure, only_calls, alias(&["mapi"]), quick(Quick::MapWithIndex),
        flow(Flow::MapsWithIndex);
    example "'ab'.mapWithIndex{ c, i -> c * (i + 1) }" => "['a', 'bb']";

    /// Applies `mapper` to each item, and concatenates the collections that it returns. Null
    /// results are dropped.
    fn Iterable.flatMap(mapper?: Function) -> Iterator =
        Stage(flat_map), pure, only_calls, alias(&["fmap"]), flow(Flow::FlatMaps);
    example "[1, 2].flatMap{ [it, -it] }" => "[1, -1, 2, -2]";

    /// Keeps the items for which `predicate` is true. Without a predicate, keeps the items that are
    /// true themselves.
    fn Iterable.filter(predicate?: Function) -> Iterator =
        Stage(filter), pure, only_calls, quick(Quick::Filter), warns(&[RegexAsTest]),
        flow(Flow::Selects);
    example "6.filter{ it % 2 }" => "[1, 3, 5]";

    /// Drops consecutive duplicates. To drop all duplicates, use `distinct`.
    fn Iterable.unique() -> Iterator = Stage(unique), pure, warns(&[DistantRepeats, DroppedResult]),
        flow(Flow::Selects);
    example "[1, 1, 2, 1].unique()" => "[1, 2, 1]";

    /// Drops the first `count` items. With a negative count, keeps only the last `-count`.
    fn Iterable.skip(count: Int) -> Iterator = Stage(skip), pure, flow(Flow::Selects);
    example "5.skip(3)" => "[3, 4]";

    /// Keeps the first `count` items. With a negative count, drops the last `-count`.
    fn Iterable.limit(count: Int) -> Iterator =
        Stage(limit), pure, quick(Quick::Limit), flow(Flow::Selects);
    example "5.limit(3)" => "[0, 1, 2]";

    /// Splits the items into lists of `size`; the last may be shorter.
    fn Iterable.grouped(size: Int) -> Iterator =
        Stage(|items, call| windows(items, call.arg(0)?, Overlap::None)), pure, flow(Flow::Chunks);
    example "[1, 2, 3].grouped(2)" => "[[1, 2], [3]]";

    /// Returns each run of `size` consecutive items as a list.
    fn Iterable.windowSliding(size: Int) -> Iterator =
        Stage(|items, call| windows(items, call.arg(0)?, Overlap::AllButOne)),
        pure, alias(&["windowed"]), flow(Flow::Chunks);
    example "[1, 2, 3].windowSliding(2)" => "[[1, 2], [2, 3]]";

    /// Keeps items until `predicate` is false for the first time.
    fn Iterable.takeWhile(predicate: Function) -> Iterator =
        Stage(take_while), added, pure, only_calls, warns(&[RegexAsTest]), flow(Flow::Selects);
    example "[1, 2, 9, 3].takeWhile{ it < 5 }" => "[1, 2]";

    /// Drops items until `predicate` is false for the first time.
    fn Iterable.dropWhile(predicate: Function) -> Iterator =
        Stage(drop_while), added, pure, only_calls, warns(&[RegexAsTest]), flow(Flow::Selects);
    example "[1, 2, 9, 3].dropWhile{ it < 5 }" => "[9, 3]";

    /// Flattens nested lists and arrays to any depth. Strings and maps are left as they are.
    fn Iterable.flatten() -> Iterator = Stage(flatten), added, pure, warns(&[DroppedResult]);
    example "[1, [2, [3, 'ab']]].flatten()" => "[1, 2, 3, 'ab']";

    /// Counts from `from` up to but not including `to`, by `step`, which defaults to 1 and may be
    /// negative.
    fn Global.range(from: Number, to: Number, step?: Number) -> Iterator =
        Source(range), added, pure, flow(Flow::Numbers);
    example "[range(0, 3), range(5, 0, -2)]" => "[[0, 1, 2], [5, 3, 1]]";
};

pub(super) fn map(mut items: Sequence, call: Call) -> Result<Sequence> {
    let Some(mapper) = call.optional_callback(0) else { return Ok(items) };
    Ok(Sequence::from_fn(move |runtime| match items.next(runtime)? {
        Some(item) => mapper.call(runtime, item).map(Some),
        None => Ok(None),
    }))
}

fn map_with_index(mut items: Sequence, call: Call) -> Result<Sequence> {
    let mapper = call.optional_callback(0);
    let mut next_index: i32 = 0;
    Ok(Sequence::from_fn(move |runtime| {
        let Some(item) = items.next(runtime)? else { return Ok(None) };
        let index = Value::from(next_index);
        next_index = next_index.wrapping_add(1);
        match &mapper {
            Some(mapper) => mapper.call_pair(runtime, item, index).map(Some),
            None => Ok(Some(List::pair(item, index).into())),
        }
    }))
}

fn flat_map(items: Sequence, call: Call) -> Result<Sequence> {
    let mut results = map(items, call)?;
    let mut inner = Sequence::from(Vec::new());
    Ok(Sequence::from_fn(move |runtime| {
        loop {
            if let Some(item) = inner.next_fused(runtime)? {
                return Ok(Some(item));
            }
            let Some(result) = results.next(runtime)? else { return Ok(None) };
            match result.view() {
                View::Null => {}
                View::List(_) | View::Map(_) | View::Array(_) => inner = Sequence::over(&result)?,
                _ => return Ok(Some(result)),
            }
        }
    }))
}

fn filter(items: Sequence, call: Call) -> Result<Sequence> {
    Ok(match call.optional_callback(0) {
        Some(predicate) => items.filter(move |runtime, item| predicate.test(runtime, item.clone())),
        None => items.filter(|_, item| Ok(item.is_truthy())),
    })
}

fn take_while(mut items: Sequence, call: Call) -> Result<Sequence> {
    let predicate = call.callback(0)?;
    Ok(Sequence::from_fn(move |runtime| match items.next(runtime)? {
        Some(item) if predicate.test(runtime, item.clone())? => Ok(Some(item)),
        _ => Ok(None),
    }))
}

fn drop_while(items: Sequence, call: Call) -> Result<Sequence> {
    let (predicate, mut is_dropping) = (call.callback(0)?, true);
    Ok(items.filter(move |runtime, item| {
        is_dropping = is_dropping && predicate.test(runtime, item.clone())?;
        Ok(!is_dropping)
    }))
}

fn flatten(items: Sequence, _: Call) -> Result<Sequence> {
    let mut open = vec![(items, Depth::default())];
    Ok(Sequence::from_fn(move |runtime| {
        while let Some((innermost, depth)) = open.last_mut() {
            count_work(1)?;
            match innermost.next(runtime)? {
                Some(item) if matches!(item.view(), View::List(_) | View::Array(_)) => {
                    let depth = depth.deeper()?;
                    open.push((Sequence::over(&item)?, depth));
                }
                Some(item) => return Ok(Some(item)),
                None => drop(open.pop()),
            }
        }
        Ok(None)
    }))
}

/// The numbers are longs if the start or the step is a long, as they would be in a `for` loop.
fn range(_: &mut dyn Runtime, call: Call) -> Result<Sequence> {
    let step = if call.value(2).is_null() { 1 } else { call.whole_arg(2)? };
    if step == 0 {
        fail!("the step of a range cannot be 0");
    }
    let are_longs = [0, 2].iter().any(|&index| call.value(index).is_a(&Type::Long));
    Ok(Sequence::range(call.whole_arg(0)?, call.whole_arg(1)?, step, are_longs))
}

fn unique(mut items: Sequence, _: Call) -> Result<Sequence> {
    let mut previous: Option<Value> = None;
    Ok(Sequence::from_fn(move |runtime| {
        while let Some(item) = items.next(runtime)? {
            match &previous {
                Some(previous) if equal(previous, &item)? => {}
                _ => return Ok(Some(previous.insert(item).clone())),
            }
        }
        Ok(None)
    }))
}

fn skip(mut items: Sequence, call: Call) -> Result<Sequence> {
    let count: i32 = call.arg(0)?;
    if items.jump(count) {
        return Ok(items);
    }
    if count < 0 {
        let mut last = VecDeque::new();
        return Ok(Sequence::from_fn(move |runtime| {
            while push_through(runtime, &mut items, &mut last, count.unsigned_abs())?.is_some() {}
            Ok(last.pop_front())
        }));
    }
    let mut to_skip = 0..count;
    Ok(Sequence::from_fn(move |runtime| {
        while to_skip.next().is_some() && items.next_fused(runtime)?.is_some() {}
        items.next(runtime)
    }))
}

fn limit(mut items: Sequence, call: Call) -> Result<Sequence> {
    let count: i32 = call.arg(0)?;
    if count < 0 {
        let mut held = VecDeque::new();
        return Ok(Sequence::from_fn(move |runtime| {
            push_through(runtime, &mut items, &mut held, count.unsigned_abs())
        }));
    }
    let mut to_take = 0..count;
    Ok(Sequence::from_fn(move |runtime| to_take.next().map_or(Ok(None), |_| items.next(runtime))))
}

/// Reads items into the queue until it has more than `size`, and then pops the oldest. Returns
/// `None` if the items run out first.
fn push_through(
    runtime: &mut dyn Runtime,
    items: &mut Sequence,
    queue: &mut VecDeque<Value>,
    size: u32,
) -> Result<Option<Value>> {
    let is_full = fill(runtime, items, queue, size as usize + 1)?;
    Ok(if is_full { queue.pop_front() } else { None })
}

/// Reads items into the queue until it has `size`. Returns false if the items run out first.
fn fill(
    runtime: &mut dyn Runtime,
    items: &mut Sequence,
    queue: &mut VecDeque<Value>,
    size: usize,
) -> Result<bool> {
    while queue.len() < size {
        let Some(item) = items.next_fused(runtime)? else { return Ok(false) };
        check_size::<Value>(queue.len() + 1)?;
        queue.push_back(item);
    }
    Ok(true)
}

#[derive(Clone, Copy)]
enum Overlap {
    None,
    AllButOne,
}

fn windows(mut items: Sequence, size: i32, overlap: Overlap) -> Result<Sequence> {
    let size = match size {
        ..0 => fail!("the size of a group cannot be negative, as {size} is"),
        0 => return Ok(items),
        1.. => size as usize,
    };
    let mut window = VecDeque::new();
    Ok(Sequence::from_fn(move |runtime| {
        let carried_over = window.len();
        fill(runtime, &mut items, &mut window, size)?;
        if window.len() == carried_over {
            return Ok(None);
        }
        let group: Vec<Value> = match overlap {
            Overlap::None => window.drain(..).collect(),
            Overlap::AllButOne => window.iter().cloned().collect(),
        };
        window.pop_front();
        Ok(Some(group.into()))
    }))
}
