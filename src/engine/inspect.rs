//! Looking at a script without running it, for `--check` and `-d`.

use super::{Engine, Error, Mode};
use crate::language::diagnostic::Diagnostic;
use crate::language::ir;
use crate::language::source::Source;
use crate::runtime::builtins;

impl Engine {
    /// Every error and warning that compiling the script would give.
    pub(crate) fn check(&self, mode: Mode, name: &str, text: &str) -> Vec<Diagnostic> {
        self.interpreter.examine(&Source::new(name, text), mode.role(), |outcome| {
            outcome.map_or_else(|problems| problems, |resolved| resolved.warnings)
        })
    }

    /// The script's resolved tree, as text.
    pub(crate) fn dump(&self, mode: Mode, name: &str, text: &str) -> Result<String, Error> {
        self.interpreter.examine(&Source::new(name, text), mode.role(), |outcome| {
            let program = outcome.map_err(Error::compiling)?.program;
            Ok(ir::dump(&program, |id| builtins::get(id).name))
        })
    }

    /// Makes later scripts run by the plain definition of everything.
    pub(crate) fn turn_off_fast_paths(&mut self) {
        self.interpreter.has_fast_paths = false;
    }
}
