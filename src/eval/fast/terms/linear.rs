//! `i + 1`, `2 * n` and `seed * 75 + 74`: a variable, scaled and shifted by ints.
//!
//! One multiplication and one addition serve for all of these, so they need no node.

use std::mem::ManuallyDrop;

use super::Term;
use super::variables::{Lying, int, lying};
use crate::eval::fast::context::Lowerer;
use crate::eval::machine::{Flow, Frame, Node};
use crate::eval::operand::Operand;
use crate::language::ir::{Expr, ExprKind};
use crate::language::syntax::operator::BinaryOp;
use crate::runtime::value::Value;

/// `base * factor + offset`, as a position in a list or an array.
pub struct Index {
    base: Lying,
    factor: i64,
    offset: i64,
}

pub fn index(lowerer: &Lowerer, expr: &Expr) -> Option<Index> {
    let (scaled, sign, offset) = match &expr.kind {
        ExprKind::Binary(op @ (BinaryOp::Add | BinaryOp::Subtract), left, right) => {
            let sign = if *op == BinaryOp::Add { 1 } else { -1 };
            match constant(lowerer, right) {
                Some(offset) => (&**left, 1, sign * offset),
                None => (&**right, sign, constant(lowerer, left)?),
            }
        }
        _ => (expr, 1, 0),
    };
    let (base, factor) = match &scaled.kind {
        // The product is checked as it stands, so it must be added, and to an offset too small to
        // bring a product that overflows an int back to a valid index.
        ExprKind::Binary(BinaryOp::Multiply, ..) if sign < 0 || offset < i16::MIN.into() => {
            return None;
        }
        ExprKind::Binary(BinaryOp::Multiply, left, right) => match constant(lowerer, right) {
            Some(factor) => (&**left, factor),
            None => (&**right, constant(lowerer, left)?),
        },
        _ => (scaled, 1),
    };
    let index = Index { base: lying(lowerer, base)?, factor: sign * factor, offset };
    // `key * 1` is not `key`, if that is a byte or a list.
    (index.is_bare() != matches!(expr.kind, ExprKind::Binary(..))).then_some(index)
}

/// Zero is left out, since adding it changes the sign of `-0.0`, and so is the int with no opposite.
fn constant(lowerer: &Lowerer, expr: &Expr) -> Option<i64> {
    int(lowerer, expr).filter(|&it| it != 0 && it != i32::MIN).map(i64::from)
}

impl Index {
    /// A negative index, or a sum that overflows, becomes too large to be found.
    #[inline(always)]
    pub fn position(&self, frame: &Frame) -> Option<usize> {
        let product = self.base.get(frame)?.as_int_or_long()?.checked_mul(self.factor)?;
        Some(product.wrapping_add(self.offset) as usize)
    }

    /// The value, if it is just that of a variable or a constant.
    #[inline]
    pub fn bare<'a>(&'a self, frame: &'a Frame) -> Option<&'a Value> {
        self.base.get(frame).filter(|_| self.is_bare())
    }

    #[inline]
    fn is_bare(&self) -> bool {
        (self.factor, self.offset) == (1, 0)
    }
}

/// The same as an operand, for an int, a long or a double.
pub struct Linear {
    form: Index,
    double_factor: f64,
    double_offset: f64,
    plain: Box<dyn Node>,
}

pub fn linear(lowerer: &mut Lowerer, expr: &Expr) -> Option<Linear> {
    Some(Linear::new(linear_form(lowerer, expr)?, lowerer.expr(expr)))
}

pub fn linear_form(lowerer: &Lowerer, expr: &Expr) -> Option<Index> {
    index(lowerer, expr).filter(|it| !it.is_bare())
}

impl Linear {
    pub fn new(form: Index, plain: Operand) -> Self {
        // The offset that changes no double is `-0.0`.
        let double_offset = if form.offset == 0 { -0.0 } else { form.offset as f64 };
        Self { double_factor: form.factor as f64, double_offset, form, plain: plain.boxed() }
    }

    #[inline(always)]
    fn number(&self, frame: &Frame) -> Option<Value> {
        let (base, Index { factor, offset, .. }) = (self.form.base.get(frame)?, &self.form);
        let (factor, offset) = (*factor, *offset);
        if let Some(base) = base.as_int() {
            return Some(base.checked_mul(factor as i32)?.checked_add(offset as i32)?.into());
        }
        // As in `Operator::apply`, this has ints asked about first.
        std::hint::cold_path();
        if let Some(base) = base.as_long() {
            Some(base.checked_mul(factor)?.checked_add(offset)?.into())
        } else {
            Some((base.as_double()? * self.double_factor + self.double_offset).into())
        }
    }
}

impl Term for Linear {
    #[inline(always)]
    fn look<T>(&self, frame: &Frame, look: impl FnOnce(&Value) -> Option<T>) -> Option<T> {
        look(&ManuallyDrop::new(self.number(frame)?))
    }

    #[inline(always)]
    fn value(&self, frame: &mut Frame) -> Flow<Value> {
        self.eval(frame)
    }
}

impl Node for Linear {
    #[inline(always)]
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        self.number(frame).map_or_else(|| self.plain.eval(frame), Ok)
    }
}
