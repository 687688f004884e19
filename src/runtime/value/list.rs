//! Lists. One is a ring buffer, so that it also serves as a queue.

use std::cell::{Ref, RefCell, RefMut};
use std::collections::VecDeque;
use std::rc::Rc;

use super::cycles::{Container, Watch, note_store};
use super::limits::check_size;
use super::release::release;
use super::{Error, Result, Value};

#[derive(Clone, Default)]
pub struct List(pub(super) Rc<Contents>);

#[derive(Default)]
pub(super) struct Contents {
    items: RefCell<VecDeque<Value>>,
    watch: Watch,
    is_read_only: bool,
}

impl List {
    #[inline]
    fn new(items: Vec<Value>, is_read_only: bool) -> Self {
        let items = RefCell::new(items.into());
        Self(Rc::new(Contents { items, watch: Watch::default(), is_read_only }))
    }

    pub fn read_only(items: Vec<Value>) -> Self {
        Self::new(items, true)
    }

    pub fn pair(first: Value, second: Value) -> Self {
        vec![first, second].into()
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.items().len()
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The items. No script code may run while they are held.
    #[inline]
    pub fn items(&self) -> Ref<'_, VecDeque<Value>> {
        self.0.items.borrow()
    }

    #[inline(always)]
    fn items_mut(&self) -> Result<RefMut<'_, VecDeque<Value>>> {
        if self.0.is_read_only {
            return Err(Error::new("this list cannot be changed; copy it first with `list + []`"));
        }
        Ok(self.0.items.borrow_mut())
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> Option<Value> {
        self.items().get(index).cloned()
    }

    pub fn to_vec(&self) -> Vec<Value> {
        self.items().iter().cloned().collect()
    }

    /// The items, which are not copied if nothing else holds the list.
    pub fn into_vec(self) -> Vec<Value> {
        if Rc::strong_count(&self.0) == 1 { self.0.items.take().into() } else { self.to_vec() }
    }

    /// Stores over an item that exists, or else gives the value back.
    #[inline(always)]
    pub fn replace(&self, index: usize, value: Value) -> Option<Value> {
        note_store(&self.0, &value);
        // A list that is its own row may be borrowed as the grid.
        let Ok(mut items) = self.0.items.try_borrow_mut() else { return Some(value) };
        let Some(item) = items.get_mut(index).filter(|_| !self.0.is_read_only) else {
            return Some(value);
        };
        item.overwrite(value);
        None
    }

    /// Stores an item, filling any gap before it with nulls.
    #[inline]
    pub fn set(&self, index: usize, value: Value) -> Result<()> {
        note_store(&self.0, &value);
        let mut items = self.items_mut()?;
        if index >= items.len() {
            check_size::<Value>(index + 1)?;
            items.resize_with(index + 1, Value::default);
        }
        items[index].overwrite(value);
        Ok(())
    }

    #[inline]
    pub fn push(&self, value: Value) -> Result<()> {
        check_size::<Value>(self.len() + 1)?;
        note_store(&self.0, &value);
        self.items_mut()?.push_back(value);
        Ok(())
    }

    /// Inserts before `index`, which must be at most the length.
    pub fn insert(&self, index: usize, value: Value) -> Result<()> {
        check_size::<Value>(self.len() + 1)?;
        note_store(&self.0, &value);
        self.items_mut()?.insert(index, value);
        Ok(())
    }

    /// Appends the items that `other` has now, even if it is this very list.
    pub fn extend(&self, other: &Self) -> Result<()> {
        check_size::<Value>(self.len() + other.len())?;
        (0..other.len()).filter_map(|index| other.get(index)).try_for_each(|item| self.push(item))
    }

    pub fn remove(&self, index: usize) -> Result<Option<Value>> {
        Ok(self.items_mut()?.remove(index))
    }
}

impl From<Vec<Value>> for List {
    #[inline]
    fn from(items: Vec<Value>) -> Self {
        Self::new(items, false)
    }
}

impl Container for Contents {
    fn watch(&self) -> &Watch {
        &self.watch
    }

    fn visit(&self, visit: &mut dyn FnMut(&Value)) {
        if let Ok(items) = self.items.try_borrow() {
            items.iter().for_each(visit);
        }
    }

    fn clear(&self) {
        self.items.take().into_iter().for_each(release);
    }
}

impl Drop for Contents {
    #[inline]
    fn drop(&mut self) {
        while let Some(item) = self.items.get_mut().pop_back() {
            release(item);
        }
    }
}
