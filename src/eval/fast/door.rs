//! The one way in to the fast paths, which `--no-fast-paths` closes.

use std::mem;
use std::rc::Rc;

use super::context::{FastPaths, Lowerer};
use super::known_methods::KnownMethods;
use super::rules::*;
use crate::analysis::Role;
use crate::eval::lower::Substitutes;
use crate::eval::machine::{Interpreter, Routine};
use crate::eval::operand::Operand;
use crate::eval::switches::{Sequel, Switches};
use crate::language::ir::{Expr, FunctionId, Home, Program};
use crate::runtime::value::Value;

type Rule<Subject> = fn(&mut Lowerer, Subject) -> Option<Operand>;
type ExprRule = fn(&mut Lowerer, &Expr) -> Option<Operand>;

/// The first rule that gives a node for an expression wins, so the narrower ones come first.
const EXPRESSION_RULES: &[(&str, ExprRule)] = &[
    ("last_uses", last_uses::rule),
    ("arithmetic", arithmetic::rule),
    ("comparisons", comparisons::rule),
    ("conversions", conversions::rule),
    ("static_functions", static_functions::rule),
    ("choices", choices::rule),
    ("reads", reads::rule),
    ("bare_stores", bare_stores::rule),
    ("stores", stores::rule),
    ("updates", updates::rule),
    ("records", records::rule),
    ("instances", instances::rule),
    ("switches", switches::rule),
    ("patterns", patterns::rule),
    ("blocks", blocks::rule),
    ("branches", branches::rule),
    ("counted_loops", counted_loops::rule),
    ("ranges", ranges::rule),
    ("loops", loops::rule),
    ("inlining", inlining::rule),
    ("known_calls", known_calls::rule),
    ("pipelines", pipelines::rule),
    ("in_frame", in_frame::rule),
    ("closures", closures::rule),
    ("extremes", extremes::rule),
    ("intrinsics", intrinsics::rule),
    ("methods", methods::rule),
    ("regexes", regexes::rule),
];

const BODY_RULES: &[(&str, Rule<FunctionId>)] = &[("memo", memo::rule), ("returns", returns::rule)];

impl Substitutes for FastPaths {
    fn expr(lowerer: &mut Lowerer, expr: &Expr) -> Option<Operand> {
        EXPRESSION_RULES
            .iter()
            .find_map(|&(name, rule)| attempt(lowerer, name, |it| rule(it, expr)))
    }

    fn body(lowerer: &mut Lowerer, function: FunctionId) -> Option<Operand> {
        BODY_RULES.iter().find_map(|&(name, rule)| attempt(lowerer, name, |it| rule(it, function)))
    }
}

fn attempt(
    lowerer: &mut Lowerer,
    name: &'static str,
    rule: impl FnOnce(&mut Lowerer) -> Option<Operand>,
) -> Option<Operand> {
    let node = lowerer.substitutes.is_on(name).then(|| rule(lowerer))??;
    lowerer.substitutes.count_uses(name, 1);
    Some(node)
}

impl FastPaths {
    /// Applies the rules that look at a whole program. Some of them move its variables.
    pub fn prepare(
        program: &mut Program,
        interpreter: &mut Interpreter,
        role: Role,
        sequel: Sequel,
    ) -> Self {
        let mut this = Self::default();
        this.switches = mem::take(&mut interpreter.switches);
        this.is_debugged = interpreter.environment.is_debugged;
        this.first_own_global = interpreter.environment.global_count;
        if this.switches.uses.is_empty() {
            let names =
                EXPRESSION_RULES.iter().map(|it| it.0).chain(BODY_RULES.iter().map(|it| it.0));
            this.switches.uses = names.chain(["top_level"]).map(|name| (name, 0)).collect();
        }
        let is_alone = is_alone(program, sequel);
        if this.is_on("in_frame") && is_alone && !interpreter.may_eval {
            this.in_frame = in_frame::prepare(program, &interpreter.environment);
        }
        if this.is_on("top_level") && is_alone {
            this.count_uses("top_level", top_level::prepare(program, &mut interpreter.environment));
        }
        // The interpreter's tables never shrink, and `eval` may compile without end.
        if this.is_on("static_functions") && !matches!(role, Role::Eval { .. }) {
            this.static_functions = static_functions::prepare(program, interpreter);
        }
        let is_last = sequel == Sequel::None && !interpreter.may_eval;
        this.known_methods = KnownMethods::of(program, &interpreter.environment, is_last);
        this.first_types = conversions::prepare(program);
        this.last_uses = last_uses::prepare(program);
        this.class_bodies = program.classes.iter().map(|it| it.class.id()).zip(0..).collect();
        this
    }

    /// Lowers what the plain walk of the program did not come by, and gives the switches back.
    pub fn finish(
        mut lowerer: Lowerer,
        functions: &mut Vec<Rc<Routine>>,
        globals: &mut [Value],
    ) -> Switches {
        static_functions::load(&mut lowerer, functions, globals);
        lowerer.substitutes.switches
    }
}

/// Whether no later script can call one of the program's functions, or hand it an instance.
fn is_alone(program: &Program, sequel: Sequel) -> bool {
    match sequel {
        Sequel::None => true,
        Sequel::SharesGlobals => {
            !program.variables.iter().any(|it| matches!(it.home, Home::Global(_)))
        }
        Sequel::GetsResult => false,
    }
}
