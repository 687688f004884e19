//! Which function a call will run, for certain or most likely, and with which arguments.

use foldhash::HashMap;

use super::Facts;
use crate::analysis::Environment;
use crate::language::ir::{
    Args, Callee, Class, Definition, Expr, ExprKind, FunctionId, Home, Member, MethodCall, Program,
    VariableId,
};
use crate::language::types::{ClassId, Param, Params};
use crate::runtime::builtins;

/// How many classes, with consecutive ids, are examined to predict a method call. A quarter of them
/// come before the receiver's likely class and the rest after it, where its subclasses usually are.
const CLASSES_EXAMINED: usize = 64;
/// The most overrides that are predicted for one call.
const MOST_METHODS: usize = 8;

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

#[derive(Clone)]
pub enum Expectation {
    /// The receiver's class is one of these, which all have the predicted method.
    Classes(Vec<ClassId>),
    /// The global with this index still holds the predicted function.
    Global(usize),
}

/// An index of the program's methods, and of the functions that it stores in globals.
pub(super) struct Callees {
    /// For a global this is only a prediction, since later code may assign another function.
    functions: HashMap<Definition, FunctionId>,
    /// For each method name, the first class that declares it.
    classes_by_method: HashMap<String, ClassId>,
}

impl Callees {
    pub(super) fn of(program: &Program, environment: &Environment) -> Self {
        let all = [&program.definitions()[..], &program.copies].concat();
        let mut classes_by_method = HashMap::default();
        for (definition, _) in &all {
            if let Definition::Method(id, position) = *definition {
                let name = &environment.class(id).methods[position].name;
                classes_by_method.entry(name.to_string()).or_insert(id);
            }
        }
        Self { functions: all.into_iter().collect(), classes_by_method }
    }
}

impl<'e> Prediction<'e> {
    /// The functions that `expr` may call: one, or each override of a method. It is empty if `expr`
    /// is not a call, or nothing is known about its callee.
    pub fn all(facts: &Facts, expr: &'e Expr) -> Vec<Self> {
        let predict = |(function, expectation): Candidate| {
            let params = &facts.program[function].signature.params;
            let args = match &expr.kind {
                ExprKind::CallKnown { args, absent, .. } => {
                    args.iter().map(Some).chain((0..*absent).map(|_| None)).collect()
                }
                ExprKind::Call(_, args) => by_parameter(args, params)?,
                ExprKind::CallMethod(call) => {
                    [vec![Some(&call.receiver)], by_parameter(&call.args, params)?].concat()
                }
                _ => return None,
            };
            let is_checked = matches!(expr.kind, ExprKind::CallKnown { .. });
            Some(Self { function, args, expectation, is_checked })
        };
        candidates(facts, expr).into_iter().flatten().filter_map(predict).collect()
    }

    /// The classes of receiver for which this prediction is right.
    pub fn classes(&self) -> &[ClassId] {
        if let Some(Expectation::Classes(classes)) = &self.expectation { classes } else { &[] }
    }

    /// 1 if the first argument is a receiver whose class must be checked, and otherwise 0.
    pub fn receiver_count(&self) -> usize {
        self.classes().len().min(1)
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

/// A function that a call may run, and the condition under which it does.
type Candidate = (FunctionId, Option<Expectation>);

fn candidates(facts: &Facts, call: &Expr) -> Option<Vec<Candidate>> {
    Some(match call.kind {
        ExprKind::Call(ref callee, _) => vec![held_by(facts, callee.as_variable()?)?],
        ExprKind::CallKnown { callee: Callee::Function(name), .. } => vec![held_by(facts, name)?],
        ExprKind::CallKnown { callee: Callee::Method(class, position), .. } => {
            vec![(declared_method(facts, facts.environment.class(class), position)?, None)]
        }
        ExprKind::CallKnown { callee: Callee::Virtual(position), ref args, .. } => {
            overrides(facts, args.first()?.ty.class()?.id, true, |_| Some(position))
        }
        ExprKind::CallMethod(ref call) => {
            let proven = facts.type_of(&call.receiver).class().map(|class| class.id);
            let class = proven.or_else(|| likely_class(facts, call))?;
            overrides(facts, class, proven.is_some(), |class| match *class.member(&call.name)? {
                Member::Method(position) if !class.methods[position].is_static => Some(position),
                _ => None,
            })
        }
        _ => return None,
    })
}

fn held_by(facts: &Facts, variable: VariableId) -> Option<Candidate> {
    let Home::Global(index) = facts.program[variable].home else {
        return Some((facts.function_in(variable)?, None));
    };
    let function = *facts.callees.functions.get(&Definition::Global(index))?;
    // The run-time check compares only declarations, so the function must have no captures, which
    // could differ between two values made from one declaration.
    let captures = facts.captures.by(function);
    captures.is_empty().then_some((function, Some(Expectation::Global(index))))
}

/// A class that declares the method, unless a built-in has the same name and so may be meant.
fn likely_class(facts: &Facts, call: &MethodCall) -> Option<ClassId> {
    let class = facts.callees.classes_by_method.get(call.name.as_str())?;
    builtins::methods_named(&call.name).next().is_none().then_some(*class)
}

fn declared_method(facts: &Facts, class: &Class, position: usize) -> Option<FunctionId> {
    facts.callees.functions.get(&class.definition_of(position)).copied()
}

/// Groups the classes near `id` by the code of one method, whose position in a class `position_in`
/// gives. If `is_proven`, only `id` and its subclasses count.
fn overrides(
    facts: &Facts,
    id: ClassId,
    is_proven: bool,
    position_in: impl Fn(&Class) -> Option<usize>,
) -> Vec<Candidate> {
    let (environment, depth) = (facts.environment, facts.environment.class(id).depth);
    let is_subclass = |class: &Class| {
        let ancestor = class.depth.checked_sub(depth).and_then(|it| class.name.lineage().nth(it));
        ancestor.is_some_and(|it| it.id == id)
    };
    let ids = id.0.saturating_sub(CLASSES_EXAMINED / 4)..environment.class_count();
    let mut groups: Vec<(FunctionId, Vec<ClassId>)> = Vec::new();
    for class in ids.take(CLASSES_EXAMINED).map(|id| environment.class(ClassId(id))) {
        if (!is_proven || is_subclass(class))
            && let Some(function) =
                position_in(class).and_then(|it| declared_method(facts, class, it))
        {
            match groups.iter_mut().find(|(known, _)| *known == function) {
                Some((_, classes)) => classes.push(class.id()),
                None => groups.push((function, vec![class.id()])),
            }
        }
    }
    let candidate = |(function, classes)| (function, Some(Expectation::Classes(classes)));
    groups.into_iter().take(MOST_METHODS).map(candidate).collect()
}
