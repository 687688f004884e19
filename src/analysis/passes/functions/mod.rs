//! Makes the targets of calls known before the script runs.
//!
//! - A variable that only ever holds one closure names it, as a function's name does.
//! - A function that captures nothing becomes static. It is made once, when the program is loaded,
//!   and its callers neither capture it nor need a function value to find its code.
//! - The callers of any other small function also capture its variables, so they can inline it.
//! - A REPL entry gets copies of the small functions of earlier ones, to inline (see `earlier`).
//!
//! Gain: 13% on `programs/patterns`.

mod earlier;

use foldhash::{HashMap, HashSet};

use crate::analysis::facts::Captures;
use crate::analysis::{Environment, Role};
use crate::language::ir::{Expr, ExprKind, FunctionId, FunctionKind, Home, Program, VariableId};

/// The largest body of a non-recursive function that is inlined, in expressions of the resolved tree.
pub const LARGEST_INLINED: usize = 48;

/// Runs the pass. Returns the functions that it made static, and the variables that name them.
pub fn run(
    program: &mut Program,
    environment: &mut Environment,
    role: Role,
) -> Vec<(VariableId, FunctionId)> {
    if role == Role::Prompt {
        earlier::run(program, environment);
    }
    name_closures(program);
    // Code from `eval` gets no static functions. They are never freed, and a script may call `eval`
    // any number of times.
    let statics = if matches!(role, Role::Eval { .. }) { Vec::new() } else { find_static(program) };
    for &(name, _) in &statics {
        program[name].home = Home::Static(environment.add_nameless_global());
    }
    share_captures_with_callers(program);
    statics
}

fn name_closures(program: &mut Program) {
    let declared = |expr: &Expr| match &expr.kind {
        ExprKind::Declare(name, value) if let ExprKind::Closure(id) = value.kind => {
            Some((*name, id))
        }
        _ => None,
    };
    for (name, closure) in program.expressions().filter_map(declared).collect::<Vec<_>>() {
        if !program[name].is_reassigned && !matches!(program[name].home, Home::Global(_)) {
            program[name].function = Some(closure);
        }
    }
}

/// Finds the functions that can be static, meaning created once at load time: those that capture
/// nothing except other static functions.
fn find_static(program: &Program) -> Vec<(VariableId, FunctionId)> {
    let used_as_values: HashSet<_> = program.expressions().filter_map(Expr::as_variable).collect();
    let candidate = |name: VariableId| {
        let function = program[name].function?;
        let is_eligible = match program[name].home {
            // A local function is a new object each time its declaration runs, which `===` can
            // observe. So it can be static only if it is just called, and never used as a value.
            Home::Local(_) => {
                program[function].kind == FunctionKind::Named && !used_as_values.contains(&name)
            }
            home => !matches!(home, Home::Global(_)),
        };
        is_eligible.then_some((name, function))
    };
    let mut candidates: Vec<_> = program.variable_ids().filter_map(candidate).collect();

    let captures = Captures::of(program, &HashSet::default());
    let mut captured_by: HashMap<VariableId, Vec<VariableId>> = HashMap::default();
    for &(name, function) in &candidates {
        captures.by(function).iter().for_each(|&it| captured_by.entry(it).or_default().push(name));
    }
    let mut pending: Vec<_> =
        captured_by.keys().copied().filter(|&it| candidate(it).is_none()).collect();
    let mut rejected = HashSet::default();
    while let Some(variable) = pending.pop() {
        let users = captured_by.remove(&variable).unwrap_or_default();
        pending.extend(users.into_iter().filter(|&user| rejected.insert(user)));
    }
    candidates.retain(|(name, _)| !rejected.contains(name));
    candidates
}

/// Makes each function that refers to a small function also capture that one's free variables, as
/// in lambda lifting, so that the small function can be inlined there. This is valid because a
/// function's free variables are in scope wherever its name is.
fn share_captures_with_callers(program: &mut Program) {
    let lifted = |name: VariableId| {
        let function = &program[program[name].function?];
        let is_small = !function.body.is_larger_than(LARGEST_INLINED);
        is_small.then(|| (name, function.outer_variables.clone()))
    };
    let lifted: HashMap<_, _> = program.variable_ids().filter_map(lifted).collect();
    for function in &mut program.functions {
        let added = function.outer_variables.iter().filter_map(|name| lifted.get(name));
        let added: Vec<VariableId> = added.flatten().copied().collect();
        function.outer_variables.extend(added);
    }
}
