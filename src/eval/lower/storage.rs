//! Decides, for a whole program, which functions get frames and where each variable lives.
//!
//! Plainly, every function is a closure with a frame, which copies the variables that it captures,
//! or shares them in cells if they are ever reassigned. Three rules spare most code that cost.

use foldhash::{HashMap, HashSet};

use crate::analysis::{Environment, Role};
use crate::eval::interpreter::{Interpreter, World};
use crate::language::ir::{ExprKind, FunctionId, FunctionKind, Home, Program, VariableId};
use crate::runtime::builtins::{self, Receiver};

#[derive(Default)]
pub(super) struct Plan {
    /// The closures that run in the frame where they are written.
    in_frame: HashSet<FunctionId>,
    /// The top-level variables that live in the interpreter's table, and where.
    pub globals: HashMap<VariableId, usize>,
    /// The named functions that capture nothing, in the order of the interpreter's table.
    pub static_functions: Vec<FunctionId>,
    static_positions: HashMap<FunctionId, usize>,
    captures: HashMap<FunctionId, Vec<VariableId>>,
    /// The named functions that mention themselves, and are not static.
    own_names: HashMap<FunctionId, VariableId>,
    shared: HashSet<VariableId>,
}

impl Plan {
    pub fn new(interpreter: &Interpreter, program: &Program, role: Role, world: World) -> Self {
        let mut plan = Self::default();
        let mut statics: HashSet<FunctionId> = HashSet::default();
        if interpreter.has_fast_paths {
            let is_reachable = is_reachable_later(program, world);
            if !is_reachable {
                plan.in_frame = callbacks_in_frame(program, &interpreter.environment);
            }
            // The tables never shrink, and `eval` may compile without end.
            if !matches!(role, Role::Eval { .. }) {
                if !is_reachable {
                    plan.make_top_level_global(program, interpreter.environment.global_count);
                }
                statics =
                    program.variables.iter().filter_map(|variable| variable.function).collect();
            }
        }
        // Rule: a named function that captures nothing is called directly, with no closure value.
        // All are presumed so; one that captures may then be captured in turn by its callers.
        loop {
            plan.find_captures(program, &statics);
            let count = statics.len();
            statics.retain(|function| !plan.captures.contains_key(function));
            if statics.len() == count {
                break;
            }
        }
        plan.static_functions =
            ids(program).filter(|function| statics.contains(function)).collect();
        plan.static_positions =
            plan.static_functions.iter().copied().zip(interpreter.functions.len()..).collect();
        plan
    }

    /// Rule: a top-level variable that functions use lives in the interpreter's table, so that
    /// they need not capture it. Valid if no function outlives its run, which makes it only once.
    fn make_top_level_global(&mut self, program: &Program, first_free: usize) {
        for function in ids(program) {
            for &variable in &program[function].outer_variables {
                let is_data = program[variable].home == Home::TopLevel
                    && program[variable].function.is_none();
                if is_data && self.frame_of(function, program) != FunctionId::MAIN {
                    let next = first_free + self.globals.len();
                    self.globals.entry(variable).or_insert(next);
                }
            }
        }
    }

    fn find_captures(&mut self, program: &Program, statics: &HashSet<FunctionId>) {
        self.captures.clear();
        self.own_names.clear();
        self.shared.clear();
        for function in ids(program) {
            for &variable in &program[function].outer_variables {
                let is_static = program[variable].function.is_some_and(|it| statics.contains(&it));
                if !is_static && !self.globals.contains_key(&variable) {
                    self.capture(variable, function, program);
                }
            }
        }
    }

    /// Hands a variable down through every frame between its owner and its user.
    fn capture(&mut self, variable: VariableId, user: FunctionId, program: &Program) {
        let owner = match program[variable].home {
            Home::Local(owner) => self.frame_of(owner, program),
            Home::TopLevel | Home::Global(_) => FunctionId::MAIN,
        };
        let mut frame = self.frame_of(user, program);
        let mut path: Vec<FunctionId> = Vec::new();
        while frame != owner && program[variable].function != Some(frame) {
            path.push(frame);
            frame = program[frame].parent.map_or(owner, |parent| self.frame_of(parent, program));
        }
        if frame != owner {
            // A function gets itself as an argument, so that recursion makes no cycle.
            self.own_names.insert(frame, variable);
        } else if !path.is_empty() && program[variable].is_reassigned {
            self.shared.insert(variable);
        }
        for frame in path {
            let captures = self.captures.entry(frame).or_default();
            if !captures.contains(&variable) {
                captures.push(variable);
            }
        }
    }

    /// The function in whose frame this one runs.
    fn frame_of(&self, function: FunctionId, program: &Program) -> FunctionId {
        let mut outwards = std::iter::successors(Some(function), |&it| program[it].parent);
        outwards.find(|it| !self.runs_in_frame(*it)).unwrap_or(FunctionId::MAIN)
    }

    pub fn runs_in_frame(&self, function: FunctionId) -> bool {
        self.in_frame.contains(&function)
    }

    /// The position in the interpreter's table of the function that a variable names, if it has one.
    pub fn static_position(&self, variable: VariableId, program: &Program) -> Option<usize> {
        self.static_positions.get(&program[variable].function?).copied()
    }

    pub fn captures(&self, function: FunctionId) -> &[VariableId] {
        self.captures.get(&function).map_or(&[], Vec::as_slice)
    }

    pub fn own_name(&self, function: FunctionId) -> Option<VariableId> {
        self.own_names.get(&function).copied()
    }

    pub fn is_shared(&self, variable: VariableId) -> bool {
        self.shared.contains(&variable)
    }

    /// Whether a closure captures the variable's cell. Inside a function, its name is never one.
    pub fn is_shared_for(
        &self,
        variable: VariableId,
        closure: FunctionId,
        program: &Program,
    ) -> bool {
        let mut outwards = std::iter::successors(Some(closure), |&it| program[it].parent);
        self.is_shared(variable) && !outwards.any(|it| program[variable].function == Some(it))
    }
}

fn ids(program: &Program) -> impl Iterator<Item = FunctionId> {
    (0..program.functions.len()).map(FunctionId)
}

/// Whether the program shares a variable with later runs, through which either can reach the other.
fn is_reachable_later(program: &Program, world: World) -> bool {
    world == World::Open && program.variables.iter().any(|it| matches!(it.home, Home::Global(_)))
}

/// Rule: a closure written as the argument of `each`, `map` or the like runs in its writer's frame.
/// Valid if only a collection's built-in can receive it, since those call it and keep nothing:
/// no class may have a member of that name, now or, as far as this code can meet it, later.
fn callbacks_in_frame(program: &Program, environment: &Environment) -> HashSet<FunctionId> {
    let uses_eval = || {
        program
            .functions
            .iter()
            .any(|it| it.body.contains(&|expr| matches!(expr.kind, ExprKind::Eval { .. })))
    };
    let takes_arguments = !program[FunctionId::MAIN].params.is_empty();
    if takes_arguments || uses_eval() {
        return HashSet::default();
    }
    let only_calls = |name: &str| {
        let mut rows = builtins::methods_named(name).peekable();
        rows.peek().is_some()
            && rows.all(|builtin| builtin.on == Receiver::Iterable)
            && environment.classes().all(|class| class.member(name).is_none())
    };
    ids(program)
        .filter(|&id| matches!(&program[id].kind, FunctionKind::Callback(name) if only_calls(name)))
        .collect()
}
