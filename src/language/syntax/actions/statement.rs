//! Grammar actions for blocks, `if` statements and loops.

use super::{Built, stmt, through};
use crate::language::source::Span;
use crate::language::syntax::ast::*;
use crate::language::syntax::checks;

pub fn block(open: Span, statements: Vec<Stmt>, close: Span) -> Built<Block> {
    checks::nothing_after_return(&statements)?;
    Ok(Block { statements, span: open.to(close) })
}

pub fn expression_statement(expr: Expr) -> Built<Stmt> {
    checks::no_guard_on_block(&expr)?;
    let span = expr.span;
    match expr.kind {
        ExprKind::Closure { params: None, body } => stmt(StmtKind::Block(body), span),
        _ => stmt(StmtKind::Expr(expr), span),
    }
}

pub fn empty_statement(span: Span) -> Built<Stmt> {
    stmt(StmtKind::Block(Block { statements: Vec::new(), span }), span)
}

/// A partly parsed `if` statement: the `if` and the `else if`s seen so far.
pub struct IfArms {
    arms: Vec<(Expr, Stmt)>,
    span: Span,
}

impl IfArms {
    pub fn new(word: Span, condition: Expr, body: Stmt) -> Self {
        Self { arms: Vec::new(), span: word }.and(condition, body)
    }

    pub fn and(mut self, condition: Expr, body: Stmt) -> Self {
        self.span = self.span.to(body.span);
        self.arms.push((condition, body));
        self
    }
}

pub fn if_only(IfArms { arms, span }: IfArms) -> Built<Stmt> {
    stmt(StmtKind::If { arms, otherwise: None }, span)
}

pub fn if_else(IfArms { arms, span }: IfArms, otherwise: Stmt) -> Built<Stmt> {
    let span = span.to(otherwise.span);
    stmt(StmtKind::If { arms, otherwise: Some(Box::new(otherwise)) }, span)
}

/// Builds a loop statement. `span` covers its keywords, and is extended over the label and body.
pub fn loop_statement(
    label: Option<Ident>,
    (span, header): (Span, LoopHeader),
    body: Stmt,
) -> Built<Stmt> {
    let span = through(span.to(body.span), label.as_ref().map(|label| label.span));
    stmt(StmtKind::Loop(Box::new(Loop { label, header, body })), span)
}

pub fn do_until(
    label: Option<Ident>,
    word: Span,
    body: Block,
    condition: Option<Expr>,
    close: Span,
) -> Built<Stmt> {
    let header = LoopHeader::Until(condition);
    let body_span = body.span;
    loop_statement(label, (word.to(close), header), stmt(StmtKind::Block(body), body_span)?)
}

pub fn for_header(
    word: Span,
    init: Vec<Stmt>,
    condition: Option<Expr>,
    updates: Vec<Stmt>,
) -> (Span, LoopHeader) {
    (word, LoopHeader::For { init, condition, updates })
}

pub fn for_in_header(
    word: Span,
    pattern: Pattern,
    must_match: bool,
    items: Expr,
) -> (Span, LoopHeader) {
    (word, LoopHeader::ForIn { pattern, must_match, items })
}
