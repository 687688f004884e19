//! The grammar's semantic actions, which build AST nodes. There is one file per group of rules.
//!
//! Read them beside `grammar/jactl.lalrpop`. A function's parameters follow the order of its rule's
//! symbols, and a keyword or bracket is passed as its span. All nodes are made by [`expr`] and
//! [`stmt`], which enforce the limit on the tree's height.

pub mod declaration;
pub mod expression;
pub mod operand;
pub mod pattern;
pub mod statement;
pub mod types;

use super::ast::{Expr, ExprKind, Ident, Stmt, StmtKind};
use super::error::GrammarError;
use super::height;
use crate::language::source::Span;

pub type Built<T> = Result<T, GrammarError>;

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

/// Extends `span` to cover `last`, an optional part of the construct.
fn through(span: Span, last: Option<Span>) -> Span {
    last.map_or(span, |last| span.to(last))
}
