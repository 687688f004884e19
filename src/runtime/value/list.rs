//! Lists, which are mutable, shared by reference, and fast to change at either end.

use std::cell::{Ref, RefCell, RefMut};
use std::ops::Range;
use std::rc::Rc;

use super::cycles::{Container, note_store};
use super::items::Items;
use super::limits::{check_growth, check_size};
use super::{Error, Result, Value};

#[derive(Clone, Default)]
pub struct List(pub(super) Rc<RefCell<Items>>);

impl List {
    #[inline(always)]
    fn new(items: Items) -> Self {
        Self(Rc::new(RefCell::new(items)))
    }

    pub fn read_only(items: Vec<Value>) -> Self {
        Self::new(Items::read_only(items))
    }

    #[inline]
    pub fn single(only: Value) -> Self {
        Self::new(Items::few([only, Value::NULL, Value::NULL], 1))
    }

    #[inline]
    pub fn pair(first: Value, second: Value) -> Self {
        Self::new(Items::few([first, second, Value::NULL], 2))
    }

    #[inline]
    pub fn triple(first: Value, second: Value, third: Value) -> Self {
        Self::new(Items::few([first, second, third], 3))
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.0.borrow().len()
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn is_read_only(&self) -> bool {
        self.0.borrow().is_read_only()
    }

    /// Borrows the items. No script code may run during the borrow.
    #[inline]
    pub fn items(&self) -> Ref<'_, [Value]> {
        Ref::map(self.0.borrow(), |items| &**items)
    }

    /// Borrows the items mutably, to reorder them. No script code may run during the borrow.
    #[inline]
    pub fn items_to_rearrange(&self) -> Result<RefMut<'_, [Value]>> {
        Ok(RefMut::map(self.items_to_change()?, Items::as_mut_slice))
    }

    #[inline(always)]
    fn items_to_change(&self) -> Result<RefMut<'_, Items>> {
        let items = self.0.borrow_mut();
        if items.is_read_only() {
            return Err(Error::new("this list cannot be changed; copy it first with `list + []`"));
        }
        Ok(items)
    }

    /// Borrows an item. A negative index counts from the end. Returns `None` if the index is out of
    /// range, or if the buffer is shared with another list.
    #[inline(always)]
    pub fn item(&self, index: i64) -> Option<Ref<'_, Value>> {
        Ref::filter_map(
            self.0.try_borrow().ok()?,
            #[inline(always)]
            |items| items.unshared_at(index),
        )
        .ok()
    }

    /// Like `item`, but mutable. This skips the write barrier, so the caller must not store a
    /// container.
    #[inline(always)]
    pub fn item_mut(&self, index: i64) -> Option<RefMut<'_, Value>> {
        let items = self.0.try_borrow_mut().ok()?;
        RefMut::filter_map(
            items,
            #[inline(always)]
            |items| items.unshared_at_mut(index),
        )
        .ok()
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> Option<Value> {
        self.0.borrow().get(index).cloned()
    }

    pub fn to_vec(&self) -> Vec<Value> {
        self.items().to_vec()
    }

    /// Returns the items, without copying them if this is the only reference to the list.
    pub fn into_vec(self) -> Vec<Value> {
        if Rc::strong_count(&self.0) == 1 { self.0.borrow_mut().take_all() } else { self.to_vec() }
    }

    /// Returns a new list of the items in `range`, which must be in bounds. A large slice takes
    /// constant time, because it shares this list's buffer until either list is changed.
    pub fn part(&self, range: Range<usize>) -> Self {
        let shared = self.0.try_borrow_mut().ok().and_then(|mut items| items.share(range.clone()));
        shared.map_or_else(|| self.items()[range].into(), Self::new)
    }

    /// The fast path for overwriting an item. Returns the value unstored if the list would have to
    /// grow, or is shared or borrowed.
    #[inline(always)]
    pub fn replace(&self, index: i64, value: Value) -> Option<Value> {
        note_store(&self.0, &value);
        // In `a[i][j] = x`, the caller has borrowed `a`, and `a[i]` may be `a` itself.
        let Some(mut item) = self.item_mut(index) else { return Some(value) };
        item.overwrite(value);
        None
    }

    /// Stores an item, filling any gap before it with nulls.
    pub fn set(&self, index: usize, value: Value) -> Result<()> {
        note_store(&self.0, &value);
        let mut items = self.items_to_change()?;
        if index >= items.len() {
            check_size::<Value>(index + 1)?;
            items.grow_to(index + 1);
        }
        items.as_mut_slice()[index] = value;
        Ok(())
    }

    #[inline]
    pub fn push(&self, value: Value) -> Result<()> {
        check_size::<Value>(self.len() + 1)?;
        note_store(&self.0, &value);
        self.items_to_change()?.push(value);
        Ok(())
    }

    /// Inserts before `index`, which must be at most the length.
    pub fn insert(&self, index: usize, value: Value) -> Result<()> {
        check_size::<Value>(self.len() + 1)?;
        note_store(&self.0, &value);
        self.items_to_change()?.insert(index, value);
        Ok(())
    }

    /// Appends the current items of `other`, which may be this same list.
    pub fn extend(&self, other: &Self) -> Result<()> {
        let count = other.len();
        check_growth::<Value>(self.len(), count)?;
        for item in (0..count).filter_map(|index| other.get(index)) {
            note_store(&self.0, &item);
            self.items_to_change()?.push(item);
        }
        Ok(())
    }

    #[inline]
    pub fn remove(&self, index: usize) -> Result<Option<Value>> {
        Ok(self.items_to_change()?.remove(index))
    }
}

impl From<Vec<Value>> for List {
    #[inline]
    fn from(items: Vec<Value>) -> Self {
        Self::new(items.into())
    }
}

impl From<&[Value]> for List {
    fn from(items: &[Value]) -> Self {
        match items {
            [only] => Self::single(only.clone()),
            [first, second] => Self::pair(first.clone(), second.clone()),
            [a, b, c] => Self::triple(a.clone(), b.clone(), c.clone()),
            _ => items.to_vec().into(),
        }
    }
}

impl Container for RefCell<Items> {
    #[inline]
    fn visit(&self, visit: &mut dyn FnMut(&[Value])) -> bool {
        let items = self.try_borrow().ok().filter(|items| items.shared().is_none());
        items.map(|items| visit(&items)).is_some()
    }

    fn shared_part(&self) -> Option<Rc<dyn Container>> {
        Some(self.try_borrow().ok()?.shared()?.clone())
    }

    fn clear(&self) {
        self.take();
    }
}

/// The buffer of items that several lists share.
impl Container for Vec<Value> {
    fn visit(&self, visit: &mut dyn FnMut(&[Value])) -> bool {
        visit(self);
        true
    }

    /// The buffer is freed when the lists that share it are cleared.
    fn clear(&self) {}
}
