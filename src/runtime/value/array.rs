//! Arrays, which have a fixed size and store primitive elements unboxed.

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
    Objects(RefCell<Box<[Value]>>),
    Boolean(Box<[Cell<bool>]>),
    Byte(Box<[Cell<u8>]>),
    Int(Box<[Cell<i32>]>),
    Long(Box<[Cell<i64>]>),
    Double(Box<[Cell<f64>]>),
    // Arrays of two elements are stored inline, which saves an allocation.
    IntPair([Cell<i32>; 2]),
    LongPair([Cell<i64>; 2]),
    DoublePair([Cell<f64>; 2]),
}

impl Array {
    /// Creates an array whose elements are all zero, false or null.
    pub fn new(element_type: &Arc<Type>, len: usize) -> Self {
        fn blank<T: Clone + Default>(len: usize) -> Box<[T]> {
            vec![T::default(); len].into()
        }
        let elements = match **element_type {
            Type::Boolean => Elements::Boolean(blank(len)),
            Type::Byte => Elements::Byte(blank(len)),
            Type::Int if len == 2 => Elements::IntPair(Default::default()),
            Type::Long if len == 2 => Elements::LongPair(Default::default()),
            Type::Double if len == 2 => Elements::DoublePair(Default::default()),
            Type::Int => Elements::Int(blank(len)),
            Type::Long => Elements::Long(blank(len)),
            Type::Double => Elements::Double(blank(len)),
            _ => Elements::Objects(RefCell::new(blank(len))),
        };
        let element_type = Arc::clone(element_type);
        Self(Rc::new(Contents { element_type, elements }))
    }

    /// Returns the size in bytes of one element of this type.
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

    /// Whether the array's element type is exactly `element`.
    #[inline(always)]
    pub fn is_of(&self, element: &Type) -> bool {
        self.is_of_primitive(element) || !self.is_unboxed() && **self.element_type() == *element
    }

    #[inline(always)]
    fn is_of_primitive(&self, element: &Type) -> bool {
        self.is_unboxed() && discriminant(&**self.element_type()) == discriminant(element)
    }

    #[inline(always)]
    fn elements(&self) -> &Elements {
        &self.0.elements
    }

    #[inline(always)]
    fn is_unboxed(&self) -> bool {
        !matches!(self.elements(), Elements::Objects(_))
    }

    #[inline]
    pub fn len(&self) -> usize {
        match self.elements() {
            Elements::Boolean(cells) => cells.len(),
            Elements::Byte(cells) => cells.len(),
            Elements::Int(cells) => cells.len(),
            Elements::Long(cells) => cells.len(),
            Elements::Double(cells) => cells.len(),
            Elements::IntPair(_) | Elements::LongPair(_) | Elements::DoublePair(_) => 2,
            Elements::Objects(values) => values.borrow().len(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Borrows the elements, unless they are unboxed primitives. No script code may run during the
    /// borrow.
    #[inline(always)]
    pub fn objects(&self) -> Option<Ref<'_, Box<[Value]>>> {
        if let Elements::Objects(values) = self.elements() {
            values.try_borrow().ok()
        } else {
            None
        }
    }

    #[inline]
    pub fn get(&self, index: usize) -> Option<Value> {
        match self.objects() {
            Some(objects) => objects.get(index).cloned(),
            None => self.get_unboxed(index),
        }
    }

    /// Reads an element of an array of primitives. Returns `None` for any other array, or if the
    /// index is out of range.
    #[inline(always)]
    pub fn get_unboxed(&self, index: usize) -> Option<Value> {
        match self.elements() {
            Elements::Objects(_) => None,
            Elements::Boolean(cells) => Some(cells.get(index)?.get().into()),
            Elements::Byte(cells) => Some(cells.get(index)?.get().into()),
            Elements::Int(cells) => Some(cells.get(index)?.get().into()),
            Elements::Long(cells) => Some(cells.get(index)?.get().into()),
            Elements::Double(cells) => Some(cells.get(index)?.get().into()),
            Elements::IntPair(cells) => Some(cells.get(index)?.get().into()),
            Elements::LongPair(cells) => Some(cells.get(index)?.get().into()),
            Elements::DoublePair(cells) => Some(cells.get(index)?.get().into()),
        }
    }

    /// Stores `value` at `index`. Returns the value unstored if it does not have the element type,
    /// or if the index is out of range.
    #[inline(always)]
    pub fn replace(&self, index: usize, value: Value) -> Option<Value> {
        match self.elements() {
            Elements::Objects(values) => self.replace_object(values, index, value),
            _ => (!self.set_unboxed(index, &value)).then_some(value),
        }
    }

    /// Stores an element in an array of primitives. Returns false if the array, the index or the
    /// value does not fit.
    #[inline(always)]
    pub fn set_unboxed(&self, index: usize, value: &Value) -> bool {
        // Flags are set in tight loops, and this test is cheaper than the jump table below.
        if let Some(flag) = value.as_boolean() {
            let Elements::Boolean(cells) = self.elements() else { return false };
            return store(cells, index, Some(flag));
        }
        match self.elements() {
            Elements::Objects(_) | Elements::Boolean(_) => false,
            Elements::Byte(cells) => store(cells, index, value.as_byte()),
            Elements::Int(cells) => store(cells, index, value.as_int()),
            Elements::Long(cells) => store(cells, index, value.as_long()),
            Elements::Double(cells) => store(cells, index, value.as_double()),
            Elements::IntPair(cells) => store(cells, index, value.as_int()),
            Elements::LongPair(cells) => store(cells, index, value.as_long()),
            Elements::DoublePair(cells) => store(cells, index, value.as_double()),
        }
    }

    #[inline(always)]
    fn replace_object(
        &self,
        values: &RefCell<Box<[Value]>>,
        index: usize,
        value: Value,
    ) -> Option<Value> {
        // An array of primitives holds no references, so storing one needs no write barrier.
        let row = value.as_array().zip(self.element_type().element());
        let is_unboxed_row = matches!(row, Some((row, element)) if row.is_of_primitive(element));
        if !is_unboxed_row && !self.admit(&value) {
            return Some(value);
        }
        // In `a[i][j] = x`, the caller has borrowed `a`, and `a[i]` may be `a` itself.
        let Ok(mut values) = values.try_borrow_mut() else { return Some(value) };
        let Some(element) = values.get_mut(index) else { return Some(value) };
        element.overwrite(value);
        None
    }

    /// Checks that `value` has the element type, and if so runs the cycle collector's write
    /// barrier.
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
            _ => true,
        }
    }

    fn clear(&self) {
        if let Elements::Objects(values) = &self.elements {
            values.take();
        }
    }
}
