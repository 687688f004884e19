//! Warnings about code that runs, but surely does not do what its author meant.

use super::access::Qualifier;
use super::{Problem, Resolver};
use crate::ir::{Args, Expr, ExprKind, Function, Literal};
use crate::source::Span;
use crate::syntax::ast::{self, ExprKind as Syntax, StmtKind};
use crate::types::Type;

impl Resolver<'_> {
    pub(super) fn lint_method(
        &mut self,
        receiver: &Expr,
        name: &str,
        syntax: &ast::Args,
        args: &Args,
        span: Span,
    ) {
        let closure = args.values.first().and_then(|arg| match arg.kind {
            ExprKind::Closure(function) => Some(&self.program[function]),
            _ => None,
        });
        match name {
            "filter" | "allMatch" | "anyMatch" | "noneMatch" => {
                if let Some(regex) = plain_regex_result(syntax) {
                    self.report(Problem::RegexAsResult, regex);
                }
            }
            "sort" if closure.is_some_and(is_key_function) => self.report(Problem::SortByKey, span),
            "unique" if has_distant_repeat(receiver) => {
                self.report(Problem::UniqueNeighbours, span)
            }
            _ => {}
        }
    }

    pub(super) fn lint_key(&mut self, target: &Qualifier, key: &Expr) {
        if let Qualifier::Value(Expr { kind: ExprKind::Map(entries), .. }) = target
            && matches!(key.kind, ExprKind::Group(..))
            && entries.iter().any(|(key, _)| key.ty == Type::Int)
        {
            self.report(Problem::CaptureAsIntKey, key.span);
        }
    }
}

/// The place of a regex without flags that is the last thing in the first argument, a closure.
fn plain_regex_result(args: &ast::Args) -> Option<Span> {
    let ast::Args::Positional(args) = args else { return None };
    let Syntax::Closure { body, .. } = &args.first()?.kind else { return None };
    let StmtKind::Expr(result) = &body.statements.last()?.kind else { return None };
    matches!(&result.kind, Syntax::Regex(regex) if regex.flags.is_empty()).then_some(result.span)
}

/// A comparator of one parameter gets a pair, and must look at it twice to compare its halves.
fn is_key_function(function: &Function) -> bool {
    let [only] = function.params.as_slice() else { return false };
    let (mut pending, mut uses) = (vec![&function.body], 0);
    while let Some(expr) = pending.pop() {
        uses += match &expr.kind {
            // The whole pair is taken apart or handed on, which a comparator might do.
            ExprKind::Declare(_, value) if value.as_variable() == Some(only.variable) => 1,
            _ => usize::from(expr.as_variable() == Some(only.variable)),
        };
        pending.extend(expr.children());
    }
    uses == 1
}

fn has_distant_repeat(list: &Expr) -> bool {
    let ExprKind::List(items) = &list.kind else { return false };
    let mut literals: Vec<&Literal> = items.iter().take(100).map_while(Expr::as_literal).collect();
    literals.dedup();
    (0..literals.len()).any(|index| literals[..index].contains(&literals[index]))
}
