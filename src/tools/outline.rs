//! The outline of a script: its classes and their members, its functions and top-level variables.

use std::ops::Range;

use super::document::{Document, NameKind};
use crate::eval::with_room_to_compile;
use crate::language::syntax::ast::{Destructure, Ident, Stmt, StmtKind, Variables};
use crate::language::syntax::parse;

/// One declaration in an outline.
#[expect(missing_docs, reason = "the names say it all")]
pub struct Heading {
    pub name: String,
    pub kind: NameKind,
    pub name_range: Range<usize>,
    /// The whole declaration.
    pub range: Range<usize>,
    pub children: Vec<Heading>,
}

impl Document<'_> {
    /// The declarations in the order of the text.
    pub fn outline(&self) -> Vec<Heading> {
        with_room_to_compile(|| {
            of_statements(&parse(&self.source.text).script.body.statements, false)
        })
    }
}

fn of_statements(statements: &[Stmt], is_in_class: bool) -> Vec<Heading> {
    statements.iter().flat_map(|statement| of_statement(statement, is_in_class)).collect()
}

fn of_statement(statement: &Stmt, is_in_class: bool) -> Vec<Heading> {
    let heading = |name: &Ident, kind, children| Heading {
        name: name.name.to_string(),
        kind,
        name_range: name.span.range(),
        range: statement.span.to(name.span).range(),
        children,
    };
    let (variable, function) = match is_in_class {
        true => (NameKind::Field, NameKind::Method),
        false => (NameKind::Variable, NameKind::Function),
    };
    match &statement.kind {
        StmtKind::Variables(Variables { modifiers, names, .. }) => {
            let kind = if modifiers.is_const { NameKind::Constant } else { variable };
            names.iter().map(|(name, _)| heading(name, kind, Vec::new())).collect()
        }
        StmtKind::Destructure(Destructure { names, .. }) => {
            names.iter().map(|(_, name)| heading(name, variable, Vec::new())).collect()
        }
        StmtKind::Function(declaration) => {
            let mut inner = of_statements(&declaration.body.statements, false);
            inner.retain(|it| it.kind == NameKind::Function);
            vec![heading(&declaration.name, function, inner)]
        }
        StmtKind::Class(class) => {
            vec![heading(&class.name, NameKind::Class, of_statements(&class.members, true))]
        }
        _ => Vec::new(),
    }
}
