//! Resolves a `switch`: its subject, its cases and their common type.

use super::Bindings;
use super::coverage::Coverage;
use super::rivals::prefer_own_type;
use crate::analysis::build::declaration;
use crate::analysis::names::scope::it_at;
use crate::analysis::{Mutability, Problem, Resolver};
use crate::language::ir::{Alternative, Case, Expr, ExprKind, Switch, VariableId};
use crate::language::source::Span;
use crate::language::syntax::ast;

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
            let mut cases: Vec<Case> = Vec::new();
            for case in &switch.cases {
                let (variables, (alternatives, result)) = this.in_scope(|this| {
                    (this.alternatives(it, case, &mut coverage), this.case_result(&case.result))
                });
                cases.push(Case { variables, alternatives, result });
            }
            let all = cases.iter_mut().flat_map(|case| &mut case.alternatives);
            prefer_own_type(all.map(|alternative| &mut alternative.pattern));
            let otherwise = match &switch.default {
                Some((span, _)) if coverage.takes_anything() => {
                    this.fail(Problem::UnreachableCase, *span)
                }
                Some((_, result)) => this.case_result(result),
                None => Expr::null(span),
            };
            let ty =
                cases.iter().fold(otherwise.ty.stored(), |ty, case| ty.common(&case.result.ty));
            let cast = |case: Case| Case { result: this.cast(case.result, &ty), ..case };
            let cases = cases.into_iter().map(cast).collect();
            let switch = Switch { subject: it, cases, otherwise: this.cast(otherwise, &ty) };
            this.program[it].is_read = true;
            vec![declaration(it, subject), Expr::new(ExprKind::Switch(Box::new(switch)), ty, span)]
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
            let pattern = self.top_level_pattern(it, syntax, &mut bindings);
            if !coverage.admit(&pattern, guard.is_some()) {
                self.report(Problem::UnreachableCase, span);
            }
            let guard = guard.as_ref().map(|guard| self.condition(guard));
            Alternative { pattern, guard }
        };
        case.alternatives.iter().map(resolve).collect()
    }
}
