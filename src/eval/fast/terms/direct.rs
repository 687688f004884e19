//! Variables and constants as operands.

use super::term::Term;
use crate::eval::fast::prelude::*;

/// A slot that no frame has. A node stores it to mean "not a local", so that the bounds check which
/// it needs anyway doubles as the test for a local.
pub const NO_SLOT: usize = usize::MAX;

/// An operand that can be read with a single load: a constant, or a local, captured or global
/// variable. A variable that always lives in a cell shared with closures does not qualify.
pub struct Direct {
    /// The index of a local variable in the frame's slots. Of this, `global` and `captured`, those
    /// that do not apply are [`NO_SLOT`].
    pub slot: usize,
    global: usize,
    captured: usize,
    constant: Option<Value>,
}

impl Direct {
    const NOWHERE: Self =
        Self { slot: NO_SLOT, global: NO_SLOT, captured: NO_SLOT, constant: None };

    pub fn constant(value: Value) -> Self {
        Self { constant: Some(value), ..Self::NOWHERE }
    }

    /// An operand that reads a variable's storage as it is. For a variable that closures share,
    /// that gives the shared cell, and not the value inside it.
    fn stored_in(storage: Storage) -> Self {
        use Storage::*;
        match storage {
            Slot(slot) | SlotCell(slot) | LazyCell(slot) => Self { slot, ..Self::NOWHERE },
            Captured(captured) | CapturedCell(captured) => Self { captured, ..Self::NOWHERE },
            Global(global) => Self { global, ..Self::NOWHERE },
        }
    }

    /// Borrows the stored value. This returns an `Option` instead of panicking on a bad index, so
    /// that a node which inlines it makes no calls, and therefore need not save registers.
    #[inline(always)]
    pub fn get<'a>(&'a self, frame: &'a Frame) -> Option<&'a Value> {
        if let Some(local) = frame.slots.get(self.slot) {
            return Some(local);
        }
        // This path is not really rare. The hint only keeps the code for a local free of jumps.
        cold_path();
        match &self.constant {
            Some(constant) => Some(constant),
            None if let Some(global) = frame.interpreter.globals.get(self.global) => Some(global),
            None => frame.captures.get(self.captured),
        }
    }

    #[inline(always)]
    pub fn whole_number(&self, frame: &Frame) -> Option<i64> {
        primitive::as_likely_int(self.get(frame)?)
    }
}

impl Term for Direct {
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
