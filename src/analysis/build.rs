//! Constructors for nodes of the resolved tree. They need no name lookup and report no errors.

use super::fold::fold;
use crate::language::ir::{Args, BuiltinId, Expr, ExprKind, Place, VariableId};
use crate::language::source::Span;
use crate::language::syntax::operator::Relation;
use crate::language::types::Type;
use crate::runtime::builtins;
use crate::runtime::value::Overflow;

/// The error node that replaces an expression whose error has already been reported.
pub fn error_node(span: Span) -> Expr {
    Expr::new(ExprKind::Invalid, Type::Any, span)
}

pub fn is_error_node(expr: &Expr) -> bool {
    matches!(expr.kind, ExprKind::Invalid)
}

pub fn declaration(variable: VariableId, value: Expr) -> Expr {
    let span = value.span;
    Expr::new(ExprKind::Declare(variable, Box::new(value)), Type::Any, span)
}

pub fn assignment(place: Place, value: Expr, span: Span) -> Expr {
    let ty = value.ty.stored();
    Expr::new(ExprKind::Assign(place, Box::new(value)), ty, span)
}

/// A block that runs `statements` and then evaluates to `result`.
pub fn after(mut statements: Vec<Expr>, result: Expr) -> Expr {
    if statements.is_empty() {
        return result;
    }
    let span = result.span;
    statements.push(result);
    Expr::block(Vec::new(), statements, span)
}

/// A dynamically typed `if`/`else` with a single condition.
pub fn if_else(test: Expr, then: Expr, otherwise: Expr, span: Span) -> Expr {
    Expr::new(ExprKind::If(vec![(test, then)], Box::new(otherwise)), Type::Any, span)
}

/// A compiler-generated call of a built-in. The arguments are not checked.
pub fn implied_call(id: BuiltinId, values: Vec<Expr>, span: Span) -> Expr {
    let call = ExprKind::CallBuiltin(id, Args { values, names: Vec::new() });
    Expr::new(call, builtins::get(id).returns.clone(), span)
}

pub fn not(operand: Expr) -> Expr {
    let span = operand.span;
    fold(Expr::new(ExprKind::Not(Box::new(operand)), Type::Boolean, span), Overflow::Fail)
}

pub fn null_safe(operand: Expr) -> Expr {
    let span = operand.span;
    Expr::new(ExprKind::NullSafe(Box::new(operand)), Type::Any, span)
}

pub fn is_not_null(operand: Expr) -> Expr {
    let span = operand.span;
    let null = Box::new(Expr::null(span));
    Expr::new(ExprKind::Relation(Relation::NotEqual, Box::new(operand), null), Type::Boolean, span)
}
