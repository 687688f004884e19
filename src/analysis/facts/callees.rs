//! Which function a call will run, for certain or most likely, and with which arguments.

use foldhash::HashMap;

use super::Facts;
use crate::language::ir::{
    Args, Callee, Expr, ExprKind, FunctionId, Home, Member, MethodCall, Place, Program, VariableId,
};
use crate::language::types::{ClassId, Param, Params};
use crate::runtime::builtins;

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

/// An index of the program's methods, and of the functions that it stores in globals.
#[derive(Default)]
pub(super) struct Callees {
    /// The function that this program assigns to each global, by the global's index. It is only a
    /// prediction, since later code may assign another.
    globals: HashMap<usize, FunctionId>,
    /// The code of each method, by the class that declares it and its position there.
    methods: HashMap<(ClassId, usize), FunctionId>,
    /// For each method name, the declaring class and the method's position in it. `None` if the
    /// method is static or several classes declare the name, so that a call cannot be predicted.
    methods_by_name: HashMap<String, Option<(ClassId, usize)>>,
}

impl Callees {
    pub(super) fn of(program: &Program) -> Self {
        let mut this = Self::default();
        for body in &program.classes {
            for &(position, function) in &body.methods {
                let (key, method) = ((body.class.id(), position), &body.class.methods[position]);
                this.methods.insert(key, function);
                if matches!(body.class.member(&method.name), Some(&Member::Method(it)) if it == position)
                {
                    let entry = this.methods_by_name.entry(method.name.to_string());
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
                this.globals.insert(index, *function);
            }
        }
        this
    }
}

impl<'e> Prediction<'e> {
    pub fn of(facts: &Facts, expr: &'e Expr) -> Option<Self> {
        match &expr.kind {
            ExprKind::CallKnown { callee, args, absent } => {
                let (function, expectation) = match *callee {
                    Callee::Function(name) => held_by(facts, name)?,
                    Callee::Method(class, position) => {
                        (declared_method(facts, class, position)?, None)
                    }
                    Callee::Virtual(position) => {
                        method_of(facts, args.first()?.ty.class()?.id, position)?
                    }
                };
                let args = args.iter().map(Some).chain((0..*absent).map(|_| None)).collect();
                Some(Self { function, args, expectation, is_checked: true })
            }
            ExprKind::Call(callee, args) => {
                let (function, expectation) = held_by(facts, callee.as_variable()?)?;
                let args = by_parameter(args, &facts.program[function].signature.params)?;
                Some(Self { function, args, expectation, is_checked: false })
            }
            ExprKind::CallMethod(call) => {
                let (class, position) = likely_method(facts, call)?;
                let (function, expectation) = method_of(facts, class, position)?;
                let mut args = by_parameter(&call.args, &facts.program[function].signature.params)?;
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
    pub fn cast_at<'p>(&self, facts: &Facts<'p>, position: usize) -> Option<(usize, &'p Param)> {
        let index = position.checked_sub(self.receiver_count()).filter(|_| !self.is_checked)?;
        let param = &facts.program[self.function].signature.params[index];
        facts.needs_cast(self.args[position], param).then_some((index, param))
    }
}

impl Facts<'_> {
    /// The function that a variable is proven to hold. A global never qualifies, since a later script
    /// may assign to it.
    pub fn function_in(&self, variable: VariableId) -> Option<FunctionId> {
        let variable = &self.program[variable];
        variable.function.filter(|_| !matches!(variable.home, Home::Global(_)))
    }

    pub fn needs_cast(&self, argument: Option<&Expr>, param: &Param) -> bool {
        argument.is_some_and(|argument| !self.always_fits(argument, &param.ty))
    }
}

/// Matches a call's arguments to parameters at compile time, giving `None` for each omitted one.
/// Fails if they do not match, are named out of order, or may be a list to spread as arguments.
pub fn by_parameter<'e>(args: &'e Args, params: &[Param]) -> Option<Vec<Option<&'e Expr>>> {
    let positions = match &args.names[..] {
        [] if args.values.len() == 1 && Params(params).spreads_a_list() => return None,
        [] => {
            Params(params).check_count(args.values.len()).map(|()| (0..args.values.len()).collect())
        }
        names => Params(params).match_names(names),
    };
    let positions: Vec<usize> = positions.ok().filter(|it| it.is_sorted_by(|a, b| a < b))?;
    let argument = |position| Some(&args.values[positions.binary_search(&position).ok()?]);
    Some((0..params.len()).map(argument).collect())
}

fn held_by(facts: &Facts, variable: VariableId) -> Option<(FunctionId, Option<Expectation>)> {
    let Home::Global(index) = facts.program[variable].home else {
        return Some((facts.function_in(variable)?, None));
    };
    let function = *facts.callees.globals.get(&index)?;
    // The run-time check compares only the function's code, so the function must have no captures,
    // which could differ between two values with the same code.
    let captures = facts.captures.by(function);
    captures.is_empty().then_some((function, Some(Expectation::Global(index))))
}

/// Predicts the method that a call runs, as a class and a position in its method table. It uses the
/// receiver's class if that is proven, or else the only class that declares a method of that name.
fn likely_method(facts: &Facts, call: &MethodCall) -> Option<(ClassId, usize)> {
    let Some(class) = facts.type_of(&call.receiver).class() else {
        let is_unambiguous = builtins::methods_named(&call.name).next().is_none();
        let only = facts.callees.methods_by_name.get(call.name.as_str())?;
        return only.filter(|_| is_unambiguous);
    };
    let class = facts.environment.class(class.id);
    let &Member::Method(position) = class.member(&call.name)? else { return None };
    (!class.methods[position].is_static).then_some((class.id(), position))
}

fn declared_method(facts: &Facts, class: ClassId, position: usize) -> Option<FunctionId> {
    let owner = facts.environment.class(class).methods[position].owner;
    facts.callees.methods.get(&(owner, position)).copied()
}

/// Predicts a virtual call of the method at `position` in class `id`. Returns the method's code,
/// and the receiver classes for which that is right. Returns `None` if a subclass among the 64
/// classes examined overrides it, since the run-time check might then usually fail.
fn method_of(
    facts: &Facts,
    id: ClassId,
    position: usize,
) -> Option<(FunctionId, Option<Expectation>)> {
    let (environment, function) = (facts.environment, declared_method(facts, id, position)?);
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
