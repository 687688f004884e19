//! Grammar actions for type expressions.

use super::Built;
use crate::language::source::Span;
use crate::language::syntax::ast::{BaseType, Ident, TypeExpr, TypeKeyword, path_span};
use crate::language::syntax::checks;

pub fn keyword_type((keyword, span): (TypeKeyword, Span)) -> TypeExpr {
    TypeExpr { base: BaseType::Keyword(keyword), dimensions: 0, span }
}

pub fn def_type(span: Span) -> TypeExpr {
    keyword_type((TypeKeyword::Def, span))
}

pub fn class_path(path: Vec<Ident>) -> Built<Vec<Ident>> {
    checks::class_path(&path)?;
    Ok(path)
}

pub fn class_type(path: Vec<Ident>) -> TypeExpr {
    TypeExpr { span: path_span(&path), base: BaseType::Class(path), dimensions: 0 }
}

pub fn array_of(element: TypeExpr, close: Span) -> TypeExpr {
    TypeExpr { dimensions: element.dimensions + 1, span: element.span.to(close), ..element }
}

pub fn declared(ty: TypeExpr) -> (Option<TypeExpr>, Span) {
    let span = ty.span;
    (Some(ty), span)
}
