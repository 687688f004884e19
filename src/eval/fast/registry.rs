//! Connects the fast paths to the lowerer: which passes run, and which rule gets each expression.

use super::context::FastPaths;
use super::passes::{functions, globals, regexes};
use super::prelude::*;
use super::rules::*;
use crate::analysis::Role;
use crate::eval::lower::Substitutes;
use crate::eval::machine::Interpreter;
use crate::eval::options::{LaterScripts, Options};

/// A fast path, and the function that tries to build its node for an expression. If the fast path
/// does not apply, the function must return `None` without having lowered anything.
type Rule = (FastPath, fn(&mut Lowerer, &Expr) -> Option<Operand>);

/// The rules for a kind of expression, in the order in which they are tried.
fn rules_for(kind: &ExprKind) -> &'static [Rule] {
    use ExprKind::*;
    use FastPath::*;

    match kind {
        Literal(_) | List(_) | Map(_) | New(..) => &[(Constructors, constructors::rule)],
        Binary(..) | Unary(..) => &[(Appends, appends::rule), (Arithmetic, arithmetic::rule)],
        AddText(..) | Template(_) => &[(Appends, appends::rule)],
        Relation(..) => &[(Comparisons, comparisons::rule)],
        Convert(..) => &[(Conversions, conversions::rule)],
        Read(_) | ReadOrCreate(..) => &[(Choices, choices::rule), (Reads, reads::rule)],
        Declare(..) => &[(Functions, functions::skip_declaration)],
        Assign(..) => &[(Functions, functions::skip_declaration), (Stores, stores::rule)],
        Update(_) => &[(Updates, updates::rule)],
        Block(_) | If(..) | And(..) | Or(..) | Not(_) => &[(Blocks, blocks::rule)],
        Switch(_) | Matches(..) => &[(Switches, switches::rule)],
        Loop(_) | ForEach(_) => &[(Loops, loops::rule)],
        Call(..) | CallKnown { .. } => &[(Inlining, inlining::rule), (Calls, calls::rule)],
        Closure(_) => &[(Calls, calls::rule)],
        CallBuiltin(..) => &[(Intrinsics, intrinsics::rule), (Calls, calls::rule)],
        CallMethod(_) => &[
            (Pipelines, pipelines::rule),
            (Inlining, inlining::rule),
            (Intrinsics, intrinsics::rule),
            (Methods, methods::rule),
        ],
        _ => &[],
    }
}

impl Substitutes for FastPaths {
    fn expr(lowerer: &mut Lowerer, expr: &Expr) -> Option<Operand> {
        let mut rules = rules_for(&expr.kind).iter();
        rules.find_map(|&(path, rule)| attempt(lowerer, path, |lowerer| rule(lowerer, expr)))
    }

    fn body(lowerer: &mut Lowerer, function: FunctionId) -> Option<Operand> {
        let body = &lowerer.program[function].body;
        attempt(lowerer, FastPath::Memo, |lowerer| memo::rule(lowerer, function))
            .or_else(|| attempt(lowerer, FastPath::Blocks, |it| Some(blocks::result(it, body))))
    }
}

fn attempt(
    lowerer: &mut Lowerer,
    path: FastPath,
    rule: impl FnOnce(&mut Lowerer) -> Option<Operand>,
) -> Option<Operand> {
    let node = lowerer.substitutes.is_on(path).then(|| rule(lowerer))??;
    lowerer.substitutes.count_sites(path, 1);
    Some(node)
}

impl FastPaths {
    /// Runs the passes over a program that is about to be lowered.
    pub fn prepare(
        program: &mut Program,
        interpreter: &mut Interpreter,
        role: Role,
        later: LaterScripts,
    ) -> Self {
        let mut this = Self::default();
        this.options = mem::take(&mut interpreter.options);
        this.is_debugged = interpreter.environment.is_debugged;
        if this.is_on(FastPath::Regexes) {
            this.count_sites(FastPath::Regexes, regexes::run(program));
        }
        if this.is_on(FastPath::Globals) {
            let moved = globals::run(program, &mut interpreter.environment, later);
            this.count_sites(FastPath::Globals, moved);
        }
        if this.is_on(FastPath::Functions) {
            this.static_functions = functions::run(program, interpreter, role);
        }
        constructors::note_defaults(program);
        this
    }

    /// Lowers the static functions (those that capture nothing), whose declarations were skipped
    /// when the program was lowered. Returns the options that `prepare` took from the interpreter.
    pub fn finish(
        mut lowerer: Lowerer,
        routines: &mut Vec<Rc<Routine>>,
        globals: &mut [Value],
    ) -> Options {
        functions::load(&mut lowerer, routines, globals);
        lowerer.substitutes.options
    }
}
