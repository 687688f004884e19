//! Resolves assignments: `=`, `?=`, compound operators such as `+=`, `++` and `--`, and
//! destructuring.

use super::operator::operands;
use super::target::Target;
use crate::analysis::build::{after, assignment, error_node, if_else, is_not_null, null_safe};
use crate::analysis::names::scope::Symbol;
use crate::analysis::names::undeclared::InitialValue;
use crate::analysis::statements::ValueUse;
use crate::analysis::{Problem, Resolver};
use crate::language::ir::{AccessStyle, Expr, ExprKind, Literal, Update, UpdateForm};
use crate::language::source::Span;
use crate::language::syntax::ast::{self, AssignOp, ExprKind as Syntax};
use crate::language::syntax::operator::{BinaryOp, UnaryOp};
use crate::language::types::{Conversion, Type, binary_result};

impl Resolver<'_> {
    pub fn assign(
        &mut self,
        target: &ast::Expr,
        op: AssignOp,
        span: Span,
        value: &ast::Expr,
        want: ValueUse,
    ) -> Expr {
        let is_flag = matches!(&target.kind, Syntax::Name(name) if self.is_boolean_variable(name));
        let value = if is_flag { self.condition(value) } else { self.expr(value) };
        self.assign_value(target, op, value, span, want)
    }

    fn is_boolean_variable(&self, name: &str) -> bool {
        let Some((_, Symbol::Variable(binding))) = self.find_symbol(name) else { return false };
        self.program[binding.variable].ty == Type::Boolean
    }

    fn assign_value(
        &mut self,
        target: &ast::Expr,
        op: AssignOp,
        value: Expr,
        span: Span,
        want: ValueUse,
    ) -> Expr {
        if let Syntax::Parenthesized(targets) = &target.kind {
            let mut code: Vec<Expr> = Vec::new();
            let parts = self.unpack(value, targets.len(), &mut code);
            for (position, (target, part)) in targets.iter().zip(parts).enumerate() {
                let want = if position + 1 == targets.len() { want } else { ValueUse::Nothing };
                code.push(self.assign_value(target, op, part, span, want));
            }
            return Expr::block(Vec::new(), code, span);
        }
        let start = match op {
            AssignOp::Compound(op) => InitialValue::of_update(op, &value.ty),
            AssignOp::Plain | AssignOp::UnlessNull => InitialValue::Null,
        };
        let Some(target) = self.target(target, start) else { return error_node(span) };
        self.keeping_record_current(target, span, |this, target| match op {
            AssignOp::Plain => this.store(target, value, span, want),
            AssignOp::UnlessNull => this.store_unless_null(target, value, span),
            AssignOp::Compound(op) => this.update(target, op, value, UpdateForm::Compound, span),
        })
    }

    /// Destructures `whole` into expressions for its first `count` items. They read temporaries,
    /// whose declarations are appended to `code`.
    pub fn unpack(&mut self, whole: Expr, count: usize, code: &mut Vec<Expr>) -> Vec<Expr> {
        let span = whole.span;
        if let ExprKind::List(items) = whole.kind {
            let kept: Vec<_> =
                items.into_iter().map(|item| (item.span, self.temporary(item, code))).collect();
            let parts = (0..count).map(|index| match kept.get(index) {
                Some(&(span, item)) => self.read(item, span),
                None => Expr::null(span),
            });
            return parts.collect();
        }
        let whole = self.temporary(whole, code);
        let part = |index: usize| {
            let (whole, index) =
                (self.read(whole, span), Expr::literal(Literal::Int(index as i32), span));
            self.member(whole, index, AccessStyle::Square, false)
        };
        (0..count).map(part).collect()
    }

    /// Builds a plain assignment. If its value is used, that is the right side before any
    /// conversion to the target's type.
    pub fn store(&mut self, (place, ty): Target, value: Expr, span: Span, want: ValueUse) -> Expr {
        let is_same_instance = value.ty.class().is_some() && ty.class().is_some();
        if want == ValueUse::Nothing || is_same_instance || value.ty.is_subtype_of(&ty) {
            return assignment(place, self.assigned(value, &ty), span);
        }
        let (mut code, value_span) = (Vec::new(), value.span);
        let kept = self.temporary(value, &mut code);
        let value = self.read(kept, value_span);
        code.push(assignment(place, self.cast(value, &ty), span));
        after(code, self.read(kept, span))
    }

    /// Desugars `target ?= value`, which assigns only if `value` is not null.
    fn store_unless_null(&mut self, target: Target, value: Expr, span: Span) -> Expr {
        self.lint_conditional_assignment(&target.0, &value, span);
        if !Conversion::Cast.is_possible(&value.ty, &target.1) {
            return self.fail(Problem::CannotConvert { from: value.ty, to: target.1 }, span);
        }
        let mut code: Vec<Expr> = Vec::new();
        let kept = self.temporary(null_safe(value), &mut code);
        let (test, value) = (is_not_null(self.read(kept, span)), self.read(kept, span));
        let store = self.store(target, value, span, ValueUse::Nothing);
        code.push(if_else(test, store, Expr::null(span), span));
        after(code, self.read(kept, span))
    }

    fn update(
        &mut self,
        (place, place_type): Target,
        op: BinaryOp,
        operand: Expr,
        form: UpdateForm,
        span: Span,
    ) -> Expr {
        let result = binary_result(op, &place_type, &operand.ty);
        let ty = match (form, result) {
            (UpdateForm::Compound, Some(ty)) => ty,
            (UpdateForm::Compound, None) => {
                return self.fail(operands(op.symbol(), &place_type, &operand.ty), span);
            }
            _ if place_type.is_any() || place_type.is_numeric() => place_type.clone(),
            _ => {
                return self.fail(
                    Problem::Operand { symbol: op.symbol().repeat(2), operand: place_type },
                    span,
                );
            }
        };
        let update =
            Update { place, place_type, op, operand, form, is_in_filter: self.is_in_filter() };
        Expr::new(ExprKind::Update(Box::new(update)), ty, span)
    }

    /// Resolves `++` or `--`. If the operand is not assignable, as in `++f()`, the result is
    /// computed but nothing is stored.
    pub fn step(&mut self, op: BinaryOp, is_prefix: bool, operand: &ast::Expr, span: Span) -> Expr {
        match &operand.kind {
            Syntax::Name(_) | Syntax::Access { .. } => {
                let Some(target) = self.target(operand, InitialValue::Zero) else {
                    return error_node(span);
                };
                let form = if is_prefix { UpdateForm::Prefix } else { UpdateForm::Postfix };
                self.keeping_record_current(target, span, |this, target| {
                    this.update(target, op, Expr::literal(Literal::Int(1), span), form, span)
                })
            }
            Syntax::Parenthesized(items) if items.len() == 1 => {
                self.step(op, is_prefix, &items[0], span)
            }
            _ => match self.unary(UnaryOp::Plus, operand, span) {
                number if number.as_literal().is_some() => {
                    self.fail(Problem::NotAssignable("this".into(), "a constant"), operand.span)
                }
                number if is_prefix => {
                    self.binary(op, number, Expr::literal(Literal::Byte(1), span), span)
                }
                number => number,
            },
        }
    }
}
