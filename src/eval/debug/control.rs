//! The debugger's API for a front end (the REPL or the debug adapter): inspecting the call stack of
//! a stopped or failed script, and setting breakpoints.

use std::collections::BTreeSet;
use std::mem;
use std::rc::Rc;
use std::sync::Arc;

use super::failure::values_on_line;
use super::scopes::LAST_MATCH;
use super::state::{Activation, Bindings, Breakpoint, Condition, Stepping, Stop};
use crate::analysis::Role;
use crate::analysis::passes::globals::LaterScripts;
use crate::eval::function::{ScriptFunction, function_value};
use crate::eval::machine::Interpreter;
use crate::java::text::Str;
use crate::language::diagnostic::Diagnostic;
use crate::language::source::Source;
use crate::runtime::value::{Runtime, Value};

/// The debugger's view of an interpreter. A call on the stack is identified by its level, which is
/// 0 for the innermost call, 1 for its caller, and so on.
pub struct Debugger<'a>(pub &'a mut Interpreter);

/// Inspecting the call stack.
impl Debugger<'_> {
    /// The call stack of the stopped or failed script, innermost first. Empty if none is being
    /// inspected.
    pub fn calls(&self) -> impl ExactSizeIterator<Item = &Activation> {
        self.0.debug.inspection.as_ref().map_or(&[][..], |it| &it.calls).iter().rev()
    }

    /// The level (0 is the innermost) of the selected call, in which the user's expressions are
    /// evaluated.
    pub fn level(&self) -> usize {
        self.0.debug.inspection.as_ref().map_or(0, |it| it.calls.len() - 1 - it.selected)
    }

    /// Selects the call at `level` (0 is the innermost), so that the user's expressions see its
    /// variables. Returns false if there is no such call.
    pub fn select(&mut self, level: usize) -> bool {
        let position = self.calls().len().checked_sub(level.saturating_add(1));
        position.map(|position| self.0.select_call(position)).is_some()
    }

    pub fn selected(&self) -> Option<&Activation> {
        self.calls().nth(self.level())
    }

    /// `name = value` for each variable on the selected call's line.
    pub fn values_on_line(&self) -> Vec<String> {
        self.selected().map_or(Vec::new(), |call| values_on_line(call, &self.0.globals))
    }

    /// The variables of the selected call, without the top-level ones.
    pub fn locals(&self) -> Vec<(Str, Value)> {
        let Some(call) = self.selected() else { return Vec::new() };
        let variables = self.0.locals(call.scopes.visible_at(call.stop_site)).into_iter();
        variables
            .filter(|it| it.name.as_str() != LAST_MATCH)
            .filter_map(|it| Some((it.name.clone(), call.read(it.address, &self.0.globals)?)))
            .collect()
    }

    /// Whether the script being inspected can continue: true if it is paused, false if it has
    /// failed.
    pub fn can_resume(&self) -> bool {
        self.calls().next().is_some_and(|call| call.statement.is_some())
    }

    /// Starts post-mortem inspection of the call stack saved by the last error. Returns false if
    /// none was saved.
    pub fn open_failed_calls(&mut self) -> bool {
        let calls = mem::take(&mut self.0.debug.failed_calls);
        (!calls.is_empty()).then(|| self.0.inspect(calls)).is_some()
    }

    pub fn close_failed_calls(&mut self) {
        self.0.end_inspection();
    }

    /// Discards the call stack saved by the last error, which frees the data that its variables
    /// hold.
    pub fn forget_failed_calls(&mut self) {
        self.0.debug.failed_calls.clear();
    }

    /// If `is_wanted`, makes the next debugged script stop before its first statement. Otherwise
    /// cancels that, and any step in progress.
    pub fn stop_on_entry(&mut self, is_wanted: bool) {
        self.0.debug.stepping = is_wanted.then_some(Stepping::ToEntry);
    }
}

