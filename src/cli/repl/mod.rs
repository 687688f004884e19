//! The REPL, and the debugger's prompt, which is the same loop opened in a call of the script.
//!
//! This file has the loop: read an entry, then run it as code or as a command. `console` is where
//! entries come from (`terminal` or `pipe`), and `entry` decides where one ends. `command` is the
//! table of commands, and `debug` has those of the debugger. `attach` opens the loop when a script
//! stops. `layout` fits results to the screen.

mod attach;
mod command;
mod complete;
mod console;
mod ctrl_c;
mod debug;
mod editor;
mod entry;
mod grid;
mod highlight;
mod keywords;
mod layout;
mod pipe;
mod terminal;

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::rc::Rc;
use std::time::Instant;

pub use self::attach::ScriptDebugger;
use self::command::{Action, Command, Context};
use self::console::Console;
use self::ctrl_c::CtrlC;
use super::files::ScriptText;
use super::options::Options;
use super::streams;
use super::watchdog::Watchdog;
use crate::engine::{LAST_RESULT, Session};
use crate::eval::Resume;
use crate::language::types::Type;
use crate::runtime::builtins::{self, docs};
use crate::runtime::value::Value;
use crate::runtime::value::display::{Notation, to_text_in};
use crate::{Engine, Error, ErrorKind};

const GREETING: &str =
    concat!("jactl ", env!("CARGO_PKG_VERSION"), ". Type :help for help, or Ctrl-D to leave.\n");
const LISTED_HISTORY: usize = 50;
/// The width that text is wrapped to when it does not go to a screen.
const DEFAULT_WIDTH: usize = 80;

/// Runs the script, if there is one, and then each entry until the user leaves.
pub fn run(
    engine: &mut Engine,
    options: &Options,
    script: Option<ScriptText>,
) -> Result<(), Error> {
    let (path, inputs) = options.script_and_inputs();
    engine.set_input(options.data().input(inputs)?);
    let is_terminal = io::stdin().is_terminal();
    super::signals::catch(engine.canceller(), !is_terminal);
    let ctrl_c = CtrlC::new(engine);
    if is_terminal {
        ctrl_c.install();
        if io::stdout().is_terminal() {
            streams::print(GREETING)?;
        }
    }
    let console = Rc::new(Console::on_standard_streams(options.full_errors)?);
    engine.keep_failed_calls();
    if is_terminal || options.debug {
        attach::to_repl(engine, &console, &ctrl_c, options.debug && script.is_some());
    }

    let mut repl = Repl::new(Session::new(engine), &console, &ctrl_c);
    (repl.options, repl.inputs, repl.last_file) = (Some(options), inputs.to_vec(), path.cloned());
    if let Some(ScriptText { name, text }) = script
        && repl
            .reporting_errors(|repl| repl.with_limits(|it| it.run_as_command(&name, &text)))?
            .is_none()
    {
        repl.open_failed_call()?;
    }
    repl.read_and_run().map(drop)
}

struct Repl<'a> {
    session: Session<'a>,
    console: &'a Console,
    ctrl_c: &'a CtrlC,
    /// `None` at a prompt that the debugger has opened, which cannot load scripts or change input.
    options: Option<&'a Options>,
    /// The files that `nextLine()` reads.
    inputs: Vec<PathBuf>,
    /// The script that a bare `:load` or `:edit` means.
    last_file: Option<PathBuf>,
    /// Whether every entry is timed.
    is_timing: bool,
}

/// What the loop does after an entry.
enum Next {
    Entry,
    Quit,
    /// The prompt closes, and the script that it belongs to goes on.
    Resume(Resume),
}

impl<'a> Repl<'a> {
    fn new(session: Session<'a>, console: &'a Console, ctrl_c: &'a CtrlC) -> Self {
        let (options, inputs, last_file) = (None, Vec::new(), None);
        Self { session, console, ctrl_c, options, inputs, last_file, is_timing: false }
    }

