//! Resolves and type-checks expressions.
//!
//! Start at `operand`, which dispatches on the kind of AST node. Literals and strings are handled
//! here, and the other kinds in the files named for them: `operator.rs`, `call.rs` with
//! `arguments.rs`, `assign.rs` with `target.rs`, and so on.

pub mod access;
mod arguments;
mod assertion;
mod assign;
mod call;
mod conversion;
mod low_bits;
mod operator;
pub mod regex;
mod show;
mod target;

use std::rc::Rc;

use super::build::{error_node, is_not_null, not, null_safe};
use super::lint::warning::Warning;
use super::statements::ValueUse;
use super::{BodyContext, Problem, Resolver, fold};
use crate::java::number::Decimal;
use crate::language::ir::{Expr, ExprKind, Literal};
use crate::language::source::Span;
use crate::language::syntax::ast::{self, ExprKind as Syntax, TemplatePart};
use crate::language::types::{Conversion, Type};

impl Resolver<'_> {
    pub fn expr(&mut self, expr: &ast::Expr) -> Expr {
        fold::write_out(self.operand(expr))
    }

    /// Resolves the operand of an operator or a cast, in which a folded Decimal keeps its scale.
    pub fn operand(&mut self, expr: &ast::Expr) -> Expr {
        let span = expr.span;
        match &expr.kind {
            Syntax::Error => error_node(span),
            Syntax::Literal(literal) => self.literal(literal, span),
            Syntax::Template(parts) => self.template(parts, span),
            Syntax::Regex(regex) if regex.flags.is_empty() => {
                let text = self.template(&regex.pattern, span);
                self.lint_pattern(&text);
                text
            }
            Syntax::Regex(_) | Syntax::Substitution { .. } => self.regex_on(None, expr),
            Syntax::Match { subject, pattern, negated } => {
                let matched = self.regex_on(Some(subject), pattern);
                if *negated { not(matched) } else { matched }
            }
            Syntax::Capture(group) => self.capture(*group, span),
            Syntax::Name(name) => self.name(name, span),
            Syntax::List(items) => Expr::new(ExprKind::List(self.exprs(items)), Type::List, span),
            Syntax::Map(entries) => {
                let entries = entries.iter().map(|(key, value)| (self.expr(key), self.expr(value)));
                Expr::new(ExprKind::Map(entries.collect()), Type::Map, span)
            }
            // There is exactly one item here: the grammar allows a tuple only as an assignment's
            // target.
            Syntax::Parenthesized(items) => {
                items.first().map_or(Expr::null(span), |only| self.operand(only))
            }
            Syntax::Closure { params, body } => self.closure(params.as_deref(), body),
            Syntax::Do(block) => self.block(block, ValueUse::Value),
            Syntax::Switch(switch) => self.switch(switch, span),
            Syntax::New { class, args } => self.construction(class, args, span),
            Syntax::NewArray { ty, sizes } => {
                let sizes = sizes.iter().map(|size| self.expr_as(size, &Type::Int)).collect();
                Expr::new(ExprKind::NewArray(sizes), self.ty(ty), span)
            }
            Syntax::Access { target, key, style, null_safe } => {
                self.access(target, key, *style, *null_safe)
            }
            Syntax::Call { callee, args } => self.call(callee, args),
            Syntax::Unary(op, operand) => self.unary(*op, operand, span),
            Syntax::Not(operand) => Expr { span, ..not(self.condition(operand)) },
            Syntax::IsNotNull(operand) => is_not_null(null_safe(self.expr(operand))),
            Syntax::Step { op, is_prefix, target } => self.step(*op, *is_prefix, target, span),
            Syntax::Cast(ty, value) => self.explicit(Conversion::Cast, value, ty, span),
            Syntax::As(value, ty) => self.explicit(Conversion::As, value, ty, span),
            Syntax::InstanceOf { value, ty, negated } => {
                let test = ExprKind::InstanceOf(Box::new(self.expr(value)), self.ty(ty));
                let test = Expr::new(test, Type::Boolean, span);
                if *negated { not(test) } else { test }
            }
            Syntax::Chain { first, rest } => self.chain(first, rest),
            Syntax::Conditional { condition, then, otherwise } => {
                self.conditional(condition, then, otherwise, span)
            }
            Syntax::Guarded { .. } => self.expr_statement(expr, ValueUse::Value),
            Syntax::Assign { target, op, op_span, value } => {
                self.assign(target, *op, *op_span, value, ValueUse::Value)
            }
            Syntax::Eval { script, variables } => {
                let script = Box::new(self.expr_as(script, &Type::String));
                let variables =
                    self.optional_as(variables.as_deref(), Literal::Null, &Type::Map, span);
                Expr::new(ExprKind::Eval { script, variables }, Type::Any, span)
            }
            Syntax::Print { value, newline } => {
                if value.is_none() && !newline {
                    self.warn(Warning::BarePrint, span);
                }
                let value = self.optional_as(
                    value.as_deref(),
                    Literal::String("".into()),
                    &Type::Any,
                    span,
                );
                Expr::new(ExprKind::Print { value, newline: *newline }, Type::Boolean, span)
            }
            Syntax::Die(message) => {
                let message = self.optional_as(message.as_deref(), Literal::Null, &Type::Any, span);
                Expr::new(ExprKind::Die(message), Type::Any, span)
            }
            Syntax::Return(value) => {
                let returns = self.context.body.returns.clone();
                let value = self.optional_as(value.as_deref(), Literal::Null, &returns, span);
                Expr::new(ExprKind::Return(value), Type::Any, span)
            }
            Syntax::Break(label) => self.jump("break", ExprKind::Break, label.as_ref(), span),
            Syntax::Continue(label) => {
                self.jump("continue", ExprKind::Continue, label.as_ref(), span)
            }
        }
    }

    pub fn exprs(&mut self, exprs: &[ast::Expr]) -> Vec<Expr> {
        exprs.iter().map(|expr| self.expr(expr)).collect()
    }

    pub fn expr_as(&mut self, expr: &ast::Expr, ty: &Type) -> Expr {
        let value = if *ty == Type::Boolean { self.condition(expr) } else { self.expr(expr) };
        self.cast_at(value, ty, expr.span)
    }

    fn optional_as(
        &mut self,
        expr: Option<&ast::Expr>,
        default: Literal,
        ty: &Type,
        span: Span,
    ) -> Box<Expr> {
        Box::new(match expr {
            Some(expr) => self.expr_as(expr, ty),
            None => self.cast(Expr::literal(default, span), ty),
        })
    }

    /// Resolves an expression that is used as a condition. A regex without flags is rejected there,
    /// because it is just a string and would not match anything.
    pub fn condition(&mut self, expr: &ast::Expr) -> Expr {
        if matches!(&expr.kind, Syntax::Regex(regex) if regex.flags.is_empty()) {
            self.report(Problem::RegexAsCondition, expr.span);
        }
        self.expr(expr)
    }

    fn literal(&mut self, literal: &ast::Literal, span: Span) -> Expr {
        let literal = match literal {
            ast::Literal::Null => Literal::Null,
            ast::Literal::Boolean(truth) => Literal::Boolean(*truth),
            ast::Literal::Int(number) => Literal::Int(*number),
            ast::Literal::Long(number) => Literal::Long(*number),
            ast::Literal::Double(number) => Literal::Double(*number),
            ast::Literal::String(text) => Literal::String((**text).into()),
            ast::Literal::Decimal(digits) => match Decimal::parse(digits) {
                Some(number) => Literal::Decimal(Rc::new(number)),
                None => return self.fail(Problem::TooManyDigits, span),
            },
        };
        Expr::literal(literal, span)
    }

    pub fn template(&mut self, parts: &[TemplatePart], span: Span) -> Expr {
        let parts = parts.iter().map(|part| self.template_part(part, span)).collect();
        fold::template(parts, span)
    }

    pub fn template_part(&mut self, part: &TemplatePart, span: Span) -> Expr {
        match part {
            TemplatePart::Text(text) => Expr::text(text.as_str(), span),
            TemplatePart::Variable(variable) => self.expr(variable),
            TemplatePart::Block(block) => {
                let body = BodyContext::new(self.context.body.function, Type::Any);
                let code =
                    self.in_body(body, |this| this.block(block, ValueUse::Result(&Type::Any)));
                Expr::new(ExprKind::Embedded(Box::new(code)), Type::Any, block.span)
            }
        }
    }
}
