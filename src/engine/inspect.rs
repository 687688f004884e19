//! Analyses a script without running it, for `--check`, `-d` and the editor tools.

use super::{Engine, Error, Mode, ScriptOptions};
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

    /// Every error and warning that a run under these options would give before it starts.
    pub(crate) fn check(&self, options: &ScriptOptions, name: &str, text: &str) -> Vec<Diagnostic> {
        let (mut analyser, source) = (self.analyser(Mode::Command), Source::new(name, text));
        options.prepare_analyser(&mut analyser, &source);
        with_room_to_compile(|| analyser.analyse(&source, None)).diagnostics
    }

    /// The script's resolved tree, as text.
    pub(crate) fn dump(&self, mode: Mode, name: &str, text: &str) -> Result<String, Error> {
        let (source, environment) = (Source::new(name, text), &self.interpreter.environment);
        with_room_to_compile(|| {
            let outcome =
                analysis::resolve(&source, mode.role(), environment, &self.interpreter.globals);
            let program = outcome.map_err(Error::compiling)?.program;
            Ok(ir::dump(&program, |id| builtins::get(id).name))
        })
    }
}

pub(super) fn analyser<'a>(interpreter: &'a Interpreter, role: Role<'a>) -> Analyser<'a> {
    let (environment, values) = (interpreter.environment.clone(), &interpreter.globals);
    Analyser { role, environment, values, options_error: None }
}
