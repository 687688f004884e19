//! The storage of a list's items, which are always contiguous and so can be borrowed as a slice.
//!
//! A short list such as `[x, y]` is stored inline, which saves an allocation. A longer list has a
//! vector with a gap at its front, so that it also serves as a queue. A large slice, such as the
//! `rest` of `[first, *rest]`, shares its list's buffer, copy-on-write.

use std::mem;
use std::ops::{Deref, Range};
use std::rc::Rc;

use super::Value;

/// How many items are stored inline. The list then takes one allocation of 80 bytes.
const FEW: usize = 3;
/// The capacity of the vector that a list gets when it outgrows its inline items.
const FIRST_CAPACITY: usize = 8;
/// The shortest slice that shares its list's buffer. Copying a shorter one is cheaper than sharing
/// it.
const SHORTEST_SHARED: usize = 16;

/// A list's items: the `len` values of `store` from `start` on. The limit on a list's size keeps
/// both numbers within 32 bits.
pub(super) struct Items {
    store: Store,
    start: u32,
    len: u32,
}

/// Where the items are stored. Two nested two-way enums compile to comparisons, where one three-way
/// enum would need a jump table.
enum Store {
    /// Inline, padded with nulls.
    Few([Value; FEW]),
    Many(Many),
}

enum Many {
    /// A vector that only this list uses. The items run from `start` to its end.
    Own(Vec<Value>),
    /// A copy-on-write buffer, of which other lists may hold slices.
    Shared { values: Rc<Vec<Value>>, is_read_only: bool },
}

impl Items {
    #[inline(always)]
    pub fn few(values: [Value; FEW], len: usize) -> Self {
        Self { store: Store::Few(values), start: 0, len: len as u32 }
    }

    pub fn read_only(values: Vec<Value>) -> Self {
        let len = values.len() as u32;
        let store = Store::Many(Many::Shared { values: Rc::new(values), is_read_only: true });
        Self { store, start: 0, len }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len as usize
    }

    pub fn is_read_only(&self) -> bool {
        matches!(self.store, Store::Many(Many::Shared { is_read_only: true, .. }))
    }

    #[inline(always)]
    fn range(&self) -> Range<usize> {
        self.start as usize..self.start as usize + self.len()
    }

