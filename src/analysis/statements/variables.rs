//! Resolves declarations of variables and constants.

use std::rc::Rc;

use crate::analysis::build::{declaration, is_error_node};
use crate::analysis::names::scope::{Binding, Symbol};
use crate::analysis::{Mutability, Problem, Resolver, fold};
use crate::language::ir::{Expr, ExprKind, Literal};
use crate::language::source::Span;
use crate::language::syntax::ast::{self, Ident};
use crate::language::types::Type;

impl Resolver<'_> {
    /// Resolves a declaration such as `int a = 1, b`, appending its code to `code`. Returns the
    /// last name declared.
    pub fn variables<'a>(
        &mut self,
        syntax: &'a ast::Variables,
        code: &mut Vec<Expr>,
    ) -> Option<&'a Ident> {
        let declared = syntax.ty.as_ref().map(|ty| self.ty(ty));
        let mutability =
            if syntax.modifiers.is_final { Mutability::Final } else { Mutability::Mutable };
        for (name, value) in &syntax.names {
            self.reserve(name);
            match value {
                Some(value) if syntax.modifiers.is_const => {
                    let constant = self.constant(declared.as_ref(), value);
                    self.define(name, Symbol::Constant(constant));
                }
                _ => {
                    let value = value.as_ref().map(|value| self.expr(value));
                    code.push(self.variable(name, declared.clone(), value, mutability));
                }
            }
        }
        syntax.names.last().map(|(name, _)| name)
    }

    /// Declares one variable. If `ty` is `None`, the type is inferred from the initialiser.
    fn variable(
        &mut self,
        name: &Ident,
        ty: Option<Type>,
        value: Option<Expr>,
        mutability: Mutability,
    ) -> Expr {
        let ty = ty.unwrap_or_else(|| value.as_ref().map_or(Type::Any, |value| value.ty.stored()));
        let value = match value {
            Some(value) => self.assigned(value, &ty),
            None => default_value(&ty, name.span),
        };
        let starts_filled = matches!(
            value.kind,
            ExprKind::List(_) | ExprKind::Map(_) | ExprKind::NewArray(_) | ExprKind::New(..)
        );
        let closure =
            if let ExprKind::Closure(function) = value.kind { Some(function) } else { None };
        let statement = Some(self.scope().statement);
        let binding =
            Binding { statement, starts_filled, closure, ..self.bind(&name.name, ty, mutability) };
        self.define(name, Symbol::Variable(binding));
        self.lint_state.note_first_value(binding.variable, &value);
        declaration(binding.variable, value)
    }

    pub fn constant(&mut self, ty: Option<&Type>, value: &ast::Expr) -> Literal {
        let resolved = match ty {
            Some(Type::Boolean) => self.condition(value),
            _ => self.operand(value),
        };
        let resolved = self.cast_at(resolved, ty.unwrap_or(&Type::Any), value.span);
        if let Some(literal) = fold::folded(&resolved, self.environment.overflow) {
            return literal;
        }
        if !is_error_node(&resolved) {
            let failure = fold::failure(&resolved, self.environment.overflow);
            let problem = failure.map_or(Problem::NotConstant, |error| {
                Problem::FailedConstant(Box::new(error.into_diagnostic()))
            });
            self.report(problem, value.span);
        }
        Literal::Null
    }

    pub fn destructure(&mut self, syntax: &ast::Destructure, code: &mut Vec<Expr>) {
        syntax.names.iter().for_each(|(_, name)| self.reserve(name));
        let whole = syntax.value.as_ref().map(|value| self.expr(value));
        let mut parts = whole
            .map(|whole| self.unpack(whole, syntax.names.len(), code))
            .unwrap_or_default()
            .into_iter();
        for (ty, name) in &syntax.names {
            let ty = ty.as_ref().map(|ty| self.ty(ty));
            code.push(self.variable(name, ty, parts.next(), Mutability::Mutable));
        }
    }
}

/// The initial value of a variable that is declared without an initialiser.
fn default_value(ty: &Type, span: Span) -> Expr {
    match ty {
        Type::List => Expr::new(ExprKind::List(Vec::new()), Type::List, span),
        Type::Map => Expr::new(ExprKind::Map(Vec::new()), Type::Map, span),
        Type::String => Expr::text("", span),
        Type::Decimal => Expr::literal(Literal::Decimal(Rc::new(0.into())), span),
        _ => Expr::literal(Literal::blank(ty), span),
    }
}
