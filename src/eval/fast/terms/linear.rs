//! `i + 1`, `2 * n` and `seed * 75 + 74` as operands: a variable, scaled and shifted by ints.

use super::direct::Direct;
use super::term::{IntConstant, Path, Term};
use crate::eval::fast::prelude::*;
use crate::language::syntax::operator::BinaryOp::{Add, Multiply, Subtract};

/// `base * factor + offset`. One multiplication and one addition cover all the forms.
pub struct Linear {
    base: Direct,
    factor: i32,
    offset: i32,
    /// `factor` and `offset` converted to doubles in advance, for use when `base` holds a double.
    doubles: [f64; 2],
    fallback: Box<dyn Node>,
}

impl Linear {
    pub fn of(lowerer: &mut Lowerer, expr: &Expr) -> Option<Self> {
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
        let (base, factor) = match &scaled.kind {
            ExprKind::Binary(Multiply, left, right) => commuted(left, right)?,
            _ => (scaled, 1),
        };
        let doubles = [factor.into(), if offset == 0 { -0.0 } else { offset.into() }];
        let base = Direct::of(lowerer, base)?;
        Some(Self { base, factor, offset, doubles, fallback: lowerer.expr(expr).boxed() })
    }

    #[inline(always)]
    fn number(&self, frame: &Frame) -> Option<Value> {
        let base = self.base.get(frame)?;
        if let Some(base) = base.as_int() {
            return Some(base.checked_mul(self.factor)?.checked_add(self.offset)?.into());
        }
        // This path is not really rare. The hint only makes the compiler put the int case first.
        std::hint::cold_path();
        Some(match base.as_long() {
            Some(base) => {
                base.checked_mul(self.factor.into())?.checked_add(self.offset.into())?.into()
            }
            None => (base.as_double()? * self.doubles[0] + self.doubles[1]).into(),
        })
    }
}

impl Term for Linear {
    #[inline(always)]
    fn peek<T>(&self, frame: &Frame, look: impl FnOnce(&Value) -> Option<T>) -> Option<T> {
        look(&ManuallyDrop::new(self.number(frame)?))
    }

    #[inline(always)]
    fn evaluate(&self, frame: &mut Frame) -> Flow<Value> {
        self.fallback.eval(frame)
    }
}
