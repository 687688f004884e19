//! Puts each top-level variable where the code that uses it can reach it fastest.
//!
//! - A script's variables that functions use move into the interpreter's table, so that the
//!   functions need not capture them. That is valid if none of the functions can outlive a run.
//!   Otherwise a function from one run would see the variables of the next.
//! - A REPL entry borrows the globals that no function uses, and keeps them in its frame as a script
//!   would. That is valid because an entry runs at once, before any other function is compiled.
//!
//! Gain: 5% on `programs/strings`.

use foldhash::HashSet;

use crate::analysis::Environment;
use crate::language::ir::{Definition, Home, Program};

/// Whether scripts compiled later can reach this script's functions and variables. If they cannot,
/// whole-program optimisations are safe.
#[derive(Clone, Copy, PartialEq)]
pub enum LaterScripts {
    /// No script is compiled after this one, as when it is run from the command line.
    None,
    /// Later scripts share this one's globals, through which they may get hold of its functions.
    ShareGlobals,
    /// Later scripts share the globals and can also get this one's result, as with `jactl -g`.
    ReceiveResult,
}

/// Runs the pass, and returns how many top-level variables it has turned into globals.
pub fn run(program: &mut Program, environment: &mut Environment, later: LaterScripts) -> usize {
    let can_functions_escape = match later {
        LaterScripts::None => false,
        LaterScripts::ShareGlobals => {
            program.variables.iter().any(|variable| matches!(variable.home, Home::Global(_)))
        }
        LaterScripts::ReceiveResult => true,
    };
    if can_functions_escape {
        return 0;
    }
    let first = environment.global_count;
    for id in program.functions.iter().flat_map(|function| &function.outer_variables) {
        let variable = &mut program.variables[id.0];
        if variable.home == Home::TopLevel && variable.function.is_none() {
            variable.home = Home::Static(environment.add_nameless_global());
        }
    }
    environment.global_count - first
}

/// Records the globals that the program's functions use. Every program needs this, even if the pass
/// is turned off for it, since a later REPL entry may call its functions.
pub fn note_uses(program: &Program, environment: &mut Environment) {
    let used = program.variables.iter().filter(|it| it.is_used_by_function);
    for index in used.filter_map(|it| it.home.global_index()) {
        environment.used_by_functions.insert_mut(index, ());
    }
}

/// Chooses the globals that a REPL entry borrows, and returns how many there are.
pub fn borrow(program: &mut Program, environment: &Environment) -> usize {
    // The guard of an inlined call looks for its function in the table, so that must stay there.
    let defined: HashSet<Definition> = program.definitions().into_iter().map(|it| it.0).collect();
    let may_be_inlined =
        |it| defined.contains(&it) || environment.small_functions.contains_key(&it);
    let can_be_borrowed = |&index: &usize| {
        !environment.used_by_functions.contains_key(&index)
            && !may_be_inlined(Definition::Global(index))
    };
    let mut indexes: Vec<usize> = program
        .variables
        .iter()
        .filter_map(|it| it.home.global_index())
        .filter(can_be_borrowed)
        .collect();
    indexes.sort_unstable();
    indexes.dedup();
    program.borrowed_globals = indexes;
    program.borrowed_globals.len()
}
