//! The top level of a script, in each of the roles that one can have.

use std::rc::Rc;
use std::sync::Arc;

use super::environment::Namespace;
use super::namespace::dotted;
use super::scope::{Binding, Symbol, assignment, it_at};
use super::stmt::Want;
use super::{File, Mutability, Resolver};
use crate::builtins::{self, Receiver};
use crate::ir::{self, Args, Expr, ExprKind, FunctionId, FunctionKind, Home, Loop, VariableId};
use crate::source::{Source, Span};
use crate::syntax::ast::{self, Name, Stmt, StmtKind};
use crate::syntax::operator::Relation;
use crate::text::Str;
use crate::types::{Param, Signature, Type};

#[derive(Clone, Copy, PartialEq)]
pub enum Role<'a> {
    Script,
    /// Runs once for each line of input, which is `it`, and may then print `it`.
    Filter {
        prints: bool,
    },
    /// Typed at the prompt. What it declares stays in the engine.
    Entry,
    /// The text of an `eval`. It is called with a map, whose entries of these names it can use.
    Eval {
        names: &'a [Str],
    },
}

impl Resolver<'_> {
    pub(super) fn script(&mut self, source: &Arc<Source>, mut script: ast::Script) {
        let mut namespace = match self.role {
            Role::Entry => self.environment.session.clone(),
            _ => Namespace::default(),
        };
        namespace.package =
            script.package.as_deref().map_or(self.environment.package.clone(), dotted);
        self.files.push(File { source: Arc::clone(source), namespace });

        let params = matches!(self.role, Role::Eval { .. })
            .then_some(Param::required("variables", Type::Map));
        let signature = Signature { params: params.into_iter().collect(), returns: Type::Any };
        self.add_function("script", FunctionKind::Outermost, Rc::new(signature));
        self.open_file(&mut script);

        let ast::Block { mut statements, span } = script.body;
        statements.sort_by_key(phase);
        self.program.functions[FunctionId::MAIN.0].body = match self.role {
            Role::Filter { prints } => {
                self.scoped(span, |this| this.filter(&statements, prints, span))
            }
            Role::Eval { names } => self.scoped(span, |this| {
                this.declare_entries(names);
                vec![this.scoped(span, |this| {
                    this.statements(&statements, Want::Result(&Type::Any), span)
                })]
            }),
            Role::Script => self
                .scoped(span, |this| this.statements(&statements, Want::Result(&Type::Any), span)),
            Role::Entry => self.scoped(span, |this| this.entry_at_prompt(&statements, span)),
        };
    }

    fn declare_entries(&mut self, names: &[Str]) {
        let variable = self.hidden_variable("variables", Type::Map);
        self.program.functions[FunctionId::MAIN.0]
            .params
            .push(ir::Param { variable, default: None });
        let entries = names.iter().map(|name| (Name::from(name.as_str()), Symbol::Entry(variable)));
        self.scope().symbols.extend(entries);
    }

    fn entry_at_prompt(&mut self, statements: &[Stmt], span: Span) -> Vec<Expr> {
        // The last match outlives its entry, under a name that no script can write.
        let index = self.environment.declare_global(&"$".into(), Type::Any, Mutability::Mutable);
        let state = self.add_variable("$", Type::Any, Home::Global(index));
        self.program.variables[state.0].is_read = true;
        self.scope().regex_state = Some(state);

        let mut code = self.statements(statements, Want::Result(&Type::Any), span);
        // The value of a function's declaration is no news to whoever typed it.
        if let Some(Stmt { kind: StmtKind::Function(_), .. }) = statements.last() {
            code.push(Expr::null(span));
        }
        self.environment.session = self.namespace().clone();
        code
    }

    /// `BEGIN` blocks, then a loop over the lines of input, then `END` blocks.
    fn filter(&mut self, statements: &[Stmt], prints: bool, span: Span) -> Vec<Expr> {
        let (before, rest) =
            statements.split_at(statements.partition_point(|it| phase(it) < Phase::Body));
        let (body, after) = rest.split_at(rest.partition_point(|it| phase(it) < Phase::End));
        let line = self.declare_implicit(&it_at(span), Type::Any);

        let mut code = self.statements(before, Want::Nothing, span);
        let (id, body) = self.in_loop(None, |this| {
            this.scoped(span, |this| {
                let mut body = this.statements(body, Want::Nothing, span);
                if prints {
                    let value = Box::new(this.read(line, span));
                    body.push(Expr::new(
                        ExprKind::Print { value, newline: true },
                        Type::Boolean,
                        span,
                    ));
                }
                body
            })
        });
        let condition = self.has_next_line(line);
        let lines = Loop { id, condition, starts_with_body: false, body, update: None };
        code.push(Expr::new(ExprKind::Loop(Box::new(lines)), Type::Any, span));
        code.extend(self.statements(after, Want::Nothing, span));
        code.push(Expr::null(span));
        std::mem::take(&mut self.counters).into_iter().chain(code).collect()
    }

    /// `(it = nextLine()) != null`
    fn has_next_line(&mut self, line: VariableId) -> Expr {
        let span = Span::default();
        let Some(next_line) = builtins::function(Receiver::Global, "nextLine") else {
            return Expr::null(span);
        };
        let call = Expr::new(ExprKind::CallBuiltin(next_line, Args::default()), Type::String, span);
        let read = Box::new(assignment(self.written(line), call, span));
        Expr::new(
            ExprKind::Relation(Relation::NotEqual, read, Box::new(Expr::null(span))),
            Type::Boolean,
            span,
        )
    }

    /// Makes a variable for an assignment to an unknown name, if this script's role allows that.
    /// `first` is the value that an update of it starts from.
    pub(super) fn create_on_assignment(
        &mut self,
        name: &Name,
        first: Option<Expr>,
    ) -> Option<Binding> {
        let home = match self.role {
            _ if self.context.class.is_some() => return None,
            Role::Filter { .. } => Home::TopLevel,
            Role::Entry if first.is_none() => {
                Home::Global(self.environment.declare_global(name, Type::Any, Mutability::Mutable))
            }
            _ => return None,
        };
        let binding = Binding::new(self.add_variable(name, Type::Any, home), Mutability::Mutable);
        let top_level = self.context.scopes.first_mut()?;
        top_level.symbols.insert(name.clone(), Symbol::Variable(binding));
        top_level.implicit.extend((home == Home::TopLevel).then_some(binding.variable));
        self.counters.extend(first.map(|value| {
            assignment(ir::Place::Variable(binding.variable), value, Span::default())
        }));
        Some(binding)
    }
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Phase {
    Begin,
    Body,
    End,
}

fn phase(statement: &Stmt) -> Phase {
    match statement.kind {
        StmtKind::Begin(_) => Phase::Begin,
        StmtKind::End(_) => Phase::End,
        _ => Phase::Body,
    }
}
