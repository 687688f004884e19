//! The storage of a list's items, which are always contiguous and so can be borrowed as a slice.
//!
//! A short list such as `[x, y]` is stored inline, which saves an allocation. A longer list has a
//! vector with a gap at its front, so that it also serves as a queue. A large slice, such as the
//! `rest` of `[first, *rest]`, shares its list's buffer, copy-on-write.

use std::hint::cold_path;
use std::ops::{Deref, Range};
use std::rc::Rc;
use std::{iter, mem};

use super::Value;

/// How many items are stored inline. The list then takes one allocation of 80 bytes.
const FEW: usize = 3;
/// The capacity of the vector that a list gets when it outgrows its inline items.
const FIRST_CAPACITY: usize = 8;
/// The shortest slice that shares its list's buffer. Copying a shorter one is cheaper than sharing
/// it.
const SHORTEST_SHARED: usize = 16;

pub(super) enum Items {
    /// Inline, padded with nulls.
    Few([Value; FEW], FewLen),
    Many(Many),
}

/// The number of inline items. As an enum, it tells the compiler that it is at most `FEW`, which
/// saves a bounds check on every read.
#[derive(Clone, Copy)]
pub(super) enum FewLen {
    Zero,
    One,
    Two,
    Three,
}

const FEW_LENS: [FewLen; FEW + 1] = [FewLen::Zero, FewLen::One, FewLen::Two, FewLen::Three];

#[derive(Default)]
pub(super) struct Many {
    /// A vector that only this list uses, whose items run from `start` to its end. It is empty
    /// while the items are `shared`, so the bounds check of a read also rules that case out.
    own: Vec<Value>,
    start: usize,
    shared: Option<Box<SharedSlice>>,
}

/// A part of a copy-on-write buffer, of which other lists may hold other parts.
struct SharedSlice {
    buffer: Rc<Vec<Value>>,
    range: Range<usize>,
    is_read_only: bool,
}

impl Items {
    #[inline(always)]
    pub fn few(values: [Value; FEW], len: usize) -> Self {
        Self::Few(values, FEW_LENS[len])
    }

    pub fn read_only(values: Vec<Value>) -> Self {
        Self::sharing(0..values.len(), Rc::new(values), true)
    }

    fn sharing(range: Range<usize>, buffer: Rc<Vec<Value>>, is_read_only: bool) -> Self {
        let shared = Some(Box::new(SharedSlice { buffer, range, is_read_only }));
        Self::Many(Many { shared, ..Many::default() })
    }

    #[inline(always)]
    fn shared_slice(&self) -> Option<&SharedSlice> {
        if let Self::Many(many) = self { many.shared.as_deref() } else { None }
    }

    /// Returns the whole buffer, if it is shared with other lists.
    pub fn shared(&self) -> Option<&Rc<Vec<Value>>> {
        self.shared_slice().map(|slice| &slice.buffer)
    }

    #[inline(always)]
    pub fn is_read_only(&self) -> bool {
        self.shared_slice().is_some_and(|slice| slice.is_read_only)
    }

    /// Whether the items are inline scalars, so that dropping them would do nothing.
    #[inline(always)]
    pub fn own_nothing(&self) -> bool {
        matches!(self, Self::Few(values, _) if values.iter().all(Value::is_scalar))
    }

    /// The item at a script's index, which counts from the end if it is negative. Returns `None` if
    /// the index is out of range or the buffer is shared.
    #[inline(always)]
    pub fn unshared_at(&self, index: i64) -> Option<&Value> {
        match self {
            Self::Few(values, len) => values.get(len.position(index)?),
            Self::Many(many) => many.own.get(many.position(index)),
        }
    }

    /// Like `unshared_at`, but mutable.
    #[inline(always)]
    pub fn unshared_at_mut(&mut self, index: i64) -> Option<&mut Value> {
        match self {
            Self::Few(values, len) => values.get_mut(len.position(index)?),
            Self::Many(many) => {
                let position = many.position(index);
                many.own.get_mut(position)
            }
        }
    }

    #[inline]
    pub fn as_mut_slice(&mut self) -> &mut [Value] {
        if let Self::Few(values, len) = self {
            return &mut values[..*len as usize];
        }
        let Many { own, start, .. } = self.vector();
        &mut own[*start..]
    }

