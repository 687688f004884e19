//! Pairing, choosing and arranging items, lazily and in the order of Python's `itertools`.

use crate::runtime::builtins::call::Call;
use crate::runtime::builtins::row::Builtin;
use crate::runtime::value::limits::{check_size, count_work};
use crate::runtime::value::{List, Result, Runtime, Sequence, Value, fail};

pub const ROWS: &[Builtin] = rows! {
    /// Pairs each item with the one in the same place of `other`, until the shorter ends.
    fn Iterable.zip(other: Any) -> Iterator = Stage(zip), added, pure;
    example "[1, 2, 3].zip('ab')" => "[[1, 'a'], [2, 'b']]";

    /// Pairs each item with every item of `other`.
    fn Iterable.cross(other: Any) -> Iterator = Stage(cross), added, pure;
    example "2.cross('ab')" => "[[0, 'a'], [0, 'b'], [1, 'a'], [1, 'b']]";

    /// Gives each way to choose `k` of the items, as a list in their own order.
    fn Iterable.combinations(k: Int) -> Iterator = Stage(combinations), added, pure;
    example "[1, 2, 3].combinations(2)" => "[[1, 2], [1, 3], [2, 3]]";

    /// Gives each order of the items, as a list.
    fn Iterable.permutations() -> Iterator = Stage(permutations), added, pure;
    example "'abc'.permutations().map{ it.join() }.limit(3)" => "['abc', 'acb', 'bac']";
};

fn zip(mut items: Sequence, call: Call) -> Result<Sequence> {
    let mut others = call.items(0)?;
    Ok(Sequence::from_fn(move |runtime| {
        // The other comes first, so that no line of a stream is read only to be dropped.
        let Some(other) = others.next(runtime)? else { return Ok(None) };
        Ok(items.next(runtime)?.map(|item| List::pair(item, other).into()))
    }))
}

fn cross(mut items: Sequence, call: Call) -> Result<Sequence> {
    let mut others = Pool::new(call.items(0)?);
    let (mut item, mut index) = (Value::NULL, 0);
    Ok(Sequence::from_fn(move |runtime| {
        if !others.reaches(runtime, index)? {
            index = 0;
        }
        if index == 0 {
            match items.next(runtime)? {
                Some(next) if !others.known.is_empty() => item = next,
                _ => return Ok(None),
            }
        }
        count_work(2)?;
        index += 1;
        Ok(Some(List::pair(item.clone(), others.known[index - 1].clone()).into()))
    }))
}

fn combinations(items: Sequence, call: Call) -> Result<Sequence> {
    let k: i32 = call.arg(0)?;
    let Ok(k) = usize::try_from(k) else { fail!("cannot choose {k} items") };
    let (mut pool, mut chosen) = (Pool::new(items), None::<Vec<usize>>);
    Ok(Sequence::from_fn(move |runtime| {
        let Some(chosen) = &mut chosen else {
            let has_enough = k == 0 || pool.reaches(runtime, k - 1)?;
            return has_enough.then(|| pool.pick(chosen.insert((0..k).collect()))).transpose();
        };
        // The last index that has room moves on, and those after it line up behind it.
        for place in (0..k).rev() {
            let next = chosen[place] + 1;
            if pool.reaches(runtime, next + k - 1 - place)? {
                chosen[place..].iter_mut().zip(next..).for_each(|(index, new)| *index = new);
                return pool.pick(chosen).map(Some);
            }
        }
        Ok(None)
    }))
}

fn permutations(items: Sequence, _: Call) -> Result<Sequence> {
    let (mut pool, mut order) = (Pool::new(items), None::<Vec<usize>>);
    Ok(Sequence::from_fn(move |runtime| {
        let Some(order) = &mut order else {
            pool.reaches(runtime, usize::MAX)?;
            return pool.pick(order.insert((0..pool.known.len()).collect())).map(Some);
        };
        // The next order, as in a dictionary: the index before the falling tail is swapped for the
        // next larger one in that tail, which is then made to rise.
        let Some(pivot) = order.windows(2).rposition(|pair| pair[0] < pair[1]) else {
            return Ok(None);
        };
        let larger = order[pivot + 1..].partition_point(|&index| index > order[pivot]);
        order.swap(pivot, pivot + larger);
        order[pivot + 1..].reverse();
        pool.pick(order).map(Some)
    }))
}

/// The items of a sequence by index, read only as far as they are needed.
struct Pool {
    known: Vec<Value>,
    rest: Sequence,
}

impl Pool {
    fn new(items: Sequence) -> Self {
        Self { known: Vec::new(), rest: items }
    }

    /// Whether there is an item at this index.
    #[inline]
    fn reaches(&mut self, runtime: &mut dyn Runtime, index: usize) -> Result<bool> {
        while self.known.len() <= index {
            let Some(item) = self.rest.next_fused(runtime)? else { return Ok(false) };
            check_size::<Value>(self.known.len() + 1)?;
            self.known.push(item);
        }
        Ok(true)
    }

    fn pick(&self, indexes: &[usize]) -> Result<Value> {
        count_work(indexes.len())?;
        Ok(indexes.iter().map(|&index| self.known[index].clone()).collect::<Vec<_>>().into())
    }
}
