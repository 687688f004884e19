//! Works out which variables each function must take from those that enclose it.
//!
//! In `def f(n) { return { { n } } }` only the innermost closure mentions `n`, but the one in the
//! middle must capture it too, in order to hand it on.

use foldhash::{HashMap, HashSet};

use crate::language::ir::{FunctionId, Home, Program, VariableId};

#[derive(Default)]
pub struct Captures {
    by_function: HashMap<FunctionId, Vec<VariableId>>,
    /// The named functions that mention themselves. Each is handed itself when it is called,
    /// since to capture itself would make a cycle.
    own_names: HashMap<FunctionId, VariableId>,
    /// The variables that are both captured and reassigned, and so live in cells.
    shared: HashSet<VariableId>,
}

impl Captures {
    pub fn of(program: &Program) -> Self {
        let mut captures = Self::default();
        for user in program.function_ids() {
            for &variable in &program[user].outer_variables {
                captures.hand_down(variable, user, program);
            }
        }
        captures
    }

    /// Makes every function between the variable's owner and its user capture it.
    fn hand_down(&mut self, variable: VariableId, user: FunctionId, program: &Program) {
        let owner = match program[variable].home {
            Home::Local(owner) => owner,
            Home::TopLevel => FunctionId::MAIN,
            Home::Global(_) => return,
        };
        for function in program.enclosing(user).take_while(|&function| function != owner) {
            if program[variable].function == Some(function) {
                self.own_names.insert(function, variable);
                return;
            }
            let captured = self.by_function.entry(function).or_default();
            if !captured.contains(&variable) {
                captured.push(variable);
            }
        }
        if user != owner && program[variable].is_reassigned {
            self.shared.insert(variable);
        }
    }

    pub fn by(&self, function: FunctionId) -> &[VariableId] {
        self.by_function.get(&function).map_or(&[], Vec::as_slice)
    }

    pub fn own_name(&self, function: FunctionId) -> Option<VariableId> {
        self.own_names.get(&function).copied()
    }

    pub fn is_shared(&self, variable: VariableId) -> bool {
        self.shared.contains(&variable)
    }

    /// Whether what `closure` captures is the variable's cell. Inside a function, its own name
    /// never is.
    pub fn is_cell_for(
        &self,
        variable: VariableId,
        closure: FunctionId,
        program: &Program,
    ) -> bool {
        let names = |function: FunctionId| program[variable].function == Some(function);
        self.is_shared(variable) && !program.enclosing(closure).any(names)
    }
}
