//! Resolves the top level of a script, which is where the analysis starts.
//!
//! A script's [`Role`] decides what is generated around its statements. `filter.rs` adds the loop
//! over records for `-n` and the data modes. `record_uses.rs` and `columns.rs` find which parts of
//! a record that loop must build, and which columns the input must have.

mod columns;
mod filter;
mod in_place;
mod record_uses;

use std::rc::Rc;

pub use self::columns::case_sensitive_keys;
pub use self::filter::SplitRecord;
use self::filter::phase;
use super::environment::Namespace;
use super::names::scope::Symbol;
use super::statements::ValueUse;
use super::{Global, Mutability, Resolver};
use crate::java::text::Str;
use crate::language::ir::{Expr, FunctionId, FunctionKind, Home};
use crate::language::source::Span;
use crate::language::syntax::ast::{self, Name, Stmt, StmtKind, dotted};
use crate::language::types::{Param, Signature, Type};

/// What a script is compiled for, which decides where its variables live and what it can see.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Role<'a> {
    #[default]
    Script,
    /// Runs once for each record of input, which is `it`, and may then print `it`.
    Filter { prints: bool },
    /// An entry typed in the REPL. Its declarations stay in the engine for later entries.
    Prompt,
    /// The argument of `eval`. It is called with a map, whose entries with these names act as
    /// variables.
    Eval { names: &'a [Str] },
}

impl Resolver<'_> {
    pub fn script(&mut self, mut script: ast::Script) {
        let mut namespace = match self.role {
            Role::Prompt => self.environment.session.clone(),
            _ => Namespace::default(),
        };
        namespace.package =
            script.package.as_deref().map_or(self.environment.package.clone(), dotted);
        self.files[0].namespace = namespace;

        let (name, params) = match self.role {
            Role::Eval { .. } => ("eval", vec![Param::required("variables", Type::Map)]),
            _ => ("script", Vec::new()),
        };
        let signature = Signature { params, returns: Type::Any };
        self.add_function(name, FunctionKind::Outermost, Rc::new(signature));
        self.open_file(&mut script);

        let ast::Block { mut statements, span } = script.body;
        statements.sort_by_key(phase);
        self.program[FunctionId::MAIN].body = match self.role {
            Role::Filter { prints } => {
                self.scoped(span, |this| this.filter(&statements, prints, span))
            }
            Role::Eval { names } => self.scoped(span, |this| {
                this.declare_eval_variables(names);
                vec![this.scoped(span, |this| {
                    this.statements(&statements, ValueUse::Result(&Type::Any), span)
                })]
            }),
            Role::Script => self.scoped(span, |this| {
                this.statements(&statements, ValueUse::Result(&Type::Any), span)
            }),
            Role::Prompt => self.scoped(span, |this| this.entry_at_prompt(&statements, span)),
        };
        // What is typed into the debugger is compiled as a REPL entry, and needs the script's classes.
        if self.environment.is_debugged {
            self.environment.session = self.namespace().clone();
        }
    }

    fn declare_eval_variables(&mut self, names: &[Str]) {
        let variable = self.hidden_param("variables", Type::Map);
        let entries =
            names.iter().map(|name| (Name::from(name.as_str()), Symbol::EvalVariable(variable)));
        self.scope().symbols.extend(entries);
    }

    fn entry_at_prompt(&mut self, statements: &[Stmt], span: Span) -> Vec<Expr> {
        // Keep the last regex match for later entries, in a global whose name no script can write.
        let index = self.environment.declare_global(&"$".into(), Type::Any, Mutability::Mutable);
        let state = self.add_variable("$", Type::Any, Home::Global(index));
        self.program[state].is_read = true;
        self.scope().regex_state = Some(state);
        // While the debugger is in a method, it binds a global to the method's `this`.
        if let Some(Global::Variable { index, ty, .. }) =
            self.environment.globals.get("this").cloned()
        {
            self.context.this = Some(self.add_variable("this", ty, Home::Global(index)));
        }

        let mut code = self.statements(statements, ValueUse::Result(&Type::Any), span);
        code.extend(statements.last().and_then(|last| self.shown_instead(last, span)));
        self.environment.session = self.namespace().clone();
        code
    }

    /// The value that the REPL shows in place of the last statement's own, if any. A function
    /// declaration shows nothing. An assignment shows the variable, whose value may have been cast
    /// to its declared type.
    fn shown_instead(&mut self, statement: &Stmt, span: Span) -> Option<Expr> {
        use ast::ExprKind::{Assign, Name};

        match &statement.kind {
            StmtKind::Function(_) => Some(Expr::null(span)),
            StmtKind::Expr(ast::Expr { kind: Assign { target, .. }, .. }) => match &target.kind {
                Name(name) => Some(self.name(name, target.span)),
                _ => None,
            },
            _ => None,
        }
    }
}
