//! Errors and warnings as data, and their rendering for people.

mod render;
mod suggest;

use std::sync::Arc;

pub use self::render::{Style, render};
pub use self::suggest::{did_you_mean, suggested_name};
use crate::language::source::{Location, Source, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    Warning,
}

/// One thing that is wrong with a script.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub severity: Severity,
    pub message: String,
    pub location: Option<Location>,
    /// Another place in the same source that explains the problem, such as an opening bracket.
    pub related: Option<(Span, String)>,
    /// Ways to mend the script.
    pub hints: Vec<String>,
    /// Circumstances, such as the line of input being read.
    pub notes: Vec<String>,
    /// The calls that led to a run-time error, innermost first.
    pub trace: Vec<Caller>,
}

/// A line of a call trace.
#[derive(Clone, Debug)]
pub struct Caller {
    /// The function that was called.
    pub callee: String,
    pub location: Location,
    /// How many times this call stands in a row.
    pub repeats: usize,
}

impl Diagnostic {
    pub fn error(message: impl Into<String>) -> Self {
        Self {
            severity: Severity::Error,
            message: message.into(),
            location: None,
            related: None,
            hints: Vec::new(),
            notes: Vec::new(),
            trace: Vec::new(),
        }
    }

    pub fn warning(message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, hints: vec![hint.into()], ..Self::error(message) }
    }

    pub fn at(self, source: &Arc<Source>, span: Span) -> Self {
        Self { location: Some(Location::new(source, span)), ..self }
    }

    pub fn with_related(self, span: Span, label: impl Into<String>) -> Self {
        Self { related: Some((span, label.into())), ..self }
    }

    /// One line: the message and its position.
    pub fn summary(&self) -> String {
        match &self.location {
            Some(at) => format!("{} @ line {}, column {}", self.message, at.line(), at.column()),
            None => self.message.clone(),
        }
    }

    pub fn with_hints(mut self, hints: impl IntoIterator<Item = String>) -> Self {
        self.hints.extend(hints);
        self
    }
}

/// The hint for a function that stands where its result should, whenever that is found.
pub const UNCALLED_FUNCTION: &str = "a call needs parentheses, as in `items.size()`";

/// What a closure goes by. No function can have this name.
pub const CLOSURE_NAME: &str = "the closure";

/// A function as a message speaks of it.
pub fn mention(function: &str) -> String {
    if function == CLOSURE_NAME { function.to_owned() } else { format!("`{function}`") }
}

/// What went wrong with a file or stream, without the operating system's error number.
pub fn plain_words(error: &std::io::Error) -> String {
    let text = error.to_string();
    text.split_once(" (os error").map_or_else(|| text.clone(), |(words, _)| words.to_lowercase())
}
