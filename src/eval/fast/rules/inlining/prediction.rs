//! Which function a call will run, for certain or most likely, and with which arguments.

use crate::eval::fast::arguments::by_parameter;
use crate::eval::fast::context::FastPaths;
use crate::eval::fast::prelude::*;
use crate::eval::fast::rules::calls::{function_in, needs_cast};
use crate::language::ir::Member;

pub struct Prediction<'e> {
    pub function: FunctionId,
    /// The argument for each parameter, starting with `this` for a method. `None` if it is omitted.
    pub args: Vec<Option<&'e Expr>>,
    /// The condition to check at run time to confirm that `function` is the callee. `None` if the
    /// callee is certain.
    pub expectation: Option<Expectation>,
    /// Whether the resolver has already cast the arguments.
    is_checked: bool,
}

#[derive(Clone, Copy)]
pub enum Expectation {
    /// The receiver's class is one that has the predicted method. `set` is a bit set of such
    /// classes, in which bit `n` stands for the class id `first_id + n`.
    Class { first_id: usize, set: u64 },
    /// The global with this index still holds the predicted function.
    Global(usize),
}

/// Indexes the program's methods, and the functions that it stores in globals, so that the callee
/// of a call can be predicted for inlining.
pub fn index_functions(state: &mut FastPaths, program: &Program) {
    for body in &program.classes {
        for &(position, function) in &body.methods {
            let (key, method) = ((body.class.id(), position), &body.class.methods[position]);
            state.methods.insert(key, function);
            if matches!(body.class.member(&method.name), Some(&Member::Method(it)) if it == position)
            {
                let entry = state.methods_by_name.entry(method.name.to_string());
                entry
                    .and_modify(|it| *it = None)
                    .or_insert(Some(key).filter(|_| !method.is_static));
            }
        }
    }
    for expr in program[FunctionId::MAIN].body.descendants() {
        if let ExprKind::Declare(name, value) | ExprKind::Assign(Place::Variable(name), value) =
            &expr.kind
            && let (Home::Global(index), ExprKind::Closure(function)) =
                (program[*name].home, &value.kind)
        {
            state.global_functions.insert(index, *function);
        }
    }
}

impl<'e> Prediction<'e> {
    pub fn of(lowerer: &Lowerer, expr: &'e Expr) -> Option<Self> {
        match &expr.kind {
            ExprKind::CallKnown { callee, args, absent } => {
                let (function, expectation) = match *callee {
                    Callee::Function(name) => held_by(lowerer, name)?,
                    Callee::Method(class, position) => {
                        (declared_method(lowerer, class, position)?, None)
                    }
                    Callee::Virtual(position) => {
                        method_of(lowerer, args.first()?.ty.class()?.id, position)?
                    }
                };
                let args = args.iter().map(Some).chain((0..*absent).map(|_| None)).collect();
                Some(Self { function, args, expectation, is_checked: true })
            }
            ExprKind::Call(callee, args) => {
                let (function, expectation) = held_by(lowerer, callee.as_variable()?)?;
                let args = by_parameter(args, &lowerer.program[function].signature.params)?;
                Some(Self { function, args, expectation, is_checked: false })
            }
            ExprKind::CallMethod(call) => {
                let (class, position) = likely_method(lowerer, call)?;
                let (function, expectation) = method_of(lowerer, class, position)?;
                let mut args =
                    by_parameter(&call.args, &lowerer.program[function].signature.params)?;
                args.insert(0, Some(&call.receiver));
                Some(Self { function, args, expectation, is_checked: false })
            }
            _ => None,
        }
    }

    /// 1 if the first argument is a receiver whose class must be checked, and otherwise 0.
    pub fn receiver_count(&self) -> usize {
        matches!(self.expectation, Some(Expectation::Class { .. })).into()
    }

    /// If the argument at `position` needs a cast at run time, returns its parameter and that
    /// parameter's index in the signature, which does not count `this`.
    pub fn cast_at<'p>(
        &self,
        lowerer: &Lowerer<'p>,
        position: usize,
    ) -> Option<(usize, &'p Param)> {
        let index = position.checked_sub(self.receiver_count()).filter(|_| !self.is_checked)?;
        let param = &lowerer.program[self.function].signature.params[index];
        needs_cast(lowerer, self.args[position], param).then_some((index, param))
    }
}

fn held_by(lowerer: &Lowerer, variable: VariableId) -> Option<(FunctionId, Option<Expectation>)> {
    let Home::Global(index) = lowerer.program[variable].home else {
        return Some((function_in(lowerer, variable)?, None));
    };
    let function = *lowerer.substitutes.global_functions.get(&index)?;
    // The run-time check compares only the function's code, so the function must have no captures,
    // which could differ between two values with the same code.
    let captures = lowerer.facts.captures.by(function);
    captures.is_empty().then_some((function, Some(Expectation::Global(index))))
}

/// Predicts the method that a call runs, as a class and a position in its method table. It uses the
/// receiver's class if that is proven, or else the only class that declares a method of that name.
fn likely_method(lowerer: &Lowerer, call: &MethodCall) -> Option<(ClassId, usize)> {
    let Some(class) = lowerer.facts.type_of(&call.receiver).class() else {
        let is_unambiguous = builtins::methods_named(&call.name).next().is_none();
        let only = lowerer.substitutes.methods_by_name.get(call.name.as_str())?;
        return only.filter(|_| is_unambiguous);
    };
    let class = lowerer.environment.class(class.id);
    let &Member::Method(position) = class.member(&call.name)? else { return None };
    (!class.methods[position].is_static).then_some((class.id(), position))
}

fn declared_method(lowerer: &Lowerer, class: ClassId, position: usize) -> Option<FunctionId> {
    let owner = lowerer.environment.class(class).methods[position].owner;
    lowerer.substitutes.methods.get(&(owner, position)).copied()
}

/// Predicts a virtual call of the method at `position` in class `id`. Returns the method's code,
/// and the receiver classes for which that is right. Returns `None` if a subclass among the 64
/// classes examined overrides it, since the run-time check might then usually fail.
fn method_of(
    lowerer: &Lowerer,
    id: ClassId,
    position: usize,
) -> Option<(FunctionId, Option<Expectation>)> {
    let (environment, function) = (lowerer.environment, declared_method(lowerer, id, position)?);
    let class = environment.class(id);
    // Examine a window of 64 class ids. Most of it is after `id`, since a subclass is usually
    // declared after its parent.
    let (first_id, mut set) = (id.0.saturating_sub(16), 0);
    for (bit, other) in (first_id..environment.class_count()).take(64).enumerate() {
        let other = environment.class(ClassId(other));
        if other.depth >= class.depth
            && other.name.lineage().nth(other.depth - class.depth).is_some_and(|it| it.id == id)
        {
            (other.methods[position].owner == class.methods[position].owner).then_some(())?;
            set |= 1 << bit;
        }
    }
    Some((function, Some(Expectation::Class { first_id, set })))
}
