//! Arrays, which have a fixed size and hold primitive elements bare.

use std::cell::{Cell, Ref, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use super::Value;
use super::cycles::{Container, note_store};
use crate::language::types::Type;

#[derive(Clone)]
pub struct Array(pub(super) Rc<Contents>);

pub(super) struct Contents {
    element_type: Arc<Type>,
    elements: Elements,
}

enum Elements {
    Boolean(Box<[Cell<bool>]>),
    Byte(Box<[Cell<u8>]>),
    Int(Box<[Cell<i32>]>),
    Long(Box<[Cell<i64>]>),
    Double(Box<[Cell<f64>]>),
    Object(RefCell<Box<[Value]>>),
}

impl Array {
    /// An array of zeros or nulls.
    pub fn new(element_type: &Arc<Type>, len: usize) -> Self {
        fn blank<T: Clone + Default>(len: usize) -> Box<[T]> {
            vec![T::default(); len].into()
        }
        let elements = match **element_type {
            Type::Boolean => Elements::Boolean(blank(len)),
            Type::Byte => Elements::Byte(blank(len)),
            Type::Int => Elements::Int(blank(len)),
            Type::Long => Elements::Long(blank(len)),
            Type::Double => Elements::Double(blank(len)),
            _ => Elements::Object(RefCell::new(blank(len))),
        };
        let element_type = Arc::clone(element_type);
        Self(Rc::new(Contents { element_type, elements }))
    }

    /// The bytes that each element of this type takes.
    pub fn element_size(element_type: &Type) -> usize {
        match element_type {
            Type::Boolean | Type::Byte => 1,
            Type::Int => 4,
            Type::Long | Type::Double => 8,
            _ => size_of::<Value>(),
        }
    }

    #[inline]
    pub fn element_type(&self) -> &Arc<Type> {
        &self.0.element_type
    }

    #[inline]
    fn elements(&self) -> &Elements {
        &self.0.elements
    }

    #[inline]
    pub fn len(&self) -> usize {
        match self.elements() {
            Elements::Boolean(cells) => cells.len(),
            Elements::Byte(cells) => cells.len(),
            Elements::Int(cells) => cells.len(),
            Elements::Long(cells) => cells.len(),
            Elements::Double(cells) => cells.len(),
            Elements::Object(values) => values.borrow().len(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The elements, if they are not primitive. No script code may run while they are held.
    #[inline(always)]
    pub fn objects(&self) -> Option<Ref<'_, Box<[Value]>>> {
        if let Elements::Object(values) = self.elements() { Some(values.borrow()) } else { None }
    }

    #[inline]
    pub fn get(&self, index: usize) -> Option<Value> {
        match self.objects() {
            Some(objects) => objects.get(index).cloned(),
            None => self.get_bare(index),
        }
    }

    /// An element of a primitive type.
    #[inline(always)]
    pub fn get_bare(&self, index: usize) -> Option<Value> {
        match self.elements() {
            Elements::Boolean(cells) => Some(cells.get(index)?.get().into()),
            Elements::Byte(cells) => Some(cells.get(index)?.get().into()),
            Elements::Int(cells) => Some(cells.get(index)?.get().into()),
            Elements::Long(cells) => Some(cells.get(index)?.get().into()),
            Elements::Double(cells) => Some(cells.get(index)?.get().into()),
            Elements::Object(_) => None,
        }
    }

    /// Stores a value of the element type. Gives back any other, or one for an index too large.
    #[inline(always)]
    pub fn replace(&self, index: usize, value: Value) -> Option<Value> {
        if self.set_bare(index, &value) { None } else { self.replace_object(index, value) }
    }

    /// Stores an element of a primitive type, and tells whether it did.
    #[inline(always)]
    pub fn set_bare(&self, index: usize, value: &Value) -> bool {
        match self.elements() {
            Elements::Boolean(cells) => store(cells, index, value.as_boolean()),
            Elements::Byte(cells) => store(cells, index, value.as_byte()),
            Elements::Int(cells) => store(cells, index, value.as_int()),
            Elements::Long(cells) => store(cells, index, value.as_long()),
            Elements::Double(cells) => store(cells, index, value.as_double()),
            Elements::Object(_) => false,
        }
    }

    #[inline(never)]
    fn replace_object(&self, index: usize, value: Value) -> Option<Value> {
        let (Elements::Object(values), true) = (self.elements(), self.can_hold(&value)) else {
            return Some(value);
        };
        note_store(&self.0, &value);
        // An array that is its own row may be borrowed as the grid.
        let Ok(mut values) = values.try_borrow_mut() else { return Some(value) };
        let Some(element) = values.get_mut(index) else { return Some(value) };
        element.overwrite(value);
        None
    }

    #[inline(always)]
    fn can_hold(&self, value: &Value) -> bool {
        let element = &**self.element_type();
        let is_row = element.element().is_some_and(|inner| value.is_array_of(inner));
        is_row || value.is_null() || value.is_a(element)
    }

    pub fn iter(&self) -> impl Iterator<Item = Value> {
        (0..self.len()).filter_map(|index| self.get(index))
    }
}

#[inline(always)]
fn store<T>(cells: &[Cell<T>], index: usize, bare: Option<T>) -> bool {
    cells.get(index).zip(bare).map(|(cell, bare)| cell.set(bare)).is_some()
}

impl Container for Contents {
    fn visit(&self, visit: &mut dyn FnMut(&Value)) {
        if let Elements::Object(values) = &self.elements
            && let Ok(values) = values.try_borrow()
        {
            values.iter().for_each(visit);
        }
    }

    fn clear(&self) {
        if let Elements::Object(values) = &self.elements {
            values.take();
        }
    }
}
