//! Finds a script that would empty the files that `--in-place` gives it.

use foldhash::HashSet;

use crate::analysis::{Problem, Resolver};
use crate::language::ir::{Callee, Expr, ExprKind, FunctionId, FunctionKind};
use crate::language::source::Span;

impl Resolver<'_> {
    /// Under `--in-place`, a file becomes what the script prints for its records. So a script with
    /// no `-p`, whose `body` cannot print, would only ever empty it.
    pub fn check_edit_prints(&mut self, begin: &[Expr], body: &[Expr], span: Span) {
        if !self.may_print(begin, body) {
            self.report(Problem::EditPrintsNothing, Span::new(span.start(), span.start()));
        }
    }

    /// Whether `body` can reach a `print`, directly or through the functions that it may call.
    fn may_print(&self, begin: &[Expr], body: &[Expr]) -> bool {
        let program = &self.program;
        // A method or a constructor is often chosen at run time, so all of them count as reachable.
        let is_member = |id: &FunctionId| program[*id].kind == FunctionKind::Outermost;
        let members = program.function_ids().skip(1).filter(is_member);
        let mut pending: Vec<&Expr> =
            members.flat_map(|id| program[id].code()).chain(body).collect();
        // The body may call a closure that `BEGIN` stored in a variable.
        pending.extend(begin.iter().flat_map(Expr::descendants).filter_map(stored_value));
        let mut seen = HashSet::default();
        while let Some(expr) = pending.pop() {
            let function = match &expr.kind {
                ExprKind::Print { .. } | ExprKind::Eval { .. } => return true,
                ExprKind::Closure(function) => Some(*function),
                ExprKind::CallKnown { callee: Callee::Function(name), .. } => {
                    program[*name].function
                }
                _ => expr.as_variable().and_then(|variable| program[variable].function),
            };
            if let Some(function) = function.filter(|it| seen.insert(*it)) {
                pending.extend(program[function].code());
            }
            pending.extend(expr.children());
        }
        false
    }
}

fn stored_value(expr: &Expr) -> Option<&Expr> {
    match &expr.kind {
        ExprKind::Declare(_, value) | ExprKind::Assign(_, value) => Some(value),
        _ => None,
    }
}
