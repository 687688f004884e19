//! Iterators over collections, and the lazy stages built on them.
//!
//! A sequence is not a value. It is passed along a chain of methods or into a `for` loop. Anywhere
//! else it is first collected into a list, so it never outlives the expression that created it.

use std::ops::Range;

use super::display::describe;
use super::limits::{check_size, check_whole, count_work};
use super::map::Entries;
use super::{Array, Error, List, Result, Runtime, Value, View, fail};
use crate::java::text::Str;

/// An iteration over numbers checks the script's limits only once for this many numbers.
const NUMBERS_PER_STEP: i64 = 1024;
/// An iteration over a list reports its work in batches of this many items.
const ITEMS_PER_COUNT: usize = 1024;

type Stage = Box<dyn FnMut(&mut dyn Runtime) -> Result<Option<Value>>>;

pub struct Sequence(Cursor);

enum Cursor {
    /// A list and the next index. The list is not copied, so items added during the iteration are
    /// seen.
    List(List, usize),
    Numbers(Range<i64>),
    Steps(Box<Steps>),
    Stage(Stage),
}

/// The remaining numbers of a `range` that has a step other than 1, or that yields longs.
struct Steps {
    next: i64,
    left: u64,
    step: i64,
    are_longs: bool,
}

impl Steps {
    fn next(&mut self) -> Result<Option<Value>> {
        let Some(left) = self.left.checked_sub(1) else { return Ok(None) };
        count_work(1)?;
        let number = self.next;
        (self.next, self.left) = (number.wrapping_add(self.step), left);
        Ok(Some(if self.are_longs { number.into() } else { int_if_it_fits(number) }))
    }
}

/// An arithmetic progression of ints, which a loop can keep in registers.
pub struct Ints {
    next: i32,
    step: i32,
    left: u32,
}

impl Ints {
    /// The ints from 0 to just before `end`.
    #[inline]
    pub fn below(end: i32) -> Self {
        Self { next: 0, step: 1, left: end.max(0).cast_unsigned() }
    }
}

impl Iterator for Ints {
    type Item = i32;

    #[inline(always)]
    fn next(&mut self) -> Option<i32> {
        self.left = self.left.checked_sub(1)?;
        let number = self.next;
        self.next = number.wrapping_add(self.step);
        Some(number)
    }
}

#[inline]
fn int_if_it_fits(number: i64) -> Value {
    i32::try_from(number).map_or_else(|_| number.into(), Value::from)
}

/// The result of a call: a value, or a lazy sequence that the caller may keep lazy or collect.
pub enum Outcome {
    Value(Value),
    Lazy(Sequence),
}

impl Sequence {
    /// Iterates over the items of a collection, the characters of a string, or the numbers from 0
    /// up to a number.
    #[inline]
    pub fn over(value: &Value) -> Result<Self> {
        match value.as_list() {
            Some(list) => Ok(Self(Cursor::List(list.clone(), 0))),
            None => Self::over_other(value),
        }
    }

    fn over_other(value: &Value) -> Result<Self> {
        Ok(match (value.view(), value.as_number()) {
            (_, Some(count)) => Self(Cursor::Numbers(0..count.to_long())),
            (View::Map(map), _) => Self::over_entries(map.entries()),
            (View::Array(array), _) => Self::over_elements(array.clone()),
            (View::String(text), _) => Self::over_characters(text.clone()),
            _ => {
                return Err(Error::about(
                    &[value],
                    format!("cannot loop over {}", describe(value)),
                ));
            }
        })
    }

    fn over_entries(mut entries: Entries) -> Self {
        Self::from_fn(move |_| {
            count_work(1)?;
            let entry = entries.next();
            if entry.is_some() && entries.is_invalidated() {
                fail!("keys were added to or removed from a Map during a loop over it");
            }
            Ok(entry.map(|(key, value)| List::pair(key, value).into()))
        })
    }

    fn over_elements(array: Array) -> Self {
        Self::of((0..).map_while(move |index| array.get(index)))
    }

    fn over_characters(text: Str) -> Self {
        Self::of((0..).map_while(move |index| Some(Str::from_unit(text.unit(index)?).into())))
    }

    pub fn of(mut items: impl Iterator<Item = Value> + 'static) -> Self {
        Self::from_fn(move |_| count_work(1).map(|()| items.next()))
    }

    /// The numbers from `from` to just before `to`. The step must not be zero.
    pub fn range(from: i64, to: i64, step: i64, are_longs: bool) -> Self {
        if step == 1 && !are_longs {
            return Self(Cursor::Numbers(from..to));
        }
        let distance = if (from < to) == (step > 0) { from.abs_diff(to) } else { 0 };
        let left = distance.div_ceil(step.unsigned_abs());
        Self(Cursor::Steps(Box::new(Steps { next: from, left, step, are_longs })))
    }

