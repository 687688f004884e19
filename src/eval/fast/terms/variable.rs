//! A variable as the target of a store or an update.

use super::direct::NO_SLOT;
use crate::eval::fast::prelude::*;

/// A [`Storage`] that tests for a plain local first.
#[derive(Clone, Copy)]
pub struct Variable {
    /// [`NO_SLOT`] unless the value is normally in a slot.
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

    /// As [`Frame::read`], for a variable that probably holds a number.
    #[inline(always)]
    pub fn read(&self, frame: &Frame) -> Value {
        let local = frame.slots.get(self.slot).and_then(Value::copy_if_scalar);
        local.unwrap_or_else(|| frame.read(self.storage))
    }

    /// As [`Frame::define`].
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

    /// As [`Frame::write`], for a variable that probably holds a number.
    #[inline(always)]
    pub fn write(&self, frame: &mut Frame, value: Value) {
        match frame.slots.get_mut(self.slot) {
            Some(old) if old.is_scalar() => old.overwrite(value),
            _ => self.write_elsewhere(frame, value),
        }
    }

    #[inline(never)]
    fn write_elsewhere(&self, frame: &mut Frame, value: Value) {
        frame.write(self.storage, value);
    }

    /// Lets `change` alter the value in place. It must not store a container there. It is given the
    /// cell of a [`Storage::LazyCell`] that has moved to one, unless `settled` is called first.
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

    /// The variable as it is stored at this moment.
    #[inline(always)]
    pub fn settled(self, frame: &Frame) -> Self {
        match frame.slots.get(self.slot).and_then(Value::as_cell) {
            Some(_) => Self::new(Storage::SlotCell(self.slot)),
            None => self,
        }
    }
}
