//! Arrays, which have a fixed size and hold primitive elements bare.

use std::cell::{Cell, Ref, RefCell};
use std::mem::discriminant;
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
    Bare(Bare),
    Objects(RefCell<Box<[Value]>>),
}

enum Bare {
    Boolean(Box<[Cell<bool>]>),
    Byte(Box<[Cell<u8>]>),
    Int(Box<[Cell<i32>]>),
    Long(Box<[Cell<i64>]>),
    Double(Box<[Cell<f64>]>),
    // As in a list, a pair lies inside the array itself, which saves an allocation.
    IntPair([Cell<i32>; 2]),
    LongPair([Cell<i64>; 2]),
    DoublePair([Cell<f64>; 2]),
}

impl Array {
    /// An array of zeros or nulls.
    pub fn new(element_type: &Arc<Type>, len: usize) -> Self {
        fn blank<T: Clone + Default>(len: usize) -> Box<[T]> {
            vec![T::default(); len].into()
        }
        let elements = match **element_type {
            Type::Boolean => Elements::Bare(Bare::Boolean(blank(len))),
            Type::Byte => Elements::Bare(Bare::Byte(blank(len))),
            Type::Int if len == 2 => Elements::Bare(Bare::IntPair(Default::default())),
            Type::Long if len == 2 => Elements::Bare(Bare::LongPair(Default::default())),
            Type::Double if len == 2 => Elements::Bare(Bare::DoublePair(Default::default())),
            Type::Int => Elements::Bare(Bare::Int(blank(len))),
            Type::Long => Elements::Bare(Bare::Long(blank(len))),
            Type::Double => Elements::Bare(Bare::Double(blank(len))),
            _ => Elements::Objects(RefCell::new(blank(len))),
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

    /// Whether its elements have exactly this type.
    #[inline(always)]
    pub fn is_of(&self, element: &Type) -> bool {
        self.is_of_primitive(element) || self.bare().is_none() && **self.element_type() == *element
    }

    #[inline(always)]
    fn is_of_primitive(&self, element: &Type) -> bool {
        self.bare().is_some() && discriminant(&**self.element_type()) == discriminant(element)
    }

    #[inline(always)]
    fn elements(&self) -> &Elements {
        &self.0.elements
    }

    #[inline(always)]
    fn bare(&self) -> Option<&Bare> {
        if let Elements::Bare(bare) = self.elements() { Some(bare) } else { None }
    }

    #[inline]
    pub fn len(&self) -> usize {
        match self.elements() {
            Elements::Bare(Bare::Boolean(cells)) => cells.len(),
            Elements::Bare(Bare::Byte(cells)) => cells.len(),
            Elements::Bare(Bare::Int(cells)) => cells.len(),
            Elements::Bare(Bare::Long(cells)) => cells.len(),
            Elements::Bare(Bare::Double(cells)) => cells.len(),
            Elements::Bare(Bare::IntPair(_) | Bare::LongPair(_) | Bare::DoublePair(_)) => 2,
            Elements::Objects(values) => values.borrow().len(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The elements, if they are not primitive. No script code may run while they are held.
    #[inline(always)]
    pub fn objects(&self) -> Option<Ref<'_, Box<[Value]>>> {
        if let Elements::Objects(values) = self.elements() { Some(values.borrow()) } else { None }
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
        match self.bare()? {
            Bare::Boolean(cells) => Some(cells.get(index)?.get().into()),
            Bare::Byte(cells) => Some(cells.get(index)?.get().into()),
            Bare::Int(cells) => Some(cells.get(index)?.get().into()),
            Bare::Long(cells) => Some(cells.get(index)?.get().into()),
            Bare::Double(cells) => Some(cells.get(index)?.get().into()),
            Bare::IntPair(cells) => Some(cells.get(index)?.get().into()),
            Bare::LongPair(cells) => Some(cells.get(index)?.get().into()),
            Bare::DoublePair(cells) => Some(cells.get(index)?.get().into()),
        }
    }

    /// Stores a value of the element type. Gives back any other, or one for an index too large.
    #[inline(always)]
    pub fn replace(&self, index: usize, value: Value) -> Option<Value> {
        match self.elements() {
            Elements::Objects(values) => self.replace_object(values, index, value),
            _ => (!self.set_bare(index, &value)).then_some(value),
        }
    }

    /// Stores an element of a primitive type, and tells whether it did.
    #[inline(always)]
    pub fn set_bare(&self, index: usize, value: &Value) -> bool {
        let Some(bare) = self.bare() else { return false };
        match bare {
            Bare::Boolean(cells) => store(cells, index, value.as_boolean()),
            Bare::Byte(cells) => store(cells, index, value.as_byte()),
            Bare::Int(cells) => store(cells, index, value.as_int()),
            Bare::Long(cells) => store(cells, index, value.as_long()),
            Bare::Double(cells) => store(cells, index, value.as_double()),
            Bare::IntPair(cells) => store(cells, index, value.as_int()),
            Bare::LongPair(cells) => store(cells, index, value.as_long()),
            Bare::DoublePair(cells) => store(cells, index, value.as_double()),
        }
    }

    #[inline(always)]
    fn replace_object(
        &self,
        values: &RefCell<Box<[Value]>>,
        index: usize,
        value: Value,
    ) -> Option<Value> {
        // A row of numbers can be part of no cycle.
        let row = value.as_array().zip(self.element_type().element());
        let is_bare_row = matches!(row, Some((row, element)) if row.is_of_primitive(element));
        if !is_bare_row && !self.admit(&value) {
            return Some(value);
        }
        // An array that is its own row may be borrowed as the grid.
        let Ok(mut values) = values.try_borrow_mut() else { return Some(value) };
        let Some(element) = values.get_mut(index) else { return Some(value) };
        element.overwrite(value);
        None
    }

    /// Tells whether the value has the type of an element, and if so takes note of its coming.
    #[inline(never)]
    fn admit(&self, value: &Value) -> bool {
        let has_the_type = value.is_null() || value.fits(self.element_type());
        if has_the_type {
            note_store(&self.0, value);
        }
        has_the_type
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
    fn visit(&self, visit: &mut dyn FnMut(&[Value])) -> bool {
        match &self.elements {
            Elements::Objects(values) => values.try_borrow().map(|values| visit(&values)).is_ok(),
            Elements::Bare(_) => true,
        }
    }

    fn clear(&self) {
        if let Elements::Objects(values) = &self.elements {
            values.take();
        }
    }
}
