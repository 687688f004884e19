//! The rules for our additions to the library.

use super::Meaning;
use crate::analysis::{Problem, Resolver};
use crate::language::ir::{Expr, ExprKind, Literal};
use crate::language::source::Span;
use crate::language::syntax::ast::Name;
use crate::language::types::Type;
use crate::runtime::builtins::{self, Builtin, Receiver};

impl Resolver<'_> {
    /// One of our global functions, for a name that means nothing else. In a filter a name that is
    /// not called may yet be assigned to, as in `env[it]++`, so only the end can tell.
    pub fn addition(&mut self, name: &Name, span: Span, is_call: bool) -> Option<Meaning> {
        let id = builtins::function(Receiver::Global, name);
        let meaning = Meaning::Builtin(id.filter(|_| is_call || !self.is_in_filter())?);
        self.note_meaning(name, span, &meaning);
        Some(meaning)
    }

    /// Reports a use of a built-in with so many arguments, if `--portable` forbids it.
    pub fn check_portable(&mut self, builtin: &Builtin, given: usize, span: Span) {
        if self.environment.is_portable
            && let Some(message) = builtin.portability_error(given)
        {
            self.report(Problem::NotPortable(message), span);
        }
    }
}

/// Whether `receiver.name(…)` may call a function that a map holds, which wins over an addition.
pub fn may_call_entry(receiver: &Expr, name: &str) -> bool {
    let is_other_key =
        |key: &Expr| key.as_literal().is_some_and(|it| *it != Literal::String(name.into()));
    match &receiver.kind {
        ExprKind::Map(entries) => !entries.iter().all(|(key, _)| is_other_key(key)),
        _ => receiver.ty == Type::Map,
    }
}
