//! Facts about a resolved program, gathered in one pass: the type and effects of each expression,
//! and how each variable and function is used.
//!
//! The evaluator leaves out checks on the strength of these facts, so they are proven and never
//! guessed. Where nothing can be proven, the answer is the cautious one: the declared type, or "may
//! do anything". The one guess is a [`Prediction`], which comes with the check that confirms it.
//!
//! This file has the queries and the walk. Each other file derives one kind of fact.

mod callees;
mod captures;
mod counting;
mod destinations;
mod effects;
mod purity;
mod recursion;
mod types;

use std::ptr;

use foldhash::{HashMap, HashSet};

use self::callees::Callees;
pub use self::callees::{Expectation, Prediction, by_parameter};
pub use self::captures::{Captures, Sharing};
pub use self::counting::{BodyParts, parts_of};
pub use self::destinations::{Destination, head_of};
pub use self::effects::Effects;
use self::purity::CallGraph;
use super::Environment;
use crate::language::ir::{
    Expr, ExprKind, FunctionId, FunctionKind, Home, Literal, MethodCall, Program, VariableId,
};
use crate::language::types::Type;
use crate::runtime::builtins;

/// What is known about one program. Expressions are identified by their addresses, which the borrow
/// of the program keeps stable.
pub struct Facts<'p> {
    pub captures: Captures,
    program: &'p Program,
    environment: &'p Environment,
    effects: HashMap<*const Expr, Effects>,
    /// The proven types of untyped expressions.
    types: HashMap<*const Expr, Type>,
    /// The proven types of untyped variables.
    variable_types: HashMap<VariableId, Type>,
    /// The variables that always hold one literal.
    literals: HashMap<VariableId, &'p Literal>,
    /// The variables that are assigned in a function other than the one that declares them.
    assigned_by_closures: HashSet<VariableId>,
    callbacks: HashSet<FunctionId>,
    destinations: HashMap<*const Expr, Destination<'p>>,
    calls: CallGraph,
    callees: Callees,
}

/// Queries.
impl<'p> Facts<'p> {
    /// The most precise type that `expr` is proven to have. As with a declared type, the value may
    /// be null unless the type is primitive.
    pub fn type_of<'a>(&'a self, expr: &'a Expr) -> &'a Type {
        self.types.get(&ptr::from_ref(expr)).unwrap_or(&expr.ty)
    }

    /// The declared type of a variable or, for a `def` that is never reassigned, that of its value.
    pub fn variable_type(&self, variable: VariableId) -> &Type {
        self.variable_types.get(&variable).unwrap_or(&self.program[variable].ty)
    }

    /// The value of a literal, or of a variable such as `def SIZE = 10` that never changes.
    pub fn literal_of<'a>(&'a self, expr: &'a Expr) -> Option<&'a Literal> {
        expr.as_literal().or_else(|| self.literals.get(&expr.as_variable()?).copied())
    }

    /// What evaluating `expr`, including its operands, may do.
    pub fn effects(&self, expr: &Expr) -> Effects {
        self.effects.get(&ptr::from_ref(expr)).copied().unwrap_or(Effects::UNKNOWN)
    }

    /// Whether two ids mean one variable. Each mention of a global has its own id.
    fn is_same_variable(&self, a: VariableId, b: VariableId) -> bool {
        let home = self.program[a].home;
        a == b || (matches!(home, Home::Global(_)) && home == self.program[b].home)
    }

    /// Whether any code at all can assign to the variable after its declaration.
    pub fn may_change(&self, variable: VariableId) -> bool {
        let variable = &self.program[variable];
        variable.is_reassigned || matches!(variable.home, Home::Global(_))
    }

    /// Whether evaluating `code` may assign to the variable, directly or through a call.
    pub fn may_assign(&self, code: &Expr, variable: VariableId) -> bool {
        let effects = self.effects(code);
        let is_open_to_calls = match self.program[variable].home {
            Home::Global(_) => self.program.borrowed_slot(variable).is_none(),
            _ => self.assigned_by_closures.contains(&variable),
        };
        self.may_change(variable)
            && (effects.assigns(self.program, variable) || (effects.runs_code && is_open_to_calls))
    }

