//! Works out operators on literals, which is what lets a `const` be an expression.

use crate::ir::{Expr, ExprKind, Literal};
use crate::ops::{arithmetic, compare, convert};
use crate::source::Span;
use crate::syntax::operator::BinaryOp;
use crate::types::Type;
use crate::value::Value;
use crate::value::display::append_scalar;

/// Longer text is left for run time, where the limits on memory apply.
const LONGEST_TEXT: usize = 1 << 16;

/// The expression as a literal if it can be one. One that would fail is left to fail when it runs.
pub(super) fn fold(expr: Expr) -> Expr {
    match value(&expr).and_then(|value| value.to_literal()) {
        Some(literal) if literal.ty() == expr.ty || literal == Literal::Null => {
            Expr { kind: ExprKind::Literal(literal), ..expr }
        }
        _ => expr,
    }
}

fn value(expr: &Expr) -> Option<Value> {
    let known = |operand: &Expr| operand.as_literal().map(Value::from);
    match &expr.kind {
        ExprKind::Unary(op, operand) => arithmetic::unary(*op, &known(operand)?).ok(),
        ExprKind::Binary(op, left, right) => binary(*op, &known(left)?, &known(right)?),
        ExprKind::AddText(left, text) => {
            concat(&known(left).filter(|left| !left.is_null())?, &text.clone().into())
        }
        // Typed doubles have their own rules for NaN and -0.0, which the evaluator applies.
        ExprKind::Relation(relation, left, right)
            if left.ty != Type::Double && right.ty != Type::Double =>
        {
            compare::relate(*relation, &known(left)?, &known(right)?).ok().map(Value::from)
        }
        ExprKind::Not(operand) => Some((!known(operand)?.is_truthy()).into()),
        ExprKind::And(left, right) => {
            Some((known(left)?.is_truthy() & known(right)?.is_truthy()).into())
        }
        ExprKind::Or(left, right) => {
            Some((known(left)?.is_truthy() | known(right)?.is_truthy()).into())
        }
        ExprKind::Convert(how, operand) => match known(operand)? {
            null if null.is_null() && expr.ty == Type::String => Some(null),
            value => convert::to_scalar(*how, &value, &expr.ty).ok(),
        },
        _ => None,
    }
}

fn binary(op: BinaryOp, left: &Value, right: &Value) -> Option<Value> {
    match (op, left.as_string()) {
        (BinaryOp::Add, Some(_)) => concat(left, right),
        (BinaryOp::Multiply, Some(text)) => {
            let times = usize::try_from(right.as_int()?).ok()?;
            (text.len().saturating_mul(times) <= LONGEST_TEXT).then(|| text.repeat(times).into())
        }
        _ => arithmetic::apply(op, left, right).ok(),
    }
}

fn concat(left: &Value, right: &Value) -> Option<Value> {
    let mut text = String::new();
    append_scalar(&mut text, left);
    append_scalar(&mut text, right);
    (text.len() <= LONGEST_TEXT).then(|| text.into())
}

/// The parts of a string joined, as a literal if they are all text.
pub(super) fn template(parts: Vec<Expr>, span: Span) -> Expr {
    let text = |part: &Expr| match part.as_literal()? {
        Literal::String(text) => Some(text.to_string()),
        _ => None,
    };
    match parts.iter().map(text).collect::<Option<String>>() {
        Some(text) => Expr::literal(Literal::String(text.into()), span),
        None => Expr::new(ExprKind::Template(parts), Type::String, span),
    }
}
