//! A `return` needs no unwinding where nothing would run after it anyway, nor in `return x if c`
//! directly in the function's body, where the rest of that body becomes the other branch.
//!
//! Gain: GAIN.

use super::branches::choice;
use crate::eval::fast::context::Lowerer;
use crate::eval::fast::statements::{self, Block, Guarded, Statement};
use crate::eval::operand::Operand;
use crate::language::ir::{Expr, ExprKind, FunctionId};

pub fn rule(lowerer: &mut Lowerer, function: FunctionId) -> Option<Operand> {
    let body = &lowerer.program[function].body;
    has_return(body).then(|| result(lowerer, body))
}

/// Lowers an expression whose value is that of its function.
pub fn result(lowerer: &mut Lowerer, expr: &Expr) -> Operand {
    lowerer.traced(expr, |lowerer| match &expr.kind {
        ExprKind::Return(value) => result(lowerer, value),
        ExprKind::If(arms, otherwise) => choice(lowerer, arms, otherwise, result),
        ExprKind::Block(block)
            if let Some((last, leading)) = block.statements.split_last()
                && has_return(expr) =>
        {
            lowerer.scoped(|lowerer| {
                let leading = statements::lower(lowerer, &block.implicit, leading, early_return);
                Block::of(leading, result(lowerer, last))
            })
        }
        _ => lowerer.expr(expr),
    })
}

fn early_return(lowerer: &mut Lowerer, guarded: &Guarded) -> Option<Statement<Operand>> {
    ends_in_return(guarded.action)
        .then(|| Statement::ExitIf(guarded.condition(lowerer), result(lowerer, guarded.action)))
}

fn has_return(expr: &Expr) -> bool {
    expr.contains(&|it| matches!(it.kind, ExprKind::Return(_)))
}

fn ends_in_return(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Return(_) => true,
        ExprKind::Block(block) => block.statements.last().is_some_and(ends_in_return),
        _ => false,
    }
}
