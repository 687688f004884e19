//! Operators, and the choice of a node that suits their operands.

use std::convert::identity;
use std::sync::Arc;

use super::Lowerer;
use crate::analysis::constant;
use crate::eval::frame::Storage;
use crate::eval::node::{Operand, Slot, SlotOffset};
use crate::eval::nodes::compare::*;
use crate::eval::nodes::logic::{IsNull, Logical};
use crate::eval::nodes::operator::*;
use crate::language::ir::{Expr, ExprKind, Literal};
use crate::language::source::Span;
use crate::language::syntax::operator::{BinaryOp, Relation};
use crate::language::types::{Conversion, Type};
use crate::runtime::value::Value;

/// Evaluates `$body` with `$operand` bound to an expression lowered as the first of the listed
/// kinds that it is, or else as an `Operand`. Each kind is a type, so each gives its own node.
///
/// Rule: the commonest kinds of operand are compiled into their operator. Always valid.
macro_rules! by_kind {
    ($self:ident, $expr:expr, [$($kind:ident)*], |$operand:ident| $body:expr, $otherwise:expr) => {
        $(if let Some($operand) = $self.$kind($expr) { $body } else)* {
            let $operand = $self.expr($expr);
            $otherwise
        }
    };
    ($self:ident, $expr:expr, $kinds:tt, |$operand:ident| $body:expr) => {
        by_kind!($self, $expr, $kinds, |$operand| $body, $body)
    };
}

/// Builds `$wrap(Binary { … })`, specialised for the kinds of its operands.
/// Where both are of listed kinds, `$when_ready` goes around it.
macro_rules! specialised {
    (
        $self:ident, $wrap:expr, $when_ready:expr, $op:expr,
        $left:ident [$($left_kind:ident)*], $right:ident $right_kinds:tt, $span:ident
    ) => {
        $(if let Some(left) = $self.$left_kind($left) {
            by_kind!(
                $self, $right, $right_kinds,
                |right| Operand::of($when_ready($wrap(Binary { op: $op, left, right, span: $span }))),
                Operand::of($wrap(Binary { op: $op, left, right, span: $span }))
            )
        } else)* {
            let left = $self.expr($left);
            by_kind!($self, $right, $right_kinds, |right| {
                Operand::of($wrap(Binary { op: $op, left, right, span: $span }))
            })
        }
    };
}

/// Evaluates `$body` with `$op` bound to a type that stands for it, if it is one of those listed.
macro_rules! by_operator {
    ($op:ident, [$($fixed:ident)*], $body:expr) => {
        match $op {
            $(BinaryOp::$fixed => { let $op = $fixed; $body })*
            _ => $body,
        }
    };
}
pub(super) use {by_kind, by_operator};

