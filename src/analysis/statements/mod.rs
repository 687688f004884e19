//! Resolves statements. The resolved tree has only expressions, so each statement becomes one or
//! more expressions, and the last statement of a block supplies the block's value.
//!
//! Start at `statements`, which resolves a block. This file also handles `if`. Declarations are in
//! `variables.rs` and `function.rs`, and loops in `loops.rs`. `hoist.rs` reorders function
//! declarations so that they can be called from above.

mod eager_chain;
mod function;
pub mod hoist;
mod loops;
mod variables;

use self::hoist::Item;
use super::build::not;
use super::{Problem, Resolver};
use crate::language::ir::{Expr, ExprKind, FunctionId, VariableId};
use crate::language::source::Span;
use crate::language::syntax::ast::{self, Ident, Stmt, StmtKind};
use crate::language::types::Type;

/// How the value of a statement is used.
#[derive(Clone, Copy, PartialEq)]
pub enum ValueUse<'a> {
    Nothing,
    /// As the value of an expression such as `do { … }`, so the branches of an `if` are converted
    /// to a common type.
    Value,
    /// As the result of a function with this return type.
    Result(&'a Type),
}

/// If a statement declares a function, the variable and function id allocated for it in advance.
type Predeclared = Option<(VariableId, FunctionId)>;

impl Resolver<'_> {
    pub fn block(&mut self, block: &ast::Block, want: ValueUse) -> Expr {
        self.scoped(block.span, |this| this.statements(&block.statements, want, block.span))
    }

    /// Resolves a list of statements in the current scope. `want` applies only to the last one.
    pub fn statements(&mut self, statements: &[Stmt], want: ValueUse, span: Span) -> Vec<Expr> {
        let functions = self.predeclare_functions(statements);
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

    pub fn predeclare_functions(&mut self, statements: &[Stmt]) -> Vec<Predeclared> {
        let predeclare = |(position, statement): (usize, &Stmt)| match &statement.kind {
            StmtKind::Function(syntax) => Some(self.predeclare(syntax, position)),
            _ => None,
        };
        statements.iter().enumerate().map(predeclare).collect()
    }

    pub fn items(
        &mut self,
        statements: &[Stmt],
        functions: &[Predeclared],
        want: ValueUse,
    ) -> Vec<Item> {
        let item = |(position, (statement, function)): (usize, (&Stmt, &Predeclared))| {
            self.scope().statement = position;
            match (&statement.kind, *function) {
                (StmtKind::Function(syntax), Some((variable, id))) => Item::Function(
                    variable,
                    self.function_body(id, Some(&syntax.params), &syntax.body),
                ),
                _ if position + 1 == statements.len() => {
                    Item::Code(self.statement(statement, want))
                }
                _ => Item::Code(self.statement(statement, ValueUse::Nothing)),
            }
        };
        statements.iter().zip(functions).enumerate().map(item).collect()
    }

    pub fn statement(&mut self, statement: &Stmt, want: ValueUse) -> Vec<Expr> {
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
                code.push(self.loop_statement(syntax, span));
                code.extend(self.no_value(want, span));
            }
            // Classes and functions were already resolved, before the statements around them.
            StmtKind::Class(_) | StmtKind::Function(_) => code.extend(self.no_value(want, span)),
        }
        code.iter_mut().for_each(|part| part.statement = Some(span));
        code
    }

    /// Resolves the body of an `if` or a loop. It gets its own scope only if it is a block in
    /// braces.
    pub fn body(&mut self, statement: &Stmt, want: ValueUse) -> Expr {
        let code = self.statement(statement, want);
        Expr::block(Vec::new(), code, statement.span)
    }

    pub fn expr_statement(&mut self, expr: &ast::Expr, want: ValueUse) -> Expr {
        match (&expr.kind, want) {
            (ast::ExprKind::Guarded { body, condition, is_unless }, _) => {
                let test = self.condition(condition);
                let test = if *is_unless { not(test) } else { test };
                let arm = (test, self.expr_statement(body, want));
                self.choice(vec![arm], None, want, expr.span)
            }
            (ast::ExprKind::Assign { target, op, op_span, value }, ValueUse::Nothing) => {
                self.assign(target, *op, *op_span, value, want)
            }
            (ast::ExprKind::Return(_) | ast::ExprKind::Die(_), _) | (_, ValueUse::Value) => {
                self.expr(expr)
            }
            (_, ValueUse::Nothing) => {
                let dropped = self.expr(expr);
                self.lint_dropped(&dropped);
                dropped
            }
            (_, ValueUse::Result(ty)) => self.expr_as(expr, ty),
        }
    }

    fn choice(
        &mut self,
        arms: Vec<(Expr, Expr)>,
        otherwise: Option<Expr>,
        want: ValueUse,
        span: Span,
    ) -> Expr {
        let otherwise = otherwise.or_else(|| self.no_value(want, span)).unwrap_or(Expr::null(span));
        match want {
            ValueUse::Value => self.unified_choice(arms, otherwise, span),
            ValueUse::Nothing => {
                Expr::new(ExprKind::If(arms, Box::new(otherwise)), Type::Any, span)
            }
            ValueUse::Result(ty) => {
                Expr::new(ExprKind::If(arms, Box::new(otherwise)), ty.clone(), span)
            }
        }
    }

    /// Builds an `if` expression whose branches are all converted to their common type.
    fn unified_choice(&mut self, arms: Vec<(Expr, Expr)>, otherwise: Expr, span: Span) -> Expr {
        let ty = arms.iter().fold(otherwise.ty.stored(), |ty, (_, result)| ty.common(&result.ty));
        let arms = arms.into_iter().map(|(test, result)| (test, self.cast(result, &ty))).collect();
        let otherwise = Box::new(self.cast(otherwise, &ty));
        Expr::new(ExprKind::If(arms, otherwise), ty, span)
    }

    /// The result for a statement that has no value, such as a loop: nothing if it is unused, an
    /// error if a primitive must be returned, and otherwise null.
    fn no_value(&mut self, want: ValueUse, span: Span) -> Option<Expr> {
        match want {
            ValueUse::Nothing => None,
            ValueUse::Result(ty) if ty.is_primitive() => {
                Some(self.fail(Problem::MissingResult(ty.clone()), span))
            }
            ValueUse::Result(_) | ValueUse::Value => Some(Expr::null(span)),
        }
    }

    fn variable_value(&mut self, variable: VariableId, want: ValueUse, span: Span) -> Option<Expr> {
        (want != ValueUse::Nothing).then(|| {
            let value = self.read(variable, span);
            self.as_wanted(value, want)
        })
    }

    /// The value of a declaration statement, if one is wanted: that of the last variable declared.
    fn declared_value(&mut self, name: Option<&Ident>, want: ValueUse) -> Option<Expr> {
        let name = name.filter(|_| want != ValueUse::Nothing)?;
        let value = self.name(&name.name, name.span);
        Some(self.as_wanted(value, want))
    }

    fn as_wanted(&mut self, value: Expr, want: ValueUse) -> Expr {
        if let ValueUse::Result(ty) = want { self.cast(value, ty) } else { value }
    }
}
