//! Connects the fast paths to the lowerer: which passes run, and which rule gets each expression.

use super::context::FastPaths;
use super::prelude::*;
use super::rules::*;
use crate::analysis::Role;
use crate::analysis::passes::globals::{self, LaterScripts};
use crate::analysis::passes::{functions, regexes};
use crate::eval::lower::Substitutes;
use crate::eval::machine::Interpreter;
use crate::eval::options::Options;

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
        Declare(..) => &[(Functions, skip_declaration)],
        Assign(..) => &[(Functions, skip_declaration), (Stores, stores::rule)],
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
        rules.find_map(|&(path, rule)| try_rule(lowerer, path, |lowerer| rule(lowerer, expr)))
    }

    fn body(lowerer: &mut Lowerer, function: FunctionId) -> Option<Operand> {
        let body = &lowerer.program[function].body;
        try_rule(lowerer, FastPath::Memo, |lowerer| memo::rule(lowerer, function))
            .or_else(|| try_rule(lowerer, FastPath::Blocks, |it| Some(blocks::result(it, body))))
    }
}

fn try_rule(
    lowerer: &mut Lowerer,
    path: FastPath,
    rule: impl FnOnce(&mut Lowerer) -> Option<Operand>,
) -> Option<Operand> {
    let node = lowerer.substitutes.is_on(path).then(|| rule(lowerer))??;
    lowerer.substitutes.count_sites(path, 1);
    Some(node)
}

/// Lowers the declaration of a static function to a no-op, since it is created at load time.
fn skip_declaration(lowerer: &mut Lowerer, expr: &Expr) -> Option<Operand> {
    lowerer.substitutes.declares_static(expr).then_some(Operand::NULL)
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
            let mut moved = globals::run(program, &mut interpreter.environment, later);
            // If the entry can reach a stop point, the debugger must find the globals in place.
            if role == Role::Prompt && interpreter.debug.points.is_empty() {
                moved += globals::borrow(program, &interpreter.environment);
            }
            this.count_sites(FastPath::Globals, moved);
        }
        if this.is_on(FastPath::Functions) {
            let statics = functions::run(program, &mut interpreter.environment, role);
            this.count_sites(FastPath::Functions, statics.len());
            for ((name, function), index) in statics.into_iter().zip(interpreter.functions.len()..)
            {
                this.static_functions.insert(name, (function, index));
            }
        }
        this
    }

    /// Lowers the static functions (those that capture nothing), whose declarations were skipped
    /// when the program was lowered. Returns the options that `prepare` took from the interpreter.
    pub fn finish(
        mut lowerer: Lowerer,
        routines: &mut Vec<Rc<Routine>>,
        globals: &mut [Value],
    ) -> Options {
        let mut all = Vec::from_iter(lowerer.substitutes.static_functions.clone());
        all.sort_by_cached_key(|(_, (_, index))| *index);
        for (name, (function, _)) in all {
            let routine = Rc::new(lowerer.routine(function));
            if let Home::Static(index) = lowerer.program[name].home {
                globals[index] = callbacks::code(&routine).with_captures(Box::default());
            }
            routines.push(routine);
        }
        lowerer.substitutes.options
    }
}
