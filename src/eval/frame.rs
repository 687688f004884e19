//! The operations on a frame: accessing variables, unwinding, and entering a routine.

use super::machine::{Flow, Frame, Interpreter, Reason, Routine, Unwind};
use super::stack;
use crate::language::source::Span;
use crate::runtime::value::{Error, Result, SharedCell, Value};

/// Where a variable is stored, as seen from one function.
///
/// A closure copies the variables that it uses. A variable that is reassigned, like `n` in
/// `def n = 0; def next = { n++ }`, lives in a shared cell, and the closure copies the cell.
#[derive(Clone, Copy, PartialEq)]
pub enum Storage {
    Slot(usize),
    /// In a shared cell, which this slot of the frame holds.
    SlotCell(usize),
    /// In this slot until a closure captures the variable, and from then on in a shared cell that
    /// the slot holds. This is for a variable that only callbacks such as `list.each{ … }` capture.
    /// Those usually run in the enclosing frame, so the cell is rarely allocated.
    LazyCell(usize),
    /// Copied into the running closure's captures, at this index.
    Captured(usize),
    CapturedCell(usize),
    /// In `Interpreter::globals`, at this index, where it outlives every call.
    Global(usize),
}

/// Reading and writing variables.
impl Frame<'_> {
    #[inline(always)]
    pub(super) fn read(&self, storage: Storage) -> Value {
        match storage {
            Storage::Slot(slot) => self.slots[slot].clone(),
            Storage::SlotCell(slot) => as_cell(&self.slots[slot]).get(),
            Storage::LazyCell(slot) if let Some(cell) = self.slots[slot].as_cell() => cell.get(),
            Storage::LazyCell(slot) => self.slots[slot].clone(),
            Storage::Captured(index) => self.captures[index].clone(),
            Storage::CapturedCell(index) => as_cell(&self.captures[index]).get(),
            Storage::Global(index) => self.interpreter.globals[index].clone(),
        }
    }

    #[inline(always)]
    pub(super) fn write(&mut self, storage: Storage, value: Value) {
        match storage {
            Storage::Slot(slot) => self.slots[slot].overwrite(value),
            Storage::SlotCell(slot) => as_cell(&self.slots[slot]).set(value),
            Storage::LazyCell(slot) if let Some(cell) = self.slots[slot].as_cell() => {
                cell.set(value)
            }
            Storage::LazyCell(slot) => self.slots[slot].overwrite(value),
            Storage::Captured(_) => unreachable!("a variable that is reassigned is not copied"),
            Storage::CapturedCell(index) => as_cell(&self.captures[index]).set(value),
            Storage::Global(index) => self.interpreter.globals[index].overwrite(value),
        }
    }

    /// Initialises a variable when its declaration runs. A variable that closures share gets a new
    /// cell each time, so that closures from different iterations of a loop do not share it.
    #[inline(always)]
    pub(super) fn define(&mut self, storage: Storage, value: Value) {
        match storage {
            Storage::Slot(slot) | Storage::LazyCell(slot) => self.slots[slot].overwrite(value),
            _ => self.define_elsewhere(storage, value),
        }
    }

    fn define_elsewhere(&mut self, storage: Storage, value: Value) {
        match storage {
            Storage::SlotCell(slot) => self.slots[slot] = SharedCell::new(value).into(),
            _ => self.write(storage, value),
        }
    }
}

#[inline]
fn as_cell(value: &Value) -> &SharedCell {
    value.as_cell().expect("a variable is declared before it is used")
}

/// Unwinding, which is how errors, `return`, `break` and `continue` leave a node.
impl Frame<'_> {
    #[inline]
    pub(super) fn unwind(&mut self, reason: Reason) -> Unwind {
        // `catch` always resets the reason to `None`, so the old one needs no drop code.
        std::mem::forget(std::mem::replace(&mut self.interpreter.reason, reason));
        Unwind(())
    }

    /// Catches an unwind and returns its reason.
    #[inline]
    pub(super) fn catch(&mut self, _: Unwind) -> Reason {
        std::mem::take(&mut self.interpreter.reason)
    }

    /// Catches an unwind if it is a `return`, and returns the value.
    pub(super) fn catch_return(&mut self, unwind: Unwind) -> Flow<Value> {
        match self.catch(unwind) {
            Reason::Return(value) => Ok(value),
            other => Err(self.unwind(other)),
        }
    }

    #[cold]
    #[inline(never)]
    pub(super) fn raise(&mut self, error: Error, span: Span) -> Unwind {
        self.unwind(Reason::Error(error.at(span)))
    }

    /// Runs code whose errors have no location, and attaches this span to any error.
    #[inline(always)]
    pub(super) fn attempt<T>(
        &mut self,
        span: Span,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Flow<T> {
        work(self).map_err(|error| self.raise(error, span))
    }

    /// Converts an unwind from a routine's body into a returned value or an error. If the routine
    /// shares this frame, call this before clearing its slots, since an error may show their
    /// values.
    #[inline(never)]
    pub(super) fn stop_at(&mut self, routine: &Routine, unwind: Unwind) -> Result<Value> {
        match self.catch(unwind) {
            Reason::Error(error) => Err(self.leave(routine, error)),
            Reason::Return(value) => Ok(value),
            Reason::None | Reason::Break(_) | Reason::Continue(_) => {
                unreachable!("the analysis lets no jump leave a function")
            }
        }
    }
}

