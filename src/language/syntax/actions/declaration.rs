//! Grammar actions for scripts, imports, classes, functions and variable declarations.

use super::{Built, stmt, through};
use crate::language::source::Span;
use crate::language::syntax::ast::*;
use crate::language::syntax::checks;
use crate::language::syntax::error::Problem;

pub enum ScriptItem {
    Package(Span, Vec<Ident>),
    Import(Import),
    Statement(Stmt),
}

pub fn script(text: &str, items: Vec<ScriptItem>) -> Built<Script> {
    let (mut package, mut imports, mut statements) = (None, Vec::new(), Vec::new());
    for (index, item) in items.into_iter().enumerate() {
        match item {
            ScriptItem::Package(_, path) if index == 0 => package = Some(path),
            ScriptItem::Package(word, _) => return Err(Problem::MisplacedPackage.at(word).into()),
            ScriptItem::Import(import) if statements.iter().all(Stmt::is_error) => {
                imports.push(import)
            }
            ScriptItem::Import(late) => return Err(Problem::MisplacedImport.at(late.span).into()),
            ScriptItem::Statement(statement) => statements.push(statement),
        }
    }
    checks::nothing_after_return(&statements)?;
    Ok(Script { package, imports, body: Block { statements, span: Span::new(0, text.len()) } })
}

pub fn special_block(kind: fn(Block) -> StmtKind, word: Span, body: Block) -> Built<ScriptItem> {
    let span = word.to(body.span);
    Ok(ScriptItem::Statement(stmt(kind(body), span)?))
}

pub fn import(
    word: Span,
    static_word: Option<Span>,
    path: Vec<Ident>,
    alias: Option<Ident>,
) -> Built<Import> {
    let span = through(word.to(path_span(&path)), alias.as_ref().map(|alias| alias.span));
    let import = Import { is_static: static_word.is_some(), path, is_wildcard: false, alias, span };
    checks::import(&import)?;
    Ok(import)
}

pub fn wildcard_import(
    word: Span,
    static_word: Option<Span>,
    path: Vec<Ident>,
    star: Span,
) -> Import {
    let is_static = static_word.is_some();
    Import { is_static, path, is_wildcard: true, alias: None, span: word.to(star) }
}

pub fn class(
    word: Span,
    name: Ident,
    parent: Option<Vec<Ident>>,
    members: Vec<Stmt>,
    close: Span,
) -> Built<Stmt> {
    members.iter().try_for_each(checks::class_member)?;
    let span = word.to(close);
    stmt(StmtKind::Class(Box::new(Class { name, parent, members, span })), span)
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Modifier {
    Static,
    Final,
    Const,
}

/// The modifiers and type that precede the name in a declaration, such as `static int`.
pub struct Head {
    modifiers: Modifiers,
    ty: Option<TypeExpr>,
    span: Span,
}

pub fn typed_head(
    words: Vec<(Modifier, Span)>,
    (ty, type_span): (Option<TypeExpr>, Span),
) -> Built<Head> {
    let (modifiers, modifier_span) = modifiers(&words)?;
    if modifiers.is_const {
        checks::constant_type(ty.as_ref(), type_span)?;
    }
    Ok(Head { modifiers, ty, span: through(type_span, modifier_span) })
}

pub fn untyped_head(words: Vec<(Modifier, Span)>) -> Built<Head> {
    let (modifiers, span) = modifiers(&words)?;
    let span = span.unwrap_or_default();
    if !modifiers.is_const {
        return Err(Problem::ModifierWithoutType.at(span).into());
    }
    Ok(Head { modifiers, ty: None, span })
}

fn modifiers(words: &[(Modifier, Span)]) -> Built<(Modifiers, Option<Span>)> {
    let has = |wanted| words.iter().any(|&(modifier, _)| modifier == wanted);
    let span = words.iter().map(|&(_, span)| span).reduce(Span::to);
    if let (Some(span), [_, _, ..]) = (span, words) {
        return Err(Problem::CombinedModifiers.at(span).into());
    }
    let (is_static, is_final) = (has(Modifier::Static), has(Modifier::Final));
    Ok((Modifiers { is_static, is_final, is_const: has(Modifier::Const) }, span))
}

pub fn variables(head: Head, names: Vec<(Ident, Option<Expr>)>) -> Built<Stmt> {
    let last = names.last().map(|(name, value)| value.as_ref().map_or(name.span, |it| it.span));
    let variables = Variables { modifiers: head.modifiers, ty: head.ty, names };
    checks::variables(&variables, head.span)?;
    stmt(StmtKind::Variables(variables), through(head.span, last))
}

pub fn destructure(
    word: Span,
    names: Vec<(Option<TypeExpr>, Ident)>,
    close: Span,
    value: Option<Expr>,
) -> Built<Stmt> {
    let span = word.to(value.as_ref().map_or(close, |value| value.span));
    let destructure = Destructure { names, value };
    checks::destructure(&destructure)?;
    stmt(StmtKind::Destructure(destructure), span)
}

pub fn function(head: Head, name: Ident, params: Vec<Param>, body: Block) -> Built<Stmt> {
    let returns = match head.ty {
        Some(ty) if !head.modifiers.is_const => ty,
        _ => return Err(Problem::NotAResultType.at(head.span).into()),
    };
    let span = head.span.to(body.span);
    let function = Function { modifiers: head.modifiers, returns, name, params, body };
    stmt(StmtKind::Function(Box::new(function)), span)
}

pub fn parameter((ty, name): (Option<TypeExpr>, Ident), default: Option<Expr>) -> Built<Param> {
    if ty.is_none() && default.is_none() {
        return Err(Problem::VarWithoutValue(name.name).at(name.span).into());
    }
    Ok(Param { ty, name, default })
}
