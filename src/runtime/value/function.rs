//! Functions as values, and the cells in which closures share a variable.

use std::any::Any;
use std::cell::{Ref, RefCell, RefMut};
use std::rc::Rc;
use std::slice;

use super::Value;
use super::cycles::{Container, note_store};

/// What a function runs. Only the evaluator implements this, and only it looks inside.
pub trait Code: Any {
    fn name(&self) -> &str;
}

/// Code, and the values that it captured when the function was made.
#[derive(Clone)]
pub struct Function(pub(super) Rc<Closure>);

pub(super) struct Closure {
    code: Rc<dyn Code>,
    captures: Box<[Value]>,
}

impl Function {
    pub fn new(code: Rc<dyn Code>, captures: Box<[Value]>) -> Self {
        Self(Rc::new(Closure { code, captures }))
    }

    #[inline]
    pub fn code(&self) -> &dyn Code {
        &*self.0.code
    }

    #[inline]
    pub fn captures(&self) -> &[Value] {
        &self.0.captures
    }
}

impl Container for Closure {
    fn visit(&self, visit: &mut dyn FnMut(&[Value])) -> bool {
        visit(&self.captures);
        true
    }

    /// Captures never change, so a cycle always has another link at which to break.
    fn clear(&self) {}
}

/// The home of a variable that closures capture and that something reassigns.
#[derive(Clone)]
pub struct SharedCell(pub(super) Rc<CellContents>);

pub(super) struct CellContents {
    value: RefCell<Value>,
}

impl SharedCell {
    pub fn new(value: Value) -> Self {
        Self(Rc::new(CellContents { value: RefCell::new(value) }))
    }

    #[inline]
    pub fn get(&self) -> Value {
        self.0.value.borrow().clone()
    }

    #[inline(always)]
    pub fn value(&self) -> Option<Ref<'_, Value>> {
        self.0.value.try_borrow().ok()
    }

    /// The caller must not store a container there, since the cycle collector would miss it.
    #[inline(always)]
    pub fn value_mut(&self) -> Option<RefMut<'_, Value>> {
        self.0.value.try_borrow_mut().ok()
    }

    #[inline]
    pub fn set(&self, value: Value) {
        note_store(&self.0, &value);
        self.0.value.replace(value);
    }
}

impl Container for CellContents {
    fn visit(&self, visit: &mut dyn FnMut(&[Value])) -> bool {
        self.value.try_borrow().map(|value| visit(slice::from_ref(&value))).is_ok()
    }

    fn clear(&self) {
        self.value.take();
    }
}