type Prepare<'a> = Box<dyn FnOnce(&mut [Value]) + 'a>;

/// Erases the closure's type, so that the cold path of a call is compiled only once.
#[cold]
#[inline(never)]
fn boxed<'a>(prepare: impl FnOnce(&mut [Value]) + 'a) -> Prepare<'a> {
    Box::new(prepare)
}

/// Entering a routine.
impl<'a> Frame<'a> {
    /// Creates the empty root frame, from which a script's top level is called.
    pub fn outermost(interpreter: &'a mut Interpreter) -> Self {
        Self { interpreter, slots: &mut [], captures: &[], size: 0, depth: 0 }
    }

    pub fn run_script(&mut self, main: &Routine) -> Result<Value> {
        self.enter(main, &[], |_| ())
    }

    /// Runs a routine in a new frame, after `prepare` has put the arguments in its slots.
    #[inline(always)]
    pub(super) fn enter(
        &mut self,
        routine: &Routine,
        captures: &[Value],
        prepare: impl FnOnce(&mut [Value]),
    ) -> Result<Value> {
        self.enter_at(self.size as usize, routine, captures, prepare)
            .or_else(|unwind| self.stop_at(routine, unwind))
    }

    /// Runs a routine in a new frame that starts at slot `base` of this frame, so that arguments
    /// already evaluated there become its parameters. Unlike `enter`, this does not catch a
    /// `return`.
    #[inline(always)]
    pub(super) fn enter_at(
        &mut self,
        base: usize,
        routine: &Routine,
        captures: &[Value],
        prepare: impl FnOnce(&mut [Value]),
    ) -> Flow<Value> {
        let (size, depth) = (routine.frame_size, self.depth + 1);
        let Some(slots) = self.slots.get_mut(base..).filter(|slots| slots.len() >= size as usize)
        else {
            return self.enter_on_new_segment(base, routine, captures, boxed(prepare));
        };
        prepare(slots);
        Frame { interpreter: self.interpreter, slots, captures, size, depth }.run(routine)
    }

    /// The cold path of `enter_at`, for when the value stack has no room for the callee's frame.
    /// The callee runs on a new segment, since growing the stack would move the slots of live
    /// frames. Calls under the debugger come here too.
    #[cold]
    #[inline(never)]
    fn enter_on_new_segment(
        &mut self,
        base: usize,
        routine: &Routine,
        captures: &[Value],
        prepare: Prepare,
    ) -> Flow<Value> {
        if self.is_debugged_call(routine) {
            return self.enter_debugged(base, routine, captures, prepare);
        }
        let (size, depth) = (routine.frame_size, self.depth + 1);
        let mut segment = self.interpreter.segments.take(size as usize);
        let arguments = &mut self.slots[base..];
        segment[..arguments.len()].swap_with_slice(arguments);
        prepare(&mut segment);
        let (interpreter, slots) = (&mut *self.interpreter, &mut segment);
        let result = Frame { interpreter, slots, captures, size, depth }.run(routine);
        self.interpreter.segments.put_back(segment);
        result
    }

    #[inline(always)]
    pub(super) fn run(&mut self, routine: &Routine) -> Flow<Value> {
        let position = stack::position(self);
        #[cfg(target_family = "wasm")]
        if stack::wasm::needs_new_stack(position) {
            let host = std::rc::Rc::clone(&self.interpreter.budget.host);
            return stack::wasm::on_new_stack(&*host, || self.run(routine))
                .unwrap_or_else(|error| Err(self.abandon(routine, Some(error))));
        }
        if let Err(error) = self.interpreter.budget.call(self.depth, position) {
            return Err(self.abandon(routine, Some(error)));
        }
        let Ok(result) = routine.body.eval(self) else { return Err(self.abandon(routine, None)) };
        for slot in &mut self.slots[..routine.slots_to_clear as usize] {
            slot.clear();
        }
        Ok(result)
    }

    /// Cleans up a frame that is left by unwinding, and starts the unwind if `error` is given. It
    /// clears every slot, since temporaries such as half-evaluated arguments may hold references.
    #[inline(never)]
    fn abandon(&mut self, routine: &Routine, error: Option<Error>) -> Unwind {
        self.record_own_frame(routine);
        self.slots[..self.size as usize].iter_mut().for_each(Value::clear);
        error.map_or(Unwind(()), |error| self.unwind(Reason::Error(error)))
    }
}
