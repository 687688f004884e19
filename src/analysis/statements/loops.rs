//! Resolves loops, `break` and `continue`.

use super::ValueUse;
use crate::analysis::build::{after, assignment, declaration, error_node, if_else, not};
use crate::analysis::expressions::regex::RepeatedMatch;
use crate::analysis::names::scope::it_at;
use crate::analysis::names::undeclared::InitialValue;
use crate::analysis::{Mutability, Problem, Resolver};
use crate::language::ir::{Expr, ExprKind, ForEach, Literal, Loop, LoopId, VariableId};
use crate::language::source::Span;
use crate::language::syntax::ast::{
    self, AssignOp, Ident, LoopHeader, PatternKind, Stmt, StmtKind,
};
use crate::language::types::Type;
use crate::runtime::builtins::Receiver;

impl Resolver<'_> {
    pub fn loop_statement(&mut self, syntax: &ast::Loop, span: Span) -> Expr {
        match &syntax.header {
            LoopHeader::While(condition) => self.scoped(span, |this| {
                vec![this.conditional_loop(syntax, condition.as_ref(), &[], span)]
            }),
            LoopHeader::Until(condition) => {
                self.scoped(span, |this| vec![this.until(syntax, condition.as_ref(), span)])
            }
            LoopHeader::For { init, condition, updates } => {
                // In `for (i = 0; …)`, an unknown `i` is declared in the enclosing scope, and
                // outlives the loop.
                let counters: Vec<_> =
                    init.iter().map(assignment_to_name).collect::<Option<_>>().unwrap_or_default();
                let mut code: Vec<Expr> =
                    counters.into_iter().map(|(name, value)| self.counter(&name, value)).collect();
                let init = &init[code.len()..];
                code.push(self.scoped(span, |this| {
                    let mut code: Vec<Expr> =
                        init.iter().flat_map(|it| this.statement(it, ValueUse::Nothing)).collect();
                    code.push(this.conditional_loop(syntax, condition.as_ref(), updates, span));
                    code
                }));
                Expr::block(Vec::new(), code, span)
            }
            LoopHeader::ForIn { pattern, must_match, items } => {
                self.scoped(span, |this| vec![this.for_in(syntax, pattern, *must_match, items)])
            }
        }
    }

    pub fn in_loop<T>(
        &mut self,
        label: Option<&Ident>,
        work: impl FnOnce(&mut Self) -> T,
    ) -> (LoopId, T) {
        self.loop_count += 1;
        let id = LoopId(self.loop_count);
        self.context.body.loops.push((label.map(|label| label.name.clone()), id));
        let result = work(self);
        self.context.body.loops.pop();
        (id, result)
    }

    fn loop_condition(&mut self, condition: &ast::Expr) -> Expr {
        self.context.body.repeated_match = RepeatedMatch::Allowed;
        let test = self.condition(condition);
        self.context.body.repeated_match = RepeatedMatch::Forbidden;
        test
    }

    fn conditional_loop(
        &mut self,
        syntax: &ast::Loop,
        condition: Option<&ast::Expr>,
        updates: &[Stmt],
        span: Span,
    ) -> Expr {
        let (id, (condition, update, body)) = self.in_loop(syntax.label.as_ref(), |this| {
            let condition = this.condition_or_true(condition, span);
            let updates: Vec<Expr> =
                updates.iter().flat_map(|it| this.statement(it, ValueUse::Nothing)).collect();
            let update = (!updates.is_empty()).then(|| Expr::block(Vec::new(), updates, span));
            (condition, update, this.body(&syntax.body, ValueUse::Nothing))
        });
        self.finish_loop(Loop { id, condition, starts_with_body: false, body, update }, span)
    }

    fn until(&mut self, syntax: &ast::Loop, condition: Option<&ast::Expr>, span: Span) -> Expr {
        let (id, (body, condition)) = self.in_loop(syntax.label.as_ref(), |this| {
            (
                this.body(&syntax.body, ValueUse::Nothing),
                not(this.condition_or_true(condition, span)),
            )
        });
        self.finish_loop(Loop { id, condition, starts_with_body: true, body, update: None }, span)
    }

    fn finish_loop(&mut self, mut whole: Loop, span: Span) -> Expr {
        let is_own_jump = |expr: &Expr| match expr.kind {
            ExprKind::Break(id) | ExprKind::Continue(id) => id == whole.id,
            _ => false,
        };
        let mut code = Vec::new();
        if whole.update.iter().chain([&whole.condition]).any(|it| it.contains(&is_own_jump)) {
            let has_started =
                self.temporary(Expr::literal(Literal::Boolean(false), span), &mut code);
            whole = self.with_header_in_body(whole, has_started, span);
        }
        after(code, Expr::new(ExprKind::Loop(Box::new(whole)), Type::Any, span))
    }

    /// Rewrites a loop whose condition or update contains its own `break` or `continue`, such as
    /// `while (more() or break)`. The evaluator catches jumps only from a loop's body, so the
    /// header moves there:
    ///
    /// ```text
    /// while (true) { if (hasStarted) UPDATE; hasStarted = true; CONDITION or break; BODY }
    /// ```
    fn with_header_in_body(&mut self, whole: Loop, has_started: VariableId, span: Span) -> Loop {
        let Loop { id, condition, starts_with_body, body, update } = whole;
        let (null, truth) = (|| Expr::null(span), || Expr::literal(Literal::Boolean(true), span));
        let leave = Expr::new(ExprKind::Break(id), Type::Any, span);
        let test = if_else(condition, null(), leave, span);
        let (between_turns, before_each) =
            if starts_with_body { (test, null()) } else { (update.unwrap_or_else(null), test) };
        let code = vec![
            if_else(self.read(has_started, span), between_turns, null(), span),
            assignment(self.written(has_started), truth(), span),
            before_each,
            body,
        ];
        let body = Expr::block(Vec::new(), code, span);
        Loop { id, condition: truth(), starts_with_body: false, body, update: None }
    }

    fn condition_or_true(&mut self, condition: Option<&ast::Expr>, span: Span) -> Expr {
        match condition {
            Some(condition) => self.loop_condition(condition),
            None => Expr::literal(Literal::Boolean(true), span),
        }
    }

    /// Resolves `name = value` in the first clause of a `for`, declaring `name` if it is unknown.
    fn counter(&mut self, name: &Ident, value: &ast::Expr) -> Expr {
        let value = self.expr(value);
        if self.find_meaning(&name.name, name.span, false).is_none() {
            self.declare_implicit(name, value.ty.clone());
        }
        match self.named_target(&name.name, InitialValue::Null, name.span) {
            Some(target) => self.store(target, value, name.span, ValueUse::Nothing),
            None => error_node(name.span),
        }
    }

    fn for_in(
        &mut self,
        syntax: &ast::Loop,
        pattern: &ast::Pattern,
        must_match: bool,
        items: &ast::Expr,
    ) -> Expr {
        let span = items.span;
        let (mut items, item_type) = self.loop_items(items);
        let mut setup: Vec<Expr> = Vec::new();
        self.run_leading_stages_first(&mut items, &mut setup);
        let (id, (variable, body)) = self.in_loop(syntax.label.as_ref(), |this| {
            let (implicit, (variable, code)) =
                this.in_scope(|this| match this.plain_loop_variable(pattern, &items, &item_type) {
                    Some((name, ty)) => this.body_with_variable(name, ty, &item_type, &syntax.body),
                    None => this.body_with_pattern(pattern, must_match, item_type, &syntax.body),
                });
            (variable, Expr::block(implicit, code, syntax.body.span))
        });
        let each = ExprKind::ForEach(Box::new(ForEach { id, variable, items, body }));
        after(setup, Expr::new(each, Type::Any, span))
    }

    /// Resolves the collection of a `for … in` loop, and returns it with its item type. The items
    /// of a list literal are converted to their common type.
    fn loop_items(&mut self, syntax: &ast::Expr) -> (Expr, Type) {
        let items = self.expr(syntax);
        if !items.ty.is_any() && !Receiver::Iterable.accepts_type(&items.ty) {
            self.report(Problem::NotIterable(items.ty.clone()), syntax.span);
        }
        let ExprKind::List(literal) = items.kind else {
            let item_type = items.ty.element().cloned().unwrap_or(Type::Any);
            return (items, item_type);
        };
        let ty = literal
            .iter()
            .map(|item| item.ty.stored())
            .reduce(|a, b| a.common(&b))
            .unwrap_or(Type::Any);
        let literal = literal.into_iter().map(|item| self.cast(item, &ty)).collect();
        (Expr::new(ExprKind::List(literal), Type::List, items.span), ty)
    }

    /// If a loop's pattern is a plain variable that matches every item, returns its name and type.
    /// Such a loop needs no pattern test.
    fn plain_loop_variable<'a>(
        &mut self,
        pattern: &'a ast::Pattern,
        items: &Expr,
        item_type: &Type,
    ) -> Option<(&'a Ident, Type)> {
        let PatternKind::Binding { ty, name } = &pattern.kind else { return None };
        let ty = ty.as_ref().map_or(Type::Any, |ty| self.ty(ty));
        let item_type = if items.ty == Type::Int { &items.ty } else { item_type };
        let is_constant = self.constant_named(name).is_some();
        (!is_constant && (ty.is_any() || (ty.is_primitive() && ty == *item_type)))
            .then_some((name, ty))
    }

    fn body_with_variable(
        &mut self,
        name: &Ident,
        ty: Type,
        item_type: &Type,
        body: &Stmt,
    ) -> (VariableId, Vec<Expr>) {
        self.check_not_shadowing(name);
        let it = (&*name.name != "it")
            .then(|| self.declare(&it_at(name.span), item_type.clone(), Mutability::Mutable));
        let variable = self.declare(name, ty, Mutability::Mutable);
        let mut code = self.statement(body, ValueUse::Nothing);
        if let Some(it) =
            it.filter(|&it| self.program[it].is_read || self.program[it].is_reassigned)
        {
            code.insert(0, declaration(it, self.read(variable, name.span)));
        }
        (variable, code)
    }

    fn body_with_pattern(
        &mut self,
        pattern: &ast::Pattern,
        must_match: bool,
        item_type: Type,
        body: &Stmt,
    ) -> (VariableId, Vec<Expr>) {
        let span = pattern.span;
        let it = self.declare(&it_at(span), item_type, Mutability::Mutable);
        let test = self.loop_pattern(it, pattern);
        let body = self.body(body, ValueUse::Nothing);
        let otherwise = if must_match {
            let start = Expr::text("this pattern does not match the item `", span);
            let parts = vec![start, self.read(it, span), Expr::text("`", span)];
            let message = Expr::new(ExprKind::Template(parts), Type::String, span);
            Expr::new(ExprKind::Die(Box::new(message)), Type::Any, span)
        } else {
            Expr::null(span)
        };
        (it, vec![if_else(test, body, otherwise, span)])
    }

    /// Resolves `break` or `continue`: finds the target loop, and passes its id to `make` to build
    /// the node.
    pub fn jump(
        &mut self,
        keyword: &'static str,
        make: fn(LoopId) -> ExprKind,
        label: Option<&Ident>,
        span: Span,
    ) -> Expr {
        let is_named =
            |name: &Option<ast::Name>| label.is_none_or(|label| name.as_ref() == Some(&label.name));
        match (self.context.body.loops.iter().rfind(|(name, _)| is_named(name)), label) {
            (Some((_, id)), _) => Expr::new(make(*id), Type::Any, span),
            (None, Some(label)) => self.fail(Problem::UnknownLabel(label.name.clone()), label.span),
            (None, None) => self.fail(Problem::OutsideLoop(keyword), span),
        }
    }
}

/// If the statement is `name = value`, returns the name and the value.
fn assignment_to_name(statement: &Stmt) -> Option<(Ident, &ast::Expr)> {
    if let StmtKind::Expr(expr) = &statement.kind
        && let ast::ExprKind::Assign { target, op: AssignOp::Plain, value, .. } = &expr.kind
        && let ast::ExprKind::Name(name) = &target.kind
    {
        return Some((Ident { name: name.clone(), span: target.span }, value));
    }
    None
}