    /// The literal closure in a call such as `list.map{ … }`, if every built-in of that name only
    /// calls the closure and does not keep it. A class's own method of that name may still keep it.
    pub fn callback_of(&self, call: &MethodCall) -> Option<FunctionId> {
        callback_of(call)
    }

    /// The function that is named in a call such as `list.map(double)`, on the same condition.
    pub fn named_callback_of(&self, call: &MethodCall) -> Option<FunctionId> {
        self.function_in(call.args.values.last()?.as_variable()?).filter(|_| only_calls_back(call))
    }

    /// Where the result of `expr` goes, if that overwrites the value which `expr` extends, as in
    /// `text = text + word`.
    pub fn destination(&self, expr: &Expr) -> Option<Destination<'p>> {
        self.destinations.get(&ptr::from_ref(expr)).copied()
    }

    /// Whether the function, and every function that it calls, has no side effects beyond assigning
    /// to its own local variables.
    fn is_pure(&self, function: FunctionId) -> bool {
        self.calls.is_pure(function)
    }

    /// Whether the function can be called back by another function that it calls.
    fn is_mutually_recursive(&self, function: FunctionId) -> bool {
        self.calls.is_in_cycle(function)
    }
}

/// The analysis pass that gathers the facts.
impl<'p> Facts<'p> {
    pub fn of(program: &'p Program, environment: &'p Environment) -> Self {
        let mut facts = Self {
            captures: Captures::default(),
            program,
            environment,
            effects: HashMap::default(),
            types: HashMap::default(),
            variable_types: HashMap::default(),
            literals: HashMap::default(),
            assigned_by_closures: HashSet::default(),
            callbacks: HashSet::default(),
            destinations: HashMap::default(),
            callees: Callees::of(program, environment),
            calls: CallGraph::new(program.functions.len()),
        };
        for id in program.function_ids().filter(|&id| program[id].kind == FunctionKind::Outermost) {
            facts.visit_function(id);
        }
        facts.calls.settle();
        facts.captures = Captures::of(program, &facts.callbacks);
        facts
    }

    fn visit_function(&mut self, id: FunctionId) {
        let program = self.program;
        program[id].code().for_each(|code| _ = self.visit(code, id));
        self.note_result(id);
    }

    /// Visits operands first, and a closure's body where the closure is made, so the type of a
    /// variable is known before any of its uses is reached.
    fn visit(&mut self, expr: &'p Expr, function: FunctionId) -> Effects {
        let mut effects = Effects::default();
        for (position, child) in expr.children().into_iter().enumerate() {
            effects |= self.visit(child, function);
            if let (ExprKind::ForEach(each), 0) = (&expr.kind, position) {
                self.note_item_type(each);
            }
        }
        match &expr.kind {
            ExprKind::Closure(closure) => self.visit_function(*closure),
            ExprKind::Declare(variable, value) => self.note_first_value(*variable, value),
            ExprKind::Assign(place, value) => self.note_assignment(place, value),
            ExprKind::CallMethod(call) => self.callbacks.extend(callback_of(call)),
            _ => {}
        }
        self.note_type(expr);

        let (own, assigned) = self.own_effects(expr);
        let outer = assigned.filter(|&it| self.program[it].home.owner() != Some(function));
        self.assigned_by_closures.extend(outer);
        self.calls.note(self.program, function, expr, own.changes_data || outer.is_some());
        effects |= own;
        self.effects.insert(ptr::from_ref(expr), effects);
        effects
    }
}

fn callback_of(call: &MethodCall) -> Option<FunctionId> {
    let ExprKind::Closure(closure) = call.args.values.last()?.kind else { return None };
    only_calls_back(call).then_some(closure)
}

/// Whether every built-in of this name only calls a function that it is given, and never keeps it.
fn only_calls_back(call: &MethodCall) -> bool {
    let mut builtins = builtins::methods_named(&call.name).peekable();
    builtins.peek().is_some()
        && builtins.all(|it| !it.may_keep_closure)
        && call.args.names.is_empty()
}
