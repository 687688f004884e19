//! Looking at a script without running it, for `--check`, `-d` and the tools.

use super::{Engine, Error, Mode};
use crate::analysis::{self, Analyser, Role};
use crate::eval::{Interpreter, with_room_to_compile};
use crate::language::diagnostic::Diagnostic;
use crate::language::ir;
use crate::language::source::Source;
use crate::runtime::builtins;

impl Engine {
    pub(crate) fn analyser(&self, mode: Mode) -> Analyser<'_> {
        analyser(&self.interpreter, mode.role())
    }

    /// Every error and warning that compiling the script would give.
    pub(crate) fn check(&self, mode: Mode, name: &str, text: &str) -> Vec<Diagnostic> {
        with_room_to_compile(|| self.analyser(mode).analyse(&Source::new(name, text), None))
            .diagnostics
    }

    /// The script's resolved tree, as text.
    pub(crate) fn dump(&self, mode: Mode, name: &str, text: &str) -> Result<String, Error> {
        let (source, environment) = (Source::new(name, text), &self.interpreter.environment);
        with_room_to_compile(|| {
            let outcome = analysis::resolve(&source, mode.role(), environment);
            let program = outcome.map_err(Error::compiling)?.program;
            Ok(ir::dump(&program, |id| builtins::get(id).name))
        })
    }
}

pub(super) fn analyser<'a>(interpreter: &'a Interpreter, role: Role<'a>) -> Analyser<'a> {
    Analyser { role, environment: interpreter.environment.clone(), values: &interpreter.globals }
}
