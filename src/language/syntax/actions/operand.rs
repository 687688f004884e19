//! Grammar actions for primary expressions: literals, strings, lists, maps, closures and `new`.

use super::types::array_of;
use super::{Built, expr, through};
use crate::language::source::Span;
use crate::language::syntax::ast::*;
use crate::language::syntax::error::Problem;
use crate::language::syntax::token::Quote;
use crate::language::syntax::{checks, literal};

/// The highest number that a capture variable such as `$1` may have.
const LAST_CAPTURE: usize = 999;

pub fn literal(value: Literal, span: Span) -> Built<Expr> {
    expr(ExprKind::Literal(value), span)
}

pub fn number(text: &str, sign: Option<Span>, digits: Span) -> Built<Expr> {
    let is_negative = sign.is_some_and(|sign| &text[sign.range()] == "-");
    let value = literal::number(&text[digits.range()], is_negative);
    literal(value.map_err(|problem| problem.at(digits))?, through(digits, sign))
}

pub fn error(span: Span) -> Built<Expr> {
    expr(ExprKind::Error, span)
}

pub fn variable(Ident { name, span }: Ident) -> Built<Expr> {
    expr(ExprKind::Name(name), span)
}

pub fn name_as_string(Ident { name, span }: Ident) -> Built<Expr> {
    literal(Literal::String(name), span)
}

pub fn dollar_name(text: &str, span: Span) -> Built<Expr> {
    variable(Ident { name: after_first(text, span).into(), span })
}

pub fn capture(text: &str, span: Span) -> Built<Expr> {
    match after_first(text, span).parse() {
        Ok(group @ ..=LAST_CAPTURE) => expr(ExprKind::Capture(group), span),
        _ => Err(Problem::CaptureTooLarge { limit: LAST_CAPTURE }.at(span).into()),
    }
}

/// The text of a token without its leading `$` or `/`.
fn after_first(text: &str, span: Span) -> &str {
    &text[span.start() + 1..span.end()]
}

pub fn unescaped(text: &str, (quote, span): (Quote, Span)) -> String {
    literal::unescape(&text[span.range()], quote)
}

pub fn string(open: Span, contents: Option<String>, close: Span) -> Built<Expr> {
    literal(Literal::String(contents.unwrap_or_default().into()), open.to(close))
}

pub fn template(open: Span, parts: Vec<TemplatePart>, close: Span) -> Built<Expr> {
    expr(ExprKind::Template(parts), open.to(close))
}

pub fn regex(text: &str, open: Span, pattern: Vec<TemplatePart>, close: Span) -> Built<Expr> {
    expr(ExprKind::Regex(with_flags(text, pattern, close)), open.to(close))
}

pub fn substitution(
    text: &str,
    open: Span,
    pattern: Vec<TemplatePart>,
    replacement: Vec<TemplatePart>,
    close: Span,
) -> Built<Expr> {
    let regex = with_flags(text, pattern, close);
    expr(ExprKind::Substitution { regex, replacement }, open.to(close))
}

fn with_flags(text: &str, pattern: Vec<TemplatePart>, close: Span) -> Box<Regex> {
    Box::new(Regex { pattern, flags: after_first(text, close).to_owned() })
}

pub fn parenthesized(open: Span, inner: Expr, close: Span) -> Built<Expr> {
    expr(ExprKind::Parenthesized(vec![inner]), open.to(close))
}

pub fn list(open: Span, items: Vec<Expr>, close: Span) -> Built<Expr> {
    expr(ExprKind::List(items), open.to(close))
}

pub fn map(open: Span, entries: Vec<(Expr, Expr)>, close: Span) -> Built<Expr> {
    checks::distinct_keys(&entries, Problem::RepeatedKey)?;
    expr(ExprKind::Map(entries), open.to(close))
}

pub fn entry(key: Expr, value: Expr) -> Built<(Expr, Expr)> {
    checks::map_key(&key)?;
    match key.kind {
        ExprKind::Name(name) => Ok((literal(Literal::String(name), key.span)?, value)),
        _ => Ok((key, value)),
    }
}

pub fn closure(params: Option<Vec<Param>>, body: Block) -> Built<Expr> {
    let span = body.span;
    expr(ExprKind::Closure { params, body }, span)
}

pub fn do_block(word: Span, body: Block) -> Built<Expr> {
    let span = word.to(body.span);
    expr(ExprKind::Do(body), span)
}

pub fn eval(word: Span, script: Expr, variables: Option<Expr>, close: Span) -> Built<Expr> {
    let kind = ExprKind::Eval { script: script.into(), variables: variables.map(Box::new) };
    expr(kind, word.to(close))
}

pub fn new_instance(word: Span, class: Vec<Ident>, (args, close): (Args, Span)) -> Built<Expr> {
    expr(ExprKind::New { class, args }, word.to(close))
}

/// Builds `new T[2][3][]`. Each of `dimensions` is an optional size and the span of its `]`.
pub fn new_array(
    word: Span,
    mut ty: TypeExpr,
    dimensions: Vec<(Option<Expr>, Span)>,
) -> Built<Expr> {
    let mut sizes = Vec::new();
    for (size, close) in dimensions {
        match size {
            None if sizes.is_empty() => return Err(Problem::ArrayWithoutSize.at(close).into()),
            Some(size) if sizes.len() < ty.dimensions => {
                return Err(Problem::SizeAfterEmptyDimension.at(size.span).into());
            }
            size => sizes.extend(size),
        }
        ty = array_of(ty, close);
    }
    let span = word.to(ty.span);
    expr(ExprKind::NewArray { ty, sizes }, span)
}
