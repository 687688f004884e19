//! The frame of a running function: its variables, and how control leaves it.
//!
//! Variables are numbered slots on one stack of values. A caller evaluates arguments straight
//! into the slots above its own, and the callee's frame starts there, so a call allocates nothing.

use std::ops::Range;

use super::Interpreter;
use super::routine::Routine;
use super::stack;
use crate::language::ir::LoopId;
use crate::language::source::Span;
use crate::runtime::value::{Error, Result, Value};

pub struct Frame<'a> {
    pub interpreter: &'a mut Interpreter,
    /// This function's slots, and then the free ones of the same segment.
    slots: &'a mut [Value],
    captures: &'a [Value],
    /// How many of the slots are this function's.
    size: u32,
    /// How many calls deep it is.
    depth: u32,
}

/// Where a variable is, as seen from one function.
#[derive(Clone, Copy, PartialEq)]
pub enum Storage {
    Slot(usize),
    /// In a cell that the slot holds, because closures share it.
    SlotCell(usize),
    /// A copy, made with the closure, of a variable that never changes.
    Captured(usize),
    CapturedCell(usize),
    Global(usize),
}

pub type Flow<T> = std::result::Result<T, Unwind>;

/// Says that control is leaving a node early. Why is recorded in the interpreter, so that this
/// has no size and a `Flow<Value>` still fits in two registers.
pub struct Unwind(());

#[derive(Default)]
pub enum Reason {
    #[default]
    None,
    Error(Error),
    Break(LoopId),
    Continue(LoopId),
    Return(Value),
}

impl<'a> Frame<'a> {
    /// The frame from which a script is called.
    pub fn outermost(interpreter: &'a mut Interpreter) -> Self {
        Self { interpreter, slots: &mut [], captures: &[], size: 0, depth: 0 }
    }

    pub fn run_script(&mut self, main: &Routine) -> Result<Value> {
        self.enter(main, &[], 0, |_| ())
    }

    #[inline(always)]
    pub fn slot(&self, slot: usize) -> &Value {
        &self.slots[slot]
    }

    #[inline(always)]
    pub fn slots(&self, range: Range<usize>) -> &[Value] {
        &self.slots[range]
    }

    #[inline(always)]
    pub fn slots_from(&mut self, first: usize) -> &mut [Value] {
        &mut self.slots[first..]
    }

    #[inline(always)]
    pub fn slot_mut(&mut self, slot: usize) -> &mut Value {
        &mut self.slots[slot]
    }

    #[inline(always)]
    pub fn capture(&self, index: usize) -> &Value {
        &self.captures[index]
    }

    #[inline(always)]
    pub fn read(&self, storage: Storage) -> Value {
        let in_cell = |cell: &Value| cell.as_cell().map(|cell| cell.get()).unwrap_or_default();
        match storage {
            Storage::Slot(slot) => self.slots[slot].clone(),
            Storage::SlotCell(slot) => in_cell(&self.slots[slot]),
            Storage::Captured(index) => self.captures[index].clone(),
            Storage::CapturedCell(index) => in_cell(&self.captures[index]),
            Storage::Global(index) => self.interpreter.globals[index].clone(),
        }
    }

    #[inline(always)]
    pub fn write(&mut self, storage: Storage, value: Value) {
        let cell = match storage {
            Storage::Slot(slot) => return self.slots[slot].overwrite(value),
            Storage::Global(index) => return self.interpreter.globals[index].overwrite(value),
            Storage::SlotCell(slot) => &self.slots[slot],
            Storage::Captured(index) | Storage::CapturedCell(index) => &self.captures[index],
        };
        if let Some(cell) = cell.as_cell() {
            cell.set(value);
        }
    }

    // Leaving early

    #[inline]
    pub fn unwind(&mut self, reason: Reason) -> Unwind {
        // Whoever stops an unwinding takes its reason, so there is none here to drop.
        std::mem::forget(std::mem::replace(&mut self.interpreter.reason, reason));
        Unwind(())
    }

    /// Stops an unwinding, and gives its reason.
    #[inline]
    pub fn catch(&mut self, _: Unwind) -> Reason {
        std::mem::take(&mut self.interpreter.reason)
    }

    /// Stops an unwinding if it is a `return`, and gives the value returned.
    pub fn catch_return(&mut self, unwind: Unwind) -> Flow<Value> {
        match self.catch(unwind) {
            Reason::Return(value) => Ok(value),
            other => Err(self.unwind(other)),
        }
    }

