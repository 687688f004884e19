//! Lowers functions: their frames, their parameters and the creation of closures.

use std::mem;
use std::rc::Rc;
use std::sync::Arc;

use super::lowerer::{Layout, Lowerer, Substitutes};
use crate::eval::frame::Storage;
use crate::eval::function::FunctionCode;
use crate::eval::machine::Routine;
use crate::eval::nodes::assign::{BorrowGlobals, ParameterSetup, Prologue};
use crate::eval::nodes::build::{MoveToCell, NewClosure};
use crate::eval::operand::Operand;
use crate::language::ir::{FunctionId, Param, VariableId};

impl<S: Substitutes> Lowerer<'_, S> {
    /// Lowers the script's top level.
    pub fn main(&mut self) -> Routine {
        let mut routine = self.routine(FunctionId::MAIN);
        let globals = self.program.borrowed_globals.clone();
        if !globals.is_empty() {
            routine.body = Box::new(BorrowGlobals { globals, body: routine.body });
        }
        routine
    }

    /// Lowers a function, with a frame of its own.
    pub fn routine(&mut self, id: FunctionId) -> Routine {
        let outer = mem::replace(&mut self.layout, Layout { owner: Some(id), ..Layout::default() });
        for (index, &variable) in self.facts.captures.by(id).iter().enumerate() {
            let storage = match self.facts.captures.is_cell_for(variable, id, self.program) {
                true => Storage::CapturedCell(index),
                false => Storage::Captured(index),
            };
            self.layout.variables.insert(variable, storage);
        }
        if id == FunctionId::MAIN {
            // `BorrowGlobals` and `Program::borrowed_slot` expect these to be the first slots.
            for _ in &self.program.borrowed_globals {
                self.take_slot();
            }
        }
        let slots = self.program[id].params.iter().map(|_| self.take_slot()).collect();
        if let Some(itself) = self.facts.captures.own_name(id) {
            let slot = self.take_slot();
            self.layout.variables.insert(itself, Storage::Slot(slot));
            self.layout.slots_to_clear = slot + 1;
        }
        let routine = self.routine_on(id, slots);
        self.layout = outer;
        routine
    }

    /// Lowers function `id` into the frame that is being laid out, with parameter `i` in
    /// `slots[i]`.
    ///
    /// The inliner passes an empty `slots`. It has already assigned the parameters their slots with
    /// `place_in`, and its call node supplies every value, so no code for defaults is generated
    /// here.
    pub fn routine_on(&mut self, id: FunctionId, slots: Vec<usize>) -> Routine {
        let function = &self.program[id];
        let outer = (mem::replace(&mut self.function, id), self.traced_line.take());
        let params = function.params.iter().zip(slots);
        let setups: Box<[_]> = params.filter_map(|(it, slot)| self.parameter(it, slot)).collect();
        let body = S::body(self, id).unwrap_or_else(|| self.expr(&function.body));
        (self.function, self.traced_line) = outer;
        let declared = &function.signature.params;
        let routine = Routine {
            name: function.name.clone(),
            declaration: function.declaration,
            source: Arc::clone(&function.source),
            signature: Rc::clone(&function.signature),
            body: if setups.is_empty() {
                body.boxed()
            } else {
                Box::new(Prologue { setups, body })
            },
            frame_size: self.layout.size as u32,
            slots_to_clear: self.layout.slots_to_clear as u32,
            untyped_arity: declared.iter().all(|it| it.ty.is_any()).then_some(declared.len()),
            needs_itself: self.facts.captures.own_name(id).is_some(),
            scopes: None,
        };
        self.with_scopes(id, routine)
    }

    /// Assigns a parameter to `slot`. Returns the set-up that it needs on entry to the function, if
    /// any: computing its default, or moving it into a cell that closures share.
    fn parameter(&mut self, param: &Param, slot: usize) -> Option<ParameterSetup> {
        let default = param.default.as_ref().map(|default| self.expr(default));
        let needs_cell = self.place_in(param.variable, slot) == Storage::SlotCell(slot);
        (default.is_some() || needs_cell).then_some(ParameterSetup { slot, default, needs_cell })
    }

    /// Returns the node that creates a function value with this code.
    pub fn closure(&mut self, function: FunctionId, code: Rc<FunctionCode>) -> Operand {
        // A closure captures the cell itself, not the cell's contents.
        let capture = |&variable: &VariableId| match self.storage(variable) {
            Storage::SlotCell(slot) => Operand::Slot(slot),
            Storage::LazyCell(slot) => Operand::of(MoveToCell { slot }),
            Storage::CapturedCell(index) => Storage::Captured(index).into(),
            storage => storage.into(),
        };
        let captures = self.facts.captures.by(function).iter().map(capture).collect();
        Operand::of(NewClosure { code, captures })
    }
}
