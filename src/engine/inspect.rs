//! Looking at a script without running it, for `--check`, `-d` and the tools.

use std::path::Path;

use super::{Engine, Error, Mode};
use crate::analysis::{self, Analyser, Role};
use crate::eval::{Interpreter, Sequel, Switches, Trace, with_room_to_compile};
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

    pub(super) fn sequel(&self, mode: Mode) -> Sequel {
        match mode {
            Mode::Globals => Sequel::GetsResult,
            _ if self.interpreter.switches.is_last_script => Sequel::None,
            _ => Sequel::SharesGlobals,
        }
    }

    pub(crate) fn trap_overflow(&mut self) {
        self.interpreter.environment.traps_overflow = true;
    }

    pub(crate) fn trace(&mut self) -> &mut Option<Trace> {
        &mut self.interpreter.trace
    }

    pub(crate) fn switches(&mut self) -> &mut Switches {
        &mut self.interpreter.switches
    }

    /// Makes the use of one of our additions to the library an error.
    pub(crate) fn forbid_additions(&mut self) {
        self.interpreter.environment.is_portable = true;
    }

    /// Says where the script is, so that classes are found beside it. That is an addition too.
    pub(crate) fn set_script_path(&mut self, path: &Path) {
        let environment = &mut self.interpreter.environment;
        let folder = path.parent().filter(|_| !environment.is_portable);
        environment.class_path.script_folder = folder.map(Path::to_owned);
    }
}

pub(super) fn analyser<'a>(interpreter: &'a Interpreter, role: Role<'a>) -> Analyser<'a> {
    Analyser { role, environment: interpreter.environment.clone(), values: &interpreter.globals }
}
