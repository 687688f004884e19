//! Decides whether to compile a script for debugging, and if so makes its variables accessible to
//! code typed into the debugger.

use std::sync::Arc;

use crate::analysis::{self, Global, Mutability, Resolved, Role};
use crate::eval::machine::Interpreter;
use crate::language::diagnostic::Diagnostic;
use crate::language::ir::{Expr, ExprKind, Home};
use crate::language::source::Source;
use crate::language::syntax::is_identifier;
use crate::runtime::builtins::{self, Need};

/// Whether the expression is a call of `breakpoint()`.
pub fn is_breakpoint_call(expr: &Expr) -> bool {
    let needs_debugger = |id| builtins::get(id).needs == Some(Need::Debugger);
    matches!(expr.kind, ExprKind::CallBuiltin(id, _) if needs_debugger(id))
}

impl Interpreter {
    /// Resolves a script. If it is to be debugged, the new environment has `is_debugged` set.
    pub(in crate::eval) fn resolve(
        &mut self,
        source: &Arc<Source>,
        role: Role,
    ) -> Result<Resolved, Vec<Diagnostic>> {
        let is_asked = std::mem::take(&mut self.debug.debugs_next_script);
        if !is_asked {
            let resolved = analysis::resolve(source, role, &self.environment, &self.globals)?;
            let can_stop = self.can_stop() && !matches!(role, Role::Eval { .. });
            if !can_stop || !resolved.program.expressions().any(is_breakpoint_call) {
                return Ok(resolved);
            }
        }
        let mut environment = self.environment.clone();
        environment.is_debugged = true;
        let mut resolved = analysis::resolve(source, role, &environment, &self.globals)?;
        expose_variables(&mut resolved, environment.global_count, role);
        Ok(resolved)
    }

    /// Whether the script may pause now: a debugger front end is attached, and is not already
    /// inspecting a call stack.
    pub(super) fn can_stop(&self) -> bool {
        self.on_stop.is_some() && !self.debug.is_inspecting()
    }
}

/// Prepares a program's variables for debugging. Marks them as reassigned, so that no optimisation
/// assumes that they are constant, and turns the top-level ones into named globals, so that code
/// typed into the debugger can use them in any call.
fn expose_variables(resolved: &mut Resolved, first_own_global: usize, role: Role) {
    let Resolved { program, environment, .. } = resolved;
    for variable in program.variables.iter_mut().filter(|it| is_identifier(&it.name)) {
        variable.is_reassigned |= variable.function.is_none();
        let index = match variable.home {
            Home::TopLevel => environment.add_nameless_global(),
            // Under `-n` and the like, top-level variables are globals already, and only need
            // names. Those of a REPL entry have their names too.
            Home::Global(index) if index >= first_own_global && role != Role::Prompt => index,
            Home::Global(_) | Home::Static(_) | Home::Local(_) => continue,
        };
        variable.home = Home::Global(index);
        let mutability = variable.function.map_or(Mutability::Mutable, |_| Mutability::Function);
        let global = Global::Variable { index, ty: variable.ty.clone(), mutability };
        environment.globals.insert_mut(variable.name.as_str().into(), global);
    }
}
