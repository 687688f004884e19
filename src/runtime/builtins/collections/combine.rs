//! `zip`, `cross`, `combinations` and `permutations`. They are lazy, and produce their results in
//! the same order as Python's `itertools`.

use crate::runtime::builtins::call::Call;
use crate::runtime::builtins::row::Builtin;
use crate::runtime::value::limits::{check_size, count_work};
use crate::runtime::value::{List, Result, Runtime, Sequence, Value, fail};

pub const ROWS: &[Builtin] = rows! {
    /// Pairs each item with the item at the same index of `other`, and stops at the end of the
    /// shorter collection.
    fn Iterable.zip(other: Any) -> Iterator = Stage(zip), added, pure, flow(Flow::Pairs);
    example "[1, 2, 3].zip('ab')" => "[[1, 'a'], [2, 'b']]";

    /// Returns the Cartesian product: every list that has one item of this collection, one of
    /// `other`, and one of each further collection.
    fn Iterable.cross(other: Any, more: Rest) -> Iterator = Stage(cross), added, pure,
        flow(Flow::Pairs);
    example "2.cross('ab')" => "[[0, 'a'], [0, 'b'], [1, 'a'], [1, 'b']]";

    /// Returns each way to choose `k` of the items, as a list that keeps their order.
    fn Iterable.combinations(k: Int) -> Iterator = Stage(combinations), added, pure,
        flow(Flow::Chunks);
    example "[1, 2, 3].combinations(2)" => "[[1, 2], [1, 3], [2, 3]]";

    /// Returns each ordering of `k` of the items, or of all of them, as a list.
    fn Iterable.permutations(k?: Int) -> Iterator = Stage(permutations), added, pure,
        flow(Flow::Chunks);
    example "'abc'.permutations().map{ it.join() }.limit(3)" => "['abc', 'acb', 'bac']";
};

fn zip(mut items: Sequence, call: Call) -> Result<Sequence> {
    let mut others = call.items(0)?;
    Ok(Sequence::from_fn(move |runtime| {
        // `other` is read first, so that no line of an input stream is consumed and then discarded.
        let Some(other) = others.next(runtime)? else { return Ok(None) };
        Ok(items.next(runtime)?.map(|item| List::pair(item, other).into()))
    }))
}

fn cross(mut items: Sequence, call: Call) -> Result<Sequence> {
    // Each "wheel" is one of the other collections and the index of its current item. The indexes
    // advance like the digits of an odometer, the last one fastest.
    let mut wheels = vec![(Pool::new(call.items(0)?), 0)];
    for other in call.optional::<&List>(1).map(List::to_vec).unwrap_or_default() {
        wheels.push((Pool::new(Sequence::over(&other)?), 0));
    }
    let mut current: Option<Value> = None;
    Ok(Sequence::from_fn(move |runtime| {
        let first = match &current {
            Some(first) if advance(runtime, &mut wheels)? => first.clone(),
            _ => {
                for (pool, _) in &mut wheels {
                    if !pool.reaches(runtime, 0)? {
                        return Ok(None);
                    }
                }
                let Some(next) = items.next(runtime)? else { return Ok(None) };
                current.insert(next).clone()
            }
        };
        count_work(1 + wheels.len())?;
        let item = |(pool, index): &(Pool, usize)| pool.known[*index].clone();
        Ok(Some(match &wheels[..] {
            [only] => List::pair(first, item(only)).into(),
            _ => [first].into_iter().chain(wheels.iter().map(item)).collect::<Vec<_>>().into(),
        }))
    }))
}

/// Advances the indexes to the next combination. Returns false if they have all wrapped to zero.
fn advance(runtime: &mut dyn Runtime, wheels: &mut [(Pool, usize)]) -> Result<bool> {
    for (pool, index) in wheels.iter_mut().rev() {
        *index += 1;
        if pool.reaches(runtime, *index)? {
            return Ok(true);
        }
        *index = 0;
    }
    Ok(false)
}

fn choice_size(k: i32) -> Result<usize> {
    usize::try_from(k).or_else(|_| fail!("cannot choose {k} items"))
}

fn combinations(items: Sequence, call: Call) -> Result<Sequence> {
    let k = choice_size(call.arg(0)?)?;
    let (mut pool, mut chosen) = (Pool::new(items), None::<Vec<usize>>);
    Ok(Sequence::from_fn(move |runtime| {
        let Some(chosen) = &mut chosen else {
            let has_enough = k == 0 || pool.reaches(runtime, k - 1)?;
            return has_enough.then(|| pool.pick(chosen.insert((0..k).collect()))).transpose();
        };
        // Increment the rightmost index that can still grow, and reset the later ones to follow it
        // consecutively.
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

fn permutations(items: Sequence, call: Call) -> Result<Sequence> {
    let k = call.optional(0).map(choice_size).transpose()?;
    let (mut pool, mut order) = (Pool::new(items), None::<Vec<usize>>);
    Ok(Sequence::from_fn(move |runtime| {
        let Some(order) = &mut order else {
            pool.reaches(runtime, usize::MAX)?;
            let order = order.insert((0..pool.known.len()).collect());
            return order.get(..k.unwrap_or(order.len())).map(|it| pool.pick(it)).transpose();
        };
        // The indexes after the first `k` are kept in ascending order. The common step swaps the
        // last chosen index for the next larger unchosen one, without touching the rest.
        let k = k.unwrap_or(order.len());
        let (chosen, unchosen) = order.split_at_mut(k);
        let Some(last) = chosen.last_mut() else { return Ok(None) };
        if let Some(larger) = unchosen.get_mut(unchosen.partition_point(|index| index < last)) {
            std::mem::swap(last, larger);
            return pool.pick(chosen).map(Some);
        }
        // Otherwise this is the usual step to the next lexicographic order: swap the index before
        // the descending tail for the next larger one in that tail, and reverse the tail.
        unchosen.reverse();
        let Some(pivot) = order.windows(2).rposition(|pair| pair[0] < pair[1]) else {
            return Ok(None);
        };
        let larger = order[pivot + 1..].partition_point(|&index| index > order[pivot]);
        order.swap(pivot, pivot + larger);
        order[pivot + 1..].reverse();
        pool.pick(&order[..k]).map(Some)
    }))
}

/// Random access to the items of a sequence, which is read only as far as needed.
struct Pool {
    known: Vec<Value>,
    rest: Sequence,
}

impl Pool {
    fn new(items: Sequence) -> Self {
        Self { known: Vec::new(), rest: items }
    }

    /// Reads up to `index`, and returns whether there is an item there.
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
