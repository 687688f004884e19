//! Grammar actions for operators, calls, field accesses, and commands such as `print` and `return`.

use super::{Built, expr, through};
use crate::language::source::Span;
use crate::language::syntax::ast::*;
use crate::language::syntax::error::Problem;
use crate::language::syntax::operator::{BinaryOp, UnaryOp};
use crate::language::syntax::{checks, height};

pub type Infix = (InfixOp, Span);

pub fn guarded(body: Expr, condition: Expr, is_unless: bool) -> Built<Expr> {
    let span = body.span.to(condition.span);
    expr(ExprKind::Guarded { body: body.into(), condition: condition.into(), is_unless }, span)
}

pub fn command(
    kind: fn(Option<Box<Expr>>) -> ExprKind,
    word: Span,
    value: Option<Expr>,
) -> Built<Expr> {
    let span = through(word, value.as_ref().map(|value| value.span));
    expr(kind(value.map(Box::new)), span)
}

pub fn jump(kind: fn(Option<Ident>) -> ExprKind, word: Span, label: Option<Ident>) -> Built<Expr> {
    let span = through(word, label.as_ref().map(|label| label.span));
    expr(kind(label), span)
}

pub fn assign(target: Expr, (op, op_span): (AssignOp, Span), value: Expr) -> Built<Expr> {
    checks::assignment_target(&target)?;
    let span = target.span.to(value.span);
    expr(ExprKind::Assign { target: target.into(), op, op_span, value: value.into() }, span)
}

pub fn targets(open: Span, first: Expr, mut rest: Vec<Expr>, close: Span) -> Built<Expr> {
    rest.insert(0, first);
    expr(ExprKind::Parenthesized(rest), open.to(close))
}

pub fn conditional(condition: Expr, then: Expr, otherwise: Expr) -> Built<Expr> {
    let span = condition.span.to(otherwise.span);
    let (condition, then, otherwise) = (condition.into(), then.into(), otherwise.into());
    expr(ExprKind::Conditional { condition, then, otherwise }, span)
}

/// Builds `left op operand`. If `left` is already an operator chain, the operator is appended to it
/// instead of nesting.
pub fn link(mut left: Expr, (op, op_span): Infix, operand: Expr) -> Built<Expr> {
    let span = left.span.to(operand.span);
    let link = Link { op, op_span, operand };
    let ExprKind::Chain { rest, .. } = &mut left.kind else {
        return expr(ExprKind::Chain { first: left.into(), rest: vec![link] }, span);
    };
    // Measure only the new link, since measuring the whole chain each time would be quadratic.
    let height = left.height.max(height::above(&link, span)?);
    rest.push(link);
    Ok(Expr { span, height, ..left })
}

pub fn regex_match(subject: Expr, pattern: Expr, negated: bool) -> Built<Expr> {
    checks::substitution_subject(&subject, &pattern, negated)?;
    let span = subject.span.to(pattern.span);
    expr(ExprKind::Match { subject: subject.into(), pattern: pattern.into(), negated }, span)
}

pub fn convert(value: Expr, ty: TypeExpr) -> Built<Expr> {
    let span = value.span.to(ty.span);
    expr(ExprKind::As(value.into(), ty), span)
}

pub fn instance_of(value: Expr, ty: TypeExpr, negated: bool) -> Built<Expr> {
    let span = value.span.to(ty.span);
    expr(ExprKind::InstanceOf { value: value.into(), ty, negated }, span)
}

pub enum Prefix {
    Unary(UnaryOp),
    Not,
    Bang,
    IsNotNull,
    Step(BinaryOp),
    Cast(TypeExpr),
}

impl Prefix {
    fn binds_before_postfix_step(&self) -> bool {
        matches!(self, Self::Bang | Self::Unary(UnaryOp::BitNot) | Self::IsNotNull | Self::Cast(_))
    }
}

