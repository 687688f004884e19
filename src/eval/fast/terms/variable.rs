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
    /// Whether `set` is the variable's declaration, which gives a shared variable a new cell.
    is_declared: bool,
}

impl Variable {
    pub fn new(storage: Storage) -> Self {
        let (Storage::Slot(slot) | Storage::LazyCell(slot)) = storage else {
            return Self { slot: NO_SLOT, storage, is_declared: false };
        };
        Self { slot, storage, is_declared: false }
    }

    pub fn declare(lowerer: &mut Lowerer, variable: VariableId) -> Self {
        Self { is_declared: true, ..Self::new(lowerer.allocate(variable)) }
    }

    /// Does [`Frame::define`] or [`Frame::write`], with a shortcut for a local.
    #[inline(always)]
    pub fn set(&self, frame: &mut Frame, value: Value) {
        match frame.slots.get_mut(self.slot) {
            Some(old) if old.is_scalar() => old.overwrite(value),
            Some(old) if old.as_cell().is_none() => old.overwrite(value),
            None if let Storage::Global(index) = self.storage => {
                frame.interpreter.globals[index].overwrite(value);
            }
            _ => self.set_in_full(frame, value),
        }
    }

    /// Like `set`, but shorter for a local that holds a number of the same type.
    #[inline(always)]
    pub fn set_number(&self, frame: &mut Frame, number: Value) {
        match frame.slots.get_mut(self.slot) {
            Some(old) if old.has_the_kind_of(&number) => old.overwrite(number),
            _ => self.set_in_full(frame, number),
        }
    }

    #[inline(never)]
    fn set_in_full(&self, frame: &mut Frame, value: Value) {
        match self.is_declared {
            true => frame.define(self.storage, value),
            false => frame.write(self.storage, value),
        }
    }

    /// Lets `change` modify the variable's value in place. It must not store a container, since the
    /// cycle collector is not told. If a [`Storage::LazyCell`] variable has moved into its shared
    /// cell, `change` gets the cell instead of the value, unless `settled` is called first.
    #[inline(always)]
    pub fn change<T>(
        &self,
        frame: &mut Frame,
        change: impl Fn(&mut Value) -> Option<T>,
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
