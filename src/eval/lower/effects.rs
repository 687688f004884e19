//! What evaluating an expression may do, on which the validity of some fast paths depends.

use super::Lowerer;
use crate::language::ir::{Expr, ExprKind, FunctionId, Home, MethodCall, Place, VariableId};
use crate::language::syntax::operator::BinaryOp;
use crate::language::types::Type;

/// Methods that change nothing and, given only primitives, call nothing.
const INERT_METHODS: [&str; 8] = ["abs", "length", "max", "min", "pow", "size", "sqr", "sqrt"];

impl Lowerer<'_> {
    /// Whether anything at all gives the variable a new value.
    pub(super) fn may_change(&self, variable: VariableId) -> bool {
        self.program[variable].is_reassigned
            || matches!(self.program[variable].home, Home::Global(_))
    }

    /// Whether evaluating `expr` may give the variable a new value.
    pub(super) fn may_assign(&self, expr: &Expr, variable: VariableId) -> bool {
        let is_target =
            |place: &Place| matches!(place, Place::Variable(target) if *target == variable);
        let assigns_here = |it: &Expr| match &it.kind {
            ExprKind::Assign(place, _) | ExprKind::ReadOrCreate(place, _) => is_target(place),
            ExprKind::Update(update) => is_target(&update.place),
            ExprKind::Closure(function) => {
                let function = &self.program[*function];
                let defaults = function.params.iter().filter_map(|param| param.default.as_ref());
                defaults.chain([&function.body]).any(|code| self.may_assign(code, variable))
            }
            _ => false,
        };
        let is_in_reach_of_others =
            self.global(variable).is_some() || self.plan.is_shared(variable);
        self.may_change(variable)
            && if is_in_reach_of_others { !is_pure(expr) } else { expr.contains(&assigns_here) }
    }

    /// Whether the function changes nothing but its own variables, and runs no other code of the
    /// script than by calling functions that capture nothing.
    pub(super) fn has_only_local_effects(&self, id: FunctionId) -> bool {
        use ExprKind::*;

        let is_local = |place: &Place| matches!(place, Place::Variable(it) if self.program[*it].home == Home::Local(id));
        let is_harmless = |it: &Expr| match &it.kind {
            Block(_) | If(..) | Loop(_) | ForEach(_) | Break(_) | Continue(_) | Return(_) => true,
            Relation(..) | Not(_) | And(..) | Or(..) | Default(..) | NullSafe(_) => true,
            Declare(..) | List(_) | Matches(..) | InstanceOf(..) => true,
            Assign(place, _) => is_local(place),
            // `+=` changes a list or a map where it lies.
            Update(update) => is_local(&update.place) && update.place_type.is_primitive(),
            // Making text may call a `toString()`, and making an instance runs its initialisers.
            Convert(..) => it.ty.is_primitive(),
            CallKnown { callee, .. } => self.static_function(callee).is_some(),
            CallMethod(call) => is_inert(call),
            _ => only_reads(it),
        };
        let function = &self.program[id];
        function.params.iter().all(|param| param.default.is_none())
            && function.body.descendants().all(is_harmless)
    }
}

/// An instance or a map may have a function of its own by any name.
fn is_inert(call: &MethodCall) -> bool {
    let receiver = &call.receiver.ty;
    (receiver.is_numeric() || matches!(receiver, Type::String | Type::List | Type::Array(_)))
        && INERT_METHODS.contains(&&*call.name)
        && call.args.values.iter().all(|arg| arg.ty.is_primitive())
}

/// Whether the expression only reads: it assigns nothing, and runs no other code of the script.
pub(super) fn is_pure(expr: &Expr) -> bool {
    expr.descendants().all(only_reads)
}

/// The same, leaving aside what its operands do.
fn only_reads(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Literal(_) | ExprKind::Read(_) | ExprKind::Unary(..) => true,
        // Adding to text may call a `toString()`.
        ExprKind::Binary(op, left, right) => {
            *op != BinaryOp::Add || left.ty.is_primitive() || right.ty.is_primitive()
        }
        _ => false,
    }
}
