//! Warnings about code that runs, but surely does not do what its author meant.

use std::collections::BTreeSet;

use super::access::{Qualifier, literal_name};
use super::{Problem, Resolver};
use crate::language::diagnostic::Diagnostic;
use crate::language::ir::{Args, Expr, ExprKind, Function, Literal, Place, Program, VariableId};
use crate::language::source::Span;
use crate::language::syntax::ast::{self, ExprKind as Syntax, InfixOp, StmtKind};
use crate::language::syntax::operator::{BinaryOp, Relation};
use crate::language::types::Type;
use crate::runtime::builtins::{self, Pitfall, has_pitfall};

/// Warnings that are true of a sequence, but not of a Map or instance with members of its own.
/// For an untyped variable, which it holds is sure only once every assignment has been seen.
#[derive(Default)]
pub(super) struct Suspicions {
    /// The positions of the variables whose first value is a sequence.
    sequences: BTreeSet<usize>,
    warnings: Vec<(VariableId, Diagnostic)>,
}

impl Suspicions {
    pub fn note_first_value(&mut self, variable: VariableId, ty: &Type) {
        self.sequences.extend(is_sequence(ty).then_some(variable.0));
    }

    pub fn confirmed(self, program: &Program) -> impl Iterator<Item = Diagnostic> {
        self.warnings.into_iter().filter_map(move |(variable, warning)| {
            let is_sure = self.sequences.contains(&variable.0) && !program[variable].is_reassigned;
            is_sure.then_some(warning)
        })
    }
}

fn is_sequence(ty: &Type) -> bool {
    matches!(ty, Type::List | Type::Iterator | Type::Array(_) | Type::String)
}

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
        let is_given_key_function = closure.is_some_and(is_key_function);
        for pitfall in builtins::methods_named(name).flat_map(|builtin| builtin.pitfalls) {
            match pitfall {
                Pitfall::RegexAsTest if let Some(regex) = plain_regex_result(syntax) => {
                    self.report(Problem::RegexAsResult, regex)
                }
                Pitfall::KeyAsComparator if is_given_key_function => {
                    self.report(Problem::SortByKey, span)
                }
                Pitfall::DistantRepeats if has_distant_repeat(receiver) => {
                    self.report(Problem::UniqueNeighbours, span)
                }
                Pitfall::DotAsSeparator
                    if let [regex, ..] = &args.values[..]
                        && literal_name(regex).is_some_and(|it| &*it == ".") =>
                {
                    self.warn_of_sequence(receiver, Problem::SplitAtDot, regex.span)
                }
                _ => {}
            }
        }
    }

    /// For a statement whose value nothing takes.
    pub(super) fn lint_dropped(&mut self, statement: &Expr) {
        match &statement.kind {
            ExprKind::Binary(BinaryOp::ShiftLeft, ..) => {
                self.report(Problem::DroppedShift, statement.span)
            }
            ExprKind::CallMethod(call) if has_pitfall(&call.name, Pitfall::DroppedResult) => {
                let problem = Problem::DroppedResult(call.name.to_string());
                self.warn_of_sequence(&call.receiver, problem, statement.span);
            }
            _ => {}
        }
    }

    pub(super) fn lint_operands(&mut self, op: InfixOp, left: &Expr, right: &Expr) {
        use Relation::{Equal, Greater, GreaterOrEqual, Less, LessOrEqual, NotEqual};
        for (operand, other) in [(left, right), (right, left)] {
            let needs_number = match op {
                InfixOp::Relation(Equal | NotEqual) => other.ty.is_numeric(),
                // Where the type is known, the other operators give an error.
                _ if !operand.ty.is_any() => false,
                InfixOp::Relation(Less | LessOrEqual | Greater | GreaterOrEqual) => true,
                InfixOp::Binary(_) => other.ty.is_numeric(),
                _ => false,
            };
            if needs_number
                && let ExprKind::Read(Place::Member(access)) = &operand.kind
                && literal_name(&access.key)
                    .is_some_and(|name| has_pitfall(&name, Pitfall::NotCalled))
            {
                self.warn_of_sequence(&access.target, Problem::SizeNotCalled, operand.span);
            }
        }
    }

    fn warn_of_sequence(&mut self, receiver: &Expr, problem: Problem, span: Span) {
        if is_sequence(&receiver.ty) {
            self.report(problem, span);
        } else if let Some(variable) = receiver.as_variable() {
            let warning = problem.into_diagnostic().at(self.source(), span);
            self.suspicions.warnings.push((variable, warning));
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
