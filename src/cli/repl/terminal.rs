//! Reading entries from a person: line editing, and a history that is kept between runs.

use std::borrow::Cow;
use std::cell::{Cell, RefCell};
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

use super::complete::{Completion, complete};
use super::highlight::highlight;
use super::{Console, entry};
use crate::Error;
use crate::cli::history::{HistoryFile, LONGEST_HISTORY};
use crate::cli::signals;
use crate::engine::Session;

const PROMPT: &str = "> ";
/// As wide as the prompt, so that the lines of an entry stand under one another.
const INDENT: &str = "  ";

pub struct Terminal<'a, 'e> {
    editor: Editor<Assistant<'a, 'e>, FileHistory>,
    history_file: Option<HistoryFile>,
}

impl<'a, 'e> Terminal<'a, 'e> {
    pub fn open(session: &'a RefCell<Session<'e>>) -> Result<Self, Error> {
        let has_colour = AutoStream::choice(&io::stdout()) != ColorChoice::Never;
        let config = Config::builder()
            .max_history_size(LONGEST_HISTORY)
            .map_err(unusable)?
            .completion_type(CompletionType::List)
            .completion_show_all_if_ambiguous(true)
            .color_mode(if has_colour { ColorMode::Enabled } else { ColorMode::Disabled })
            .behavior(if io::stdout().is_terminal() {
                Behavior::Stdio
            } else {
                Behavior::PreferTerm
            });
        let mut editor = Editor::with_config(config.build()).map_err(unusable)?;
        editor.set_helper(Some(Assistant { session, is_editing: Cell::new(true) }));
        let enter = KeyEvent(KeyCode::Enter, Modifiers::NONE);
        editor.bind_sequence(enter, EventHandler::Conditional(Box::new(IndentNextLine)));

        let mut history_file = HistoryFile::of_user();
        for entry in history_file.iter_mut().flat_map(HistoryFile::load) {
            editor.add_history_entry(entry).map_err(unusable)?;
        }
        Ok(Self { editor, history_file })
    }

    pub fn history(&self) -> Vec<String> {
        self.editor.history().iter().cloned().collect()
    }
}

impl Console for Terminal<'_, '_> {
    fn read_entry(&mut self) -> Result<Option<String>, Error> {
        self.editor.helper().inspect(|assistant| assistant.is_editing.set(true));
        match signals::with_terminal_saved(|| self.editor.readline(PROMPT)) {
            Ok(entry) => Ok(Some(entry)),
            Err(ReadlineError::Interrupted) => Ok(Some(String::new())),
            Err(ReadlineError::Io(error)) if error.kind() == io::ErrorKind::InvalidData => {
                Ok(Some(String::new()))
            }
            Err(ReadlineError::Eof) => Ok(None),
            Err(error) => Err(unusable(error)),
        }
    }

    fn record(&mut self, entry: &str) {
        if let (Ok(true), Some(file)) =
            (self.editor.add_history_entry(entry), &mut self.history_file)
        {
            file.append(entry);
        }
    }

    fn width(&mut self) -> Option<usize> {
        let (columns, _) = self.editor.dimensions().filter(|_| io::stdout().is_terminal())?;
        Some(columns.into())
    }
}

fn unusable(error: ReadlineError) -> Error {
    Error::new(format!("cannot use the terminal: {error}"))
}

/// Answers the editor's questions about the entry being typed.
struct Assistant<'a, 'e> {
    session: &'a RefCell<Session<'e>>,
    /// False for the last drawing of an entry, which leaves no bracket marked.
    is_editing: Cell<bool>,
}

impl Helper for Assistant<'_, '_> {}

impl Hinter for Assistant<'_, '_> {
    type Hint = String;
}

impl Validator for Assistant<'_, '_> {
    fn validate(&self, context: &mut ValidationContext) -> rustyline::Result<ValidationResult> {
        let is_unfinished = entry::is_unfinished(context.input());
        Ok(if is_unfinished { ValidationResult::Incomplete } else { ValidationResult::Valid(None) })
    }
}

impl Highlighter for Assistant<'_, '_> {
    fn highlight<'l>(&self, text: &'l str, cursor: usize) -> Cow<'l, str> {
        highlight(text, self.is_editing.get().then_some(cursor)).into()
    }

    fn highlight_char(&self, _: &str, _: usize, kind: CmdKind) -> bool {
        self.is_editing.set(kind != CmdKind::ForcedRefresh);
        true
    }
}

impl Completer for Assistant<'_, '_> {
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
        match complete(&self.session.borrow(), typed) {
            Completion::Words(start, words) => Ok((start, words.into_iter().map(pair).collect())),
            Completion::FileName => FilenameCompleter::new().complete_path(text, cursor),
        }
    }
}

/// Enter on an unfinished entry, except inside a string.
struct IndentNextLine;

impl ConditionalEventHandler for IndentNextLine {
    fn handle(&self, _: &Event, _: RepeatCount, _: bool, context: &EventContext) -> Option<Cmd> {
        let (text, typed) = (context.line(), &context.line()[..context.pos()]);
        let indents = entry::is_unfinished(text) && !entry::ends_in_text(typed);
        indents.then(|| Cmd::Insert(1, format!("\n{INDENT}")))
    }
}
