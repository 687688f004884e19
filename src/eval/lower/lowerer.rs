//! The state of lowering, and the allocation of slots to variables.

use foldhash::HashMap;

use crate::analysis::Environment;
use crate::analysis::facts::{Facts, Sharing};
use crate::eval::debug::state::StopPoint;
use crate::eval::frame::Storage;
use crate::eval::operand::Operand;
use crate::eval::trace::{LineId, Trace};
use crate::language::ir::{Expr, FunctionId, Home, Program, VariableId};

/// The hook through which fast paths join in lowering. It is offered each expression first, and may
/// return an optimised node to use instead of the general one.
pub trait Substitutes: Sized {
    fn expr(lowerer: &mut Lowerer<Self>, expr: &Expr) -> Option<Operand>;

    /// Returns a replacement for the whole body of a function, if there is one.
    fn body(lowerer: &mut Lowerer<Self>, function: FunctionId) -> Option<Operand>;
}

pub struct Lowerer<'a, S> {
    pub program: &'a Program,
    pub environment: &'a Environment,
    pub facts: &'a Facts<'a>,
    pub layout: Layout,
    pub substitutes: S,
    /// The function whose code is being lowered.
    pub(super) function: FunctionId,
    /// The profiler's table of source lines. It is present only if the script is being profiled.
    pub(super) trace: Option<&'a mut Trace>,
    pub(super) traced_line: Option<LineId>,
    /// Present if each routine should get a table of its variables, for the debugger or for showing
    /// values in error messages.
    pub(super) debug: Option<DebugInfo<'a>>,
}

/// The debugger's state during lowering: the stop points (places where a script can pause) that
/// have been created, and those still to be completed.
pub(super) struct DebugInfo<'a> {
    pub points: &'a mut Vec<StopPoint>,
    /// The stop points that still lack their function's variable table, because that function is
    /// still being lowered. Each has its function, its expression and its index in `points`.
    pub unplaced: Vec<(FunctionId, *const Expr, usize)>,
    /// The conditions of loops and `else if`s that are to get a stop point when they are lowered.
    /// The value is true for a loop's condition.
    pub conditions: HashMap<*const Expr, bool>,
}

/// The slots of the frame that is being laid out. They are allocated like a stack: a block's
/// variables take the next free slots, and release them at the end of the block.
#[derive(Default)]
pub struct Layout {
    /// The function that owns the frame.
    pub owner: Option<FunctionId>,
    pub variables: HashMap<VariableId, Storage>,
    pub first_free: usize,
    pub size: usize,
    pub slots_to_clear: usize,
}

impl<'a, S: Substitutes> Lowerer<'a, S> {
    pub fn new(
        program: &'a Program,
        facts: &'a Facts<'a>,
        environment: &'a Environment,
        substitutes: S,
        trace: Option<&'a mut Trace>,
    ) -> Self {
        Self {
            program,
            environment,
            facts,
            layout: Layout::default(),
            substitutes,
            function: FunctionId::MAIN,
            trace,
            traced_line: None,
            debug: None,
        }
    }

    /// Makes every routine lowered from now on get a table of its variables. If the script is
    /// debugged, the places where it can stop are also appended to `points`.
    pub fn record_scopes(&mut self, points: &'a mut Vec<StopPoint>) {
        self.debug =
            Some(DebugInfo { points, unplaced: Vec::new(), conditions: HashMap::default() });
    }

    pub fn take_slot(&mut self) -> usize {
        self.layout.first_free += 1;
        self.layout.size = self.layout.size.max(self.layout.first_free);
        self.layout.first_free - 1
    }

    /// Runs a closure, and then frees the slots that it allocated.
    pub fn scoped<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let first_free = self.layout.first_free;
        let result = work(self);
        self.layout.first_free = first_free;
        result
    }

    /// Allocates storage for a new variable.
    pub fn allocate(&mut self, variable: VariableId) -> Storage {
        if let Home::Static(_) | Home::Global(_) = self.program[variable].home {
            return self.storage(variable);
        }
        let slot = self.take_slot();
        self.place_in(variable, slot)
    }

    pub fn place_in(&mut self, variable: VariableId, slot: usize) -> Storage {
        let sharing = self.facts.captures.sharing(variable);
        if sharing.is_some() || !self.program[variable].ty.is_primitive() {
            self.layout.slots_to_clear = self.layout.slots_to_clear.max(slot + 1);
        }
        let storage = match sharing {
            None => Storage::Slot(slot),
            Some(Sharing::WithCallbacks) => Storage::LazyCell(slot),
            Some(Sharing::WithClosures) => Storage::SlotCell(slot),
        };
        self.layout.variables.insert(variable, storage);
        storage
    }

    pub fn storage(&self, variable: VariableId) -> Storage {
        match self.program[variable].home {
            _ if let Some(slot) = self.program.borrowed_slot(variable) => Storage::Slot(slot),
            Home::Static(index) | Home::Global(index) => Storage::Global(index),
            Home::Local(_) | Home::TopLevel => self.layout.variables[&variable],
        }
    }
}