    /// Runs entries until the user resumes a stopped script, or quits, which returns `None`.
    fn read_and_run(&mut self) -> Result<Option<Resume>, Error> {
        loop {
            let context = self.context();
            let Some(text) = self.console.read_entry(&self.session, context)? else {
                return Ok(None);
            };
            for entry in entry::split_commands(&text) {
                match self.reporting_errors(|repl| {
                    repl.respond(entry).map_err(|it| repl.offer_debugger(it))
                })? {
                    Some(Next::Quit) => return Ok(None),
                    Some(Next::Resume(how)) => return Ok(Some(how)),
                    Some(Next::Entry) | None => {}
                }
            }
        }
    }

    /// Tells a person about `:debug`, if the error came from inside a call.
    fn offer_debugger(&mut self, error: Error) -> Error {
        let is_in_call = error.diagnostics().iter().any(|it| !it.trace.is_empty());
        let is_useful =
            is_in_call && self.console.is_terminal() && self.context() == Context::TopLevel;
        error.with_hints(is_useful.then(|| "`:debug` opens the failing call".into()))
    }

    fn context(&mut self) -> Context {
        let debugger = self.session.debugger();
        match debugger.selected() {
            None => Context::TopLevel,
            Some(_) if debugger.can_resume() => Context::Stopped,
            Some(_) => Context::Failed,
        }
    }

    /// Does some work. An error is reported and becomes `None`, unless it must end the process.
    fn reporting_errors<T>(
        &mut self,
        work: impl FnOnce(&mut Self) -> Result<T, Error>,
    ) -> Result<Option<T>, Error> {
        let outcome = work(self);
        super::signals::end_if_caught();
        streams::end_open_line()?;
        match outcome {
            Ok(value) => Ok(Some(value)),
            Err(error) if matches!(error.kind(), ErrorKind::OutputClosed | ErrorKind::Exit(_)) => {
                Err(error)
            }
            Err(error) => {
                if error.kind() == ErrorKind::Cancelled && self.console.width().is_some() {
                    // The terminal has echoed a ^C.
                    self.console.say("")?;
                }
                self.console.report(error.diagnostics());
                Ok(None)
            }
        }
    }

    fn respond(&mut self, entry: &str) -> Result<Next, Error> {
        if entry.trim().is_empty() || entry::is_dropped(entry) {
            return Ok(self.repeat_step());
        }
        let command = entry::is_command(entry).then(|| Command::find(entry, self.context()));
        if !matches!(command, Some(Ok((Command { action: Action::Recall, .. }, _)))) {
            self.console.record(entry);
        }
        match self.is_timing && command.is_none() {
            true => self.time(entry),
            false => self.run_entry(entry),
        }
    }

    fn run_entry(&mut self, entry: &str) -> Result<Next, Error> {
        if entry::is_command(entry) {
            let (command, argument) = Command::find(entry, self.context())?;
            command.check_argument(argument)?;
            return self.run_command(command.action, argument);
        }
        let value = self.evaluate(entry)?;
        self.show_result(value).map(|()| Next::Entry)
    }

