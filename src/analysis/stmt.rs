//! Blocks, declarations and `if`.

use std::rc::Rc;

use super::hoist::Item;
use super::scope::{Binding, Symbol, declaration};
use super::{Mutability, Problem, Resolver, fold};
use crate::language::ir::{Expr, ExprKind, FunctionId, Literal, VariableId};
use crate::language::source::Span;
use crate::language::syntax::ast::{self, Ident, Stmt, StmtKind};
use crate::language::types::Type;

/// What becomes of the value of a statement.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Want<'a> {
    Nothing,
    /// It is the value of a `do`, so the branches of an `if` are given one type.
    Value,
    /// It is the result of a function of this type.
    Result(&'a Type),
}

/// For a statement that declares a function: its variable, and the function.
type Announced = Option<(VariableId, FunctionId)>;

impl Resolver<'_> {
    pub(super) fn block(&mut self, block: &ast::Block, want: Want) -> Expr {
        self.scoped(block.span, |this| this.statements(&block.statements, want, block.span))
    }

    /// Statements in the innermost scope. `want` applies to the last.
    pub(super) fn statements(&mut self, statements: &[Stmt], want: Want, span: Span) -> Vec<Expr> {
        let functions = self.announce_all(statements);
        self.scope().mentions = functions.iter().any(Option::is_some).then(Vec::new);
        let items = self.items(statements, &functions, want);
        let mut code = self.hoist(items);
        match (functions.last(), statements.last()) {
            (Some(Some((function, _))), Some(last)) => {
                code.extend(self.variable_value(*function, want, last.span))
            }
            (None, _) => code.extend(self.no_value(want, span)),
            _ => {}
        }
        code
    }

    pub(super) fn announce_all(&mut self, statements: &[Stmt]) -> Vec<Announced> {
        let announce = |(position, statement): (usize, &Stmt)| match &statement.kind {
            StmtKind::Function(syntax) => Some(self.announce(syntax, position)),
            _ => None,
        };
        statements.iter().enumerate().map(announce).collect()
    }

    pub(super) fn items(
        &mut self,
        statements: &[Stmt],
        functions: &[Announced],
        want: Want,
    ) -> Vec<Item> {
        let item = |(position, (statement, function)): (usize, (&Stmt, &Announced))| {
            self.scope().statement = position;
            match (&statement.kind, *function) {
                (StmtKind::Function(syntax), Some((variable, id))) => Item::Function(
                    variable,
                    self.function_body(id, Some(&syntax.params), &syntax.body),
                ),
                _ if position + 1 == statements.len() => {
                    Item::Code(self.statement(statement, want))
                }
                _ => Item::Code(self.statement(statement, Want::Nothing)),
            }
        };
        statements.iter().zip(functions).enumerate().map(item).collect()
    }

    pub(super) fn statement(&mut self, statement: &Stmt, want: Want) -> Vec<Expr> {
        let span = statement.span;
        let mut code: Vec<Expr> = Vec::new();
        match &statement.kind {
            StmtKind::Expr(expr) => code.push(self.expr_statement(expr, want)),
            StmtKind::Block(block) | StmtKind::Begin(block) | StmtKind::End(block) => {
                code.push(self.block(block, want));
            }
            StmtKind::Variables(variables) => {
                let last = self.variables(variables, &mut code);
                code.extend(self.declared_value(last, want));
            }
            StmtKind::Destructure(destructure) => {
                self.destructure(destructure, &mut code);
                code.extend(self.declared_value(destructure.names.last().map(|it| &it.1), want));
            }
            StmtKind::If { arms, otherwise } => {
                let arms = arms
                    .iter()
                    .map(|(test, body)| (self.condition(test), self.body(body, want)))
                    .collect();
                let otherwise = otherwise.as_ref().map(|body| self.body(body, want));
                code.push(self.choice(arms, otherwise, want, span));
            }
            StmtKind::Loop(syntax) => {
                code.push(self.looping(syntax, span));
                code.extend(self.no_value(want, span));
            }
            // These have been dealt with before the statements around them.
            StmtKind::Class(_) | StmtKind::Function(_) => code.extend(self.no_value(want, span)),
        }
        code.iter_mut().for_each(|part| part.statement = Some(span));
        code
    }

    /// The body of an `if` or a loop, which has a scope of its own only if it is in braces.
    pub(super) fn body(&mut self, statement: &Stmt, want: Want) -> Expr {
        let code = self.statement(statement, want);
        Expr::block(Vec::new(), code, statement.span)
    }

    pub(super) fn expr_statement(&mut self, expr: &ast::Expr, want: Want) -> Expr {
        match (&expr.kind, want) {
            (ast::ExprKind::Guarded { body, condition, is_unless }, _) => {
                let test = self.condition(condition);
                let test = if *is_unless { Self::not(test) } else { test };
                let arm = (test, self.expr_statement(body, want));
                self.choice(vec![arm], None, want, expr.span)
            }
            (ast::ExprKind::Assign { target, op, op_span, value }, Want::Nothing) => {
                self.assign(target, *op, *op_span, value, want)
            }
            (ast::ExprKind::Return(_) | ast::ExprKind::Die(_), _) | (_, Want::Value) => {
                self.expr(expr)
            }
            (_, Want::Nothing) => {
                let dropped = self.expr(expr);
                self.lint_dropped(&dropped);
                dropped
            }
            (_, Want::Result(ty)) => self.expr_as(expr, ty),
        }
    }

    fn choice(
        &mut self,
        arms: Vec<(Expr, Expr)>,
        otherwise: Option<Expr>,
        want: Want,
        span: Span,
    ) -> Expr {
        let otherwise = otherwise.or_else(|| self.no_value(want, span)).unwrap_or(Expr::null(span));
        match want {
            Want::Value => self.unified_choice(arms, otherwise, span),
            Want::Nothing => Expr::new(ExprKind::If(arms, Box::new(otherwise)), Type::Any, span),
            Want::Result(ty) => {
                Expr::new(ExprKind::If(arms, Box::new(otherwise)), ty.clone(), span)
            }
        }
    }

    /// An `if` whose branches are converted to the nearest type that holds them all.
    pub(super) fn unified_choice(
        &mut self,
        arms: Vec<(Expr, Expr)>,
        otherwise: Expr,
        span: Span,
    ) -> Expr {
        let ty = arms.iter().fold(otherwise.ty.stored(), |ty, (_, result)| ty.common(&result.ty));
        let arms = arms.into_iter().map(|(test, result)| (test, self.cast(result, &ty))).collect();
        let otherwise = Box::new(self.cast(otherwise, &ty));
        Expr::new(ExprKind::If(arms, otherwise), ty, span)
    }

    /// The value of a statement that has none, if a value is wanted.
    fn no_value(&mut self, want: Want, span: Span) -> Option<Expr> {
        match want {
            Want::Nothing => None,
            Want::Result(ty) if ty.is_primitive() => {
                Some(self.fail(Problem::MissingResult(ty.clone()), span))
            }
            Want::Result(_) | Want::Value => Some(Expr::null(span)),
        }
    }

    fn variable_value(&mut self, variable: VariableId, want: Want, span: Span) -> Option<Expr> {
        (want != Want::Nothing).then(|| {
            let value = self.read(variable, span);
            self.as_wanted(value, want)
        })
    }

    /// A declaration is worth the last variable that it declares.
    fn declared_value(&mut self, name: Option<&Ident>, want: Want) -> Option<Expr> {
        let name = name.filter(|_| want != Want::Nothing)?;
        let value = self.name(&name.name, name.span);
        Some(self.as_wanted(value, want))
    }

    fn as_wanted(&mut self, value: Expr, want: Want) -> Expr {
        if let Want::Result(ty) = want { self.cast(value, ty) } else { value }
    }

    /// Gives the last name declared.
    fn variables<'a>(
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

    /// Declares one variable. Without a declared type it takes that of its value.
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
        let starts_filled =
            matches!(value.kind, ExprKind::List(_) | ExprKind::Map(_) | ExprKind::NewArray(_));
        let statement = Some(self.scope().statement);
        let binding = Binding { statement, starts_filled, ..self.bind(&name.name, ty, mutability) };
        self.note_first_value(binding.variable, &value);
        self.define(name, Symbol::Variable(binding));
        self.suspicions.note_first_value(binding.variable, &value);
        declaration(binding.variable, value)
    }

    pub(super) fn constant(&mut self, ty: Option<&Type>, value: &ast::Expr) -> Literal {
        let resolved = match ty {
            Some(Type::Boolean) => self.condition(value),
            _ => self.operand(value),
        };
        let resolved = self.cast_at(resolved, ty.unwrap_or(&Type::Any), value.span);
        let literal = fold::folded(&resolved);
        if literal.is_none() && !Self::is_stand_in(&resolved) {
            self.report(Problem::NotConstant, value.span);
        }
        literal.unwrap_or(Literal::Null)
    }

    fn destructure(&mut self, syntax: &ast::Destructure, code: &mut Vec<Expr>) {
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

/// What a variable holds if its declaration gives it nothing.
fn default_value(ty: &Type, span: Span) -> Expr {
    match ty {
        Type::List => Expr::new(ExprKind::List(Vec::new()), Type::List, span),
        Type::Map => Expr::new(ExprKind::Map(Vec::new()), Type::Map, span),
        Type::String => Expr::literal(Literal::String("".into()), span),
        Type::Decimal => Expr::literal(Literal::Decimal(Rc::new(0.into())), span),
        _ => Expr::literal(Literal::blank(ty), span),
    }
}
