//! Arrays, which have a fixed size and hold primitive elements bare.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use super::cycles::{Container, Watch, note_store};
use super::release::release;
use super::{Value, View};
use crate::types::Type;

#[derive(Clone)]
pub struct Array(pub(super) Rc<Contents>);

pub(super) struct Contents {
    element_type: Arc<Type>,
    elements: Elements,
    watch: Watch,
}

pub enum Elements {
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
        Self(Rc::new(Contents { element_type, elements, watch: Watch::default() }))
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
    pub fn elements(&self) -> &Elements {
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

    #[inline(always)]
    pub fn get(&self, index: usize) -> Option<Value> {
        Some(match self.elements() {
            Elements::Boolean(cells) => cells.get(index)?.get().into(),
            Elements::Byte(cells) => cells.get(index)?.get().into(),
            Elements::Int(cells) => cells.get(index)?.get().into(),
            Elements::Long(cells) => cells.get(index)?.get().into(),
            Elements::Double(cells) => cells.get(index)?.get().into(),
            Elements::Object(values) => values.borrow().get(index)?.clone(),
        })
    }

    /// Stores a value of the element type. Gives `None` for another, or for an index too large.
    #[inline(always)]
    pub fn set(&self, index: usize, value: &Value) -> Option<()> {
        match (self.elements(), value.view()) {
            (Elements::Boolean(cells), View::Boolean(truth)) => cells.get(index)?.set(truth),
            (Elements::Byte(cells), View::Byte(number)) => cells.get(index)?.set(number),
            (Elements::Int(cells), View::Int(number)) => cells.get(index)?.set(number),
            (Elements::Long(cells), View::Long(number)) => cells.get(index)?.set(number),
            (Elements::Double(cells), View::Double(number)) => cells.get(index)?.set(number),
            (Elements::Object(values), _) => return self.set_object(values, index, value),
            _ => return None,
        }
        Some(())
    }

    fn set_object(&self, values: &RefCell<Box<[Value]>>, index: usize, it: &Value) -> Option<()> {
        if !it.is_null() && !it.is_a(self.element_type()) {
            return None;
        }
        note_store(&self.0, it);
        values.borrow_mut().get_mut(index)?.overwrite(it.clone());
        Some(())
    }

    pub fn iter(&self) -> impl Iterator<Item = Value> {
        (0..self.len()).filter_map(|index| self.get(index))
    }
}

impl Container for Contents {
    fn watch(&self) -> &Watch {
        &self.watch
    }

    fn visit(&self, visit: &mut dyn FnMut(&Value)) {
        if let Elements::Object(values) = &self.elements
            && let Ok(values) = values.try_borrow()
        {
            values.iter().for_each(visit);
        }
    }

    fn clear(&self) {
        if let Elements::Object(values) = &self.elements {
            values.take().into_iter().for_each(release);
        }
    }
}

impl Drop for Contents {
    fn drop(&mut self) {
        self.clear();
    }
}
