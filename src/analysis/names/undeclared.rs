//! Implicitly declared variables.
//!
//! In the REPL, `x = 1` declares `x`. In a filter (a script run under `-n` or `-p`), as in awk, an
//! assignment anywhere in the script declares the variable: `total += $1`, `seen[it]++`, or a
//! `prev = it` that follows `println it if it != prev`.

use std::collections::BTreeMap;
use std::mem;

use super::Meaning;
use super::scope::{Binding, Symbol};
use crate::analysis::build::declaration;
use crate::analysis::{Mutability, Problem, Resolver, Role};
use crate::language::diagnostic::Diagnostic;
use crate::language::ir::{Expr, ExprKind, Home, Literal, VariableId};
use crate::language::source::Span;
use crate::language::syntax::ast::{Ident, Name};
use crate::language::syntax::operator::BinaryOp;
use crate::language::types::Type;
use crate::runtime::builtins::{self, Receiver};

/// The initial value of an implicitly declared variable, chosen from the form of its first
/// assignment.
#[derive(Clone, Copy, PartialEq)]
pub enum InitialValue {
    /// For a plain assignment, such as `prev = it`.
    Null,
    /// For a count or a total, such as `count++`.
    Zero,
    /// For a product, such as `factorial *= n`.
    One,
    /// For appending a string, such as `text += "$it,"`.
    EmptyText,
    /// For appending to a list, such as `lines <<= it`.
    EmptyList,
    /// For assigning to a key, such as `seen[it] = true`.
    EmptyMap,
}

impl InitialValue {
    /// The initial value for a variable first assigned by `name op= operand`.
    pub fn of_update(op: BinaryOp, operand: &Type) -> Self {
        match op {
            BinaryOp::ShiftLeft => Self::EmptyList,
            BinaryOp::Multiply => Self::One,
            BinaryOp::Add if *operand == Type::Map => Self::EmptyMap,
            BinaryOp::Add if operand.stored() == Type::List => Self::EmptyList,
            _ if *operand == Type::String => Self::EmptyText,
            _ => Self::Zero,
        }
    }

    fn value(self, span: Span) -> Expr {
        match self {
            Self::Null => Expr::null(span),
            Self::Zero => Expr::literal(Literal::Long(0), span),
            Self::One => Expr::literal(Literal::Long(1), span),
            Self::EmptyText => Expr::text("", span),
            Self::EmptyList => Expr::new(ExprKind::List(Vec::new()), Type::List, span),
            Self::EmptyMap => Expr::new(ExprKind::Map(Vec::new()), Type::Map, span),
        }
    }
}

/// The implicitly declared variables of a `-n` or `-p` script, keyed by variable id.
#[derive(Default)]
pub struct Undeclared(BTreeMap<usize, State>);

enum State {
    /// Read but not yet assigned. Holds the "unknown name" error to report if it never is.
    OnlyRead(Box<Diagnostic>),
    Assigned(InitialValue),
}

impl Undeclared {
    pub fn note_assignment(&mut self, variable: VariableId, start: InitialValue) {
        if let Some(state @ State::OnlyRead(_)) = self.0.get_mut(&variable.0) {
            *state = State::Assigned(start);
        }
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn contains(&self, variable: VariableId) -> bool {
        self.0.contains_key(&variable.0)
    }

    pub fn is_only_read(&self, variable: VariableId) -> bool {
        matches!(self.0.get(&variable.0), Some(State::OnlyRead(_)))
    }

    pub fn starts_as_map(&self, variable: VariableId) -> bool {
        matches!(self.0.get(&variable.0), Some(State::Assigned(InitialValue::EmptyMap)))
    }
}

impl Resolver<'_> {
    /// Implicitly declares a variable for an assignment to an unknown name. Returns `None` unless
    /// this is the REPL or a `-n` or `-p` script.
    pub fn create_on_assignment(
        &mut self,
        name: &Name,
        span: Span,
        start: InitialValue,
    ) -> Option<Binding> {
        if self.role == Role::Prompt && self.context.class.is_none() && start == InitialValue::Null
        {
            let position = self.environment.declare_global(name, Type::Any, Mutability::Mutable);
            return Some(self.create_at_top_level(name, span, Home::Global(position)));
        }
        self.create_in_filter(name, span, |_| State::Assigned(start))
    }

    /// Handles a read of an unknown name. It is normally an error. In a `-n` or `-p` script the
    /// variable is created and the error deferred, because an assignment may come later.
    pub fn create_on_read(&mut self, name: &Name, span: Span, is_call: bool) -> Option<Binding> {
        let unknown = |this: &Self| {
            let hint = this.hint(|| this.hint_for_name(name, is_call));
            Problem::UnknownName { name: name.clone(), hint }
                .into_diagnostic()
                .at(this.source(), span)
        };
        let binding =
            self.create_in_filter(name, span, |this| State::OnlyRead(unknown(this).into()));
        if binding.is_none() {
            self.diagnostics.push(unknown(self));
        }
        binding
    }

    pub fn is_in_filter(&self) -> bool {
        matches!(self.role, Role::Filter { .. }) && self.context.class.is_none()
    }

    fn create_in_filter(
        &mut self,
        name: &Name,
        span: Span,
        state: impl FnOnce(&Self) -> State,
    ) -> Option<Binding> {
        if !self.is_in_filter() {
            return None;
        }
        let (state, home) = (state(self), Home::Global(self.environment.add_nameless_global()));
        let binding = self.create_at_top_level(name, span, home);
        self.undeclared.0.insert(binding.variable.0, state);
        Some(binding)
    }

    fn create_at_top_level(&mut self, name: &Name, span: Span, home: Home) -> Binding {
        let binding = Binding::new(self.add_variable(name, Type::Any, home), Mutability::Mutable);
        self.context.scopes[0].symbols.insert(name.clone(), Symbol::Variable(binding));
        self.note_declaration(0, &Ident { name: name.clone(), span }, &Symbol::Variable(binding));
        binding
    }

    /// Called at the end of the script. Returns the code that initialises the implicit variables
    /// that were assigned, and reports an error for those that were only read.
    pub fn start_undeclared(&mut self, span: Span) -> Vec<Expr> {
        let mut code = Vec::new();
        for (id, state) in mem::take(&mut self.undeclared.0) {
            match state {
                State::Assigned(start) => code.push(declaration(VariableId(id), start.value(span))),
                // The name was never assigned, so it refers to the added built-in after all, as in
                // `stream(fileName)`.
                State::OnlyRead(unknown)
                    if let name = &self.program[VariableId(id)].name
                        && let Some(addition) = builtins::function(Receiver::Global, name) =>
                {
                    let span = unknown.location.map_or(span, |it| it.span);
                    let function = self.value_of(Meaning::Builtin(addition), "", span);
                    code.push(declaration(VariableId(id), function));
                }
                State::OnlyRead(unknown) => self.diagnostics.push(*unknown),
            }
        }
        code
    }
}
