//! Resolves unary, binary and conditional operators. Assignments are in `assign.rs`.

use super::low_bits::is_mask;
use crate::analysis::build::after;
use crate::analysis::fold::fold;
use crate::analysis::{Problem, Resolver};
use crate::language::ir::{Expr, ExprKind};
use crate::language::source::Span;
use crate::language::syntax::ast::{self, InfixOp, Link};
use crate::language::syntax::operator::{BinaryOp, UnaryOp};
use crate::language::types::{
    Conversion, Type, binary_result, relation_is_defined, unary_is_defined,
};

/// In a chain of operators, the result so far is spilled to a temporary after this many, so that a
/// very long sum does not make the tree deep.
const LONGEST_NESTED_CHAIN: usize = 16;

impl Resolver<'_> {
    pub fn chain(&mut self, first: &ast::Expr, rest: &[Link]) -> Expr {
        let is_logical = |link: &Link| matches!(link.op, InfixOp::And | InfixOp::Or);
        let mut statements: Vec<Expr> = Vec::new();
        let mut left = if rest.first().is_some_and(is_logical) {
            self.condition(first)
        } else {
            self.operand(first)
        };
        for (position, link) in rest.iter().enumerate() {
            if (position + 1) % LONGEST_NESTED_CHAIN == 0 && left.as_literal().is_none() {
                let so_far = self.temporary(left, &mut statements);
                left = self.read(so_far, link.op_span);
            }
            let right = if is_logical(link) {
                self.condition(&link.operand)
            } else {
                self.operand(&link.operand)
            };
            self.lint_operands(link.op, &left, &right, link.op_span);
            left = self.infix(link.op, left, right, link.op_span);
        }
        after(statements, left)
    }

    pub fn infix(&mut self, op: InfixOp, left: Expr, right: Expr, span: Span) -> Expr {
        let kind = match op {
            InfixOp::Binary(op) => return self.binary(op, left, right, span),
            InfixOp::Default => return self.left_unless_null(left, right, span),
            InfixOp::And => ExprKind::And(left.into(), right.into()),
            InfixOp::Or => ExprKind::Or(left.into(), right.into()),
            InfixOp::Relation(relation) if relation_is_defined(relation, &left.ty, &right.ty) => {
                ExprKind::Relation(relation, left.into(), right.into())
            }
            InfixOp::Relation(relation) => {
                return self.fail(operands(relation.symbol(), &left.ty, &right.ty), span);
            }
        };
        self.fold(Expr::new(kind, Type::Boolean, span))
    }

    pub fn binary(&mut self, op: BinaryOp, left: Expr, right: Expr, span: Span) -> Expr {
        // `x + 'text'` is a concatenation, unless the text is one character, which may be added to
        // a number as its character code.
        if let (BinaryOp::Add, Some(text)) = (op, right.as_text())
            && text.size() != 1
        {
            let ty = if matches!(left.ty.stored(), Type::Any | Type::List) {
                left.ty.stored()
            } else {
                Type::String
            };
            return self.fold(Expr::new(ExprKind::AddText(left.into(), text.clone()), ty, span));
        }
        let Some(ty) = binary_result(op, &left.ty, &right.ty) else {
            return self.fail(operands(op.symbol(), &left.ty, &right.ty), span);
        };
        let (left, right) = match op {
            BinaryOp::BitAnd if is_mask(&right) => (self.allow_wrapping(left), right),
            BinaryOp::BitAnd if is_mask(&left) => (left, self.allow_wrapping(right)),
            _ => (left, right),
        };
        self.fold(Expr::new(ExprKind::Binary(op, left.into(), right.into()), ty, span))
    }

    /// Resolves `left ?: right`, whose static type is that of `left`.
    fn left_unless_null(&mut self, left: Expr, right: Expr, span: Span) -> Expr {
        let ty = left.ty.stored();
        if !Conversion::Cast.is_possible(&right.ty, &ty) {
            self.fail(Problem::Branches(ty, right.ty), span)
        } else if ty.is_primitive() {
            left
        } else {
            Expr::new(ExprKind::Default(left.into(), self.cast(right, &ty).into()), ty, span)
        }
    }

    pub fn unary(&mut self, op: UnaryOp, operand: &ast::Expr, span: Span) -> Expr {
        let operand = self.operand(operand);
        if !unary_is_defined(op, &operand.ty) {
            return self
                .fail(Problem::Operand { symbol: op.symbol().into(), operand: operand.ty }, span);
        }
        let ty = operand.ty.clone();
        self.fold(Expr::new(ExprKind::Unary(op, Box::new(operand)), ty, span))
    }

    pub fn fold(&self, expr: Expr) -> Expr {
        fold(expr, self.environment.overflow)
    }

    pub fn conditional(
        &mut self,
        test: &ast::Expr,
        then: &ast::Expr,
        otherwise: &ast::Expr,
        span: Span,
    ) -> Expr {
        let (test, then, otherwise) = (self.condition(test), self.expr(then), self.expr(otherwise));
        let Some(ty) = conditional_type(&then, &otherwise) else {
            return self.fail(Problem::Branches(then.ty.stored(), otherwise.ty.stored()), span);
        };
        let [then, otherwise] = [then, otherwise].map(|branch| match branch.span {
            _ if branch.ty.is_subtype_of(&ty) || branch.is_null() => branch,
            span => self.convert(Conversion::As, branch, ty.clone(), span),
        });
        Expr::new(ExprKind::If(vec![(test, then)], Box::new(otherwise)), ty, span)
    }
}

pub fn operands(symbol: &'static str, left: &Type, right: &Type) -> Problem {
    Problem::Operands { symbol, left: left.stored(), right: right.stored() }
}

/// The static type of `test ? then : otherwise`, or `None` if the branches' types are incompatible.
fn conditional_type(then: &Expr, otherwise: &Expr) -> Option<Type> {
    match (then.ty.stored(), otherwise.ty.stored()) {
        (_, ty) if then.is_null() => Some(ty.or_null()),
        (ty, _) if otherwise.is_null() => Some(ty.or_null()),
        (Type::Any, _) | (_, Type::Any) => Some(Type::Any),
        (first, Type::String) if first.is_numeric() || first == Type::Boolean => Some(Type::String),
        (first @ Type::Instance(_), second @ Type::Instance(_)) => Some(first.common(&second)),
        (first, second) => Some(first.common(&second)).filter(|common| !common.is_any()),
    }
}
