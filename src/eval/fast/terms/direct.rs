//! Variables and constants as operands.

use super::term::{Path, Term};
use crate::eval::fast::prelude::*;
use crate::eval::operand::NonLocal;

/// A slot that no frame has. A node stores it to mean "not a local", so that the bounds check which
/// it needs anyway doubles as the test for a local.
pub const NO_SLOT: usize = usize::MAX;

/// An operand that can be read with a single load: a constant, or a local, captured or global
/// variable. A variable that always lives in a cell shared with closures does not qualify.
pub struct Direct {
    /// The frame slot of a local variable, or [`NO_SLOT`] for any other operand.
    pub slot: usize,
    non_local: NonLocal,
}

impl Direct {
    pub const fn constant(value: Value) -> Self {
        Self { slot: NO_SLOT, non_local: NonLocal::Constant(value) }
    }

    /// An operand that reads a variable's storage as it is. For a variable that closures share,
    /// that gives the shared cell, and not the value inside it.
    pub fn stored_in(storage: Storage) -> Self {
        match storage {
            Storage::Slot(slot) | Storage::SlotCell(slot) | Storage::LazyCell(slot) => {
                Self { slot, ..Self::constant(Value::NULL) }
            }
            Storage::Captured(index) | Storage::CapturedCell(index) => {
                Self { slot: NO_SLOT, non_local: NonLocal::Captured(index) }
            }
            Storage::Global(index) => Self { slot: NO_SLOT, non_local: NonLocal::Global(index) },
        }
    }

    /// Borrows the stored value. This returns an `Option` instead of panicking on a bad index, so
    /// that a node which inlines it makes no calls, and therefore need not save registers.
    #[inline(always)]
    pub fn get<'a>(&'a self, frame: &'a Frame) -> Option<&'a Value> {
        match (frame.slots.get(self.slot), &self.non_local) {
            (Some(local), _) => Some(local),
            (None, NonLocal::Constant(value)) => Some(value),
            (None, NonLocal::Global(index)) => frame.interpreter.globals.get(*index),
            (None, NonLocal::Captured(index)) => frame.captures.get(*index),
        }
    }

    /// Borrows the stored value like `get`, but hints to the compiler that it is most likely a
    /// local.
    #[inline(always)]
    pub fn get_local_first<'a>(&'a self, frame: &'a Frame) -> Option<&'a Value> {
        if self.slot >= frame.slots.len() {
            std::hint::cold_path();
        }
        self.get(frame)
    }

    #[inline(always)]
    pub fn whole_number(&self, frame: &Frame) -> Option<i64> {
        self.get(frame)?.as_int_or_long()
    }
}

impl Path for Direct {
    /// Accepts a literal or a variable. That includes the `a` of `a.b = 1`, which is created if it
    /// is null: reading it here just gives null, which sends the caller to its slow path.
    fn of(lowerer: &Lowerer, expr: &Expr) -> Option<Self> {
        let expr = lowerer.facts.without_redundant_cast(expr);
        if let Some(literal) = expr.as_literal() {
            return Some(Self::constant(lowerer.substitutes.constant(literal)));
        }
        let Place::Variable(variable) = expr.place_read()? else { return None };
        match lowerer.storage(*variable) {
            Storage::SlotCell(_) | Storage::CapturedCell(_) => None,
            storage => Some(Self::stored_in(storage)),
        }
    }

    fn to_cell(storage: Storage) -> Option<Self> {
        matches!(storage, Storage::SlotCell(_) | Storage::CapturedCell(_))
            .then(|| Self::stored_in(storage))
    }

    #[inline(always)]
    fn look<T>(&self, frame: &Frame, look: impl FnOnce(&Value) -> Option<T>) -> Option<T> {
        look(self.get(frame)?)
    }
}

impl Term for Direct {
    #[inline(always)]
    fn peek<T>(&self, frame: &Frame, look: impl FnOnce(&Value) -> Option<T>) -> Option<T> {
        self.look(frame, look)
    }

    #[inline(always)]
    fn evaluate(&self, frame: &mut Frame) -> Flow<Value> {
        Ok(contents(self.get(frame).expect("every variable has its storage")))
    }
}

#[inline(never)]
fn contents(stored: &Value) -> Value {
    stored.as_cell().map_or_else(|| stored.clone(), |cell| cell.get())
}