    fn run_command(&mut self, action: Action, argument: &str) -> Result<Next, Error> {
        match action {
            Action::Quit => return Ok(Next::Quit),
            Action::Recall => return self.recall(argument),
            Action::Debugger(action) => return self.run_debugger_command(action, argument),
            Action::Time if !argument.is_empty() => return self.time(argument),
            Action::Time => {
                self.is_timing = !self.is_timing;
                self.console.remark(if self.is_timing { "timing is on" } else { "timing is off" });
            }
            Action::Help if argument.is_empty() => {
                self.console.say(&command::help(self.context()))?
            }
            Action::Help | Action::Doc => self.show_documentation(argument)?,
            Action::Load => self.load(argument)?,
            Action::Edit => return self.edit(argument),
            Action::Input => {
                let inputs = vec![command::path(argument)];
                self.session.set_input(self.options()?.data().input(&inputs)?);
                self.inputs = inputs;
            }
            Action::Type => {
                let value = self.evaluate(argument)?;
                let name = if value.is_null() { "null".into() } else { value.ty().to_string() };
                self.console.say(&name)?;
            }
            Action::Vars if self.context() != Context::TopLevel => self.list_call_variables()?,
            Action::Vars => self.list_variables(Notation::PLAIN)?,
            Action::Show => self.list_variables(Notation::Script { indent: 2 })?,
            Action::Imports => {
                self.session.imports().iter().try_for_each(|it| self.console.say(it))?
            }
            Action::Purge => {
                self.return_to_top_level()?;
                self.session.purge();
            }
            Action::Wrap => self.session.set_wrapping(command::is_on(argument)?),
            Action::Clear => {}
            Action::History => self.list_history(argument)?,
        }
        Ok(Next::Entry)
    }

