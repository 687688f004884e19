//! Errors and warnings.
//!
//! Every phase reports problems as a [`Diagnostic`], which is plain data. `render.rs` formats
//! diagnostics for a terminal, and `suggest.rs` makes "did you mean" hints.

mod render;
mod suggest;

use std::sync::Arc;

pub use self::render::{Style, render, sanitize};
pub use self::suggest::{did_you_mean, suggested_name};
use crate::language::source::{Location, Source, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    Warning,
}

/// An error or warning, with its location and any supporting information.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub severity: Severity,
    pub message: String,
    pub location: Option<Location>,
    /// A second, labelled span in the same source, such as the opening bracket that is not closed.
    pub related: Option<(Span, String)>,
    /// Suggested fixes, shown as `help:` lines.
    pub hints: Vec<String>,
    /// Extra context, such as the input line being processed, shown as `note:` lines.
    pub notes: Vec<String>,
    /// `name = value` for each variable on the line of a run-time error, if those are shown.
    pub values: Vec<String>,
    /// The stack trace of a run-time error, innermost call first.
    pub trace: Vec<Caller>,
}

/// One frame of a stack trace: a function, and the call site from which it was called.
#[derive(Clone, Debug)]
pub struct Caller {
    /// The name of the function that was called.
    pub callee: String,
    pub location: Location,
    /// How many identical consecutive frames this entry stands for, as in a recursion.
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
            values: Vec::new(),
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

    /// Formats the diagnostic on one line, as `message @ line 1, column 2`.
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

/// The hint for using a function as a value where a call was probably meant. It is shared by the
/// compile-time and run-time errors for that mistake.
pub const UNCALLED_FUNCTION: &str = "a call needs parentheses, as in `items.size()`";

/// The hint for `list - list`.
pub const LIST_DIFFERENCE: &str =
    "use `list.difference(other)`, or `list.filter{ it !in other }` to keep repeats";

/// The hint for a key that is looked up in a list of pairs.
pub const PAIRS_AS_MAP: &str = "`filter` and `map` on a Map give a List of `[key, value]` pairs; convert it back with `as Map`";

/// The name of a closure in messages and stack traces. It contains a space, so it cannot clash with
/// a real function's name.
pub const CLOSURE_NAME: &str = "the closure";

/// Formats a function's name for a message: in backticks, unless it is [`CLOSURE_NAME`].
pub fn mention(function: &str) -> String {
    if function == CLOSURE_NAME { function.to_owned() } else { format!("`{function}`") }
}

/// The message of an I/O error without its "(os error 2)" suffix, such as "no such file or
/// directory".
pub fn io_error_text(error: &std::io::Error) -> String {
    let text = error.to_string();
    text.split_once(" (os error").map_or_else(|| text.clone(), |(words, _)| words.to_lowercase())
}
