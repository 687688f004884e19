//! Compiles a script's text and loads the result into the interpreter.

use std::rc::Rc;
use std::sync::Arc;

use super::fast::FastPaths;
use super::lower::Lowerer;
use super::machine::{Interpreter, Routine};
use super::stack;
use crate::analysis::facts::Facts;
use crate::analysis::passes::globals::{self, LaterScripts};
use crate::analysis::{Resolved, Role};
use crate::language::diagnostic::Diagnostic;
use crate::language::ir::Program;
use crate::language::source::Source;

impl Interpreter {
    /// Compiles a script, loads its classes and functions, and returns the routine of its top
    /// level.
    pub fn compile(
        &mut self,
        source: &Arc<Source>,
        role: Role,
        later: LaterScripts,
    ) -> Result<Rc<Routine>, Vec<Diagnostic>> {
        stack::with_room_to_compile(|| {
            let Resolved { program, environment, warnings } = self.resolve(source, role)?;
            self.environment = environment;
            // `eval` reports no warnings: its text is often data, and may be compiled many times.
            if let Some(handler) = &self.environment.warning_handler
                && !warnings.is_empty()
                && !matches!(role, Role::Eval { .. })
            {
                handler(&warnings);
            }
            Ok(self.load(program, role, later))
        })
    }

    fn load(&mut self, mut program: Program, role: Role, later: LaterScripts) -> Rc<Routine> {
        // The debugger compiles the user's expressions later, and they share this script's globals.
        let later = if self.environment.is_debugged { LaterScripts::ShareGlobals } else { later };
        globals::note_uses(&program, &mut self.environment);
        let fast_paths = FastPaths::prepare(&mut program, self, role, later);
        self.make_room_for_globals();

        let facts = Facts::of(&program, &self.environment);
        let mut lowerer =
            Lowerer::new(&program, &facts, &self.environment, fast_paths, self.trace.as_mut());
        if self.debug.needs_scopes() || self.environment.is_debugged {
            lowerer.record_scopes(&mut self.debug.points);
        }
        lowerer.add_classes(&mut self.classes);
        let main = Rc::new(lowerer.main());
        self.options = FastPaths::finish(lowerer, &mut self.functions, &mut self.globals);
        self.environment.is_debugged = false;
        main
    }
}
