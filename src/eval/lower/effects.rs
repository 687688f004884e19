//! What evaluating an expression may do, on which the validity of some fast paths depends.

use super::Lowerer;
use crate::ir::{Expr, ExprKind, Home, Place, VariableId};
use crate::syntax::operator::BinaryOp;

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
}

/// Whether the expression only reads: it assigns nothing, and runs no other code of the script.
pub(super) fn is_pure(expr: &Expr) -> bool {
    !expr.contains(&|it| match &it.kind {
        ExprKind::Literal(_) | ExprKind::Read(_) | ExprKind::Unary(..) => false,
        // Adding to text may call a `toString()`.
        ExprKind::Binary(op, left, right) => {
            *op == BinaryOp::Add && !left.ty.is_primitive() && !right.ty.is_primitive()
        }
        _ => true,
    })
}
