//! Arithmetic, comparison and conversion.
//!
//! The hot nodes are generic over the operator and the kinds of their operands, so that each
//! combination compiles to straight code. They deal with numbers, and leave the rest to `ops`.

use super::eval_by_test;
use crate::eval::frame::{Flow, Frame};
use crate::eval::node::{Node, Operand};
use crate::number::NumberError;
use crate::ops::arithmetic::{self, on_doubles, on_ints, on_longs};
use crate::ops::{binary, compare, convert};
use crate::source::Span;
use crate::syntax::operator::{BinaryOp, Relation, UnaryOp};
use crate::text::Str;
use crate::types::{Conversion, Type};
use crate::value::{Value, View};

/// An operator: either a value of `T`, or a type of no size that stands for one.
pub trait Operator<T>: Copy + 'static {
    fn get(self) -> T;
}

macro_rules! fixed_operators {
    ($kind:ident: $($name:ident),*) => {
        impl Operator<$kind> for $kind {
            #[inline(always)]
            fn get(self) -> Self {
                self
            }
        }

        $(
            #[derive(Clone, Copy)]
            pub struct $name;

            impl Operator<$kind> for $name {
                #[inline(always)]
                fn get(self) -> $kind {
                    $kind::$name
                }
            }
        )*
    };
}

fixed_operators!(BinaryOp: Add, Subtract, Multiply, Divide, Modulo, BitAnd, Compare);
fixed_operators!(Relation: Equal, NotEqual, Less, LessOrEqual, Greater, GreaterOrEqual);

/// `left op right` on values of any types.
pub struct Binary<O, L, R> {
    pub op: O,
    pub left: L,
    pub right: R,
    pub span: Span,
}

impl<O: Operator<BinaryOp>, L: Node, R: Node> Node for Binary<O, L, R> {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        let (left, right) = (self.left.eval(frame)?, self.right.eval(frame)?);
        if let (Some(a), Some(b)) = (left.as_int(), right.as_int())
            && let Some(result) = on_ints(self.op.get(), a, b)
        {
            left.discard();
            right.discard();
            return Ok(result.into());
        }
        apply(frame, self.op.get(), left, right, self.span)
    }
}

#[inline(never)]
fn apply(frame: &mut Frame, op: BinaryOp, left: Value, right: Value, span: Span) -> Flow<Value> {
    match on_like_numbers(op, &left, &right) {
        Some(result) => {
            left.discard();
            right.discard();
            Ok(result)
        }
        None => frame.attempt(span, |frame| binary::apply(frame, op, &left, &right)),
    }
}

/// The commonest pairs of numbers. The result has the type of `left`, unless that is an int.
#[inline(always)]
pub fn on_like_numbers(op: BinaryOp, left: &Value, right: &Value) -> Option<Value> {
    match (left.view(), right.view()) {
        (View::Int(a), View::Int(b)) => on_ints(op, a, b).map(Value::from),
        _ if op == BinaryOp::Compare => None,
        (View::Long(a), View::Long(b)) => on_longs(op, a, b).map(Value::from),
        (View::Long(a), View::Int(b)) => on_longs(op, a, b.into()).map(Value::from),
        (View::Double(a), View::Double(b)) => on_doubles(op, a, b).map(Value::from),
        _ => None,
    }
}

/// `left op right` by the plain definition alone.
pub struct PlainBinary(pub Binary<BinaryOp, Operand, Operand>);

impl Node for PlainBinary {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        let Binary { op, left, right, span } = &self.0;
        let (left, right) = (left.eval(frame)?, right.eval(frame)?);
        frame.attempt(*span, |frame| binary::apply(frame, *op, &left, &right))
    }
}

/// `left op right` where both are declared `int`.
pub struct IntBinary<O, L, R>(pub Binary<O, L, R>);

impl<O: Operator<BinaryOp>, L: Node, R: Node> Node for IntBinary<O, L, R> {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        self.int(frame).map(Value::from)
    }

    #[inline(always)]
    fn int(&self, frame: &mut Frame) -> Flow<i32> {
        let Binary { op, left, right, span } = &self.0;
        on_ints(op.get(), left.int(frame)?, right.int(frame)?)
            .ok_or_else(|| frame.raise(NumberError::DivisionByZero.into(), *span))
    }
}

