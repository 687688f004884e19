//! A `return` is a branch, and needs no unwinding. Valid where only blocks and `if`s lie between
//! it and its function.
//!
//! Gain: 4% on `parser`.

use super::branches::choice;
use crate::eval::fast::context::Lowerer;
use crate::eval::fast::statements::{Block, Branch};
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
                let leading = Branch::in_scope(lowerer, &block.implicit, leading, &returned);
                Block::of(leading, result(lowerer, last))
            })
        }
        _ => lowerer.expr(expr),
    })
}

fn returned(lowerer: &mut Lowerer, statement: &Expr) -> Option<Operand> {
    matches!(statement.kind, ExprKind::Return(_)).then(|| result(lowerer, statement))
}

fn has_return(expr: &Expr) -> bool {
    expr.contains(&|it| matches!(it.kind, ExprKind::Return(_)))
}
