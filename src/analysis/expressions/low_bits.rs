//! Lets arithmetic wrap around where only the low 32 bits of its result are used.
//!
//! In `(h * 31 + c) & 0xffff` and `(int)(a * b)`, wrapping changes no bit that is kept, so the
//! result is exact and an overflow is no error.

use crate::analysis::Resolver;
use crate::language::ir::{Expr, ExprKind, Literal};
use crate::language::syntax::operator::{BinaryOp, UnaryOp};
use crate::language::types::{Numeric, Type};

/// Whether `expr` is a constant that clears every bit above the lowest 32.
pub fn is_mask(expr: &Expr) -> bool {
    match expr.as_literal() {
        Some(Literal::Byte(_)) => true,
        Some(&Literal::Int(mask)) => mask >= 0,
        Some(&Literal::Long(mask)) => u32::try_from(mask).is_ok(),
        _ => false,
    }
}

/// Whether a cast to `ty` keeps no more than the lowest 32 bits.
pub fn keeps_only_low_bits(ty: &Type) -> bool {
    matches!(ty, Type::Byte | Type::Int)
}

impl Resolver<'_> {
    /// Rewrites an expression of which only the low bits are used, and folds it if it is constant.
    pub fn allow_wrapping(&self, expr: Expr) -> Expr {
        self.fold(self.with_wrapping(expr))
    }

    /// Descends through the operators whose low bits depend only on the low bits of their operands.
    fn with_wrapping(&self, expr: Expr) -> Expr {
        use BinaryOp::{Add, BitAnd, BitOr, BitXor, Divide, Multiply, ShiftLeft, Subtract};

        if !expr.ty.is_any() && !expr.ty.numeric().is_some_and(Numeric::is_whole) {
            return expr;
        }
        // A nested `Wrapping` is folded only with its root, which must know if any part wrapped.
        let nested = |operand: Box<Expr>| Box::new(self.with_wrapping(*operand));
        let separate = |operand: Box<Expr>| Box::new(self.allow_wrapping(*operand));
        let kind = match expr.kind {
            ExprKind::Binary(op @ (Add | Subtract | Multiply), left, right) => {
                ExprKind::Wrapping(op, nested(left), nested(right))
            }
            ExprKind::Binary(ShiftLeft, left, count) => {
                ExprKind::Wrapping(ShiftLeft, nested(left), count)
            }
            ExprKind::Binary(Divide, left, right) => ExprKind::Wrapping(Divide, left, right),
            // Subtracting from a byte keeps the operand's type.
            ExprKind::Unary(UnaryOp::Negate, operand) => {
                let zero = Expr::literal(Literal::Byte(0), expr.span);
                ExprKind::Wrapping(Subtract, Box::new(zero), nested(operand))
            }
            ExprKind::Binary(op @ (BitAnd | BitOr | BitXor), left, right) => {
                let kind = ExprKind::Binary(op, separate(left), separate(right));
                return self.fold(Expr { kind, ..expr });
            }
            ExprKind::Unary(UnaryOp::BitNot, operand) => {
                let kind = ExprKind::Unary(UnaryOp::BitNot, separate(operand));
                return self.fold(Expr { kind, ..expr });
            }
            other => other,
        };
        Expr { kind, ..expr }
    }
}