/// `left op right` where both are declared `double`, and so is the result.
pub struct DoubleBinary<O, L, R>(pub Binary<O, L, R>);

impl<O: Operator<BinaryOp>, L: Node, R: Node> Node for DoubleBinary<O, L, R> {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        self.double(frame).map(Value::from)
    }

    #[inline(always)]
    fn double(&self, frame: &mut Frame) -> Flow<f64> {
        let Binary { op, left, right, .. } = &self.0;
        Ok(on_doubles(op.get(), left.double(frame)?, right.double(frame)?).unwrap_or(f64::NAN))
    }
}

/// A relation between values of any types.
pub struct Comparison<O, L, R>(pub Binary<O, L, R>);

impl<O: Operator<Relation>, L: Node, R: Node> Node for Comparison<O, L, R> {
    eval_by_test!();

    #[inline(always)]
    fn test(&self, frame: &mut Frame) -> Flow<bool> {
        let Binary { op, left, right, span } = &self.0;
        let (left, right) = (left.eval(frame)?, right.eval(frame)?);
        if let (Some(a), Some(b)) = (left.as_int(), right.as_int())
            && let Some(truth) = compare::on_numbers(op.get(), a, b)
        {
            left.discard();
            right.discard();
            return Ok(truth);
        }
        relate(frame, op.get(), left, right, *span)
    }
}

#[inline(never)]
fn relate(
    frame: &mut Frame,
    relation: Relation,
    left: Value,
    right: Value,
    span: Span,
) -> Flow<bool> {
    let truth = frame.attempt(span, |_| compare::relate(relation, &left, &right));
    left.discard();
    right.discard();
    truth
}

/// A relation by the plain definition alone.
pub struct PlainComparison(pub Binary<Relation, Operand, Operand>);

impl Node for PlainComparison {
    eval_by_test!();

    fn test(&self, frame: &mut Frame) -> Flow<bool> {
        let Binary { op, left, right, span } = &self.0;
        let (left, right) = (left.eval(frame)?, right.eval(frame)?);
        relate(frame, *op, left, right, *span)
    }
}

/// A relation between primitive numbers of which one is declared `double`. Unlike untyped
/// doubles these follow IEEE 754: NaN equals nothing, and the two zeros are equal.
pub struct DoubleComparison(pub Binary<Relation, Operand, Operand>);

impl Node for DoubleComparison {
    eval_by_test!();

    fn test(&self, frame: &mut Frame) -> Flow<bool> {
        let Binary { op, left, right, .. } = &self.0;
        let to_double = |value: &Value| value.as_number().map(|number| number.to_double());
        let (left, right) = (left.inspect(frame, to_double)?, right.inspect(frame, to_double)?);
        Ok(compare::on_numbers(*op, left, right).unwrap_or(false))
    }
}

pub struct Unary {
    pub op: UnaryOp,
    pub operand: Operand,
    pub span: Span,
}

impl Node for Unary {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        let result = self.operand.inspect(frame, |operand| arithmetic::unary(self.op, operand))?;
        frame.attempt(self.span, |_| result)
    }
}

pub struct AddText {
    pub left: Operand,
    pub text: Str,
    pub span: Span,
}

impl Node for AddText {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        let left = self.left.eval(frame)?;
        frame.attempt(self.span, |frame| binary::add_text(frame, &left, &self.text))
    }
}

pub struct Convert {
    pub how: Conversion,
    pub value: Operand,
    pub to: Type,
    pub span: Span,
}

impl Node for Convert {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        let value = self.value.eval(frame)?;
        if value.is_a(&self.to) {
            return Ok(value);
        }
        frame.attempt(self.span, |frame| convert::convert(frame, self.how, value, &self.to))
    }
}

pub struct InstanceOf {
    pub value: Operand,
    pub ty: Type,
}

impl Node for InstanceOf {
    eval_by_test!();

    fn test(&self, frame: &mut Frame) -> Flow<bool> {
        self.value.inspect(frame, |value| value.is_a(&self.ty))
    }
}
