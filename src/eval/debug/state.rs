//! What the interpreter remembers for the debugger. An ordinary run leaves all of it empty.

use std::fmt;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::scopes::{Address, Scopes, StopSite};
use crate::analysis::Global;
use crate::language::diagnostic::Diagnostic;
use crate::language::source::{Location, Span};
use crate::language::syntax::ast::Name;
use crate::runtime::value::Value;

#[derive(Default)]
pub struct DebugState {
    /// Whether an error lists the values of the variables on its line.
    pub shows_values: bool,
    /// Whether an error's call stack is saved in `failed_calls`, for post-mortem debugging.
    pub keeps_failed_calls: bool,
    /// Whether to compile the next script for debugging even if it never calls `breakpoint()`.
    pub debugs_next_script: bool,
    /// Another thread sets this to stop the script at its next statement.
    pub pause_request: Arc<AtomicBool>,

    pub(in crate::eval) points: Vec<StopPoint>,
    pub(super) breakpoints: Vec<Breakpoint>,
    pub(super) last_breakpoint_id: usize,
    /// The statement that the innermost call is running. `None` if that call is not debugged.
    pub(super) current: Option<CurrentStatement>,
    /// The suspended calls of the debugged script, with their variables, outermost first.
    pub(super) callers: Vec<Activation>,
    pub(super) stepping: Option<Stepping>,
    /// The call stack that the debugger's front end is inspecting, if any. While it is set, code
    /// runs without stopping at breakpoints.
    pub(super) inspection: Option<Inspection>,
    pub(super) failed_calls: Vec<Activation>,
}

impl DebugState {
    pub fn has_stop_points(&self) -> bool {
        !self.points.is_empty()
    }

    pub fn is_inspecting(&self) -> bool {
        self.inspection.is_some()
    }

    /// Whether routines need tables of their variables, even if they are not debugged.
    pub(in crate::eval) fn needs_scopes(&self) -> bool {
        self.shows_values || self.keeps_failed_calls
    }
}

/// A place where a debugged script can stop: a statement, or the condition of a loop or `else if`.
pub struct StopPoint {
    pub span: Span,
    pub is_loop_condition: bool,
    pub has_breakpoint: bool,
    /// The variable table of the enclosing routine, and this point's pre-order number among that
    /// routine's expressions. `None` until the routine has been lowered.
    pub scope: Option<(Rc<Scopes>, u32)>,
}

impl StopPoint {
    pub(super) fn place(&self) -> (&Rc<Scopes>, StopSite) {
        let (scopes, number) = self.scope.as_ref().expect("only a lowered routine can run");
        (scopes, StopSite::Statement(self.span, *number))
    }

    pub(super) fn location(&self) -> Location {
        Location::new(&self.place().0.source, self.span)
    }
}

/// The current position of a debugged call: the statement that it is running, as an index into
/// `DebugState::points`, and its call depth.
#[derive(Clone, Copy, PartialEq)]
pub struct CurrentStatement {
    pub point: usize,
    pub depth: u32,
}

/// A call that is suspended or has failed, with the contents of its frame.
pub struct Activation {
    pub(super) scopes: Rc<Scopes>,
    pub(super) stop_site: StopSite,
    /// The statement and depth from which a step would start. `None` for a call that has failed,
    /// and so cannot be resumed.
    pub(super) statement: Option<CurrentStatement>,
    /// The frame's slots, and then its captures.
    pub(super) values: Vec<Value>,
    pub(super) slot_count: usize,
}

impl Activation {
    pub fn function(&self) -> &str {
        &self.scopes.function
    }

    pub fn is_top_level(&self) -> bool {
        self.scopes.is_top_level
    }

    pub fn location(&self) -> Location {
        Location::new(&self.scopes.source, self.stop_site.span())
    }

    /// Reads a variable of this call. Returns `None` if it has no value yet.
    pub(super) fn read(&self, address: Address, globals: &[Value]) -> Option<Value> {
        let stored = match address {
            Address::Slot(slot) => self.values[..self.slot_count].get(slot),
            Address::Captured(index) => self.values.get(self.slot_count + index),
            Address::Global(index) => globals.get(index),
        }?;
        let value = stored.as_cell().map_or_else(|| stored.clone(), |cell| cell.get());
        (!value.is_absent()).then_some(value)
    }

    /// Assigns to a variable of this call. `read` must have succeeded for `address`, since the
    /// index is not checked again.
    pub(super) fn write(&mut self, address: Address, globals: &mut [Value], value: Value) {
        let stored = match address {
            Address::Slot(slot) => &mut self.values[slot],
            Address::Captured(index) => &mut self.values[self.slot_count + index],
            Address::Global(index) => &mut globals[index],
        };
        match stored.as_cell() {
            Some(cell) => cell.set(value),
            None => *stored = value,
        }
    }
}

/// The call stack of a stopped or failed script, while the debugger's front end inspects it.
pub struct Inspection {
    /// The call stack, outermost call first.
    pub calls: Vec<Activation>,
    /// The index in `calls` of the selected call, in which the user's expressions are evaluated.
    pub selected: usize,
    pub bindings: Bindings,
}

/// A call's variables, copied into globals so that code compiled as a REPL entry can use them.
#[derive(Default)]
pub struct Bindings {
    pub copies: Vec<CopiedVariable>,
    /// Each global name that was rebound or hidden, with its earlier definition, to restore
    /// afterwards.
    pub shadowed: Vec<(Name, Option<Global>)>,
}

pub struct CopiedVariable {
    pub from: Address,
    pub global: usize,
    /// The variable's value when it was copied. Comparing the global with it shows whether the
    /// debugger's code has assigned to the copy.
    pub original: Value,
}

pub struct Breakpoint {
    pub id: usize,
    pub location: Location,
    pub(super) point: usize,
    pub condition: Option<Condition>,
}

impl fmt::Display for Breakpoint {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { id, location, condition, .. } = self;
        write!(formatter, "Breakpoint {id} at {}:{}", location.source.name, location.line())?;
        condition.iter().try_for_each(|condition| write!(formatter, " if {}", condition.text))
    }
}

pub struct Condition {
    pub text: String,
    /// The compiled condition, as a function of no arguments.
    pub(super) test: Value,
    pub(super) bindings: Bindings,
}

/// Why a script has stopped.
pub enum Stop {
    /// The script is about to run its first statement.
    Entry,
    Step,
    /// A "step out" has finished, and the call returned this value.
    Returned(Value),
    Pause,
    /// At a call of `breakpoint()`.
    Requested,
    /// At the breakpoint that has this id.
    Breakpoint(usize),
    /// At a breakpoint whose condition failed with this error.
    FailedCondition(usize, Box<Diagnostic>),
}

/// How a stopped script resumes. A step is relative to the call that is selected in the debugger.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Resume {
    Continue,
    /// Run to the next line, entering any function that is called.
    StepIn,
    /// Run to the next line of the selected call or of a caller, without stopping in callees.
    StepOver,
    /// Run until the selected call returns.
    StepOut,
    /// Continue as if the script had not stopped, so that any step in progress still completes.
    AsBefore,
}

/// The debugger step in progress: a run to the script's first statement, or a step in, over or out
/// from a given position.
#[derive(Clone, Copy)]
pub enum Stepping {
    ToEntry,
    From(CurrentStatement, Resume),
}