    /// Returns the list's own vector, after moving the items into one if they are inline or shared.
    #[inline(always)]
    fn vector(&mut self) -> &mut Many {
        if !matches!(self, Self::Many(Many { shared: None, .. })) {
            self.move_to_vector();
        }
        let Self::Many(many) = self else { unreachable!("the items have just been moved") };
        many
    }

    #[inline(never)]
    fn move_to_vector(&mut self) {
        *self = Self::Many(match mem::take(self) {
            Self::Few(values, len) => {
                let mut own = Vec::with_capacity(FIRST_CAPACITY);
                own.extend(values.into_iter().take(len as usize));
                Many { own, ..Many::default() }
            }
            Self::Many(Many { shared: Some(slice), .. }) => slice.unshare(),
            Self::Many(many) => many,
        });
    }

    pub fn take_all(&mut self) -> Vec<Value> {
        let Many { mut own, start, .. } = mem::take(self.vector());
        own.drain(..start);
        own
    }

    #[inline]
    pub fn push(&mut self, value: Value) {
        match self {
            Self::Few(values, len) if (*len as usize) < FEW => {
                values[*len as usize] = value;
                *len = FEW_LENS[*len as usize + 1];
            }
            _ => self.vector().own.push(value),
        }
    }

    /// Pads the list with nulls up to the length `len`.
    pub fn grow_to(&mut self, len: usize) {
        let Many { own, start, .. } = self.vector();
        own.resize(*start + len, Value::NULL);
    }

    /// Inserts an item, and shifts whichever side of `index` has fewer items.
    pub fn insert(&mut self, index: usize, value: Value) {
        let half = self.len() / 2;
        if index >= half {
            self.push(value);
            return self.as_mut_slice()[index..].rotate_right(1);
        }
        let Many { own, start, .. } = self.vector();
        if *start == 0 {
            own.splice(..0, iter::repeat_n(Value::NULL, half));
            *start = half;
        }
        *start -= 1;
        own[*start] = value;
        own[*start..][..=index].rotate_left(1);
    }

    /// Removes the last item of a list that is not empty.
    #[inline]
    fn pop(&mut self) -> Option<Value> {
        let Self::Few(values, len) = self else { return self.vector().own.pop() };
        *len = FEW_LENS[(*len as usize).checked_sub(1)?];
        values.get_mut(*len as usize).map(Value::take)
    }

    /// Removes an item, and shifts whichever side of `index` has fewer items.
    #[inline]
    pub fn remove(&mut self, index: usize) -> Option<Value> {
        let last = self.len().checked_sub(1).filter(|&last| index <= last)?;
        if index == last {
            return self.pop();
        }
        if index > last / 2 || last < FEW {
            self.as_mut_slice()[index..].rotate_left(1);
            return self.pop();
        }
        let Many { own, start, .. } = self.vector();
        if index > 0 {
            own[*start..][..=index].rotate_right(1);
        }
        let item = own[*start].take();
        *start += 1;
        // Compacting only when the gap is twice the length keeps the amortised cost constant.
        if *start > 2 * last + SHORTEST_SHARED {
            own.drain(..mem::take(start));
        }
        Some(item)
    }

    /// Returns a slice that shares this list's buffer. Returns `None` for a short slice, which
    /// should be copied: sharing would keep the whole buffer alive, and make the next change copy
    /// it.
    pub fn share(&mut self, part: Range<usize>) -> Option<Self> {
        if part.len() < SHORTEST_SHARED.max(self.len() / 2) {
            return None;
        }
        if let Self::Many(Many { own, start, shared: None }) = self {
            *self = Self::sharing(*start..own.len(), Rc::new(mem::take(own)), false);
        }
        let SharedSlice { buffer, range, .. } = self.shared_slice()?;
        let part = range.start + part.start..range.start + part.end;
        Some(Self::sharing(part, Rc::clone(buffer), false))
    }
}

impl FewLen {
    /// Converts a script's index to a position among the inline items, if it is in range.
    #[inline(always)]
    fn position(self, index: i64) -> Option<usize> {
        let len = self as i64;
        if (index as u64) < len as u64 {
            return Some(index as usize);
        }
        cold_path();
        (-len..0).contains(&index).then(|| (index + len) as usize)
    }
}

