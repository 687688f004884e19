//! Works out which variables each function must capture from the functions that enclose it.
//!
//! In `def f(n) { return { { n } } }` only the innermost closure mentions `n`, but the middle one
//! must capture it too, in order to pass it on.

use foldhash::{HashMap, HashSet};

use crate::language::ir::{FunctionId, Home, Program, VariableId};

#[derive(Default)]
pub struct Captures {
    by_function: HashMap<FunctionId, Vec<VariableId>>,
    /// The named functions that mention themselves. Each receives itself as a hidden argument,
    /// since capturing itself would make a reference cycle.
    own_names: HashMap<FunctionId, VariableId>,
    sharing: HashMap<VariableId, Sharing>,
}

/// How a variable that is both captured and reassigned is shared with closures.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sharing {
    /// Only closures passed straight to built-ins capture it, as with `sum` in
    /// `list.each{ sum += it }`. Those rarely escape, so the variable's shared cell can be
    /// allocated lazily.
    WithCallbacks,
    WithClosures,
}

impl Captures {
    pub fn of(program: &Program, callbacks: &HashSet<FunctionId>) -> Self {
        let mut captures = Self::default();
        for user in program.function_ids() {
            for &variable in &program[user].outer_variables {
                captures.hand_down(variable, user, program, callbacks);
            }
        }
        captures
    }

    /// Makes `user` capture the variable, along with every enclosing function inside the one that
    /// declares it, so that each can pass it on to the next.
    fn hand_down(
        &mut self,
        variable: VariableId,
        user: FunctionId,
        program: &Program,
        callbacks: &HashSet<FunctionId>,
    ) {
        let owner = match program[variable].home {
            Home::Local(owner) => owner,
            Home::TopLevel => FunctionId::MAIN,
            Home::Static(_) | Home::Global(_) => return,
        };
        let mut sharing = None;
        for function in program.enclosing(user).take_while(|&function| function != owner) {
            if program[variable].function == Some(function) {
                self.own_names.insert(function, variable);
                return;
            }
            let captured = self.by_function.entry(function).or_default();
            if !captured.contains(&variable) {
                captured.push(variable);
            }
            sharing = sharing.max(Some(match callbacks.contains(&function) {
                true => Sharing::WithCallbacks,
                false => Sharing::WithClosures,
            }));
        }
        if let Some(sharing) = sharing.filter(|_| program[variable].is_reassigned) {
            self.sharing.entry(variable).and_modify(|it| *it = sharing.max(*it)).or_insert(sharing);
        }
    }

    pub fn by(&self, function: FunctionId) -> &[VariableId] {
        self.by_function.get(&function).map_or(&[], Vec::as_slice)
    }

    pub fn own_name(&self, function: FunctionId) -> Option<VariableId> {
        self.own_names.get(&function).copied()
    }

    /// How closures share the variable. `None` if it is not both captured and reassigned, so that
    /// any closure can simply copy its value.
    pub fn sharing(&self, variable: VariableId) -> Option<Sharing> {
        self.sharing.get(&variable).copied()
    }

    /// Whether `closure` captures the shared cell that holds the variable, rather than a copy of
    /// its value. A function's own name is always a plain value inside that function.
    pub fn is_cell_for(
        &self,
        variable: VariableId,
        closure: FunctionId,
        program: &Program,
    ) -> bool {
        let names = |function: FunctionId| program[variable].function == Some(function);
        self.sharing(variable).is_some() && !program.enclosing(closure).any(names)
    }
}
