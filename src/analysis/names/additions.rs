//! Name resolution for "additions": the built-ins that we provide and Jactl 2.9.2 does not. They
//! have the lowest priority, so that they never change the meaning of an existing script.

use super::Meaning;
use crate::analysis::{Problem, Resolver};
use crate::language::ir::{Expr, ExprKind, Literal};
use crate::language::source::Span;
use crate::language::syntax::ast::Name;
use crate::language::types::Type;
use crate::runtime::builtins::{self, Builtin, Receiver};

impl Resolver<'_> {
    /// Looks up an added global function, for a name that has no other meaning. Under `-n` or `-p`,
    /// a name that is not being called is left unresolved here, because a later assignment such as
    /// `env[it]++` may make it a variable.
    pub fn addition(&mut self, name: &Name, span: Span, is_call: bool) -> Option<Meaning> {
        let id = builtins::function(Receiver::Global, name);
        let meaning = Meaning::Builtin(id.filter(|_| is_call || !self.is_in_filter())?);
        self.note_meaning(name, span, &meaning);
        Some(meaning)
    }

    /// Reports an error if `--portable` forbids calling `builtin` with `given` arguments.
    pub fn check_portable(&mut self, builtin: &Builtin, given: usize, span: Span) {
        if self.environment.is_portable
            && let Some(message) = builtin.portability_error(given)
        {
            self.report(Problem::NotPortable(message), span);
        }
    }
}

/// Whether `receiver.name(…)` might call a closure stored in a map under the key `name`. Such an
/// entry takes priority over an added built-in method.
pub fn may_call_entry(receiver: &Expr, name: &str) -> bool {
    let is_other_key =
        |key: &Expr| key.as_literal().is_some_and(|it| *it != Literal::String(name.into()));
    match &receiver.kind {
        ExprKind::Map(entries) => !entries.iter().all(|(key, _)| is_other_key(key)),
        _ => receiver.ty == Type::Map,
    }
}
