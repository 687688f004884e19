//! Runs a script under the debugger: checks for a stop before each statement, tracks the call
//! stack, and passes control to the front end (the REPL or the debug adapter) at a stop.

use std::mem;
use std::rc::Rc;
use std::sync::atomic::Ordering::Relaxed;

use super::state::{Activation, CurrentStatement, Resume, Stepping, Stop};
use crate::eval::machine::{Flow, Frame, Interpreter, Node, Reason, Routine};
use crate::eval::nodes::instrumented::Probe;
use crate::runtime::budget::Budget;
use crate::runtime::value::{Result, Value};

/// A sentinel `frame_size` for a routine compiled for debugging. The value stack never has that
/// much room, so every call of the routine takes the cold path of `Frame::enter_at`, and the hot
/// path needs no test for a debugger.
pub const DEBUGGED_FRAME_SIZE: u32 = u32::MAX;

/// The probe around a statement or condition of a debugged script. It records the current position,
/// and stops first if a breakpoint, a step or a pause request applies.
pub struct StopCheck {
    /// An index into `DebugState::points`.
    pub point: usize,
}

impl Probe for StopCheck {
    #[inline]
    fn around<T>(&self, frame: &mut Frame, run: impl FnOnce(&mut Frame) -> Flow<T>) -> Flow<T> {
        let debug = &mut frame.interpreter.debug;
        let here = CurrentStatement { point: self.point, depth: frame.depth };
        let outer = debug.current.replace(here);
        let may_stop = debug.points[self.point].has_breakpoint
            || debug.stepping.is_some()
            || debug.pause_request.load(Relaxed);
        let arrived = if may_stop { frame.stop_if_due(here) } else { Ok(()) };
        let result = arrived.and_then(|()| run(frame));
        frame.interpreter.debug.current = outer;
        result
    }
}

/// Wraps a call of `breakpoint()`, and stops the script after it. The wrapped built-in does nothing
/// but check that the host allows debugging.
pub struct BreakpointCall(pub Box<dyn Node>);

impl Node for BreakpointCall {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        let result = self.0.eval(frame)?;
        frame.stop_if(|_| Some(Stop::Requested)).map(|()| result)
    }
}

impl Frame<'_> {
    /// Whether a call from this frame to `routine` must go through `enter_debugged`, because either
    /// the caller or the callee was compiled for debugging.
    pub(in crate::eval) fn is_debugged_call(&self, routine: &Routine) -> bool {
        routine.frame_size == DEBUGGED_FRAME_SIZE || self.statement().is_some()
    }

    /// The statement that this frame is running, if its routine is debugged.
    fn statement(&self) -> Option<CurrentStatement> {
        self.interpreter.debug.current.filter(|it| it.depth == self.depth)
    }

    /// Calls a routine whose arguments start at slot `base`. During the call, this frame's
    /// variables are moved to `debug.callers`, where the debugger can read them.
    ///
    /// The callee's frame is a new vector of exactly its own size. Any call that it makes then
    /// finds no room for another frame, and takes the cold path of `enter_at`, which checks for the
    /// debugger.
    pub(in crate::eval) fn enter_debugged(
        &mut self,
        base: usize,
        routine: &Routine,
        captures: &[Value],
        prepare: impl FnOnce(&mut [Value]),
    ) -> Flow<Value> {
        let size = routine.scopes.as_ref().map_or(routine.frame_size, |it| it.frame_size);
        let (mut slots, depth) = (vec![Value::NULL; size as usize], self.depth + 1);
        slots.iter_mut().zip(&mut self.slots[base..]).for_each(|(to, from)| mem::swap(to, from));
        prepare(&mut slots);
        let result = self.suspended(|interpreter| {
            Frame { interpreter, slots: &mut slots, captures, size, depth }.run(routine)
        });
        match self.interpreter.debug.stepping {
            Some(Stepping::From(start, Resume::StepOut)) if depth <= start.depth => {
                self.stop_after_call(result)
            }
            _ => result,
        }
    }

    /// Runs `work` with this frame's variables moved onto `debug.callers`, where the debugger can
    /// read and assign them, and moves them back afterwards. If this frame is not debugged, it just
    /// runs `work`.
    fn suspended<T>(&mut self, work: impl FnOnce(&mut Interpreter) -> T) -> T {
        let Some(statement) = self.statement() else { return work(self.interpreter) };
        let (debug, slot_count) = (&mut self.interpreter.debug, self.size as usize);
        let mut values = Vec::with_capacity(slot_count + self.captures.len());
        values.extend(self.slots[..slot_count].iter_mut().map(mem::take));
        values.extend_from_slice(self.captures);
        let (scopes, stop_site) = debug.points[statement.point].place();
        let (scopes, statement) = (Rc::clone(scopes), debug.current.take());
        debug.callers.push(Activation { scopes, stop_site, statement, values, slot_count });

        let result = work(self.interpreter);

        let debug = &mut self.interpreter.debug;
        let mut call = debug.callers.pop().expect("this frame was pushed above");
        self.slots[..slot_count].swap_with_slice(&mut call.values[..slot_count]);
        debug.current = statement;
        result
    }

    /// Ends a "step out": stops in the caller and reports the returned value, unless the call
    /// failed.
    #[cold]
    fn stop_after_call(&mut self, result: Flow<Value>) -> Flow<Value> {
        let value = result.or_else(|unwind| self.catch_return(unwind))?;
        self.stop_if(|_| Some(Stop::Returned(value.clone()))).map(|()| value)
    }

    /// Called before the statement at `here`. Stops the script if a breakpoint is hit, a step ends
    /// or a pause has been requested.
    #[cold]
    fn stop_if_due(&mut self, here: CurrentStatement) -> Flow<()> {
        let debug = &self.interpreter.debug;
        let step = debug.stepping.and_then(|it| self.interpreter.end_of_step(it, here));
        if step.is_some() || debug.points[here.point].has_breakpoint {
            self.stop_if(|interpreter| match step {
                Some(Stop::Entry) => step,
                _ => interpreter.breakpoint_hit(here.point).or(step),
            })?;
        }
        if self.interpreter.can_stop() && self.interpreter.debug.pause_request.swap(false, Relaxed)
        {
            self.stop_if(|_| Some(Stop::Pause))?;
        }
        Ok(())
    }

    /// Suspends the script, and hands it to the front end if `reason` returns a stop. `reason` may
    /// run code, such as a breakpoint's condition.
    fn stop_if(&mut self, reason: impl FnOnce(&mut Interpreter) -> Option<Stop>) -> Flow<()> {
        if self.statement().is_none() || !self.interpreter.can_stop() {
            return Ok(());
        }
        let outcome = self.suspended(|interpreter| {
            let Some(mut front_end) = interpreter.on_stop.take() else { return Ok(()) };
            let outcome = interpreter.with_fresh_budget(|interpreter| {
                let Some(stop) = reason(interpreter) else { return Ok(()) };
                interpreter.run_front_end(|interpreter| front_end(interpreter, stop))
            });
            interpreter.on_stop = Some(front_end);
            outcome
        });
        outcome.map_err(|error| self.unwind(Reason::Error(error)))
    }
}

