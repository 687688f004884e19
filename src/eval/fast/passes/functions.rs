//! Makes the targets of calls known before the script runs.
//!
//! - A variable that only ever holds one closure names it, as a function's name does.
//! - A function that captures nothing becomes static. It is made once, when the program is loaded,
//!   and its callers neither capture it nor need a function value to find its code.
//! - The callers of any other small function also capture its variables, so they can inline it.
//!
//! Gain: 11% on `programs/patterns`.

use foldhash::{HashMap, HashSet};

use crate::analysis::Role;
use crate::analysis::facts::Captures;
use crate::eval::fast::inline_limits::LARGEST_INLINED;
use crate::eval::fast::prelude::*;
use crate::eval::fast::rules::callbacks;
use crate::eval::machine::Interpreter;
use crate::language::ir::FunctionKind;

/// Runs the pass. Returns the functions that it made static, keyed by the variables that name them,
/// each with the index that it will have in `Interpreter::functions`.
pub fn run(
    program: &mut Program,
    interpreter: &mut Interpreter,
    role: Role,
) -> HashMap<VariableId, (FunctionId, usize)> {
    name_closures(program);
    // Code from `eval` gets no static functions. They are never freed, and a script may call `eval`
    // any number of times.
    let statics = if matches!(role, Role::Eval { .. }) { Vec::new() } else { find_static(program) };
    for &(name, _) in &statics {
        program[name].home = Home::Static(interpreter.environment.add_nameless_global());
    }
    share_captures_with_callers(program);
    let positions = statics.into_iter().zip(interpreter.functions.len()..);
    positions.map(|((name, function), position)| (name, (function, position))).collect()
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

/// Lowers the declaration of a static function to a no-op, since it is created at load time.
pub fn skip_declaration(lowerer: &mut Lowerer, expr: &Expr) -> Option<Operand> {
    let (ExprKind::Declare(name, _) | ExprKind::Assign(Place::Variable(name), _)) = &expr.kind
    else {
        return None;
    };
    lowerer.substitutes.static_functions.contains_key(name).then_some(Operand::NULL)
}

/// Lowers the static functions (those that capture nothing). Appends their code to `routines`, and
/// stores a function value for each in the global reserved for it.
pub fn load(lowerer: &mut Lowerer, routines: &mut Vec<Rc<Routine>>, globals: &mut [Value]) {
    let mut all: Vec<_> = lowerer.substitutes.static_functions.clone().into_iter().collect();
    all.sort_by_key(|(_, (_, position))| *position);
    for (name, (function, _)) in all {
        let routine = Rc::new(lowerer.routine(function));
        if let Home::Static(index) = lowerer.program[name].home {
            globals[index] = Function::new(callbacks::code(&routine), Box::default()).into();
        }
        routines.push(routine);
    }
}