    /// The remaining items, if they are a range of numbers that are all ints.
    pub fn as_ints(&self) -> Option<Ints> {
        let (next, step, left) = match &self.0 {
            Cursor::Numbers(it) => (it.start, 1, it.end.max(it.start).abs_diff(it.start)),
            Cursor::Steps(it) if !it.are_longs => (it.next, it.step, it.left),
            _ => return None,
        };
        let (next, step, left) =
            (next.try_into().ok()?, step.try_into().ok()?, left.try_into().ok()?);
        let last = i128::from(next) + i128::from(step) * (i128::from(left) - 1);
        i32::try_from(last).is_ok().then_some(Ints { next, step, left })
    }

    /// The list that the sequence iterates over, if it has not begun to.
    pub fn as_list(&self) -> Option<&List> {
        if let Cursor::List(list, 0) = &self.0 { Some(list) } else { None }
    }

    /// The items that pass a test.
    pub fn filter(
        mut self,
        mut test: impl FnMut(&mut dyn Runtime, &Value) -> Result<bool> + 'static,
    ) -> Self {
        Self::from_fn(move |runtime| {
            while let Some(item) = self.next(runtime)? {
                if test(runtime, &item)? {
                    return Ok(Some(item));
                }
            }
            Ok(None)
        })
    }

    /// Skips `count` items in constant time, or for a negative count all but the last few. Returns
    /// false if this sequence can only be advanced item by item.
    pub fn jump(&mut self, count: i32) -> bool {
        let size = count.unsigned_abs() as usize;
        match (&mut self.0, count) {
            (Cursor::List(_, index), 0..) => *index = index.saturating_add(size),
            (Cursor::List(list, index), _) => *index = list.len().saturating_sub(size).max(*index),
            (Cursor::Numbers(left), 0..) => left.start = left.start.saturating_add(count.into()),
            _ => return false,
        }
        true
    }

    /// Creates a sequence from a function that returns its next item. The function is not called
    /// again after it returns `None`.
    pub fn from_fn(next: impl FnMut(&mut dyn Runtime) -> Result<Option<Value>> + 'static) -> Self {
        Self(Cursor::Stage(Box::new(next)))
    }

    #[inline(always)]
    pub fn next(&mut self, runtime: &mut dyn Runtime) -> Result<Option<Value>> {
        match &mut self.0 {
            Cursor::List(list, index) => {
                *index += 1;
                if index.is_multiple_of(ITEMS_PER_COUNT) {
                    count_work(ITEMS_PER_COUNT)?;
                }
                Ok(list.get(*index - 1))
            }
            Cursor::Numbers(numbers) => {
                let Some(number) = numbers.next() else { return Ok(None) };
                if (number + 1) % NUMBERS_PER_STEP == 0 {
                    runtime.step()?;
                }
                Ok(Some(int_if_it_fits(number)))
            }
            Cursor::Steps(steps) => steps.next(),
            Cursor::Stage(next) => next(runtime),
        }
    }

    /// Like `next`, but may safely be called again after the sequence has ended.
    pub fn next_fused(&mut self, runtime: &mut dyn Runtime) -> Result<Option<Value>> {
        let item = self.next(runtime)?;
        if item.is_none() {
            self.0 = Cursor::Numbers(0..0);
        }
        Ok(item)
    }

    pub fn collect(mut self, runtime: &mut dyn Runtime) -> Result<Vec<Value>> {
        if let Cursor::List(list, 0) = self.0 {
            check_whole::<Value>(list.len())?;
            return Ok(list.into_vec());
        }
        let mut items = Vec::new();
        while let Some(item) = self.next(runtime)? {
            check_size::<Value>(items.len() + 1)?;
            items.push(item);
        }
        Ok(items)
    }
}

impl From<Vec<Value>> for Sequence {
    fn from(items: Vec<Value>) -> Self {
        Self(Cursor::List(items.into(), 0))
    }
}

impl Outcome {
    #[inline]
    pub fn into_value(self, runtime: &mut dyn Runtime) -> Result<Value> {
        match self {
            Self::Value(value) => Ok(value),
            // The remainder of a list after `skip` can share that list's buffer.
            Self::Lazy(Sequence(Cursor::List(list, start @ 1..))) => {
                Ok(list.part(start.min(list.len())..list.len()).into())
            }
            Self::Lazy(sequence) => Ok(sequence.collect(runtime)?.into()),
        }
    }

    #[inline]
    pub fn into_sequence(self) -> Result<Sequence> {
        match self {
            Self::Value(value) => Sequence::over(&value),
            Self::Lazy(sequence) => Ok(sequence),
        }
    }
}
