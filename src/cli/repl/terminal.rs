//! Reads entries from a terminal with rustyline: line editing, completion, highlighting and history.

use std::borrow::Cow;
use std::cell::Cell;
use std::io::{self, IsTerminal};

use anstream::{AutoStream, ColorChoice};
use rustyline::completion::{Completer, FilenameCompleter, Pair};
use rustyline::error::ReadlineError;
use rustyline::highlight::{CmdKind, Highlighter};
use rustyline::hint::Hinter;
use rustyline::history::FileHistory;
use rustyline::validate::{ValidationContext, ValidationResult, Validator};
use rustyline::{
    Behavior, Cmd, ColorMode, CompletionType, ConditionalEventHandler, Config, Context, Editor,
    Event, EventContext, EventHandler, Helper, KeyCode, KeyEvent, Modifiers, RepeatCount,
};

use super::command::Context as PromptContext;
use super::complete::{Completion, complete};
use super::entry;
use super::highlight::highlight;
use crate::Error;
use crate::analysis::{Analyser, Environment, Role};
use crate::cli::history::{HistoryFile, LONGEST_HISTORY};
use crate::cli::signals;
use crate::engine::Session;
use crate::runtime::value::Value;

/// As wide as the REPL's prompt, so that the lines of an entry are aligned.
const INDENT: &str = "  ";

pub struct Terminal {
    editor: Editor<EditorHelper, FileHistory>,
    history_file: Option<HistoryFile>,
    shows_results: bool,
}

impl Terminal {
    /// `shows_results` says whether results go to this terminal too, and not to a pipe or a file.
    pub fn open(shows_results: bool) -> Result<Self, Error> {
        let has_colour = AutoStream::choice(&io::stdout()) != ColorChoice::Never;
        let config = Config::builder()
            .max_history_size(LONGEST_HISTORY)
            .map_err(unusable)?
            .completion_type(CompletionType::List)
            .completion_show_all_if_ambiguous(true)
            .color_mode(if has_colour { ColorMode::Enabled } else { ColorMode::Disabled })
            .behavior(if io::stdout().is_terminal() && io::stdin().is_terminal() {
                Behavior::Stdio
            } else {
                Behavior::PreferTerm
            });
        let mut editor = Editor::with_config(config.build()).map_err(unusable)?;
        let enter = KeyEvent(KeyCode::Enter, Modifiers::NONE);
        editor.bind_sequence(enter, EventHandler::Conditional(Box::new(IndentNextLine)));

        let mut history_file = HistoryFile::of_user();
        for entry in history_file.iter_mut().flat_map(HistoryFile::load) {
            editor.add_history_entry(entry).map_err(unusable)?;
        }
        Ok(Self { editor, history_file, shows_results })
    }

    pub fn history(&self) -> Vec<String> {
        self.editor.history().iter().cloned().collect()
    }

    /// Returns `None` when the user leaves.
    pub fn read_entry(
        &mut self,
        session: &Session,
        context: PromptContext,
    ) -> Result<Option<String>, Error> {
        let Analyser { environment, values, .. } = session.analyser();
        let names = Names { environment, values: values.to_vec(), context };
        self.editor.set_helper(Some(EditorHelper { names, is_editing: Cell::new(true) }));
        let entry = loop {
            self.editor.helper().inspect(|helper| helper.is_editing.set(true));
            match signals::with_terminal_saved(|| self.editor.readline(context.prompt())) {
                Ok(entry) => break Ok(Some(entry)),
                Err(ReadlineError::Interrupted) => {}
                Err(ReadlineError::Io(error)) if error.kind() == io::ErrorKind::InvalidData => {}
                Err(ReadlineError::Eof) => break Ok(None),
                Err(error) => break Err(unusable(error)),
            }
        };
        // The completion helper holds references to the variables' values. Drop it while the entry
        // runs, so that memory can be freed and strings can grow in place.
        self.editor.set_helper(None);
        entry
    }

    pub fn record(&mut self, entry: &str) {
        if let (Ok(true), Some(file)) =
            (self.editor.add_history_entry(entry), &mut self.history_file)
        {
            file.append(entry);
        }
    }

    pub fn width(&mut self) -> Option<usize> {
        let (columns, _) = self.editor.dimensions().filter(|_| self.shows_results)?;
        Some(columns.into())
    }
}

fn unusable(error: ReadlineError) -> Error {
    Error::new(format!("cannot use the terminal: {error}"))
}

/// Rustyline's helper, which completes, highlights and validates the entry being typed.
struct EditorHelper {
    names: Names,
    /// False while a submitted entry is drawn for the last time, so that no bracket stays emphasised.
    is_editing: Cell<bool>,
}

/// A copy of what completion needs to know about the session.
struct Names {
    environment: Environment,
    values: Vec<Value>,
    context: PromptContext,
}

impl Helper for EditorHelper {}

impl Hinter for EditorHelper {
    type Hint = String;
}

impl Validator for EditorHelper {
    fn validate(&self, context: &mut ValidationContext) -> rustyline::Result<ValidationResult> {
        let is_unfinished = entry::is_unfinished(context.input());
        Ok(if is_unfinished { ValidationResult::Incomplete } else { ValidationResult::Valid(None) })
    }
}

impl Highlighter for EditorHelper {
    fn highlight<'l>(&self, text: &'l str, cursor: usize) -> Cow<'l, str> {
        highlight(text, self.is_editing.get().then_some(cursor)).into()
    }

    fn highlight_char(&self, _: &str, _: usize, kind: CmdKind) -> bool {
        self.is_editing.set(kind != CmdKind::ForcedRefresh);
        true
    }
}

impl Completer for EditorHelper {
    type Candidate = Pair;

    fn complete(
        &self,
        text: &str,
        cursor: usize,
        _: &Context,
    ) -> rustyline::Result<(usize, Vec<Pair>)> {
        let pair = |word: String| Pair { display: word.clone(), replacement: word };
        let typed = &text[..cursor];
        if typed.rsplit('\n').next().is_some_and(|line| line.trim().is_empty()) {
            return Ok((cursor, vec![pair(INDENT.into())]));
        }
        let Names { environment, values, context } = &self.names;
        let analyser = Analyser {
            role: Role::Prompt,
            environment: environment.clone(),
            values,
            options_error: None,
        };
        match complete(analyser, *context, typed) {
            Completion::Words(start, words) => Ok((start, words.into_iter().map(pair).collect())),
            Completion::FileName => FilenameCompleter::new().complete_path(text, cursor),
        }
    }
}

/// Handles Enter on an unfinished entry by starting an indented line, except inside a string.
struct IndentNextLine;

impl ConditionalEventHandler for IndentNextLine {
    fn handle(&self, _: &Event, _: RepeatCount, _: bool, context: &EventContext) -> Option<Cmd> {
        let (text, typed) = (context.line(), &context.line()[..context.pos()]);
        let indents = entry::is_unfinished(text) && !entry::ends_in_text(typed);
        indents.then(|| Cmd::Insert(1, format!("\n{INDENT}")))
    }
}
