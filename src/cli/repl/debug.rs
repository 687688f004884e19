//! The debugger's commands, and the text that describes a stop.

use std::path::Path;

use super::command::{self, Action, Command, Context, DebugAction};
use super::{DEFAULT_WIDTH, Next, Repl, entry};
use crate::Error;
use crate::cli::streams;
use crate::eval::{Activation, Resume, Stop};
use crate::language::diagnostic::{CLOSURE_NAME, mention, sanitize};
use crate::language::source::Location;
use crate::runtime::preview::preview;

/// How many lines `:list` shows on each side of the current one.
const LINES_AROUND: usize = 5;
/// How many calls `:where` shows on each side of the selected one.
const CALLS_AROUND: usize = 15;
/// About how many bytes of a value `:vars` shows.
const PREVIEW_LENGTH: usize = 100;
/// A longer line of the script is shown without its middle.
const LONGEST_LINE: usize = 400;
/// Aligns the values under the text of the source line.
const VALUES_MARGIN: &str = "      = ";

impl Repl<'_> {
    /// Says where and why the script has stopped, and takes entries until it is to go on.
    pub(super) fn at_stop(&mut self, stop: Stop) -> Result<Option<Resume>, Error> {
        self.ctrl_c.set_pauses(false);
        streams::end_open_line()?;
        let reason = match stop {
            Stop::Step => String::new(),
            Stop::Entry | Stop::Requested => "Stopped. Type :help for help.\n".into(),
            // The terminal has echoed a ^C.
            Stop::Pause => "\nPaused.\n".into(),
            Stop::Returned(value) => {
                format!("Returned {}\n", sanitize(&preview(&value, PREVIEW_LENGTH), LONGEST_LINE))
            }
            Stop::Breakpoint(id) => format!("Breakpoint {id}\n"),
            Stop::FailedCondition(id, error) => {
                self.console.report(&[*error]);
                format!("The condition of breakpoint {id} failed.\n")
            }
        };
        let place = self.describe_call();
        self.console.say(&(reason + &place))?;
        let resume = self.read_and_run();
        self.session.forget_late_request();
        self.ctrl_c.set_pauses(true);
        resume
    }

    /// Opens the call in which the last error happened. Returns false if there is none.
    pub(super) fn open_failed_call(&mut self) -> Result<bool, Error> {
        let is_open = self.session.debugger().open_failed_calls();
        if is_open && self.console.is_terminal() {
            let place = self.describe_call();
            let help = "Type :help for help, or :continue to leave it.";
            self.console.say(&format!("The prompt is in the failing call. {help}\n{place}"))?;
        }
        Ok(is_open)
    }

    /// An empty entry at a terminal repeats the command before it, if that was a step.
    pub(super) fn repeat_step(&mut self) -> Next {
        let context = self.context();
        let last_command = self.console.last_entry().filter(|it| entry::is_command(it));
        match last_command.and_then(|it| Some(Command::find(&it, context).ok()?.0.action)) {
            Some(Action::Debugger(DebugAction::Resume(
                how @ (Resume::StepIn | Resume::StepOver),
            ))) if context == Context::Stopped && self.console.is_terminal() => Next::Resume(how),
            _ => Next::Entry,
        }
    }

    pub(super) fn run_debugger_command(
        &mut self,
        action: DebugAction,
        argument: &str,
    ) -> Result<Next, Error> {
        if self.context() == Context::TopLevel && !self.session.debugger().open_failed_calls() {
            let hint = "`breakpoint()` or `--debug` stops a script".to_owned();
            return Err(Error::new("no script is stopped, and the last entry did not fail")
                .with_hints([hint]));
        }
        let has_failed = self.context() == Context::Failed;
        let answer = match action {
            DebugAction::Resume(Resume::Continue) if has_failed && self.options.is_some() => {
                return self.return_to_top_level().map(|()| Next::Entry);
            }
            DebugAction::Resume(how) if !has_failed || how == Resume::Continue => {
                return Ok(Next::Resume(how));
            }
            DebugAction::Resume(_) | DebugAction::Break | DebugAction::Delete if has_failed => {
                let hint = "`:continue` leaves the failing call".to_owned();
                return Err(
                    Error::new("the script has failed, and cannot go on").with_hints([hint])
                );
            }
            DebugAction::Open | DebugAction::Resume(_) => self.describe_call(),
            DebugAction::Where => self.describe_stack(),
            DebugAction::List => self.list_source(),
            DebugAction::Up => self.move_by(argument, usize::saturating_add, "outermost")?,
            DebugAction::Down => self.move_by(argument, usize::saturating_sub, "innermost")?,
            DebugAction::Break if argument.is_empty() => self.list_breakpoints(),
            DebugAction::Break => self.add_breakpoint(argument)?,
            DebugAction::Delete => return self.delete_breakpoints(argument).map(|()| Next::Entry),
        };
        self.console.say(&answer).map(|()| Next::Entry)
    }

    /// The selected call's place, its line, and the values of the variables on that line.
    fn describe_call(&mut self) -> String {
        let debugger = self.session.debugger();
        let Some(call) = debugger.selected() else { return String::new() };
        let (at, values) = (call.location(), debugger.values_on_line());
        let mut lines = vec![place_of(call), source_line(&at, at.line(), ' ')];
        // The values share a row if they fit on one.
        let room =
            self.console.width().unwrap_or(DEFAULT_WIDTH).saturating_sub(VALUES_MARGIN.len());
        let row = values.join(", ");
        let rows = if (1..=room).contains(&row.len()) { vec![row] } else { values };
        lines.extend(
            rows.iter().map(|row| format!("{VALUES_MARGIN}{}", sanitize(row, LONGEST_LINE))),
        );
        lines.join("\n")
    }

    fn describe_stack(&mut self) -> String {
        let debugger = self.session.debugger();
        let (selected, count) = (debugger.level(), debugger.calls().len());
        let shown = selected.saturating_sub(CALLS_AROUND)..count.min(selected + CALLS_AROUND + 1);
        let calls = debugger.calls().enumerate().take(shown.end).skip(shown.start);
        let lines = calls.map(|(level, call)| {
            format!("{} #{level} {}", if level == selected { '>' } else { ' ' }, place_of(call))
        });
        let gap = |count: usize| (count > 0).then(|| format!("  ... {count} more"));
        let lines = gap(shown.start).into_iter().chain(lines).chain(gap(count - shown.end));
        lines.collect::<Vec<_>>().join("\n")
    }

    fn list_source(&mut self) -> String {
        let debugger = self.session.debugger();
        let Some(at) = debugger.selected().map(Activation::location) else { return String::new() };
        let has_breakpoint = |line| {
            let mut places = debugger.breakpoints().iter().map(|it| &it.location);
            places.any(|it| it.source.name == at.source.name && it.line() == line)
        };
        let last_line = 1 + at.source.editor_position(at.source.text.trim_end().len()).0 as usize;
        let lines =
            at.line().saturating_sub(LINES_AROUND).max(1)..=last_line.min(at.line() + LINES_AROUND);
        let marker = |line| match () {
            () if line == at.line() => '>',
            () if has_breakpoint(line) => '*',
            () => ' ',
        };
        lines.map(|line| source_line(&at, line, marker(line))).collect::<Vec<_>>().join("\n")
    }

    fn move_by(
        &mut self,
        count: &str,
        step: fn(usize, usize) -> usize,
        end: &str,
    ) -> Result<String, Error> {
        let count = if count.is_empty() { 1 } else { command::number(count)? };
        let mut debugger = self.session.debugger();
        let level = step(debugger.level(), count).min(debugger.calls().len() - 1);
        if level == debugger.level() && count > 0 {
            return Err(Error::new(format!("this is the {end} call")));
        }
        debugger.select(level);
        Ok(self.describe_call())
    }

    /// Lists the selected call's variables. The top-level ones belong to the outermost call.
    pub(super) fn list_call_variables(&mut self) -> Result<(), Error> {
        let debugger = self.session.debugger();
        let (is_outermost, locals) =
            (debugger.level() + 1 == debugger.calls().len(), debugger.locals());
        let top_level = if is_outermost { self.session.top_level_variables() } else { Vec::new() };
        top_level.iter().chain(&locals).try_for_each(|(name, value)| {
            self.console
                .say(&sanitize(&format!("{name} = {}", preview(value, PREVIEW_LENGTH)), usize::MAX))
        })
    }

    fn list_breakpoints(&mut self) -> String {
        let debugger = self.session.debugger();
        let lines: Vec<_> = debugger.breakpoints().iter().map(ToString::to_string).collect();
        if lines.is_empty() { "There are no breakpoints.".into() } else { lines.join("\n") }
    }

    /// `argument` is `[FILE:]LINE [if CONDITION]`.
    fn add_breakpoint(&mut self, argument: &str) -> Result<String, Error> {
        let (place, condition) = match argument.split_once(" if") {
            Some((place, condition)) if condition.starts_with([' ', '(']) => {
                (place, Some(condition.trim()))
            }
            _ => (argument, None),
        };
        let (file, line) = place.trim().rsplit_once(':').unwrap_or(("", place.trim()));
        let line = line.parse().map_err(|_| {
            Error::new("this command is written `:break [FILE:]LINE [if CONDITION]`")
        })?;
        let mut debugger = self.session.debugger();
        let name = match file {
            "" => debugger.selected().map(|call| call.location().source.name.clone()),
            _ => debugger.files().into_iter().find(|name| Path::new(name).ends_with(file)),
        };
        let name =
            name.ok_or_else(|| Error::new(format!("the script has no code from `{file}`")))?;
        Ok(debugger.add_breakpoint(&name, line, condition).map_err(Error::compiling)?.to_string())
    }

    fn delete_breakpoints(&mut self, id: &str) -> Result<(), Error> {
        let id = (!id.is_empty()).then(|| command::number(id)).transpose()?;
        match (self.session.debugger().remove_breakpoints(|it| id.is_none_or(|id| it.id == id)), id)
        {
            (0, Some(id)) => Err(Error::new(format!("there is no breakpoint {id}"))),
            _ => Ok(()),
        }
    }
}

fn place_of(call: &Activation) -> String {
    let at = call.location();
    let place = format!("{}:{}", sanitize(&at.source.name, LONGEST_LINE), at.line());
    match call.function() {
        _ if call.is_top_level() => place,
        CLOSURE_NAME => format!("{place} in a closure"),
        name => format!("{place} in {}", mention(name)),
    }
}

/// A numbered line of the source that `at` is in.
fn source_line(at: &Location, line: usize, marker: char) -> String {
    let [start, end] = [0, u32::MAX].map(|column| at.source.editor_offset(line as u32 - 1, column));
    format!("{marker}{line:4} | {}", sanitize(&at.source.text[start..end], LONGEST_LINE))
        .trim_end()
        .to_owned()
}
