//! `i + 1`, `seed * 75 + 74` and `x * y` as operands: a variable, scaled and shifted.

use super::direct::Direct;
use super::term::{IntConstant, Term};
use crate::eval::fast::prelude::*;
use crate::language::syntax::operator::BinaryOp::{Add, Multiply, Subtract};

/// `base * factor + offset`. One multiplication and one addition cover all the forms.
pub struct Linear {
    base: Direct,
    /// A factor that is not an int constant, as in `x * y`. If there is one, nothing else applies.
    other_factor: Option<Direct>,
    factor: i32,
    offset: i32,
    /// `factor` and `offset` converted to doubles in advance, for use when `base` holds a double.
    doubles: [f64; 2],
}

impl Term for Linear {
    fn of(lowerer: &Lowerer, expr: &Expr) -> Option<Self> {
        // A zero constant is rejected: `-0.0 + 0` is `0.0`, so it differs from having no offset.
        let constant = |it| IntConstant::of(lowerer, it).map(|it| it.0).filter(|&it| it != 0);
        let commuted = |left, right| match constant(right) {
            Some(number) => Some((left, number)),
            None => Some((right, constant(left)?)),
        };
        let (scaled, offset) = match &expr.kind {
            ExprKind::Binary(Add, left, right) => commuted(left, right)?,
            ExprKind::Binary(Subtract, left, right) => (&**left, constant(right)?.checked_neg()?),
            ExprKind::Binary(Multiply, ..) => (expr, 0),
            _ => return None,
        };
        let ((base, factor), other_factor) = match &scaled.kind {
            ExprKind::Binary(Multiply, left, right) => match commuted(left, right) {
                None if offset == 0 => ((&**left, 1), Some(Direct::of(lowerer, right)?)),
                scaled => (scaled?, None),
            },
            _ => ((scaled, 1), None),
        };
        let doubles = [factor.into(), if offset == 0 { -0.0 } else { offset.into() }];
        Some(Self { base: Direct::of(lowerer, base)?, other_factor, factor, offset, doubles })
    }

    #[inline(always)]
    fn look<T>(&self, frame: &Frame, look: impl FnOnce(&Value) -> Option<T>) -> Option<T> {
        look(&ManuallyDrop::new(self.number(frame)?))
    }
}

impl Linear {
    #[inline(always)]
    fn number(&self, frame: &Frame) -> Option<Value> {
        let base = self.base.get(frame)?;
        if let Some(factor) = &self.other_factor {
            return primitive::apply(Multiply, base, factor.get(frame)?);
        }
        if let Some(base) = base.as_int() {
            return Some(base.checked_mul(self.factor)?.checked_add(self.offset)?.into());
        }
        // This path is not really rare. The hint only makes the compiler put the int case first.
        cold_path();
        Some(match base.as_long() {
            Some(it) => it.checked_mul(self.factor.into())?.checked_add(self.offset.into())?.into(),
            None => (base.as_double()? * self.doubles[0] + self.doubles[1]).into(),
        })
    }
}
