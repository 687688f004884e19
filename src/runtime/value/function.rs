//! Functions as values, and the cells in which closures share a variable.

use std::any::Any;
use std::cell::{Ref, RefCell, RefMut};
use std::rc::Rc;
use std::slice;

use super::Value;
use super::cycles::{Container, note_store};
use crate::language::ir::DeclarationId;

/// The compiled code of a function. Only the evaluator implements this trait, and it downcasts to
/// get its own type back.
pub trait Code: Any {
    fn name(&self) -> &str;
}

/// A function value: its code, and the values that it captured when it was created.
#[derive(Clone)]
pub struct Function(pub(super) Rc<Closure>);

pub(super) struct Closure {
    code: Rc<dyn Code>,
    /// The guard of an inlined call compares this, which is quicker than a downcast of `code`.
    declaration: DeclarationId,
    captures: Box<[Value]>,
}

impl Function {
    pub fn new(code: Rc<dyn Code>, declaration: DeclarationId, captures: Box<[Value]>) -> Self {
        Self(Rc::new(Closure { code, declaration, captures }))
    }

    #[inline]
    pub fn declaration(&self) -> DeclarationId {
        self.0.declaration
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

    /// Does nothing. Captures are immutable, so every cycle has some other, mutable link to clear.
    fn clear(&self) {}
}

/// A heap cell for a variable that is both captured by a closure and reassigned, so that all who
/// share it see each change.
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

    /// Borrows the value mutably. This skips the write barrier, so the caller must not store a
    /// container.
    #[inline(always)]
    pub fn value_mut(&self) -> Option<RefMut<'_, Value>> {
        self.0.value.try_borrow_mut().ok()
    }

    #[inline]
    pub fn set(&self, value: Value) {
        note_store(&self.0, &value);
        self.0.value.replace(value).discard();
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
