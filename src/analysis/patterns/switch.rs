//! `switch`, which becomes a chain of `if`s that each test `it`.

use super::Bindings;
use super::coverage::Coverage;
use crate::analysis::build::{after, assignment, declaration};
use crate::analysis::names::scope::it_at;
use crate::analysis::{Mutability, Problem, Resolver};
use crate::language::ir::{Expr, ExprKind, Literal, VariableId};
use crate::language::source::Span;
use crate::language::syntax::ast;
use crate::language::types::Type;

impl Resolver<'_> {
    pub fn switch(&mut self, switch: &ast::Switch, span: Span) -> Expr {
        let subject = match &switch.subject {
            Some(subject) => self.expr(subject),
            None => self.name(&"it".into(), span),
        };
        let alternatives = switch.cases.iter().flat_map(|case| &case.alternatives);
        alternatives.for_each(|(pattern, _)| self.lint_case(&subject, pattern));
        self.scoped(span, |this| {
            let it = this.declare(&it_at(span), subject.ty.clone(), Mutability::Mutable);
            let mut coverage = Coverage::new(subject.ty.stored());
            let mut arms: Vec<(Expr, Expr)> = Vec::new();
            for case in &switch.cases {
                let (variables, arm) = this.in_scope(|this| {
                    (this.case_test(it, case, &mut coverage), this.expr(&case.result))
                });
                this.scope().implicit.extend(variables);
                arms.push(arm);
            }
            let otherwise = match &switch.default {
                Some((span, _)) if coverage.takes_anything() => {
                    this.fail(Problem::UnreachableCase, *span)
                }
                Some((_, result)) => this.expr(result),
                None => Expr::null(span),
            };
            vec![declaration(it, subject), this.unified_choice(arms, otherwise, span)]
        })
    }

    fn case_test(&mut self, it: VariableId, case: &ast::Case, coverage: &mut Coverage) -> Expr {
        let mut bindings = Bindings::default();
        let mut alternatives: Vec<(Expr, Expr)> = Vec::new();
        for (syntax, guard) in &case.alternatives {
            let span = syntax.span;
            // An alternative that failed part of the way leaves no captures behind.
            let reset = self
                .scope()
                .regex_state
                .map(|state| assignment(self.written(state), Expr::null(span), span));
            let pattern = self.whole_pattern(it, syntax, &mut bindings);
            if !coverage.admit(&pattern, guard.is_some()) {
                self.report(Problem::UnreachableCase, span);
            }
            let mut test = after(reset.into_iter().collect(), self.test_of(it, pattern, span));
            if let Some(guard) = guard {
                test = Expr::new(
                    ExprKind::And(Box::new(test), Box::new(self.condition(guard))),
                    Type::Boolean,
                    span,
                );
            }
            alternatives.push((test, Expr::literal(Literal::Boolean(true), span)));
        }
        // A flat `if` and not a nest of `||`, since a case may list thousands of values.
        let span = case.result.span;
        let last = alternatives.pop().map_or(Expr::null(span), |(test, _)| test);
        if alternatives.is_empty() {
            last
        } else {
            Expr::new(ExprKind::If(alternatives, Box::new(last)), Type::Boolean, span)
        }
    }
}
