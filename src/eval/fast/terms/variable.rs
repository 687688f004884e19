//! A variable as the target of a store or an update.

use super::direct::NO_SLOT;
use crate::eval::fast::prelude::*;

/// A variable's [`Storage`], with its slot number copied out. The commonest case, a local variable,
/// is then found by one bounds check instead of a `match`.
#[derive(Clone, Copy)]
pub struct Variable {
    /// The slot of a local variable. It is [`NO_SLOT`] for a global, a captured variable, or one
    /// that always lives in a cell shared with closures.
    slot: usize,
    pub storage: Storage,
}

impl Variable {
    pub fn new(storage: Storage) -> Self {
        match storage {
            Storage::Slot(slot) | Storage::LazyCell(slot) => Self { slot, storage },
            _ => Self { slot: NO_SLOT, storage },
        }
    }

    /// Reads the variable like [`Frame::read`], with a shortcut for a local that holds a number.
    #[inline(always)]
    pub fn read(&self, frame: &Frame) -> Value {
        let local = frame.slots.get(self.slot).and_then(Value::copy_if_scalar);
        local.unwrap_or_else(|| frame.read(self.storage))
    }

    /// Initialises a newly declared variable like [`Frame::define`], with a shortcut for a local.
    #[inline(always)]
    pub fn define(self, frame: &mut Frame, value: Value) {
        match frame.slots.get_mut(self.slot) {
            Some(old) => old.overwrite(value),
            None => self.define_elsewhere(frame, value),
        }
    }

    #[inline(never)]
    fn define_elsewhere(self, frame: &mut Frame, value: Value) {
        frame.define(self.storage, value);
    }

    /// Assigns to the variable like [`Frame::write`], with a shortcut for a local that holds a
    /// value of the same type.
    #[inline(always)]
    pub fn write(&self, frame: &mut Frame, value: Value) {
        match frame.slots.get_mut(self.slot) {
            Some(old) if old.has_the_kind_of(&value) => old.overwrite(value),
            _ => self.write_elsewhere(frame, value),
        }
    }

    #[inline(never)]
    fn write_elsewhere(&self, frame: &mut Frame, value: Value) {
        frame.write(self.storage, value);
    }

    /// Lets `change` modify the variable's value in place. It must not store a container, since the
    /// cycle collector is not told. If a [`Storage::LazyCell`] variable has moved into its shared
    /// cell, `change` gets the cell instead of the value, unless `settled` is called first.
    #[inline(always)]
    pub fn change<T>(
        &self,
        frame: &mut Frame,
        change: impl FnOnce(&mut Value) -> Option<T>,
    ) -> Option<T> {
        let stored = match frame.slots.get_mut(self.slot) {
            Some(local) => local,
            None if let Storage::Global(index) = self.storage => {
                frame.interpreter.globals.get_mut(index)?
            }
            None => {
                let cell = match self.storage {
                    Storage::SlotCell(slot) => frame.slots.get(slot),
                    Storage::CapturedCell(index) => frame.captures.get(index),
                    _ => None,
                };
                return change(&mut *cell?.as_cell()?.value_mut()?);
            }
        };
        change(stored)
    }

    /// Returns the variable with its storage brought up to date: a [`Storage::LazyCell`] whose
    /// value has by now moved into a shared cell becomes a [`Storage::SlotCell`].
    #[inline(always)]
    pub fn settled(self, frame: &Frame) -> Self {
        match frame.slots.get(self.slot).and_then(Value::as_cell) {
            Some(_) => Self::new(Storage::SlotCell(self.slot)),
            None => self,
        }
    }
}
