//! What evaluating an expression may do, on which the validity of some fast paths depends.

use super::context::Lowerer;
use crate::language::ir::{Expr, ExprKind, FunctionId, Home, MethodCall, Place, VariableId};
use crate::language::syntax::operator::BinaryOp;
use crate::language::types::Type;
use crate::runtime::builtins;

/// What an expression does itself, leaving aside what its operands do.
pub enum Effect {
    /// It reads, computes, jumps, fails, or makes something new.
    None,
    /// It gives a variable a value, and does no more.
    Assigns(VariableId),
    /// It makes a closure, which does nothing until it is called.
    MakesClosure(FunctionId),
    /// It may change data, run any of the script's code, or reach outside. That may include giving
    /// this variable a value.
    Anything(Option<VariableId>),
}

/// There is no `_` arm, so that whoever adds a kind of expression must say what it does.
pub fn effect(expr: &Expr) -> Effect {
    use ExprKind::*;

    let variable = |place: &Place| if let Place::Variable(it) = place { Some(*it) } else { None };
    // Making text of a value may call the `toString()` of an instance, in it or inside it.
    let is_simple = |it: &Expr| it.ty.is_numeric() || matches!(it.ty, Type::Boolean | Type::String);
    let harmless_if = |is_harmless| if is_harmless { Effect::None } else { Effect::Anything(None) };
    match &expr.kind {
        Invalid | Literal(_) | Read(_) | Group(..) | List(_) | Map(_) | NewArray(_)
        | Builtin(_) | StaticMember(..) | BoundMethod(..) | Unary(..) | Relation(..)
        | InstanceOf(..) | Not(_) | And(..) | Or(..) | Default(..) | NullSafe(_) | Block(_)
        | If(..) | Loop(_) | Break(_) | Continue(_) | Return(_) | Embedded(_) => Effect::None,
        // These give values only to the variables that they introduce.
        Declare(..) | ForEach(_) | Matches(..) => Effect::None,
        EagerChain(..) => Effect::None,
        Binary(op, left, right) | Wrapping(op, left, right) => {
            harmless_if(*op != BinaryOp::Add || left.ty.is_numeric() || is_simple(right))
        }
        Template(parts) => harmless_if(parts.iter().all(is_simple)),
        AddText(only, _) | Die(only) => harmless_if(is_simple(only) || only.is_null()),
        // Making an instance from a map runs the code of its defaults.
        Convert(..) => harmless_if(expr.ty.is_primitive()),
        CallMethod(call) => harmless_if(is_pure_builtin(call)),
        Closure(function) => Effect::MakesClosure(*function),
        Assign(Place::Variable(variable), _) => Effect::Assigns(*variable),
        // `+=` changes a list or a map where it lies.
        Update(it)
            if let (Some(variable), true) = (variable(&it.place), it.place_type.is_primitive()) =>
        {
            Effect::Assigns(variable)
        }
        Update(it) => Effect::Anything(variable(&it.place)),
        Assign(place, _) | ReadOrCreate(place, _) => Effect::Anything(variable(place)),
        RegexMatch(it) | Substitute(it, _) => Effect::Anything(Some(it.state)),
        New(..)
        | FromJson(_)
        | Call(..)
        | CallKnown { .. }
        | CallBuiltin(..)
        | Print { .. }
        | Eval { .. } => Effect::Anything(None),
    }
}

/// Whether evaluating `code` may do more than give a value or fail.
pub fn has_effects(code: &Expr) -> bool {
    code.contains(&|it| !matches!(effect(it), Effect::None))
}

/// An instance or a map may have a function of its own by any name, so the type must be known.
fn is_pure_builtin(call: &MethodCall) -> bool {
    let receiver = &call.receiver.ty;
    (receiver.is_numeric() || matches!(receiver, Type::String | Type::List | Type::Array(_)))
        && builtins::method(receiver, &call.name).is_some_and(|builtin| builtin.is_pure)
        && call.args.values.iter().all(|arg| arg.ty.is_primitive())
}

/// Whether anything at all gives the variable a new value.
pub fn may_change(lowerer: &Lowerer, variable: VariableId) -> bool {
    let variable = &lowerer.program[variable];
    variable.is_reassigned
        || matches!(variable.home, Home::Global(it) if it < lowerer.substitutes.first_own_global)
}

/// Whether evaluating `code` may give the variable a new value.
pub fn may_assign(lowerer: &Lowerer, code: &Expr, variable: VariableId) -> bool {
    let is_in_reach_of_others = matches!(lowerer.program[variable].home, Home::Global(_))
        || lowerer.captures.is_shared(variable);
    let assigns = |expr: &Expr| match effect(expr) {
        Effect::None => false,
        Effect::Assigns(target) => target == variable,
        Effect::Anything(target) => is_in_reach_of_others || target == Some(variable),
        Effect::MakesClosure(function) => {
            lowerer.program[function].code().any(|code| may_assign(lowerer, code, variable))
        }
    };
    may_change(lowerer, variable) && code.contains(&assigns)
}
