//! Decides the exit status. Every way in which a command can end normally passes through here.

use std::process::ExitCode;

use super::streams;
use crate::language::diagnostic::Diagnostic;
use crate::{Error, ErrorKind};

/// Reports whatever went wrong, and returns the status.
///
/// A failed write always counts, even if the script went on to call `exit(0)`, or an `eval` or the
/// REPL caught the error.
pub fn conclude(outcome: Result<ExitCode, Error>, shows_errors_in_full: bool) -> ExitCode {
    let mut failed_write = streams::take_failed_write();
    let status = outcome.unwrap_or_else(|error| match error.kind() {
        // A reader that has seen enough, such as `head`, is not a failure.
        ErrorKind::OutputClosed => ExitCode::SUCCESS,
        ErrorKind::Exit(status) => status.into(),
        _ => {
            streams::report(error.diagnostics(), shows_errors_in_full);
            failed_write.take_if(|message| error.message().contains(&*message));
            ExitCode::FAILURE
        }
    });
    let Some(message) = failed_write else { return status };
    streams::report(&[Diagnostic::error(message)], true);
    if status == ExitCode::SUCCESS { ExitCode::FAILURE } else { status }
}

/// Combines a script's outcome with that of work which follows it, such as writing a profile.
/// An `exit(0)` cannot hide a later failure, and any other ending keeps its own status.
pub fn followed_by(outcome: Result<(), Error>, later: Result<(), Error>) -> Result<(), Error> {
    match (outcome, later) {
        (outcome, Ok(())) => outcome,
        (Err(first), Err(later)) if !is_success(&first) => {
            streams::report(later.diagnostics(), true);
            Err(first)
        }
        (_, later) => later,
    }
}

/// Whether the script stopped early by its own choice or its reader's, so that no error is shown.
pub fn is_silent(error: &Error) -> bool {
    matches!(error.kind(), ErrorKind::OutputClosed | ErrorKind::Exit(_))
}

fn is_success(error: &Error) -> bool {
    matches!(error.kind(), ErrorKind::OutputClosed | ErrorKind::Exit(0))
}
