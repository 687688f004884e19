//! The interactive prompt: read an entry, run it, show its value.

mod command;
mod complete;
mod entry;
mod highlight;
mod layout;
mod pipe;
mod terminal;

use std::cell::RefCell;
use std::io::{self, IsTerminal};
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::Instant;

use self::command::{Action, Command};
use self::pipe::Pipe;
use self::terminal::Terminal;
use super::files::ScriptText;
use super::options::Options;
use super::streams::{self, OpenLine};
use super::watchdog::Watchdog;
use crate::engine::{LAST_RESULT, Session};
use crate::language::types::Type;
use crate::runtime::builtins::{self, docs};
use crate::runtime::value::Value;
use crate::runtime::value::display::{Notation, to_text_in};
use crate::{Engine, Error, ErrorKind};

const GREETING: &str =
    concat!("jactl ", env!("CARGO_PKG_VERSION"), ". Type :help for help, or Ctrl-D to leave.\n");
const LISTED_HISTORY: usize = 50;
const WIDTH_OF_A_PIPE: usize = 80;

/// Where entries come from.
trait Console {
    /// Gives `None` when there will be no more.
    fn read_entry(&mut self) -> Result<Option<String>, Error>;

    /// Lets the user recall the entry.
    fn record(&mut self, _entry: &str) {}

    /// The columns of the screen, if results go to one.
    fn width(&mut self) -> Option<usize> {
        None
    }
}

/// Runs the script, if there is one, and then each entry until the user leaves.
pub fn run(
    engine: &mut Engine,
    options: &Options,
    script: Option<ScriptText>,
) -> Result<(), Error> {
    let (_, inputs) = options.script_and_inputs();
    engine.set_input(options.data().input(inputs)?);
    #[cfg(unix)]
    super::signals::catch(engine.canceller(), !io::stdin().is_terminal());
    let open_line = OpenLine::track(engine);
    let session = &RefCell::new(Session::new(engine));

    let (console, history): (Box<dyn Console>, _) = if io::stdin().is_terminal() {
        let canceller = session.borrow().canceller();
        // Without the handler Ctrl-C would end the process, which is no reason not to start.
        let _ = ctrlc::set_handler(move || canceller.cancel("interrupted"));
        if io::stdout().is_terminal() {
            streams::print(GREETING)?;
        }
        let terminal = Terminal::open(session)?;
        let history = terminal.history();
        (Box::new(terminal), history)
    } else {
        (Box::new(Pipe::open()), Vec::new())
    };
    let inputs = inputs.to_vec();
    let mut repl = Repl { session, console, options, history, inputs, open_line, entry_count: 0 };
    if let Some(ScriptText { name, text }) = script {
        repl.attempt(|repl| repl.watched(|session| session.run_as_command(&name, &text)))?;
    }
    repl.converse()
}

struct Repl<'a, 'e> {
    session: &'a RefCell<Session<'e>>,
    console: Box<dyn Console + 'a>,
    options: &'a Options,
    history: Vec<String>,
    /// The files that `nextLine()` reads.
    inputs: Vec<PathBuf>,
    open_line: OpenLine,
    entry_count: usize,
}

