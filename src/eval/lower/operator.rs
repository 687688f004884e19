//! Operators, and the choice of a node that suits their operands.

use super::Lowerer;
use crate::eval::node::{Operand, Slot};
use crate::eval::nodes::logic::{IsNull, Logical};
use crate::eval::nodes::operator::*;
use crate::ir::{Expr, ExprKind};
use crate::source::Span;
use crate::syntax::operator::{BinaryOp, Relation};
use crate::types::Type;

/// Builds `$wrap(Binary { … })` for an operator and two operands, with a type for each that says
/// what kind it is: one of the listed operators or any other, a slot, an int or anything else.
macro_rules! specialised {
    ($wrap:expr, $kind:ident [$($fixed:ident)*], $binary:expr) => {{
        let Binary { op, left, right, span } = $binary;
        match op {
            $($kind::$fixed => specialised!(@left $wrap, $fixed, left, right, span),)*
            op => Operand::of($wrap(Binary { op, left, right, span })),
        }
    }};
    (@left $wrap:expr, $op:expr, $left:ident, $right:ident, $span:ident) => {
        match $left {
            Operand::Slot(slot) => specialised!(@right $wrap, $op, Slot(slot), $right, $span),
            left => specialised!(@right $wrap, $op, left, $right, $span),
        }
    };
    (@right $wrap:expr, $op:expr, $left:expr, $right:ident, $span:ident) => {
        match $right {
            Operand::Slot(slot) => Operand::of($wrap(Binary { op: $op, left: $left, right: Slot(slot), span: $span })),
            Operand::Constant(ref value) if let Some(right) = value.as_int() => {
                Operand::of($wrap(Binary { op: $op, left: $left, right, span: $span }))
            }
            right => Operand::of($wrap(Binary { op: $op, left: $left, right, span: $span })),
        }
    };
}

impl Lowerer<'_> {
    fn operands<O>(
        &mut self,
        op: O,
        left: &Expr,
        right: &Expr,
        span: Span,
    ) -> Binary<O, Operand, Operand> {
        Binary { op, left: self.expr(left), right: self.expr(right), span }
    }

    pub(super) fn binary(
        &mut self,
        op: BinaryOp,
        left: &Expr,
        right: &Expr,
        span: Span,
    ) -> Operand {
        let binary = self.operands(op, left, right, span);
        match (&left.ty, &right.ty) {
            _ if !self.has_fast_paths => Operand::of(PlainBinary(binary)),
            // Rule: operands that are declared `int` or `double` are passed as bare numbers.
            (Type::Int, Type::Int) => {
                specialised!(IntBinary, BinaryOp [Add Subtract Multiply Divide Modulo BitAnd], binary)
            }
            (Type::Double, Type::Double) if op != BinaryOp::Compare => {
                specialised!(DoubleBinary, BinaryOp [Add Subtract Multiply Divide], binary)
            }
            // Rule: any others are tried as two ints first.
            _ => {
                specialised!(std::convert::identity, BinaryOp [Add Subtract Multiply Divide Modulo BitAnd Compare], binary)
            }
        }
    }

    pub(super) fn relation(
        &mut self,
        relation: Relation,
        left: &Expr,
        right: &Expr,
        span: Span,
    ) -> Operand {
        if let Some(test) = self.fast(|this| this.null_test(relation, left, right)) {
            return test;
        }
        let binary = self.operands(relation, left, right, span);
        let is_bare_number = |operand: &Expr| operand.ty.is_primitive() && operand.ty.is_numeric();
        match () {
            () if is_bare_number(left)
                && is_bare_number(right)
                && left.ty.common(&right.ty) == Type::Double =>
            {
                Operand::of(DoubleComparison(binary))
            }
            () if !self.has_fast_paths => Operand::of(PlainComparison(binary)),
            // Rule: the operands are tried as two ints first.
            () => {
                specialised!(Comparison, Relation [Equal NotEqual Less LessOrEqual Greater GreaterOrEqual], binary)
            }
        }
    }

    /// Rule: `x == null` and `x != null` only look at `x`. Always valid.
    fn null_test(&mut self, relation: Relation, left: &Expr, right: &Expr) -> Option<Operand> {
        (right.is_null() && matches!(relation, Relation::Equal | Relation::NotEqual)).then(|| {
            Operand::of(IsNull { value: self.expr(left), negated: relation == Relation::NotEqual })
        })
    }

    /// A run of `&&`, or of `||`, as one node.
    pub(super) fn logical(&mut self, expr: &Expr) -> Operand {
        let decisive = matches!(expr.kind, ExprKind::Or(..));
        let (mut first, mut others) = (expr, Vec::new());
        while let (ExprKind::And(left, right), false) | (ExprKind::Or(left, right), true) =
            (&first.kind, decisive)
        {
            others.push(&**right);
            first = left;
        }
        let operands = [first].into_iter().chain(others.into_iter().rev());
        Operand::of(Logical {
            operands: operands.map(|operand| self.expr(operand).boxed()).collect(),
            decisive,
        })
    }
}