impl Lowerer<'_> {
    pub(super) fn slot(&self, expr: &Expr) -> Option<Slot> {
        let variable = expr.as_variable().filter(|&it| self.program[it].function.is_none())?;
        if let Storage::Slot(slot) = self.storage(variable) { Some(Slot(slot)) } else { None }
    }

    pub(super) fn int(&self, expr: &Expr) -> Option<i32> {
        if let Literal::Int(number) = expr.as_literal()? { Some(*number) } else { None }
    }

    pub(super) fn slot_offset(&mut self, expr: &Expr) -> Option<SlotOffset> {
        let ExprKind::Binary(op, left, right) = &expr.kind else { return None };
        let (slot, offset) = (self.slot(left)?, self.offset(*op, right)?);
        Some(SlotOffset { slot, offset, plain: self.expr(expr).boxed() })
    }

    /// What `+ amount` or `- amount` adds to an int, if the amount is a constant int.
    pub(super) fn offset(&self, op: BinaryOp, amount: &Expr) -> Option<i32> {
        match op {
            BinaryOp::Add => self.int(amount),
            BinaryOp::Subtract => self.int(amount).map(i32::wrapping_neg),
            _ => None,
        }
    }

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
        self.fast(|this| {
            this.typed_binary(op, left, right, span)
                .or_else(|| Some(this.untyped_binary(op, left, right, span)))
        })
        .unwrap_or_else(|| Operand::of(PlainBinary(self.operands(op, left, right, span))))
    }

    /// Rule: operands that are both declared `int`, or both `double`, are passed as bare numbers.
    fn typed_binary(
        &mut self,
        op: BinaryOp,
        left: &Expr,
        right: &Expr,
        span: Span,
    ) -> Option<Operand> {
        Some(match (&left.ty, &right.ty) {
            (Type::Int, Type::Int) => {
                by_operator!(op, [Add Subtract Multiply BitAnd ShiftLeft ShiftRightUnsigned], {
                    specialised!(self, IntBinary, identity, op, left [slot], right [slot int], span)
                })
            }
            (Type::Double, Type::Double) if op != BinaryOp::Compare => {
                by_operator!(op, [Add Subtract Multiply], {
                    specialised!(self, DoubleBinary, identity, op, left [slot slot_field], right [slot slot_field], span)
                })
            }
            _ => return None,
        })
    }

    /// Rule: any other operands are tried as two ints first, then as two like numbers.
    fn untyped_binary(&mut self, op: BinaryOp, left: &Expr, right: &Expr, span: Span) -> Operand {
        by_operator!(op, [Add Subtract Multiply Modulo Compare], {
            specialised!(self, identity, Ready, op, left [slot slot_item], right [slot int slot_item], span)
        })
    }

    pub(super) fn relation(
        &mut self,
        relation: Relation,
        left: &Expr,
        right: &Expr,
        span: Span,
    ) -> Operand {
        let is_bare_number = |operand: &Expr| operand.ty.is_primitive() && operand.ty.is_numeric();
        if is_bare_number(left)
            && is_bare_number(right)
            && left.ty.common(&right.ty) == Type::Double
        {
            return Operand::of(DoubleComparison(self.operands(relation, left, right, span)));
        }
        self.fast(|this| {
            this.null_test(relation, left, right)
                .or_else(|| this.int_comparison(relation, left, right, span))
                .or_else(|| this.search_in_constant(relation, left, right, span))
        })
        .unwrap_or_else(|| Operand::of(PlainComparison(self.operands(relation, left, right, span))))
    }

    /// Rule: `x == null` and `x != null` only look at `x`. Always valid.
    fn null_test(&mut self, relation: Relation, left: &Expr, right: &Expr) -> Option<Operand> {
        (right.is_null() && matches!(relation, Relation::Equal | Relation::NotEqual)).then(|| {
            Operand::of(IsNull { value: self.expr(left), negated: relation == Relation::NotEqual })
        })
    }

    /// Rule: the operands of a relation that ints have are tried as two ints first.
    fn int_comparison(
        &mut self,
        relation: Relation,
        left: &Expr,
        right: &Expr,
        span: Span,
    ) -> Option<Operand> {
        let op = IntRelation::new(relation)?;
        Some(
            specialised!(self, Comparison, Ready, op, left [slot slot_item], right [slot int slot_item], span),
        )
    }

    /// Rule: the list in `x in [1, 2]` is built once. Valid since nothing else can get hold of it.
    fn search_in_constant(
        &mut self,
        op: Relation,
        left: &Expr,
        right: &Expr,
        span: Span,
    ) -> Option<Operand> {
        let right = Operand::constant(constant(right)?);
        Some(Operand::of(PlainComparison(Binary { op, left: self.expr(left), right, span })))
    }

    pub(super) fn condition(&mut self, expr: &Expr) -> Condition {
        if let ExprKind::Not(operand) = &expr.kind {
            return self.condition(operand).negated();
        }
        let shortcut = self.fast(|this| this.shortcut(expr));
        Condition { shortcut, node: self.expr(expr).boxed(), is_negated: false }
    }

    /// Rule: a branch or loop compares a local with an int by itself. Always valid.
    fn shortcut(&self, condition: &Expr) -> Option<(Slot, Interval)> {
        let ExprKind::Relation(relation, left, right) = &condition.kind else { return None };
        Some((self.slot(left)?, IntRelation::new(*relation)?.to(self.int(right)?)))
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
            operands: operands.map(|operand| self.condition(operand)).collect(),
            decisive,
        })
    }

    /// Rule: a conversion to a common type tries its likeliest operands first. Always valid.
    pub(super) fn convert(
        &mut self,
        how: Conversion,
        value: &Expr,
        to: &Type,
        span: Span,
    ) -> Operand {
        let plain = Convert { how, value: self.expr(value), to: to.clone(), span };
        match to {
            _ if !self.has_fast_paths => Operand::of(plain),
            Type::Int => Operand::of(ToWhole(plain, |number: i64| (number as i32).into())),
            Type::Long => Operand::of(ToWhole(plain, |number: i64| number.into())),
            Type::Double => {
                Operand::of(ConvertUnless(plain, |it: &Value| it.as_double().is_some()))
            }
            Type::String => {
                Operand::of(ConvertUnless(plain, |it: &Value| it.as_string().is_some()))
            }
            Type::Array(element) => {
                let element = Arc::clone(element);
                Operand::of(ConvertUnless(plain, move |it: &Value| it.is_array_of(&element)))
            }
            Type::Instance(class) => {
                let class = Arc::clone(class);
                Operand::of(ConvertUnless(plain, move |it: &Value| it.is_instance_of(&class)))
            }
            _ => Operand::of(plain),
        }
    }
}
