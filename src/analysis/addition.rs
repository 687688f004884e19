//! The rules for our additions to the library, and `assert`, which needs to see its own source.

use super::name::Meaning;
use super::{Problem, Resolver};
use crate::language::ir::{Args, Expr, ExprKind, Literal};
use crate::language::source::Span;
use crate::language::syntax::ast::{self, ExprKind as Syntax, InfixOp, Name};
use crate::language::types::Type;
use crate::runtime::builtins::{self, Builtin, Receiver};

impl Resolver<'_> {
    /// One of our global functions, for a name that means nothing else. In a filter a name that is
    /// not called may yet be assigned to, as in `env[it]++`, so only the end can tell.
    pub(super) fn addition(&mut self, name: &Name, span: Span, is_call: bool) -> Option<Meaning> {
        let id = builtins::function(Receiver::Global, name);
        let meaning = Meaning::Builtin(id.filter(|_| is_call || !self.is_in_filter())?);
        self.note_meaning(name, span, &meaning);
        Some(meaning)
    }

    /// Reports a use of a built-in with so many arguments, if `--portable` forbids it.
    pub(super) fn check_portable(&mut self, builtin: &Builtin, given: usize, span: Span) {
        if self.environment.is_portable
            && let Some(message) = builtin.portability_error(given)
        {
            self.report(Problem::NotPortable(message), span);
        }
    }

    /// `assert(a == b, message)`, as `if (!(a == b)) fail('a == b', message, [a, b])`, with `a` and
    /// `b` evaluated once. Gives `None` for arguments that are not a condition and perhaps a message.
    pub(super) fn assertion(&mut self, args: &ast::Args, span: Span) -> Option<Expr> {
        let (condition, message) = condition_and_message(args)?;
        let (mut statements, mut sides) = (Vec::new(), Vec::new());
        let test = match &condition.kind {
            Syntax::Chain { first, rest }
                if let [before @ .., link] = &rest[..]
                    && matches!(link.op, InfixOp::Relation(_)) =>
            {
                for side in [self.chain(first, before), self.expr(&link.operand)] {
                    sides.push(self.keep(side, &mut statements));
                }
                let [left, right] = [0, 1].map(|side| self.read(sides[side], link.op_span));
                self.infix(link.op, left, right, link.op_span)
            }
            _ => self.condition(condition),
        };
        let source = Literal::String(self.source().text[condition.span.range()].into());
        let sides = sides.into_iter().map(|side| self.read(side, span)).collect();
        let values = vec![
            Expr::literal(source, span),
            message.map_or(Expr::null(span), |message| self.expr(message)),
            Expr::new(ExprKind::List(sides), Type::List, span),
        ];
        let failure =
            ExprKind::CallBuiltin(builtins::FAILED_ASSERTION, Args { values, names: vec![] });
        let failure = Box::new(Expr::new(failure, Type::Any, condition.span));
        let check = ExprKind::If(vec![(test, Expr::null(span))], failure);
        Some(Self::after(statements, Expr::new(check, Type::Any, span)))
    }
}

fn condition_and_message(args: &ast::Args) -> Option<(&ast::Expr, Option<&ast::Expr>)> {
    match args {
        ast::Args::Positional(values) if values.len() <= 2 => {
            Some((values.first()?, values.get(1)))
        }
        ast::Args::Positional(_) => None,
        ast::Args::Named(pairs) => {
            let named = |name: &str| pairs.iter().find(|it| *it.0.name == *name).map(|it| &it.1);
            let (condition, message) = (named("condition")?, named("message"));
            (pairs.len() == 1 + usize::from(message.is_some())).then_some((condition, message))
        }
    }
}

/// Whether `receiver.name(…)` may call a function that a map holds, which wins over an addition.
pub(super) fn may_call_entry(receiver: &Expr, name: &str) -> bool {
    let is_other_key =
        |key: &Expr| key.as_literal().is_some_and(|it| *it != Literal::String(name.into()));
    match &receiver.kind {
        ExprKind::Map(entries) => !entries.iter().all(|(key, _)| is_other_key(key)),
        _ => receiver.ty == Type::Map,
    }
}
