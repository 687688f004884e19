//! When a script's warnings are shown, and the option that hands all its checking to an editor.

use std::io::{self, IsTerminal};

use super::streams;
use crate::analysis::Analyser;
use crate::eval::with_room_to_compile;
use crate::language::diagnostic::Severity;
use crate::language::source::Source;

#[derive(clap::Args)]
pub struct CheckOptions {
    /// Show no warnings, before a run or under --check
    #[arg(long = "no-warnings", hide_short_help = true)]
    pub hides_warnings: bool,

    /// Be a language server, for an editor to start
    #[arg(long = "lsp", hide_short_help = true, conflicts_with_all = [
        "code", "files", "loops", "prints", "interactive", "globals", "check",
    ])]
    pub serves_editor: bool,

    /// Ignored: some editors add it to the command of a language server
    #[arg(long, hide = true, requires = "serves_editor")]
    stdio: bool,
}

impl CheckOptions {
    /// Shows a script's warnings if a person is watching, so that a pipe or a log sees no change.
    /// One that has errors will not run, and they are all that its author needs to read.
    pub fn warn_before_running(&self, analyser: &Analyser, name: &str, text: &str) {
        if self.hides_warnings || !io::stderr().is_terminal() {
            return;
        }
        let source = Source::new(name, text);
        let problems = with_room_to_compile(|| analyser.analyse(&source, None)).diagnostics;
        if !problems.is_empty() && problems.iter().all(|it| it.severity == Severity::Warning) {
            streams::report(&problems, false);
        }
    }
}
