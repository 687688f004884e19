//! Desugars `switch` into a declaration of `it` and a chain of `if`s that match it against each
//! case.

use super::Bindings;
use super::coverage::Coverage;
use super::rivals::prefer_own_type;
use crate::analysis::build::{after, assignment, declaration};
use crate::analysis::names::scope::it_at;
use crate::analysis::{Mutability, Problem, Resolver};
use crate::language::ir::{Expr, ExprKind, Literal, Pattern, VariableId};
use crate::language::source::Span;
use crate::language::syntax::ast;
use crate::language::types::Type;

/// One pattern of a case, as in `0, [] if quiet -> …`.
struct Alternative {
    /// Clears the captures of an earlier alternative that failed part of the way.
    reset: Option<Expr>,
    pattern: Pattern,
    guard: Option<Expr>,
    span: Span,
}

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
            let mut cases: Vec<(Vec<Alternative>, Expr)> = Vec::new();
            for case in &switch.cases {
                let (variables, case) = this.in_scope(|this| {
                    (this.alternatives(it, case, &mut coverage), this.case_result(&case.result))
                });
                this.scope().implicit.extend(variables);
                cases.push(case);
            }
            let all = cases.iter_mut().flat_map(|(alternatives, _)| alternatives);
            prefer_own_type(all.map(|alternative| &mut alternative.pattern));
            let arms = cases
                .into_iter()
                .map(|(alternatives, result)| (this.any_of(it, alternatives, result.span), result))
                .collect();
            let otherwise = match &switch.default {
                Some((span, _)) if coverage.takes_anything() => {
                    this.fail(Problem::UnreachableCase, *span)
                }
                Some((_, result)) => this.case_result(result),
                None => Expr::null(span),
            };
            vec![declaration(it, subject), this.unified_choice(arms, otherwise, span)]
        })
    }

    /// A case's result counts as a statement, so that the debugger can stop there.
    fn case_result(&mut self, result: &ast::Expr) -> Expr {
        Expr { statement: Some(result.span), ..self.expr(result) }
    }

    fn alternatives(
        &mut self,
        it: VariableId,
        case: &ast::Case,
        coverage: &mut Coverage,
    ) -> Vec<Alternative> {
        let mut bindings = Bindings::default();
        let resolve = |(syntax, guard): &(ast::Pattern, Option<ast::Expr>)| {
            let span = syntax.span;
            let state = self.scope().regex_state;
            let reset = state.map(|state| assignment(self.written(state), Expr::null(span), span));
            let pattern = self.whole_pattern(it, syntax, &mut bindings);
            if !coverage.admit(&pattern, guard.is_some()) {
                self.report(Problem::UnreachableCase, span);
            }
            let guard = guard.as_ref().map(|guard| self.condition(guard));
            Alternative { reset, pattern, guard, span }
        };
        case.alternatives.iter().map(resolve).collect()
    }

    /// The test of whether `it` matches any of the alternatives.
    fn any_of(&mut self, it: VariableId, alternatives: Vec<Alternative>, span: Span) -> Expr {
        let test = |Alternative { reset, pattern, guard, span }| {
            let matches = after(Vec::from_iter(reset), self.test_of(it, pattern, span));
            let Some(guard) = guard else { return matches };
            Expr::new(ExprKind::And(Box::new(matches), Box::new(guard)), Type::Boolean, span)
        };
        let mut tests: Vec<Expr> = alternatives.into_iter().map(test).collect();
        let last = tests.pop().unwrap_or(Expr::null(span));
        if tests.is_empty() {
            return last;
        }
        // Join the alternatives with a flat `if`, since nested `||`s would be too deep for a case
        // that lists thousands of values.
        let arms =
            tests.into_iter().map(|test| (test, Expr::literal(Literal::Boolean(true), span)));
        Expr::new(ExprKind::If(arms.collect(), Box::new(last)), Type::Boolean, span)
    }
}
