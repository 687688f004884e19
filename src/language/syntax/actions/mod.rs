//! What the grammar's rules do: each function builds one kind of node from a rule's parts.
//!
//! Parameters come in the order of the rule, and a keyword or bracket arrives as its span.

pub mod declaration;
pub mod expression;
pub mod operand;
pub mod pattern;
pub mod statement;
pub mod types;

use super::ast::{Expr, ExprKind, Ident, Stmt, StmtKind};
use super::error::Rejection;
use super::height;
use crate::language::source::Span;

pub type Built<T> = Result<T, Rejection>;

pub fn ident(text: &str, span: Span) -> Ident {
    Ident { name: text[span.range()].into(), span }
}

pub fn pushed<T>(mut items: Vec<T>, item: T) -> Vec<T> {
    items.push(item);
    items
}

fn expr(kind: ExprKind, span: Span) -> Built<Expr> {
    Ok(Expr { height: height::above(&kind, span)?, kind, span })
}

fn stmt(kind: StmtKind, span: Span) -> Built<Stmt> {
    Ok(Stmt { height: height::above(&kind, span)?, kind, span })
}

/// `span`, stretched over a last part that may be absent.
fn through(span: Span, last: Option<Span>) -> Span {
    last.map_or(span, |last| span.to(last))
}
