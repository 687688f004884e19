//! Saves the frames that an error unwinds through, for post-mortem debugging, and adds the values
//! of the variables on the failing line to the error message.

use std::mem;
use std::rc::Rc;

use super::scopes::StopSite;
use super::state::Activation;
use crate::eval::machine::{Frame, Interpreter, Reason, Routine};
use crate::runtime::preview::preview;
use crate::runtime::value::{Error, Fault, Value};

/// The most variables whose values an error message shows.
const MOST_VALUES: usize = 8;
/// Roughly how many bytes of text each value in an error message may take.
const PREVIEW_LENGTH: usize = 60;

/// The frames that an error has unwound through. They are attached to the error, so that they are
/// freed at once if the script catches it.
#[derive(Default)]
struct UnwoundCalls {
    /// The saved calls, innermost first.
    calls: Vec<Activation>,
    /// Set when `record_own_frame` has saved the routine that the error is leaving, so that `leave`
    /// does not save it a second time.
    is_recorded: bool,
}

impl Frame<'_> {
    /// If an error is unwinding, saves a copy of this frame in the error, before its slots are
    /// cleared. This is for a routine that has its own frame, and `leave` covers inlined ones.
    #[inline]
    pub(in crate::eval) fn record_own_frame(&mut self, routine: &Routine) {
        if matches!(self.interpreter.reason, Reason::Error(_)) && routine.scopes.is_some() {
            self.record_pending_error(routine);
        }
    }

    #[cold]
    fn record_pending_error(&mut self, routine: &Routine) {
        let frame = (&self.slots[..self.size as usize], self.captures);
        if let Reason::Error(error) = &mut self.interpreter.reason {
            record(error, routine, frame, self.interpreter.debug.keeps_failed_calls);
            error.attachment::<UnwoundCalls>().is_recorded = true;
        }
    }

    /// Adds `routine` to the error's stack trace, and saves its variables unless that has been
    /// done. If the routine ran in this frame, as an inlined one does, its slots must not be
    /// cleared yet.
    #[cold]
    pub(in crate::eval) fn leave(&self, routine: &Routine, mut error: Error) -> Error {
        let frame = (&self.slots[..self.size as usize], self.captures);
        if routine.scopes.is_some()
            && !mem::take(&mut error.attachment::<UnwoundCalls>().is_recorded)
        {
            record(&mut error, routine, frame, self.interpreter.debug.keeps_failed_calls);
        }
        error.leaving(&routine.name, &routine.source)
    }
}

/// Copies a frame's slots and captures into the error. Unless `keeps_all` is set for the debugger,
/// only the innermost frame is kept, which is all that the error message needs.
fn record(
    error: &mut Error,
    routine: &Routine,
    (slots, captures): (&[Value], &[Value]),
    keeps_all: bool,
) {
    let (Some(site), Some(scopes)) = (error.site(), &routine.scopes) else { return };
    let stop_site = match error.fault() {
        Fault::Cancelled => StopSite::Interrupt(site),
        _ => StopSite::Failure(site),
    };
    let calls = &mut error.attachment::<UnwoundCalls>().calls;
    if keeps_all || calls.is_empty() {
        let (scopes, values) = (Rc::clone(scopes), [slots, captures].concat());
        calls.push(Activation {
            scopes,
            stop_site,
            statement: None,
            values,
            slot_count: slots.len(),
        });
    }
}

impl Interpreter {
    /// Completes an error that has ended a run: adds the values of the variables on the failing
    /// line, and keeps its call stack for post-mortem debugging, if those features are on.
    #[cold]
    pub(in crate::eval) fn explain(&mut self, mut error: Error) -> Error {
        let mut calls = mem::take(&mut error.attachment::<UnwoundCalls>().calls);
        if let Some(innermost) = calls.first().filter(|_| self.debug.shows_values)
            && error.is_at(&innermost.location())
        {
            error = error.with_values(values_on_line(innermost, &self.globals));
        }
        if self.debug.keeps_failed_calls && !self.debug.is_inspecting() {
            calls.reverse();
            self.debug.failed_calls = calls;
        }
        error
    }
}

/// `name = value` for the variables that the call's line uses, in the order of their first uses.
pub(super) fn values_on_line(call: &Activation, globals: &[Value]) -> Vec<String> {
    let (line, site) = (call.location().line_range(), call.stop_site.span().start());
    let variables = call.scopes.variables_at(call.stop_site);
    let mut uses: Vec<_> = variables
        .flat_map(|it| it.uses.iter().map(move |&(span, group)| (span.start(), group, it)))
        .filter(|(start, ..)| line.contains(start))
        .collect();
    // If the line uses too many variables to show, prefer those nearest to the error.
    uses.sort_by_cached_key(|(start, ..)| start.abs_diff(site));

    let mut shown: Vec<(usize, String, Value)> = Vec::new();
    for (start, group, variable) in uses {
        let name = group.map_or(variable.name.to_string(), |group| format!("${group}"));
        let value = call.read(variable.address, globals).and_then(|value| match group {
            Some(group) => Some(value.as_regex_state()?.group(group)),
            None => value.as_function().is_none().then_some(value),
        });
        if let Some(earlier) = shown.iter_mut().find(|it| it.1 == name) {
            earlier.0 = earlier.0.min(start);
        } else if shown.len() < MOST_VALUES {
            shown.extend(value.map(|value| (start, name, value)));
        }
    }
    shown.sort_by_cached_key(|(start, ..)| *start);
    shown.iter().map(|(_, name, it)| format!("{name} = {}", preview(it, PREVIEW_LENGTH))).collect()
}
