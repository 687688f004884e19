//! Grammar actions for `switch`, and for the patterns used by `switch` and `for`.

use super::expression::{Suffix, by_name, suffix};
use super::operand::{literal, name_as_string, variable};
use super::types::class_type;
use super::{Built, expr, through};
use crate::language::source::Span;
use crate::language::syntax::ast::*;
use crate::language::syntax::checks;
use crate::language::syntax::error::Problem;
use crate::language::syntax::naming::is_class_name;

pub enum Arm {
    Case(Vec<(Pattern, Option<Expr>)>, Expr),
    Default(Span, Expr),
    Error,
}

pub fn switch(word: Span, subject: Option<Expr>, arms: Vec<Arm>, close: Span) -> Built<Expr> {
    let (mut cases, mut default) = (Vec::new(), None);
    for arm in arms {
        match (arm, &default) {
            (Arm::Case(alternatives, result), _) => cases.push(Case { alternatives, result }),
            (Arm::Default(word, result), None) => default = Some((word, result)),
            (Arm::Default(word, _), Some((first, _))) => {
                return Err(Problem::RepeatedDefault.at(word).first_seen_at(*first).into());
            }
            (Arm::Error, _) => {}
        }
    }
    checks::distinct_case_literals(&cases)?;
    expr(ExprKind::Switch(Box::new(Switch { subject, cases, default })), word.to(close))
}

pub fn case_result(result: Expr) -> Expr {
    match result.kind {
        ExprKind::Closure { params: None, body } => Expr { kind: ExprKind::Do(body), ..result },
        _ => result,
    }
}

pub fn value_pattern(value: Expr) -> Pattern {
    Pattern { span: value.span, kind: PatternKind::Value(value) }
}

pub fn type_pattern(ty: TypeExpr) -> Pattern {
    Pattern { span: ty.span, kind: PatternKind::Type(ty) }
}

pub fn binding_pattern(start: Span, ty: Option<TypeExpr>, name: Ident) -> Pattern {
    Pattern { span: start.to(name.span), kind: PatternKind::Binding { ty, name } }
}

pub fn rest_pattern(star: Span, name: Option<Ident>) -> Pattern {
    let span = through(star, name.as_ref().map(|name| name.span));
    Pattern { kind: PatternKind::Rest(name), span }
}

pub fn path_pattern(path: Vec<Ident>) -> Built<Pattern> {
    match path.as_slice() {
        [name] if !is_class_name(&name.name) => Ok(binding_pattern(name.span, None, name.clone())),
        [first, fields @ ..] if fields.last().is_some_and(|last| !is_class_name(&last.name)) => {
            let select = |owner, field: &Ident| {
                suffix(owner, Suffix::field(name_as_string(field.clone())?, false))
            };
            fields.iter().try_fold(variable(first.clone())?, select).map(value_pattern)
        }
        _ => Ok(type_pattern(class_type(path))),
    }
}

/// Converts a double-quoted or `/…/` string in a pattern to a string literal. Fails if it has
/// interpolations or regex flags.
pub fn constant_string(string: Expr) -> Built<Expr> {
    let parts = match &string.kind {
        ExprKind::Template(parts) => Some(parts.as_slice()),
        ExprKind::Regex(regex) if regex.flags.is_empty() => Some(regex.pattern.as_slice()),
        _ => None,
    };
    let text = match parts {
        Some([]) => "",
        Some([TemplatePart::Text(text)]) => text,
        _ => return Err(Problem::ComputedStringInPattern.at(string.span).into()),
    };
    literal(Literal::String(text.into()), string.span)
}

/// One comma-separated element of a list, map or constructor pattern.
pub enum Element {
    Positional(Pattern),
    Keyed(Expr, Pattern),
}

fn positional_and_keyed(elements: Vec<Element>) -> (Vec<Pattern>, Vec<(Expr, Pattern)>) {
    let (mut positional, mut keyed) = (Vec::new(), Vec::new());
    for element in elements {
        match element {
            Element::Positional(pattern) => positional.push(pattern),
            Element::Keyed(key, pattern) => keyed.push((key, pattern)),
        }
    }
    (positional, keyed)
}

pub fn collection_pattern(open: Span, elements: Vec<Element>, close: Span) -> Built<Pattern> {
    let span = open.to(close);
    let (items, entries) = positional_and_keyed(elements);
    if entries.is_empty() {
        return Ok(Pattern { kind: PatternKind::List(items), span });
    }
    checks::distinct_keys(&entries, Problem::RepeatedKey)?;
    // Apart from its `key: pattern` entries, a map pattern may contain one bare `*`.
    let is_open = matches!(items.first(), Some(Pattern { kind: PatternKind::Rest(None), .. }));
    match items.get(usize::from(is_open)) {
        Some(keyless) => Err(Problem::PatternWithoutKey.at(keyless.span).into()),
        None => Ok(Pattern { kind: PatternKind::Map { entries, is_open }, span }),
    }
}

pub fn empty_map_pattern(open: Span, close: Span) -> Pattern {
    Pattern { kind: PatternKind::Map { entries: Vec::new(), is_open: false }, span: open.to(close) }
}

pub fn constructor_pattern(
    class: Vec<Ident>,
    elements: Vec<Element>,
    close: Span,
) -> Built<Pattern> {
    let (values, named) = positional_and_keyed(elements);
    if let Some(rest) = values.iter().find(|value| matches!(value.kind, PatternKind::Rest(_))) {
        return Err(Problem::RestAmongFields.at(rest.span).into());
    }
    let fields = match values.first() {
        _ if named.is_empty() => FieldPatterns::Positional(values),
        None => FieldPatterns::Named(by_name(named)?),
        Some(keyless) => return Err(Problem::PatternWithoutKey.at(keyless.span).into()),
    };
    let span = path_span(&class).to(close);
    Ok(Pattern { kind: PatternKind::Constructor { class, fields }, span })
}