impl Interpreter {
    /// Returns the reason to stop if the step in progress ends at `here`. A step passes over other
    /// statements on the line where it began, but ends if a loop comes back to the very same one.
    fn end_of_step(&self, stepping: Stepping, here: CurrentStatement) -> Option<Stop> {
        let Stepping::From(start, kind) = stepping else { return Some(Stop::Entry) };
        let is_on_same_line = || {
            let [here, start] = [here, start].map(|it| self.debug.points[it.point].location());
            here.source.name == start.source.name && here.line() == start.line()
        };
        let ends = match kind {
            _ if here.depth < start.depth => true,
            Resume::StepOut => false,
            _ if here.depth > start.depth => kind == Resume::StepIn,
            _ => here == start || !is_on_same_line(),
        };
        ends.then_some(Stop::Step)
    }

    /// Runs `work`, which may evaluate the debugger's code, while a script is paused. It gets a
    /// fresh `Budget` (the state of limits and interrupts), because a timeout or Ctrl-C is
    /// permanent for a budget and would otherwise end the paused script too.
    fn with_fresh_budget<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let mut budget = Budget::new();
        budget.limits = self.budget.limits.clone();
        budget.interrupt = self.budget.interrupt.clone();
        budget.host = Rc::clone(&self.budget.host);
        budget.output = Rc::clone(&self.budget.output);
        let outer = (mem::replace(&mut self.budget, budget), self.has_printed);
        let result = work(self);
        (self.budget, self.has_printed) = outer;
        result
    }

    /// Passes control to the debugger's front end, which can inspect the suspended calls. When it
    /// returns, records the step that it asked for, if any.
    fn run_front_end(&mut self, front_end: impl FnOnce(&mut Self) -> Result<Resume>) -> Result<()> {
        // `run` flushes the output when it ends, so an empty run shows what has been printed so
        // far.
        self.run(|_| Ok(()))?;
        self.debug.keeps_failed_calls = true;
        let calls = mem::take(&mut self.debug.callers);
        self.inspect(calls);
        let resume = front_end(self);
        let (calls, selected) = self.end_inspection();
        match (resume.as_ref().copied(), calls.get(selected).and_then(|it| it.statement)) {
            (Ok(Resume::AsBefore), _) => {}
            (Ok(Resume::Continue) | Err(_), _) | (_, None) => self.debug.stepping = None,
            (Ok(kind), Some(start)) => self.debug.stepping = Some(Stepping::From(start, kind)),
        }
        self.debug.callers = calls;
        resume.map(drop)
    }
}