pub fn prefix(operator: Prefix, operator_span: Span, operand: Expr) -> Built<Expr> {
    let span = operator_span.to(operand.span);
    if operator.binds_before_postfix_step()
        && let ExprKind::Step { op, is_prefix: false, target } = operand.kind
    {
        let target = prefix(operator, operator_span, *target)?.into();
        return expr(ExprKind::Step { op, is_prefix: false, target }, span);
    }
    let operand = Box::new(operand);
    let kind = match operator {
        Prefix::Unary(op) => ExprKind::Unary(op, operand),
        Prefix::Not | Prefix::Bang => ExprKind::Not(operand),
        Prefix::IsNotNull => ExprKind::IsNotNull(operand),
        Prefix::Step(op) => ExprKind::Step { op, is_prefix: true, target: operand },
        Prefix::Cast(ty) => ExprKind::Cast(ty, operand),
    };
    expr(kind, span)
}

/// A postfix operation: a field access, index, call, trailing closure, `++` or `--`. Each `Span` is
/// that of the operation's last token.
pub enum Suffix {
    Field { key: Expr, null_safe: bool },
    Index { keys: Vec<Expr>, close: Span, null_safe: bool },
    Call((Args, Span)),
    Closure(Expr),
    Step((BinaryOp, Span)),
}

impl Suffix {
    pub fn field(key: Expr, null_safe: bool) -> Self {
        Self::Field { key, null_safe }
    }

    pub fn index(keys: Vec<Expr>, close: Span, null_safe: bool) -> Self {
        Self::Index { keys, close, null_safe }
    }
}

pub fn suffix(operand: Expr, suffix: Suffix) -> Built<Expr> {
    match suffix {
        Suffix::Field { key, null_safe } => {
            let end = key.span;
            access(operand, key, end, AccessStyle::Dot, null_safe)
        }
        Suffix::Index { keys, close, null_safe } => index(operand, keys, close, null_safe),
        Suffix::Call((args, close)) => call(operand, args, close),
        Suffix::Closure(closure) => trailing_closure(operand, closure),
        Suffix::Step((op, op_span)) => postfix_step(operand, op, op_span),
    }
}

/// Builds an index with several keys as nested accesses: `a?[b, c]` becomes `a?[b][c]`.
fn index(mut target: Expr, keys: Vec<Expr>, close: Span, null_safe: bool) -> Built<Expr> {
    let count = keys.len();
    for (key, number) in keys.into_iter().zip(1..) {
        let end = if number == count { close } else { key.span };
        target = access(target, key, end, AccessStyle::Square, null_safe && number == 1)?;
    }
    Ok(target)
}

fn access(target: Expr, key: Expr, end: Span, style: AccessStyle, null_safe: bool) -> Built<Expr> {
    let span = target.span.to(end);
    expr(ExprKind::Access { target: target.into(), key: key.into(), style, null_safe }, span)
}

fn call(callee: Expr, args: Args, end: Span) -> Built<Expr> {
    let span = callee.span.to(end);
    expr(ExprKind::Call { callee: callee.into(), args }, span)
}

fn trailing_closure(mut callee: Expr, closure: Expr) -> Built<Expr> {
    let span = callee.span.to(closure.span);
    let (ExprKind::Call { args: Args::Positional(values), .. }
    | ExprKind::New { args: Args::Positional(values), .. }) = &mut callee.kind
    else {
        return call(callee, Args::Positional(vec![closure]), span);
    };
    let height = callee.height.max(height::above(&closure, span)?);
    values.push(closure);
    Ok(Expr { span, height, ..callee })
}

fn postfix_step(target: Expr, op: BinaryOp, op_span: Span) -> Built<Expr> {
    if matches!(target.kind, ExprKind::Step { .. }) {
        return Err(Problem::RepeatedStep.at(op_span).into());
    }
    let span = target.span.to(op_span);
    expr(ExprKind::Step { op, is_prefix: false, target: target.into() }, span)
}

pub fn named_arguments(entries: Vec<(Expr, Expr)>, close: Span) -> Built<(Args, Span)> {
    Ok((Args::Named(by_name(entries)?), close))
}

/// Converts the keys of named arguments, or of a constructor pattern, to identifiers. Fails on a
/// duplicate or computed key.
pub(super) fn by_name<T>(entries: Vec<(Expr, T)>) -> Built<Vec<(Ident, T)>> {
    checks::distinct_keys(&entries, Problem::RepeatedArgument)?;
    let named = entries.into_iter().map(|(key, value)| match key.kind {
        ExprKind::Literal(Literal::String(name)) => Ok((Ident { name, span: key.span }, value)),
        _ => Err(Problem::ComputedArgumentName.at(key.span).into()),
    });
    named.collect()
}