impl Many {
    /// Converts a script's index to a position in `own`. An index that is out of range gives a
    /// position beyond the end.
    #[inline(always)]
    fn position(&self, index: i64) -> usize {
        let position = if index >= 0 {
            self.start as u64 + index as u64
        } else {
            cold_path();
            let from_end = self.own.len() as i64 + index;
            if from_end >= self.start as i64 { from_end as u64 } else { u64::MAX }
        };
        usize::try_from(position).unwrap_or(usize::MAX)
    }
}

impl SharedSlice {
    /// The last user of a buffer takes it over without copying, so a queue kept by `q = q.skip(1)`
    /// and `q <<= x` takes constant time for each step.
    fn unshare(mut self) -> Many {
        let Range { start, end } = self.range;
        let Some(own) = Rc::get_mut(&mut self.buffer).filter(|_| start <= 2 * (end - start)) else {
            return Many { own: self.buffer[start..end].to_vec(), ..Many::default() };
        };
        own.truncate(end);
        let dropped = own[..start].iter_mut().rev().take_while(|it| !it.is_null());
        dropped.for_each(|it| *it = Value::NULL);
        Many { own: mem::take(own), start, shared: None }
    }
}

impl Default for Items {
    #[inline]
    fn default() -> Self {
        Self::few([Value::NULL; FEW], 0)
    }
}

impl From<Vec<Value>> for Items {
    #[inline]
    fn from(mut values: Vec<Value>) -> Self {
        let len = values.len();
        if len > FEW {
            return Self::Many(Many { own: values, ..Many::default() });
        }
        Self::few(std::array::from_fn(|index| values.get_mut(index).map(Value::take).into()), len)
    }
}

impl Deref for Items {
    type Target = [Value];

    #[inline(always)]
    fn deref(&self) -> &[Value] {
        let items = match self {
            Self::Few(values, len) => return &values[..*len as usize],
            Self::Many(Many { own, start, shared: None }) => own.get(*start..),
            Self::Many(Many { shared: Some(slice), .. }) => {
                cold_path();
                slice.buffer.get(slice.range.clone())
            }
        };
        items.unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    fn ints(items: &[Value]) -> Vec<i32> {
        items.iter().map(|item| item.as_int().unwrap()).collect()
    }

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn items_agree_with_a_vector_and_never_change_a_part_that_they_shared(
            first in 0..60,
            steps in prop::collection::vec((0..7, any::<prop::sample::Index>()), 0..150),
        ) {
            let mut model: Vec<i32> = (0..first).collect();
            let mut items = Items::from(model.iter().map(|&it| it.into()).collect::<Vec<Value>>());
            let mut parts = Vec::new();
            for (number, (step, place)) in (100..).zip(steps) {
                let index = place.index(model.len() + 1);
                match step {
                    0 | 1 => {
                        let index = index * step as usize;
                        items.insert(index, number.into());
                        model.insert(index, number);
                    }
                    2..=4 => {
                        let index = if step == 2 { index } else { 0 };
                        let removed = items.remove(index).and_then(|item| item.as_int());
                        prop_assert_eq!(removed, (index < model.len()).then(|| model.remove(index)));
                    }
                    5 => {
                        items.push(number.into());
                        model.push(number);
                    }
                    _ => if let Some(mut part) = items.share(index / 2..model.len()) {
                        let mut expected = model[index / 2..].to_vec();
                        if index % 2 == 0 {
                            mem::swap(&mut part, &mut items);
                            mem::swap(&mut expected, &mut model);
                        }
                        parts.push((part, expected));
                    },
                }
                prop_assert_eq!(&ints(&items), &model);
                let len = model.len() as i64;
                for index in [i64::MIN, -len - 1, -len, -1, 0, len - 1, len, i64::MAX] {
                    let expected = (-len..len).contains(&index) && items.shared().is_none();
                    let expected = expected.then(|| model[index.rem_euclid(len) as usize]);
                    prop_assert_eq!(items.unshared_at(index).and_then(Value::as_int), expected);
                }
            }
            for (part, expected) in parts {
                prop_assert_eq!(ints(&part), expected);
            }
        }
    }
}
