//! Infers the types of untyped code, for warnings, hover and completion.
//!
//! This pass starts from the proven [`Facts`] and adds what is useful but cannot be relied on when
//! the script runs: the items of lists, the entries of maps, the parameters of closures and the
//! results of functions. `eval` cannot see this module, so nothing here changes what a script does.
//!
//! Start with `shape.rs`, which defines what is inferred. `walk.rs` computes a shape for each
//! expression, `calls.rs` for each call, and `places.rs` tracks what is stored in variables.

mod calls;
mod places;
mod shape;
mod walk;

use foldhash::{HashMap, HashSet};

use self::shape::Contents;
pub use self::shape::Shape;
use super::environment::Environment;
use super::facts::Facts;
use crate::java::text::Str;
use crate::language::ir::{ClassBody, Expr, FunctionId, FunctionKind, Home, Program, VariableId};
use crate::language::source::Span;
use crate::language::types::ClassId;
use crate::runtime::value::Value;

/// A loop or a function can use a value before the walk has seen where it comes from. The second
/// walk starts with all that the first one learned, and further walks add very little.
const WALKS: usize = 2;

/// The result of the pass.
#[derive(Default)]
pub struct Shapes<'a> {
    /// Every `owner.name` and `owner['name']` in the program.
    pub members: Vec<MemberUse<'a>>,
    /// Every string literal, since any of them may become the key of a map.
    pub literals: HashSet<&'a str>,
    /// Whether a value may come from outside the program: from `eval`, a host or an earlier script.
    pub has_outside_values: bool,
    /// Whether a function is used as a value that could end up in a map.
    has_escaping_function: bool,
    /// Whether a map may get a key that the program does not spell out.
    has_computed_key: bool,
    variables: HashMap<Slot, Shape>,
}

/// One place where a member is named.
pub struct MemberUse<'a> {
    /// The function that the use is written in.
    pub function: FunctionId,
    pub owner: &'a Expr,
    pub owner_shape: Shape,
    pub name: &'a Str,
    pub span: Span,
    pub kind: UseKind,
}

#[derive(Clone, Copy, PartialEq)]
pub enum UseKind {
    Call,
    /// A read after a dot, which fails if the owner has no such member.
    Read,
    /// A store, an index, or a read whose failure the script expects, as in `??owner.name`.
    Other,
}

/// Identifies a variable. Each mention of a global has its own [`VariableId`], so a global is
/// identified by its position in the engine's table.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Slot {
    Local(VariableId),
    Global(usize),
}

impl Slot {
    fn of(program: &Program, variable: VariableId) -> Self {
        match program[variable].home {
            Home::Global(position) => Self::Global(position),
            Home::Local(_) | Home::TopLevel | Home::Static(_) => Self::Local(variable),
        }
    }
}

/// The state of the pass.
struct Inference<'a> {
    program: &'a Program,
    environment: &'a Environment,
    facts: Facts<'a>,
    classes: HashMap<ClassId, &'a ClassBody>,
    /// The name of every method that the program's classes declare.
    method_names: HashSet<&'a str>,
    /// The current values of the engine's globals.
    globals: &'a [Value],
    found: Shapes<'a>,
    /// The variables whose type the script tests. Code under such a test may expect another type.
    tested: HashSet<Slot>,
    /// The shape of each function's result, by id.
    results: Vec<Shape>,
    /// Whether the current walk has entered each function, by id.
    is_walked: Vec<bool>,
    function: FunctionId,
    /// The values of the `return`s seen so far in the current function.
    returned: Shape,
    /// Whether the current expression is under `??` or on the right of `?=`.
    is_null_safe: bool,
}

impl<'a> Shapes<'a> {
    pub fn infer(program: &'a Program, environment: &'a Environment, globals: &'a [Value]) -> Self {
        let methods_of = |body: &'a ClassBody| {
            body.methods.iter().map(|(position, _)| body.class.methods[*position].name.as_str())
        };
        let mut inference = Inference {
            program,
            environment,
            facts: Facts::of(program, environment),
            classes: program.classes.iter().map(|body| (body.class.id(), body)).collect(),
            method_names: program.classes.iter().flat_map(methods_of).collect(),
            globals,
            found: Self::default(),
            tested: HashSet::default(),
            results: vec![Shape::default(); program.functions.len()],
            is_walked: Vec::new(),
            function: FunctionId::MAIN,
            returned: Shape::null(),
            is_null_safe: false,
        };
        for _ in 0..WALKS {
            inference.found = Self { variables: inference.found.variables, ..Self::default() };
            inference.is_walked = vec![false; program.functions.len()];
            // A closure is walked where it is written. This loop reaches the script, the methods,
            // and closures in expressions that were dropped because of an error.
            program.function_ids().for_each(|function| inference.function(function));
        }
        // The host gets the script's value, and may call a closure in it with anything. A script
        // that merely ends with the declaration of a function also has a function as its value.
        let result = &inference.results[FunctionId::MAIN.0];
        let is_declaration = matches!(
            result.contents(), Some(&Contents::Function(id)) if program[id].kind == FunctionKind::Named
        );
        inference.found.has_outside_values |=
            result.is_function() && !is_declaration || result.at(None).is_function();
        inference.found
    }

    pub fn of_variable(&self, program: &Program, variable: VariableId) -> Option<&Shape> {
        self.variables.get(&Slot::of(program, variable))
    }

    /// Whether `map.name()` may call a function under a key that is computed as the script runs.
    pub fn may_compute_method_names(&self) -> bool {
        self.has_escaping_function && self.has_computed_key
    }
}
