//! Works out operators on literals, which is what lets a `const` be an expression.

use crate::java::number::Decimal;
use crate::language::ir::{Expr, ExprKind, Literal};
use crate::language::source::Span;
use crate::language::syntax::operator::{BinaryOp, Relation, UnaryOp};
use crate::language::types::{Conversion, Type};
use crate::runtime::ops::{arithmetic, compare, convert, overflow};
use crate::runtime::value::display::append_scalar;
use crate::runtime::value::{Map, Value, is_same_key};

/// Longer text is left for run time, where the limits on memory apply.
const LONGEST_TEXT: usize = 1 << 16;

/// The expression as a literal if it can be one. One that would fail is left to fail when it runs.
pub fn fold(mut expr: Expr) -> Expr {
    match (folded(&expr), &mut expr.kind) {
        // `'1E3' as Decimal` keeps its negative scale, which a literal would lose to `finish`.
        (Some(literal), ExprKind::Convert(..)) if in_digits(&literal).is_some() => {}
        (Some(literal), kind) => *kind = ExprKind::Literal(literal),
        (None, ExprKind::Binary(_, left, right)) => {
            [left, right].into_iter().for_each(|it| finish(it))
        }
        (None, _) => {}
    }
    expr
}

/// What a literal, or an operator on literals, comes to.
pub fn folded(expr: &Expr) -> Option<Literal> {
    let literal = expr.as_literal().cloned().or_else(|| value(expr)?.to_literal())?;
    (literal.ty() == expr.ty || literal == Literal::Null).then_some(literal)
}

/// Once nothing more can be folded into it, a constant is what its digits would be as a literal.
/// So `60 / 0.5` is `1.2E+2` within `60 / 0.5 * 1.25`, but `120` within `60 / 0.5 * price`.
pub fn finish(expr: &mut Expr) {
    if let Some(literal) = expr.as_literal().and_then(in_digits) {
        expr.kind = ExprKind::Literal(literal);
    }
}

/// A Decimal with a negative scale, written out.
fn in_digits(literal: &Literal) -> Option<Literal> {
    let Literal::Decimal(number) = literal else { return None };
    let digits = (number.scale() < 0).then(|| number.to_string())?;
    Some(Literal::Decimal(Decimal::parse(&digits)?.into()))
}

fn value(expr: &Expr) -> Option<Value> {
    let known = |operand: &Expr| operand.as_literal().map(Value::from);
    match &expr.kind {
        ExprKind::Unary(op, operand) => arithmetic::unary(*op, &known(operand)?).ok(),
        ExprKind::Binary(op, left, right) => binary(*op, &known(left)?, &known(right)?),
        ExprKind::AddText(left, text) => {
            concat(&known(left).filter(|left| !left.is_null())?, &text.clone().into())
        }
        // Two collections that are written alike, wholly in literals, count as one.
        ExprKind::Relation(
            relation @ (Relation::Identical | Relation::NotIdentical),
            left,
            right,
        ) if matches!(left.ty, Type::List | Type::Map) => {
            let are_alike = is_same_key(&constant(left)?, &constant(right)?);
            Some((are_alike == (*relation == Relation::Identical)).into())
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

/// Whether it is an operator on literals whose result does not fit its type.
pub fn overflows(expr: &Expr) -> bool {
    let known = |operand: &Expr| operand.as_literal().map_or(Value::NULL, Value::from);
    match &expr.kind {
        ExprKind::Binary(op, left, right) => {
            overflow::check(*op, &known(left), &known(right)).is_err()
        }
        ExprKind::Unary(UnaryOp::Negate, operand) => {
            overflow::check_opposite(&known(operand)).is_err()
        }
        ExprKind::Convert(Conversion::Implied, operand) => {
            overflow::check_narrowing(&known(operand), &expr.ty).is_err()
        }
        _ => false,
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

/// The parts of a string joined, as a literal if they all are.
pub fn template(parts: Vec<Expr>, span: Span) -> Expr {
    let Some(literals) = parts.iter().map(Expr::as_literal).collect::<Option<Vec<_>>>() else {
        return Expr::new(ExprKind::Template(parts), Type::String, span);
    };
    let mut text = String::new();
    literals.into_iter().for_each(|literal| append_scalar(&mut text, &literal.into()));
    Expr::text(text, span)
}

/// The value of a literal, or of a list or map that holds nothing but literals.
pub fn constant(expr: &Expr) -> Option<Value> {
    match &expr.kind {
        ExprKind::List(items) => {
            items.iter().map(constant).collect::<Option<Vec<_>>>().map(Value::from)
        }
        ExprKind::Map(entries) => {
            let map = Map::default();
            for (key, value) in entries {
                map.insert_while_new(constant(key).filter(|key| !key.is_null())?, constant(value)?)
                    .ok()?;
            }
            Some(map.into())
        }
        _ => expr.as_literal().map(Value::from),
    }
}

/// The number of the given type that equals this one, if there is such a number.
pub fn same_number_as(literal: &Literal, ty: &Type) -> Option<Literal> {
    let original = Value::from(literal);
    let converted = original.as_number()?.convert(ty.numeric()?).ok()?;
    compare::equal(&original, &converted).ok()?.then(|| converted.to_literal())?
}
