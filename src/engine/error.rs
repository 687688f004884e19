//! The one error type of the public API.

use std::convert::Infallible;
use std::fmt;

use crate::language::diagnostic::{self, Diagnostic, Severity, Style};
use crate::language::source::Span;
use crate::runtime::input::{Input, STANDARD_INPUT};
use crate::runtime::value::{self, Fault};

/// Why a script could not be compiled or run. It displays as the command line shows it.
///
/// ```
/// let error = jactl::Engine::new().eval("1 +\n  totl").unwrap_err();
/// assert_eq!(error.kind(), jactl::ErrorKind::Compile);
/// assert_eq!(error.message(), "unknown name `totl`");
/// assert_eq!(error.position(), Some((2, 3)));
/// ```
#[derive(Clone)]
pub struct Error {
    kind: ErrorKind,
    /// Never empty. Only a compile error can have more than one.
    diagnostics: Vec<Diagnostic>,
}

/// The kinds of [`Error`] that a host may want to treat differently.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The script has a compile error, and none of it ran.
    Compile,
    /// The script or a host function failed, or a value could not be converted.
    Runtime,
    /// The script passed its [limit](crate::Limits) on time, steps or depth.
    Limit,
    /// A [`Canceller`](crate::Canceller) stopped the script.
    Cancelled,
    /// Reading the input or writing the output failed.
    Io,
    /// The output is a pipe that nobody reads any more.
    OutputClosed,
    /// The script called `exit` with this status, which its [`Host`](crate::Host) permits.
    Exit(u8),
}

impl Error {
    /// Creates a runtime error, for a host function to return.
    pub fn new(message: impl Into<String>) -> Self {
        Self { kind: ErrorKind::Runtime, diagnostics: vec![Diagnostic::error(message)] }
    }

    /// The kind of error.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The message, without its location. If there are several compile errors, it is the first
    /// one's.
    pub fn message(&self) -> &str {
        self.diagnostics.first().map_or("", |first| &first.message)
    }

    /// The line and column of the error in the script, both counted from 1.
    pub fn position(&self) -> Option<(usize, usize)> {
        self.diagnostics.first()?.location.as_ref().map(|at| (at.line(), at.column()))
    }

    /// An error that ends the process with status 1 and no message, for a failure that has already
    /// been shown.
    pub(crate) fn silent_failure() -> Self {
        Self { kind: ErrorKind::Exit(1), ..Self::new("the script was abandoned") }
    }

    pub(crate) fn compiling(mut diagnostics: Vec<Diagnostic>) -> Self {
        diagnostics.retain(|diagnostic| diagnostic.severity == Severity::Error);
        Self { kind: ErrorKind::Compile, diagnostics }
    }

    pub(crate) fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    pub(crate) fn with_hints(mut self, hints: impl IntoIterator<Item = String>) -> Self {
        if let Some(first) = self.diagnostics.first_mut() {
            first.hints.extend(hints);
        }
        self
    }

    /// Adds a note that names the input record being read. An error in the implicit loop over
    /// records, which has no source text, loses its location.
    ///
    /// In an `END` block the note names the input file instead, because an error about a CSV cell
    /// that the script has kept gives only the cell's line number.
    pub(crate) fn in_filter(mut self, input: &Input) -> Self {
        let file = input.only_finished_file().filter(|&file| file != STANDARD_INPUT);
        let note = (input.position().map(|at| format!("while reading {at}")))
            .or_else(|| file.map(|file| format!("after reading {file}")));
        for diagnostic in &mut self.diagnostics {
            diagnostic.location.take_if(|it| it.span == Span::default());
            diagnostic.notes.extend(note.clone());
        }
        self
    }
}

impl From<value::Error> for Error {
    fn from(error: value::Error) -> Self {
        let kind = match error.fault() {
            Fault::Script | Fault::Null => ErrorKind::Runtime,
            Fault::Limit => ErrorKind::Limit,
            Fault::Cancelled => ErrorKind::Cancelled,
            Fault::Io => ErrorKind::Io,
            Fault::OutputClosed => ErrorKind::OutputClosed,
            Fault::Exit(status) => ErrorKind::Exit(status),
        };
        Self { kind, diagnostics: vec![error.into_diagnostic()] }
    }
}

impl From<Infallible> for Error {
    fn from(never: Infallible) -> Self {
        match never {}
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&diagnostic::render(self.diagnostics(), Style::default()))
    }
}

/// Formats like `Display`, so that `unwrap` and a failing `main` also show the script's line.
impl fmt::Debug for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

impl std::error::Error for Error {}
