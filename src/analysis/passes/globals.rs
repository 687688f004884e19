//! Moves the top-level variables that functions use into the interpreter's table, so that the
//! functions need not capture them.
//!
//! Valid if none of the program's functions can outlive a run. Otherwise a function from one run
//! would see the variables of the next.
//!
//! Gain: 5% on `programs/strings`.

use crate::analysis::Environment;
use crate::language::ir::{Home, Program};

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
