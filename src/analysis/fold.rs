//! Constant folding: evaluates operators on literals, which also lets a `const` be an expression.
//!
//! Folding calls the same operations as a run does, so an expression has the same value whether
//! its operands are literals or variables.

use crate::language::ir::{Expr, ExprKind, Literal};
use crate::language::source::Span;
use crate::language::syntax::operator::{BinaryOp, Relation};
use crate::language::types::Type;
use crate::runtime::ops::{arithmetic, compare, convert};
use crate::runtime::value::display::append_scalar;
use crate::runtime::value::{Error, Map, Overflow, Value, is_same_key};

/// Longer text is left for run time, where the limits on memory apply.
const LONGEST_TEXT: usize = 1 << 16;

/// The expression as a literal if it can be one. One that would fail is left to fail when it runs.
pub fn fold(mut expr: Expr, overflow: Overflow) -> Expr {
    if let Some(literal) = folded(&expr, overflow)
        // `'1E3' as Decimal` asks for its exponent, which `write_out` would remove from a literal.
        && !(matches!(expr.kind, ExprKind::Convert(..)) && without_exponent(&literal).is_some())
    {
        expr.kind = ExprKind::Literal(literal);
    }
    expr
}

/// The value of a literal, or of an operator on literals.
pub fn folded(expr: &Expr, overflow: Overflow) -> Option<Literal> {
    let computed = || evaluate(expr, overflow)?.ok()?.to_literal();
    let literal = expr.as_literal().cloned().or_else(computed)?;
    (literal.ty() == expr.ty || literal == Literal::Null).then_some(literal)
}

/// Removes the exponent from a folded Decimal that is not the operand of more arithmetic, as Jactl
/// does. The constant `100 / 0.01` is then displayed as `10000`, and not as `1.000E+4`.
pub fn write_out(mut expr: Expr) -> Expr {
    if let Some(literal) = expr.as_literal().and_then(without_exponent) {
        expr.kind = ExprKind::Literal(literal);
    }
    expr
}

fn without_exponent(literal: &Literal) -> Option<Literal> {
    let Literal::Decimal(number) = literal else { return None };
    let digits = (number.scale() < 0).then(|| number.with_scale(0))?;
    Some(Literal::Decimal(digits.ok()?.into()))
}

/// The error that kept an operator on literals, anywhere inside `expr`, from being folded.
pub fn failure(expr: &Expr, overflow: Overflow) -> Option<Error> {
    expr.descendants().find_map(|part| constant_error(part, overflow))
}

/// The error that `expr` is certain to give, if it is itself an operator on literals.
pub fn constant_error(expr: &Expr, overflow: Overflow) -> Option<Error> {
    evaluate(expr, overflow)?.err()
}

/// Gives `None` unless `expr` is an operator whose operands are literals.
fn evaluate(expr: &Expr, overflow: Overflow) -> Option<Result<Value, Error>> {
    let known = |operand: &Expr| operand.as_literal().map(Value::from);
    let truth = |operand: &Expr| known(operand).map(Value::into_truth);
    Some(match &expr.kind {
        ExprKind::Unary(op, operand) => arithmetic::unary(*op, &known(operand)?, overflow),
        ExprKind::Binary(op, left, right) => binary(*op, &known(left)?, &known(right)?, overflow)?,
        ExprKind::Wrapping(..) => Ok(low_bits(expr)?),
        ExprKind::AddText(left, text) => {
            Ok(concat(&known(left).filter(|left| !left.is_null())?, &text.clone().into())?)
        }
        // Two collections that are written alike, wholly in literals, count as one.
        ExprKind::Relation(
            relation @ (Relation::Identical | Relation::NotIdentical),
            left,
            right,
        ) if matches!(left.ty, Type::List | Type::Map) => {
            let are_alike = is_same_key(&constant(left)?, &constant(right)?);
            Ok((are_alike == (*relation == Relation::Identical)).into())
        }
        // Typed doubles have their own rules for NaN and -0.0, which the evaluator applies.
        ExprKind::Relation(relation, left, right)
            if left.ty != Type::Double && right.ty != Type::Double =>
        {
            compare::relate(*relation, &known(left)?, &known(right)?).map(Value::from)
        }
        ExprKind::Not(operand) => Ok((!truth(operand)?).into()),
        ExprKind::And(left, right) => Ok((truth(left)? & truth(right)?).into()),
        ExprKind::Or(left, right) => Ok((truth(left)? | truth(right)?).into()),
        ExprKind::Convert(how, operand) => match known(operand)? {
            null if null.is_null() && expr.ty == Type::String => Ok(null),
            _ if !expr.ty.is_numeric() && expr.ty != Type::Boolean => return None,
            value => convert::to_scalar(*how, &value, &expr.ty, overflow),
        },
        _ => return None,
    })
}

/// The value of a tree of wrapping operators on whole-number literals.
fn low_bits(expr: &Expr) -> Option<Value> {
    let ExprKind::Wrapping(op, left, right) = &expr.kind else {
        return expr.as_literal().map(Value::from);
    };
    arithmetic::low_bits(*op, &low_bits(left)?, &low_bits(right)?).map(|(value, _)| value)
}

fn binary(
    op: BinaryOp,
    left: &Value,
    right: &Value,
    overflow: Overflow,
) -> Option<Result<Value, Error>> {
    match (op, left.as_string()) {
        (BinaryOp::Add, Some(_)) => concat(left, right).map(Ok),
        (BinaryOp::Multiply, Some(text)) => {
            let times = usize::try_from(right.as_int()?).ok()?;
            let fits = text.len().saturating_mul(times) <= LONGEST_TEXT;
            fits.then(|| Ok(text.repeat(times).into()))
        }
        _ => Some(arithmetic::apply(op, left, right, overflow)),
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