    /// The command line's options. Fails at a prompt that the debugger has opened, which has none.
    fn options(&self) -> Result<&'a Options, Error> {
        self.options
            .ok_or_else(|| Error::new("this command cannot be used while a script is stopped"))
    }

    fn return_to_top_level(&mut self) -> Result<(), Error> {
        self.options()?;
        self.session.debugger().close_failed_calls();
        Ok(())
    }

    fn evaluate(&mut self, code: &str) -> Result<Value, Error> {
        if !self.session.is_reading_input() {
            self.rewind_input()?;
        }
        let name = self.console.next_entry_name();
        let receiver = if entry::starts_with_dot(code) { LAST_RESULT } else { "" };
        self.session.debugger().forget_failed_calls();
        self.with_limits(|session| session.enter(&name, &format!("{receiver}{code}")))
    }

    /// Runs script code under `--timeout` and `--max-memory`.
    fn with_limits<T>(
        &mut self,
        work: impl FnOnce(&mut Session) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let Some(options) = self.options else { return work(&mut self.session) };
        let (time, memory) = (options.timeout, options.max_memory);
        let _watch =
            Watchdog { time, memory, canceller: self.session.canceller() }.watch_entry()?;
        let outcome = work(&mut self.session);
        // Cancels a step that was under way when the entry ended.
        self.session.debugger().stop_on_entry(false);
        self.ctrl_c.set_pauses(false);
        outcome
    }

    /// Opens the input files again. A pipe cannot be read twice, and so is left as it is.
    fn rewind_input(&mut self) -> Result<(), Error> {
        if let Some(options) = self.options
            && self.inputs.iter().all(|path| path.is_file())
        {
            self.session.set_input(options.data().input(&self.inputs)?);
        }
        Ok(())
    }

    fn show_result(&mut self, value: Value) -> Result<(), Error> {
        if !self.session.is_worth_showing(&value) {
            return Ok(());
        }
        self.session.remember(value.clone());
        self.show("", &value, Notation::PLAIN)
    }

    fn show(&mut self, label: &str, value: &Value, notation: Notation) -> Result<(), Error> {
        let width = self.console.width().filter(|_| notation == Notation::PLAIN);
        let is_shortened = notation == Notation::PLAIN && self.context() != Context::TopLevel;
        let text = self.with_limits(|session| {
            session.with_runtime(|runtime| match width {
                Some(width) => layout::lay_out(runtime, label, value, width),
                None if is_shortened => layout::cut_short(runtime, value),
                None => Ok(format!("{label}{}", to_text_in(runtime, value, notation)?)),
            })
        })?;
        streams::end_open_line()?;
        match self.console.has_own_screen() {
            true => self.console.say(&text),
            // Printing as the script does applies the encoding that the user asked for.
            false => self.session.with_runtime(|runtime| runtime.print(&text.into(), true)),
        }
    }

    /// Runs the named script, or else the last one again.
    fn load(&mut self, file: &str) -> Result<(), Error> {
        self.return_to_top_level()?;
        let path = self.named_or_last_file(file).ok_or_else(|| {
            Error::new("no script has been loaded yet, so name one: `:load FILE`")
        })?;
        let script = ScriptText::read(&path)?;
        self.last_file = Some(path);
        let options = self.options()?.merged_with_line_of(&script)?;
        self.rewind_input()?;
        self.session.debugger().forget_failed_calls();
        let value =
            self.with_limits(|session| session.load(&options, &script.name, &script.text))?;
        self.show_result(value)
    }

    fn named_or_last_file(&self, file: &str) -> Option<PathBuf> {
        if file.is_empty() { self.last_file.clone() } else { Some(command::path(file)) }
    }

    /// Edits a script and loads it. If there is none, edits the last entry and runs that.
    fn edit(&mut self, file: &str) -> Result<Next, Error> {
        if self.options()?.sandbox {
            return Err(Error::new("under --sandbox, `:edit` cannot start an editor"));
        }
        if let Some(path) = self.named_or_last_file(file) {
            editor::edit_file(&path)?;
            return self.load(file).map(|()| Next::Entry);
        }
        let last_code = self.console.history().iter().rfind(|it| !entry::is_command(it)).cloned();
        self.respond(editor::edit_text(&last_code.unwrap_or_default())?.trim_end())
    }

    fn time(&mut self, entry: &str) -> Result<Next, Error> {
        let start = Instant::now();
        // For code, the time excludes showing the result.
        let (next, value) = match entry::is_command(entry) {
            true => (self.run_entry(entry)?, None),
            false => (Next::Entry, Some(self.evaluate(entry)?)),
        };
        let elapsed = start.elapsed();
        value.map_or(Ok(()), |value| self.show_result(value))?;
        streams::end_open_line()?;
        self.console.remark(&format!("took {:.3} ms", elapsed.as_secs_f64() * 1000.0));
        Ok(next)
    }

    fn list_variables(&mut self, notation: Notation) -> Result<(), Error> {
        for (name, value) in &self.session.variables() {
            self.show(&format!("{name}="), value, notation)?;
        }
        Ok(())
    }

    fn show_documentation(&mut self, topic: &str) -> Result<(), Error> {
        let topic = topic.trim_end_matches("()");
        let width = self.console.width().unwrap_or(DEFAULT_WIDTH);
        // A type such as `Decimal` is a keyword, and also has methods.
        let parts: Vec<_> =
            [keywords::describe(topic), docs::describe(topic)].into_iter().flatten().collect();
        if parts.is_empty() {
            let names = builtins::all().flat_map(builtins::Builtin::names).chain(keywords::names());
            let hint = builtins::method_hint(&Type::Any, topic, names);
            let message = format!("there is no built-in, keyword or operator named `{topic}`");
            return Err(Error::new(message).with_hints(hint));
        }
        self.console.say(&layout::wrap(&parts.join("\n\n"), width))
    }

    fn list_history(&self, count: &str) -> Result<(), Error> {
        let count = if count.is_empty() { LISTED_HISTORY } else { command::number(count)? };
        let history = self.console.history();
        let mut latest = history.iter().zip(1..).skip(history.len().saturating_sub(count));
        latest.try_for_each(|(entry, number): (_, usize)| {
            self.console.say(&format!("{number}: {}", entry.replace('\n', "\n  ")))
        })
    }

    fn recall(&mut self, number: &str) -> Result<Next, Error> {
        let index = command::number(number)?.checked_sub(1);
        let entry = index.and_then(|index| self.console.history().get(index).cloned());
        let entry =
            entry.ok_or_else(|| Error::new(format!("the history has no entry {number}")))?;
        if self.console.width().is_some() {
            self.console.say(&entry)?;
        }
        self.respond(&entry)
    }
}
