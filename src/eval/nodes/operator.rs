//! Arithmetic, comparison and conversion.

use crate::eval::machine::{Flow, Frame, Node};
use crate::eval::operand::Operand;
use crate::java::text::Str;
use crate::language::source::Span;
use crate::language::syntax::operator::{BinaryOp, Relation, UnaryOp};
use crate::language::types::{Conversion, Type};
use crate::runtime::ops::{arithmetic, binary, compare, convert};
use crate::runtime::value::{Runtime, Value};

pub struct Unary {
    pub op: UnaryOp,
    pub operand: Operand,
    pub span: Span,
}

impl Node for Unary {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        let operand = self.operand.eval(frame)?;
        frame.attempt(self.span, |frame| arithmetic::unary(self.op, &operand, frame.overflow()))
    }
}

pub struct Binary {
    pub op: BinaryOp,
    pub left: Operand,
    pub right: Operand,
    pub span: Span,
}

impl Node for Binary {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        let (left, right) = (self.left.eval(frame)?, self.right.eval(frame)?);
        frame.attempt(self.span, |frame| binary::apply(frame, self.op, &left, &right))
    }
}

/// `left + 'text'`, with a string literal on the right. Unlike other additions, this converts a
/// left operand such as a number to text.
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

pub struct Comparison {
    pub relation: Relation,
    pub meaning: compare::Meaning,
    pub left: Operand,
    pub right: Operand,
    pub span: Span,
}

impl Node for Comparison {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        let (left, right) = (self.left.eval(frame)?, self.right.eval(frame)?);
        frame.attempt(self.span, |_| (self.meaning)(self.relation, &left, &right).map(Value::from))
    }
}

/// `(int)value`, `value as int`, or a cast that a declared type implies.
pub struct Convert {
    pub how: Conversion,
    pub value: Operand,
    pub to: Type,
    pub span: Span,
}

impl Convert {
    #[inline(never)]
    pub fn finish(&self, frame: &mut Frame, value: Value) -> Flow<Value> {
        frame.attempt(self.span, |frame| convert::convert(frame, self.how, value, &self.to))
    }
}

impl Node for Convert {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        let value = self.value.eval(frame)?;
        self.finish(frame, value)
    }
}

pub struct InstanceOf {
    pub value: Operand,
    pub ty: Type,
}

impl Node for InstanceOf {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        self.test(frame).map(Value::from)
    }

    fn test(&self, frame: &mut Frame) -> Flow<bool> {
        self.value.inspect(frame, |value| value.is_a(&self.ty))
    }
}
