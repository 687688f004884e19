//! The input and output of a prompt. The REPL and every prompt that the debugger opens from
//! it share one console, and so one history.

use std::cell::{Cell, Ref, RefCell};
use std::env;
use std::fs::File;
use std::io::{self, IsTerminal, Write};

use anstream::AutoStream;

use super::command::Context;
use super::pipe::Pipe;
use super::terminal::Terminal;
use crate::Error;
use crate::cli::streams;
use crate::engine::Session;
use crate::java::text::surrogate;
use crate::language::diagnostic::{self, Diagnostic, Style};
use crate::runtime::output::output_error;

/// The process's terminal, whatever its standard streams are redirected to.
const TERMINAL_INPUT: &str = if cfg!(windows) { "CONIN$" } else { "/dev/tty" };
const TERMINAL_OUTPUT: &str = if cfg!(windows) { "CONOUT$" } else { "/dev/tty" };

pub struct Console {
    source: RefCell<EntrySource>,
    /// The terminal, if results must stay out of the script's output.
    screen: Option<File>,
    history: RefCell<Vec<String>>,
    /// How many entries of the history come from earlier runs.
    loaded_count: usize,
    entry_count: Cell<usize>,
    shows_full_errors: bool,
}

enum EntrySource {
    Terminal(Box<Terminal>),
    Pipe(Box<Pipe>),
}

impl Console {
    pub fn on_standard_streams(shows_full_errors: bool) -> Result<Self, Error> {
        let source = match io::stdin().is_terminal() {
            true => EntrySource::Terminal(Terminal::open(io::stdout().is_terminal())?.into()),
            false => EntrySource::Pipe(Pipe::new(io::stdin()).into()),
        };
        Ok(Self::new(source, None, shows_full_errors))
    }

    /// Whether [`on_terminal`](Self::on_terminal) has a terminal to use.
    pub fn has_terminal() -> bool {
        File::open(TERMINAL_INPUT).is_ok() || io::stdin().is_terminal()
    }

    /// A console that leaves standard input and output to the script.
    pub fn on_terminal(shows_full_errors: bool) -> Result<Self, Error> {
        let screen = File::options().write(true).open(TERMINAL_OUTPUT);
        let (Ok(keyboard), Ok(screen)) = (File::open(TERMINAL_INPUT), screen) else {
            return Self::on_standard_streams(shows_full_errors);
        };
        // On these terminals rustyline edits no lines and reads standard input, which is the script's.
        let term = env::var("TERM").unwrap_or_default().to_lowercase();
        let source = match &*term {
            "dumb" | "cons25" | "emacs" => EntrySource::Pipe(Pipe::new(keyboard).into()),
            _ => EntrySource::Terminal(Terminal::open(true)?.into()),
        };
        Ok(Self::new(source, Some(screen), shows_full_errors))
    }

    fn new(source: EntrySource, screen: Option<File>, shows_full_errors: bool) -> Self {
        let history = match &source {
            EntrySource::Terminal(terminal) => terminal.history(),
            EntrySource::Pipe(_) => Vec::new(),
        };
        let (loaded_count, source, history) = (history.len(), source.into(), history.into());
        Self { source, screen, history, loaded_count, entry_count: Cell::new(0), shows_full_errors }
    }

    /// Returns `None` at the end of the input.
    pub fn read_entry(&self, session: &Session, context: Context) -> Result<Option<String>, Error> {
        match &mut *self.source.borrow_mut() {
            EntrySource::Terminal(terminal) => terminal.read_entry(session, context),
            EntrySource::Pipe(pipe) => {
                self.screen.iter().for_each(|mut it| _ = write!(it, "{}", context.prompt()));
                pipe.read_entry()
            }
        }
    }

    pub fn record(&self, entry: &str) {
        if let EntrySource::Terminal(terminal) = &mut *self.source.borrow_mut() {
            terminal.record(entry);
        }
        self.history.borrow_mut().push(entry.to_owned());
    }

    pub fn history(&self) -> Ref<'_, Vec<String>> {
        self.history.borrow()
    }

    /// The latest entry of this run.
    pub fn last_entry(&self) -> Option<String> {
        self.history()[self.loaded_count..].last().cloned()
    }

    /// The source name of the next entry, for error messages.
    pub fn next_entry_name(&self) -> String {
        self.entry_count.update(|count| count + 1);
        format!("entry-{}", self.entry_count.get())
    }

    pub fn is_terminal(&self) -> bool {
        self.has_own_screen() || matches!(*self.source.borrow(), EntrySource::Terminal(_))
    }

    pub fn has_own_screen(&self) -> bool {
        self.screen.is_some()
    }

    /// The columns of the screen, if results go to one.
    pub fn width(&self) -> Option<usize> {
        match &mut *self.source.borrow_mut() {
            EntrySource::Terminal(terminal) => terminal.width(),
            EntrySource::Pipe(_) => self.has_own_screen().then_some(super::DEFAULT_WIDTH),
        }
    }

    /// Writes a result or a command's output, and a newline.
    pub fn say(&self, text: &str) -> Result<(), Error> {
        streams::end_open_line()?;
        let line = format!("{}\n", surrogate::export(text));
        let Some(mut screen) = self.screen.as_ref() else { return streams::print(line) };
        Ok(screen.write_all(line.as_bytes()).map_err(output_error)?)
    }

    /// Writes an error or a notice. It goes to standard error, unless the console has its own screen.
    pub fn remark(&self, text: &str) {
        match self.screen.as_ref().map(File::try_clone) {
            // The stream strips the colours where they are not wanted.
            Some(Ok(screen)) => _ = writeln!(AutoStream::auto(screen), "{text}"),
            _ => streams::remark(text),
        }
    }

    pub fn report(&self, diagnostics: &[Diagnostic]) {
        let style = Style { has_colour: true, is_full: self.shows_full_errors };
        self.remark(&diagnostic::render(diagnostics, style));
    }
}
