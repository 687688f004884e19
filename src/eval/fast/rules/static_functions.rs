//! A named function that captures nothing is made once, when its program is loaded. Its callers
//! then need not capture it, and can find its code without a value.
//!
//! Valid since all the values that its declaration would make do the same.
//!
//! Gain: 41% on `fib`.

use std::rc::Rc;

use foldhash::HashMap;

use super::closures;
use crate::eval::fast::context::Lowerer;
use crate::eval::lower::Captures;
use crate::eval::machine::{Interpreter, Routine};
use crate::eval::operand::Operand;
use crate::language::ir::{Expr, ExprKind, FunctionId, Home, Place, Program, VariableId};
use crate::runtime::value::{Function, Value};

/// Moves the names of such functions to the interpreter's globals, and gives each a position.
pub fn prepare(
    program: &mut Program,
    interpreter: &mut Interpreter,
) -> HashMap<VariableId, (FunctionId, usize)> {
    let named = program
        .variables
        .iter()
        .enumerate()
        .filter_map(|(id, variable)| Some((VariableId(id), variable.function?, variable.home)));
    let mut named: Vec<_> = named.filter(|(.., home)| !matches!(home, Home::Global(_))).collect();
    // All are presumed so. One that captures must then be captured in turn by its callers.
    named.iter().for_each(|(name, ..)| program.variables[name.0].home = Home::Global(0));
    loop {
        let (captures, count) = (Captures::of(program), named.len());
        for (name, _, home) in named.extract_if(.., |it| !captures.by(it.1).is_empty()) {
            program.variables[name.0].home = home;
        }
        if named.len() == count {
            break;
        }
    }
    let positions = named.into_iter().zip(interpreter.functions.len()..);
    positions
        .map(|((name, function, _), position)| {
            let home = Home::Global(interpreter.environment.add_nameless_global());
            program.variables[name.0].home = home;
            (name, (function, position))
        })
        .collect()
}

/// Its declaration has nothing left to do.
pub fn rule(lowerer: &mut Lowerer, expr: &Expr) -> Option<Operand> {
    let (ExprKind::Declare(name, _) | ExprKind::Assign(Place::Variable(name), _)) = &expr.kind
    else {
        return None;
    };
    lowerer.substitutes.static_functions.contains_key(name).then_some(Operand::NULL)
}

pub fn load(lowerer: &mut Lowerer, functions: &mut Vec<Rc<Routine>>, globals: &mut [Value]) {
    let mut all: Vec<_> = lowerer.substitutes.static_functions.clone().into_iter().collect();
    all.sort_by_key(|(_, (_, position))| *position);
    for (name, (function, _)) in all {
        let routine = Rc::new(lowerer.routine(function));
        if let Home::Global(index) = lowerer.program[name].home {
            globals[index] = Function::new(closures::code(&routine), Box::default()).into();
        }
        functions.push(routine);
    }
}
