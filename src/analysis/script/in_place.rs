//! Finds a script that would empty the files that `--in-place` gives it.

use foldhash::{HashMap, HashSet};

use crate::analysis::{Problem, Resolver};
use crate::language::ir::{Callee, Expr, ExprKind, FunctionId, FunctionKind, Place, VariableId};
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
        // A closure that is only stored in a variable runs no sooner than that variable is read.
        let mut closures_in: HashMap<VariableId, Vec<FunctionId>> = HashMap::default();
        let code =
            program.expressions().chain(begin.iter().chain(body).flat_map(Expr::descendants));
        for (variable, closure) in code.filter_map(stored_closure) {
            closures_in.entry(variable).or_default().push(closure);
        }
        let stored: HashSet<FunctionId> = closures_in.values().flatten().copied().collect();
        let mut seen = HashSet::default();
        while let Some(expr) = pending.pop() {
            let function = match &expr.kind {
                ExprKind::Print { .. } | ExprKind::Eval { .. } => return true,
                ExprKind::Closure(function) => Some(*function).filter(|it| !stored.contains(it)),
                ExprKind::CallKnown { callee: Callee::Function(name), .. } => {
                    program[*name].function
                }
                _ => expr.as_variable().and_then(|variable| program[variable].function),
            };
            let closures = expr.as_variable().and_then(|variable| closures_in.remove(&variable));
            let functions = closures.into_iter().flatten().chain(function);
            for function in functions.filter(|it| seen.insert(*it)) {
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

/// The variable and the closure, if `expr` is `def f = { … }` or `f = { … }`.
fn stored_closure(expr: &Expr) -> Option<(VariableId, FunctionId)> {
    let (ExprKind::Declare(variable, value) | ExprKind::Assign(Place::Variable(variable), value)) =
        &expr.kind
    else {
        return None;
    };
    let ExprKind::Closure(closure) = value.kind else { return None };
    Some((*variable, closure))
}
