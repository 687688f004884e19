//! Arithmetic and conversion.
//!
//! The hot nodes are generic over the operator and the kinds of their operands, so that each
//! combination compiles to straight code. They deal with numbers, and leave the rest to `ops`.

use super::eval_by_test;
use crate::eval::frame::{Flow, Frame};
use crate::eval::node::{Node, Operand};
use crate::java::number::NumberError;
use crate::java::text::Str;
use crate::language::source::Span;
use crate::language::syntax::operator::{BinaryOp, UnaryOp};
use crate::language::types::{Conversion, Type};
use crate::runtime::ops::arithmetic::{self, on_doubles, on_ints, on_like_numbers};
use crate::runtime::ops::{binary, convert};
use crate::runtime::value::Value;

/// An operator: either a `BinaryOp`, or a type of no size that stands for one.
pub trait Operator: Copy + 'static {
    fn get(self) -> BinaryOp;
}

impl Operator for BinaryOp {
    #[inline(always)]
    fn get(self) -> Self {
        self
    }
}

macro_rules! fixed_operators {
    ($($name:ident),*) => {$(
        #[derive(Clone, Copy)]
        pub struct $name;

        impl Operator for $name {
            #[inline(always)]
            fn get(self) -> BinaryOp {
                BinaryOp::$name
            }
        }
    )*};
}

fixed_operators!(Add, Subtract, Multiply, Modulo, BitAnd, ShiftLeft, ShiftRightUnsigned, Compare);

/// `left op right` on values of any types.
pub struct Binary<O, L, R> {
    pub op: O,
    pub left: L,
    pub right: R,
    pub span: Span,
}

impl<O, L: Node, R: Node> Binary<O, L, R> {
    #[inline(always)]
    pub fn ready_ints(&self, frame: &Frame) -> Option<(i32, i32)> {
        Some((self.left.ready_int(frame)?, self.right.ready_int(frame)?))
    }
}

/// Goes around a node whose operands need no call, and leaves it only those that are not ints.
pub struct Ready<N>(pub N);

impl<O: Operator, L: Node, R: Node> Node for Ready<Binary<O, L, R>> {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        match self.0.ready_ints(frame).and_then(|(a, b)| on_ints(self.0.op.get(), a, b)) {
            Some(result) => Ok(result.into()),
            None => self.0.eval(frame),
        }
    }
}

impl<O: Operator, L: Node, R: Node> Node for Binary<O, L, R> {
    #[inline(never)]
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        let (left, right) = (self.left.eval(frame)?, self.right.eval(frame)?);
        if let (Some(a), Some(b)) = (left.as_int(), right.as_int())
            && let Some(result) = on_ints(self.op.get(), a, b)
        {
            left.discard();
            right.discard();
            return Ok(result.into());
        }
        apply(frame, self.op, left, right, self.span)
    }
}

#[inline(never)]
fn apply(
    frame: &mut Frame,
    op: impl Operator,
    left: Value,
    right: Value,
    span: Span,
) -> Flow<Value> {
    let op = op.get();
    match on_like_numbers(op, &left, &right) {
        Some(result) => {
            left.discard();
            right.discard();
            Ok(result)
        }
        None => frame.attempt(span, |frame| binary::apply(frame, op, &left, &right)),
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

impl<O: Operator, L: Node, R: Node> Node for IntBinary<O, L, R> {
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

impl<O: Operator, L: Node, R: Node> Node for DoubleBinary<O, L, R> {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        self.double(frame).map(Value::from)
    }

    #[inline(always)]
    fn double(&self, frame: &mut Frame) -> Flow<f64> {
        let Binary { op, left, right, .. } = &self.0;
        Ok(on_doubles(op.get(), left.double(frame)?, right.double(frame)?).unwrap_or(f64::NAN))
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

impl Convert {
    #[inline(never)]
    fn in_full(&self, frame: &mut Frame, value: Value) -> Flow<Value> {
        frame.attempt(self.span, |frame| convert::convert(frame, self.how, value, &self.to))
    }
}

impl Node for Convert {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        let value = self.value.eval(frame)?;
        self.in_full(frame, value)
    }
}

/// A conversion of a value that usually passes this test of having the type already.
pub struct ConvertUnless<F>(pub Convert, pub F);

impl<F: Fn(&Value) -> bool> Node for ConvertUnless<F> {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        let value = self.0.value.eval(frame)?;
        if self.1(&value) { Ok(value) } else { self.0.in_full(frame, value) }
    }
}

/// A conversion to `int` or `long`, which usually finds one of the two.
pub struct ToWhole<F>(pub Convert, pub F);

impl<F: Fn(i64) -> Value> Node for ToWhole<F> {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        let value = self.0.value.eval(frame)?;
        let Some(number) = value.as_int_or_long() else { return self.0.in_full(frame, value) };
        value.discard();
        Ok(self.1(number))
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