    #[cold]
    #[inline(never)]
    pub fn raise(&mut self, error: Error, span: Span) -> Unwind {
        self.unwind(Reason::Error(error.at(span)))
    }

    /// Runs code that knows nothing of spans, and places any error at this one.
    #[inline(always)]
    pub fn attempt<T>(&mut self, span: Span, work: impl FnOnce(&mut Self) -> Result<T>) -> Flow<T> {
        work(self).map_err(|error| self.raise(error, span))
    }

    /// What a function's body amounts to when it unwinds: a `return`, or an error.
    #[inline(never)]
    pub fn stop_at(&mut self, routine: &Routine, unwind: Unwind) -> Result<Value> {
        match self.catch(unwind) {
            Reason::Error(error) => Err(error.leaving(&routine.name, &routine.source)),
            Reason::Return(value) => Ok(value),
            // The resolver lets no jump leave a function.
            Reason::None | Reason::Break(_) | Reason::Continue(_) => Ok(Value::NULL),
        }
    }

    // Calls

    /// The first slot that is free throughout this function.
    #[inline(always)]
    pub fn top(&self) -> usize {
        self.size as usize
    }

    pub fn depth(&self) -> u32 {
        self.depth
    }

    /// Counts work that shares this frame as a call, so that the limit on depth means the same.
    #[inline(always)]
    pub fn one_deeper<T>(&mut self, work: impl FnOnce(&mut Self) -> Flow<T>) -> Flow<T> {
        if let Err(error) = self.interpreter.budget.check_depth(self.depth + 1) {
            return Err(self.unwind(Reason::Error(error)));
        }
        self.depth += 1;
        let result = work(self);
        self.depth -= 1;
        result
    }

    /// Runs a routine in a frame that starts at `base`, after `prepare` has seen to its slots.
    #[inline(always)]
    pub fn enter(
        &mut self,
        routine: &Routine,
        captures: &[Value],
        base: usize,
        prepare: impl FnOnce(&mut [Value]),
    ) -> Result<Value> {
        self.run_body(routine, captures, base, prepare)
            .or_else(|unwind| self.stop_at(routine, unwind))
    }

    /// As `enter`, for a node whose arguments are in place. It keeps the result in registers.
    #[inline(always)]
    pub fn enter_from(&mut self, routine: &Routine, base: usize, span: Span) -> Flow<Value> {
        self.run_body(routine, &[], base, |_| ())
            .or_else(|unwind| self.resume_after(routine, unwind, span))
    }

    /// What the call at `span` amounts to when the routine's body unwinds.
    #[inline(never)]
    pub fn resume_after(&mut self, routine: &Routine, unwind: Unwind, span: Span) -> Flow<Value> {
        self.attempt(span, |frame| frame.stop_at(routine, unwind))
    }

    #[inline(always)]
    fn run_body(
        &mut self,
        routine: &Routine,
        captures: &[Value],
        base: usize,
        prepare: impl FnOnce(&mut [Value]),
    ) -> Flow<Value> {
        let size = routine.frame_size;
        let Some(slots) = self.slots.get_mut(base..).filter(|slots| slots.len() >= size as usize)
        else {
            return self.run_on_new_segment(routine, captures, base, prepare);
        };
        prepare(slots);
        Frame { interpreter: self.interpreter, slots, captures, size, depth: self.depth + 1 }
            .run(routine)
    }

    #[cold]
    #[inline(never)]
    fn run_on_new_segment(
        &mut self,
        routine: &Routine,
        captures: &[Value],
        base: usize,
        prepare: impl FnOnce(&mut [Value]),
    ) -> Flow<Value> {
        let (size, depth) = (routine.frame_size, self.depth + 1);
        let mut segment = self.interpreter.segments.take(size as usize);
        let arguments = &mut self.slots[base..];
        segment[..arguments.len()].swap_with_slice(arguments);
        prepare(&mut segment);
        let result =
            Frame { interpreter: self.interpreter, slots: &mut segment, captures, size, depth }
                .run(routine);
        self.interpreter.segments.put_back(segment);
        result
    }

    #[inline(always)]
    fn run(&mut self, routine: &Routine) -> Flow<Value> {
        let position = stack::position(self);
        if let Err(error) = self.interpreter.budget.call(self.depth, position) {
            return Err(self.unwind(Reason::Error(error)));
        }
        let result = routine.body.eval(self);
        self.slots[..self.size as usize].iter_mut().for_each(Value::clear);
        result
    }
}