    /// Converts a script's index to a position, if it is in range. A negative index counts from the
    /// end.
    #[inline(always)]
    pub fn position(&self, index: i64) -> Option<usize> {
        if (index as u64) < u64::from(self.len) {
            return Some(index as usize);
        }
        std::hint::cold_path();
        (-i64::from(self.len)..0).contains(&index).then(|| (index + i64::from(self.len)) as usize)
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> Option<&Value> {
        (index < self.len()).then_some(())?;
        self.unshared_at(index).or_else(|| {
            std::hint::cold_path();
            (**self).get(index)
        })
    }

    /// The item at a position that is in range. Returns `None` if the buffer is shared, which keeps
    /// the hot path short.
    #[inline(always)]
    pub fn unshared_at(&self, position: usize) -> Option<&Value> {
        match &self.store {
            Store::Few(values) => values.get(position),
            Store::Many(Many::Own(values)) => values.get(position + self.start as usize),
            Store::Many(Many::Shared { .. }) => None,
        }
    }

    /// Like `unshared_at`, but mutable.
    #[inline(always)]
    pub fn unshared_at_mut(&mut self, position: usize) -> Option<&mut Value> {
        match &mut self.store {
            Store::Few(values) => values.get_mut(position),
            Store::Many(Many::Own(values)) => values.get_mut(position + self.start as usize),
            Store::Many(Many::Shared { .. }) => None,
        }
    }

    #[inline]
    pub fn as_mut_slice(&mut self) -> &mut [Value] {
        if let Store::Many(Many::Shared { .. }) = self.store {
            self.own_a_vector();
        }
        let range = self.range();
        match &mut self.store {
            Store::Few(values) => &mut values[range],
            Store::Many(Many::Own(values)) => &mut values[range],
            Store::Many(Many::Shared { .. }) => unreachable!("the items have just been moved"),
        }
    }

    /// Returns the list's own vector, after moving the items into one if they are inline or shared.
    #[inline(always)]
    fn vector(&mut self) -> &mut Vec<Value> {
        if !matches!(self.store, Store::Many(Many::Own(_))) {
            self.own_a_vector();
        }
        let Store::Many(Many::Own(values)) = &mut self.store else {
            unreachable!("they have just moved")
        };
        values
    }

    /// Moves the items into a vector that only this list uses. The last user of a shared buffer
    /// takes it over without copying, so a queue kept by `q = q.skip(1)` and `q <<= x` takes
    /// constant time for each step.
    #[inline(never)]
    fn own_a_vector(&mut self) {
        let range = self.range();
        if let Store::Many(Many::Shared { values, .. }) = &mut self.store
            && range.start <= 2 * range.len()
            && let Some(values) = Rc::get_mut(values)
        {
            values.truncate(range.end);
            values[..range.start]
                .iter_mut()
                .rev()
                .take_while(|it| !it.is_null())
                .for_each(|it| *it = Value::NULL);
            self.store = Store::Many(Many::Own(mem::take(values)));
        } else {
            self.move_to_vector();
        }
    }

    #[inline(never)]
    fn move_to_vector(&mut self) {
        let range = self.range();
        let values = match &mut self.store {
            Store::Few(few) => {
                let mut values = Vec::with_capacity(FIRST_CAPACITY);
                values.extend(few[range].iter_mut().map(Value::take));
                values
            }
            Store::Many(Many::Own(values)) => {
                values.drain(..range.start);
                mem::take(values)
            }
            Store::Many(Many::Shared { values, .. }) => values[range].to_vec(),
        };
        (self.store, self.start) = (Store::Many(Many::Own(values)), 0);
    }

    pub fn take_all(&mut self) -> Vec<Value> {
        self.move_to_vector();
        self.len = 0;
        mem::take(self.vector())
    }

    #[inline]
    pub fn push(&mut self, value: Value) {
        match &mut self.store {
            Store::Few(values) if (self.len as usize) < FEW => values[self.len as usize] = value,
            _ => self.vector().push(value),
        }
        self.len += 1;
    }

    /// Pads the list with nulls up to the length `len`.
    pub fn grow_to(&mut self, len: usize) {
        let added = len - self.len();
        self.vector().extend(std::iter::repeat_n(Value::NULL, added));
        self.len = len as u32;
    }

    /// Inserts an item, and shifts whichever side of `index` has fewer items.
    pub fn insert(&mut self, index: usize, value: Value) {
        if index >= self.len() / 2 {
            self.push(value);
            return self.as_mut_slice()[index..].rotate_right(1);
        }
        self.vector();
        if self.start == 0 {
            let gap = self.len() / 2;
            self.vector().splice(..0, std::iter::repeat_n(Value::NULL, gap));
            self.start = gap as u32;
        }
        self.start -= 1;
        self.len += 1;
        let front = &mut self.as_mut_slice()[..=index];
        front[0] = value;
        front.rotate_left(1);
    }

    #[inline]
    pub fn pop(&mut self) -> Option<Value> {
        let last = self.len().checked_sub(1)?;
        let item = match &mut self.store {
            Store::Few(values) => values.get_mut(last).map(Value::take),
            _ => self.vector().pop(),
        };
        self.len -= 1;
        item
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
        let front = &mut self.as_mut_slice()[..=index];
        if index > 0 {
            front.rotate_right(1);
        }
        let item = front[0].take();
        self.start += 1;
        self.len -= 1;
        // Compacting only when the gap is twice the length keeps the amortised cost constant.
        if self.start > 2 * self.len + SHORTEST_SHARED as u32 {
            self.move_to_vector();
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
        if let Store::Many(Many::Own(values)) = &mut self.store {
            let values = Rc::new(mem::take(values));
            self.store = Store::Many(Many::Shared { values, is_read_only: false });
        }
        let Store::Many(Many::Shared { values, .. }) = &self.store else { return None };
        let store = Store::Many(Many::Shared { values: Rc::clone(values), is_read_only: false });
        Some(Self { store, start: self.start + part.start as u32, len: part.len() as u32 })
    }

    /// Returns the whole buffer, if it is shared with other lists.
    pub fn shared(&self) -> Option<&Rc<Vec<Value>>> {
        if let Store::Many(Many::Shared { values, .. }) = &self.store { Some(values) } else { None }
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
            return Self { store: Store::Many(Many::Own(values)), start: 0, len: len as u32 };
        }
        Self::few(std::array::from_fn(|index| values.get_mut(index).map(Value::take).into()), len)
    }
}

impl Deref for Items {
    type Target = [Value];

    #[inline(always)]
    fn deref(&self) -> &[Value] {
        let all: &[Value] = match &self.store {
            Store::Few(values) => values,
            Store::Many(Many::Own(values)) => values,
            Store::Many(Many::Shared { values, .. }) => values,
        };
        all.get(self.range()).unwrap_or_default()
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
            }
            for (part, expected) in parts {
                prop_assert_eq!(ints(&part), expected);
            }
        }
    }
}