/// Breakpoints.
impl Debugger<'_> {
    pub fn breakpoints(&self) -> &[Breakpoint] {
        &self.0.debug.breakpoints
    }

    /// The names of the source files that were compiled for debugging, and so can take breakpoints.
    pub fn files(&self) -> BTreeSet<String> {
        let names: BTreeSet<_> =
            self.0.debug.points.iter().map(|it| &it.place().0.source.name).collect();
        names.into_iter().cloned().collect()
    }

    /// Sets a breakpoint on the first line from `line` on that has code.
    ///
    /// A line can have several stop points, as `for (x in xs) println x` has. The breakpoint goes
    /// on the first one at which its condition compiles, so it can use `x`.
    pub fn add_breakpoint(
        &mut self,
        file: &str,
        line: usize,
        condition: Option<&str>,
    ) -> Result<&Breakpoint, Vec<Diagnostic>> {
        let mut outcome = Err(vec![Diagnostic::error(format!(
            "there is no code to stop at on or after line {line}"
        ))]);
        for point in self.points_from(file, line) {
            let condition = condition.map(|text| self.compile_condition(point, text));
            outcome = condition.transpose().map(|condition| (point, condition));
            if outcome.is_ok() {
                break;
            }
        }
        let ((point, condition), debug) = (outcome?, &mut self.0.debug);
        debug.points[point].has_breakpoint = true;
        debug.last_breakpoint_id += 1;
        let (id, location) = (debug.last_breakpoint_id, debug.points[point].location());
        debug.breakpoints.push(Breakpoint { id, location, point, condition });
        Ok(&debug.breakpoints[debug.breakpoints.len() - 1])
    }

    /// Removes the breakpoints that `is_unwanted` selects, and returns how many there were.
    pub fn remove_breakpoints(&mut self, is_unwanted: impl Fn(&Breakpoint) -> bool) -> usize {
        let debug = &mut self.0.debug;
        let removed: Vec<_> = debug.breakpoints.extract_if(.., |it| is_unwanted(it)).collect();
        removed.iter().for_each(|it| debug.points[it.point].has_breakpoint = false);
        debug.breakpoints.iter().for_each(|it| debug.points[it.point].has_breakpoint = true);
        removed.len()
    }

    /// Finds the first line at or after `line` where the script can stop, and returns the indexes
    /// of its stop points. A loop's condition comes first, so that a breakpoint on `while (…)` is
    /// hit on every iteration.
    fn points_from(&self, file: &str, line: usize) -> Vec<usize> {
        let points = &self.0.debug.points;
        let locations = points.iter().map(|it| it.location()).enumerate().rev();
        let mut found: Vec<_> =
            locations.filter(|(_, at)| at.source.name == file && at.line() >= line).collect();
        // The REPL can load one file many times, and only the latest copy runs.
        let latest = found.first().map(|(_, at)| at.source.clone());
        found.retain(|(_, at)| latest.as_ref().is_some_and(|it| Arc::ptr_eq(it, &at.source)));
        let first_line = found.iter().map(|(_, at)| at.line()).min();
        found.retain(|(_, at)| Some(at.line()) == first_line);
        found.sort_by_key(|(point, at)| {
            (!points[*point].is_loop_condition, at.span.start(), *point)
        });
        found.into_iter().map(|(point, _)| point).collect()
    }

    fn compile_condition(
        &mut self,
        point: usize,
        text: &str,
    ) -> Result<Condition, Vec<Diagnostic>> {
        let interpreter = &mut *self.0;
        let names = interpreter.environment.globals.clone();
        // Undo the name bindings of the call that is selected now. The condition must see the
        // variables at the breakpoint instead.
        let shadowed = interpreter.debug.inspection.iter().flat_map(|it| &it.bindings.shadowed);
        for (name, earlier) in shadowed.rev().cloned().collect::<Vec<_>>() {
            interpreter.set_meaning(name, earlier);
        }
        let (scopes, stop_site) = interpreter.debug.points[point].place();
        let (scopes, mut bindings) = (Rc::clone(scopes), Bindings::default());
        let mut locals = interpreter.locals(scopes.visible_at(stop_site));
        // Bound variables are copied each time the condition is tested, so bind only those whose
        // names appear in its text.
        locals.retain(|it| text.contains(it.name.as_str()) || it.name.as_str() == "this");
        interpreter.bind(&mut bindings, &locals);
        let source = Source::new("condition", text);
        let routine = interpreter.compile(&source, Role::Prompt, LaterScripts::ShareGlobals);
        interpreter.environment.globals = names;
        let test = function_value(ScriptFunction(routine?), Box::default());
        Ok(Condition { text: text.to_owned(), test, bindings })
    }
}

impl Interpreter {
    /// Tests the breakpoints on stop point `point`, and returns the reason to stop if one has no
    /// condition, or a condition that is true or fails. The running call must already be suspended
    /// on `debug.callers`, where conditions read its variables.
    pub(super) fn breakpoint_hit(&mut self, point: usize) -> Option<Stop> {
        let mut breakpoints = mem::take(&mut self.debug.breakpoints);
        let stop = breakpoints.iter_mut().filter(|it| it.point == point).find_map(|it| {
            match it.condition.as_mut().map_or(Ok(true), |condition| self.holds(condition)) {
                Ok(holds) => holds.then_some(Stop::Breakpoint(it.id)),
                Err(error) => Some(Stop::FailedCondition(it.id, error)),
            }
        });
        self.debug.breakpoints = breakpoints;
        stop
    }

    fn holds(&mut self, condition: &mut Condition) -> Result<bool, Box<Diagnostic>> {
        let (Some(call), Some(test)) = (self.debug.callers.last(), condition.test.as_function())
        else {
            return Ok(true);
        };
        condition.bindings.copy_in(call, &mut self.globals);
        let outcome = self.run(|frame| frame.call_with_none(test));
        condition.bindings.clear(&mut self.globals);
        outcome.map(Value::into_truth).map_err(|error| error.into_diagnostic().into())
    }
}