impl Repl<'_, '_> {
    fn converse(&mut self) -> Result<(), Error> {
        while let Some(text) = self.console.read_entry()? {
            for entry in entry::split_commands(&text) {
                if let Some(ControlFlow::Break(())) = self.attempt(|repl| repl.respond(entry))? {
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    /// Reports a failure and carries on, unless nobody is reading.
    fn attempt<T>(
        &mut self,
        work: impl FnOnce(&mut Self) -> Result<T, Error>,
    ) -> Result<Option<T>, Error> {
        let outcome = work(self);
        #[cfg(unix)]
        super::signals::end_if_caught();
        self.open_line.end()?;
        match outcome {
            Ok(value) => Ok(Some(value)),
            Err(error) if matches!(error.kind(), ErrorKind::OutputClosed | ErrorKind::Exit(_)) => {
                Err(error)
            }
            Err(error) => {
                if error.kind() == ErrorKind::Cancelled && self.console.width().is_some() {
                    // The terminal has echoed a ^C.
                    streams::print("\n")?;
                }
                streams::report(error.diagnostics(), self.options.full_errors);
                Ok(None)
            }
        }
    }

    fn respond(&mut self, entry: &str) -> Result<ControlFlow<()>, Error> {
        if entry.trim().is_empty() || entry::is_dropped(entry) {
            return Ok(ControlFlow::Continue(()));
        }
        let command = entry::is_command(entry).then(|| Command::find(entry));
        if !matches!(command, Some(Ok((Command { action: Action::Recall, .. }, _)))) {
            self.console.record(entry);
            self.history.push(entry.to_owned());
        }
        match command.transpose()? {
            Some((command, argument)) => {
                command.check_argument(argument)?;
                self.obey(command.action, argument)
            }
            None => {
                let value = self.evaluate(entry)?;
                self.show_result(value).map(ControlFlow::Continue)
            }
        }
    }

    fn obey(&mut self, action: Action, argument: &str) -> Result<ControlFlow<()>, Error> {
        match action {
            Action::Quit => return Ok(ControlFlow::Break(())),
            Action::Recall => return self.recall(argument),
            Action::Help if argument.is_empty() => self.say(command::help())?,
            Action::Help | Action::Doc => self.show_documentation(argument)?,
            Action::Load => self.load(argument)?,
            Action::Input => {
                let inputs = vec![command::path(argument)];
                self.session.borrow_mut().set_input(self.options.data().input(&inputs)?);
                self.inputs = inputs;
            }
            Action::Type => {
                let value = self.evaluate(argument)?;
                self.say(if value.is_null() { "null".into() } else { value.ty().to_string() })?;
            }
            Action::Time => self.time(argument)?,
            Action::Vars => self.list_variables(Notation::PLAIN)?,
            Action::Show => self.list_variables(Notation::Script { indent: 2 })?,
            Action::Imports => {
                let imports = self.session.borrow().imports().to_vec();
                imports.into_iter().try_for_each(|import| self.say(import))?;
            }
            Action::Purge => self.session.borrow_mut().purge(),
            Action::Wrap => self.session.borrow_mut().set_wrapping(command::is_on(argument)?),
            Action::Clear => {}
            Action::History => self.list_history(argument)?,
        }
        Ok(ControlFlow::Continue(()))
    }

    fn evaluate(&mut self, code: &str) -> Result<Value, Error> {
        if !self.session.borrow().is_reading_input() {
            self.rewind_input()?;
        }
        self.entry_count += 1;
        let name = format!("entry-{}", self.entry_count);
        let receiver = if entry::starts_with_dot(code) { LAST_RESULT } else { "" };
        let code = format!("{receiver}{code}");
        self.watched(|session| session.enter(&name, &code))
    }

    /// Runs script code under `--timeout` and `--max-memory`.
    fn watched<T>(&self, work: impl FnOnce(&mut Session) -> Result<T, Error>) -> Result<T, Error> {
        let (time, memory) = (self.options.timeout, self.options.max_memory);
        let canceller = self.session.borrow().canceller();
        let _watch = Watchdog { time, memory, canceller }.watch_entry()?;
        work(&mut self.session.borrow_mut())
    }

    /// A pipe cannot be read twice, and so is left as it is.
    fn rewind_input(&self) -> Result<(), Error> {
        if self.inputs.iter().all(|path| path.is_file()) {
            self.session.borrow_mut().set_input(self.options.data().input(&self.inputs)?);
        }
        Ok(())
    }

    fn show_result(&mut self, value: Value) -> Result<(), Error> {
        if !self.session.borrow().is_news(&value) {
            return Ok(());
        }
        self.session.borrow_mut().remember(value.clone());
        self.open_line.end()?;
        self.show("", &value, Notation::PLAIN)
    }

    fn show(&mut self, label: &str, value: &Value, notation: Notation) -> Result<(), Error> {
        let width = self.console.width().filter(|_| notation == Notation::PLAIN);
        self.watched(|session| {
            session.print(|runtime| match width {
                Some(width) => layout::lay_out(runtime, label, value, width),
                None => Ok(format!("{label}{}", to_text_in(runtime, value, notation)?)),
            })
        })
    }

    fn say(&self, text: String) -> Result<(), Error> {
        self.open_line.end()?;
        streams::print(text + "\n")
    }

    fn load(&mut self, file: &str) -> Result<(), Error> {
        let ScriptText { name, text } = ScriptText::read(&command::path(file))?;
        self.rewind_input()?;
        let value = self.watched(|session| session.enter(&name, &text))?;
        self.show_result(value)
    }

    fn time(&mut self, code: &str) -> Result<(), Error> {
        let start = Instant::now();
        let value = self.evaluate(code)?;
        let elapsed = start.elapsed();
        self.show_result(value)?;
        self.open_line.end()?;
        streams::remark(&format!("took {:.3} ms", elapsed.as_secs_f64() * 1000.0));
        Ok(())
    }

    fn list_variables(&mut self, notation: Notation) -> Result<(), Error> {
        let variables = self.session.borrow().variables();
        for (name, value) in &variables {
            self.show(&format!("{name}="), value, notation)?;
        }
        Ok(())
    }

    fn show_documentation(&mut self, topic: &str) -> Result<(), Error> {
        let topic = topic.trim_end_matches("()");
        let width = self.console.width().unwrap_or(WIDTH_OF_A_PIPE);
        let text = docs::describe(topic).ok_or_else(|| {
            let names = builtins::all().flat_map(builtins::Builtin::names);
            let hint = builtins::method_hint(&Type::Any, topic, names);
            Error::new(format!("there is no built-in named `{topic}`")).with_hints(hint)
        })?;
        self.say(layout::wrap(&text, width))
    }

    fn list_history(&self, count: &str) -> Result<(), Error> {
        let count = if count.is_empty() { LISTED_HISTORY } else { command::number(count)? };
        let mut latest =
            self.history.iter().zip(1..).skip(self.history.len().saturating_sub(count));
        latest.try_for_each(|(entry, number): (_, usize)| {
            self.say(format!("{number}: {}", entry.replace('\n', "\n  ")))
        })
    }

    fn recall(&mut self, number: &str) -> Result<ControlFlow<()>, Error> {
        let index = command::number(number)?.checked_sub(1);
        let entry = index.and_then(|index| self.history.get(index)).cloned();
        let entry =
            entry.ok_or_else(|| Error::new(format!("the history has no entry {number}")))?;
        if self.console.width().is_some() {
            self.say(entry.clone())?;
        }
        self.respond(&entry)
    }
}
