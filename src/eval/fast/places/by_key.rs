//! `target[key]`: an item of a list or an array, an entry of a map, or a character of a string.

use std::mem::ManuallyDrop;

use super::{QuickPlace, Step, set_entry};
use crate::eval::fast::terms::{Index, Local, Term};
use crate::eval::machine::Frame;
use crate::eval::nodes::place::Address;
use crate::java::text::Str;
use crate::runtime::value::{Map, Value};

pub struct Element<K>(pub K);

/// A key that may be had as a position without evaluating it.
pub trait Position: 'static {
    fn position(&self, frame: &Frame) -> Option<usize>;

    /// The key itself, if it is in a variable.
    #[inline]
    fn key<'f>(&'f self, _: &'f Frame) -> Option<&'f Value> {
        None
    }
}

impl Position for usize {
    #[inline(always)]
    fn position(&self, _: &Frame) -> Option<usize> {
        Some(*self)
    }
}

impl Position for Local {
    #[inline(always)]
    fn position(&self, frame: &Frame) -> Option<usize> {
        self.look(frame, position)
    }

    #[inline]
    fn key<'f>(&'f self, frame: &'f Frame) -> Option<&'f Value> {
        frame.slots.get(self.0)
    }
}

impl Position for Option<Index> {
    #[inline(always)]
    fn position(&self, frame: &Frame) -> Option<usize> {
        self.as_ref()?.position(frame)
    }

    #[inline]
    fn key<'f>(&'f self, frame: &'f Frame) -> Option<&'f Value> {
        self.as_ref()?.bare(frame)
    }
}

/// A negative index becomes too large, and so is never found.
#[inline(always)]
fn position(key: &Value) -> Option<usize> {
    key.as_int_or_long().map(|index| index as usize)
}

#[inline(always)]
pub fn element(target: &Value, key: &Value) -> Option<Value> {
    if let Some(list) = target.as_list() {
        list.get(position(key)?)
    } else if let Some(text) = target.as_string() {
        character(text, position(key)?)
    } else if let Some(map) = target.as_map() {
        entry(map, key)
    } else {
        target.as_array()?.get(position(key)?)
    }
}

#[inline(always)]
fn character(text: &Str, position: usize) -> Option<Value> {
    Some(Str::from_unit(text.unit(position)?).into())
}

#[inline(always)]
fn entry(map: &Map, key: &Value) -> Option<Value> {
    if key.is_null() { None } else { map.get(key).ok().map(Value::from) }
}

impl<K: Position> QuickPlace for Element<K> {
    #[inline(always)]
    fn get(&self, _: &Frame, target: &Value, key: &Value) -> Option<Value> {
        element(target, key)
    }

    #[inline(always)]
    fn set(&self, _: &mut Frame, at: &Address, value: Value) -> Option<Value> {
        match position(&at.key) {
            Some(position) if at.target.as_map().is_none() => put_item(&at.target, position, value),
            _ => set_entry(at, value),
        }
    }
}

impl<K: Position> Step for Element<K> {
    #[inline(always)]
    fn look<T>(
        &self,
        frame: &Frame,
        target: &Value,
        look: impl FnOnce(&Value) -> Option<T>,
    ) -> Option<T> {
        let position = self.0.position(frame)?;
        if let Some(list) = target.as_list() {
            return list.look_at(position, look);
        }
        let array = target.as_array()?;
        match array.objects() {
            Some(objects) => look(objects.get(position)?),
            None => look(&ManuallyDrop::new(array.get_bare(position)?)),
        }
    }

    #[inline(always)]
    fn fetch(&self, frame: &Frame, target: &Value) -> Option<Value> {
        match target.as_string() {
            Some(text) => character(text, self.0.position(frame)?),
            None => entry(target.as_map()?, self.0.key(frame)?),
        }
    }

    #[inline(always)]
    fn put(&self, frame: &Frame, target: &Value, value: Value) -> Option<Value> {
        match (target.as_map(), self.0.position(frame)) {
            (Some(map), _) if let Some(key) = self.0.key(frame) => map.replace(key, value),
            (_, Some(position)) => put_item(target, position, value),
            _ => Some(value),
        }
    }

    #[inline(always)]
    fn change(
        &self,
        frame: &Frame,
        target: &Value,
        change: impl FnOnce(&mut Value) -> Option<()>,
    ) -> Option<()> {
        if let Some(map) = target.as_map() {
            return map.change_at(self.0.key(frame)?, change);
        }
        let position = self.0.position(frame)?;
        if let Some(list) = target.as_list() {
            return list.change_at(position, change);
        }
        let array = target.as_array()?;
        let mut element = ManuallyDrop::new(array.get_bare(position)?);
        change(&mut element)?;
        array.set_bare(position, &element).then_some(())
    }
}

#[inline(always)]
fn put_item(target: &Value, position: usize, value: Value) -> Option<Value> {
    match (target.as_list(), target.as_array()) {
        (Some(list), _) => list.replace(position, value),
        (_, Some(array)) => array.replace(position, value),
        _ => Some(value),
    }
}
