//! The top level of a script, in each of the roles that one can have.

use std::rc::Rc;

use super::environment::Namespace;
use super::hoist::Item;
use super::namespace::dotted;
use super::scope::{Symbol, assignment, declaration, it_at};
use super::stmt::Want;
use super::{Mutability, Resolver};
use crate::java::text::Str;
use crate::language::ir::{
    self, Args, Expr, ExprKind, FunctionId, FunctionKind, Home, Literal, Loop, VariableId,
};
use crate::language::source::Span;
use crate::language::syntax::ast::{self, Name, Stmt, StmtKind};
use crate::language::syntax::operator::Relation;
use crate::language::types::{Param, Signature, Type};
use crate::runtime::builtins::{self, Receiver};

/// What a script is compiled for, which decides where its variables live and what it can see.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Role<'a> {
    #[default]
    Script,
    /// Runs once for each line of input, which is `it`, and may then print `it`.
    Filter { prints: bool },
    /// Typed at the prompt. What it declares stays in the engine.
    Prompt,
    /// The text of an `eval`. It is called with a map, whose entries of these names it can use.
    Eval { names: &'a [Str] },
}

impl Resolver<'_> {
    pub(super) fn script(&mut self, mut script: ast::Script) {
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
        self.program.functions[FunctionId::MAIN.0].body = match self.role {
            Role::Filter { prints } => {
                self.scoped(span, |this| this.filter(&statements, prints, span))
            }
            Role::Eval { names } => self.scoped(span, |this| {
                this.declare_eval_variables(names);
                vec![this.scoped(span, |this| {
                    this.statements(&statements, Want::Result(&Type::Any), span)
                })]
            }),
            Role::Script => self
                .scoped(span, |this| this.statements(&statements, Want::Result(&Type::Any), span)),
            Role::Prompt => self.scoped(span, |this| this.entry_at_prompt(&statements, span)),
        };
    }

    fn declare_eval_variables(&mut self, names: &[Str]) {
        let variable = self.hidden_variable("variables", Type::Map);
        self.program.functions[FunctionId::MAIN.0]
            .params
            .push(ir::Param { variable, default: None });
        let entries =
            names.iter().map(|name| (Name::from(name.as_str()), Symbol::EvalVariable(variable)));
        self.scope().symbols.extend(entries);
    }

    fn entry_at_prompt(&mut self, statements: &[Stmt], span: Span) -> Vec<Expr> {
        // The last match outlives its entry, under a name that no script can write.
        let index = self.environment.declare_global(&"$".into(), Type::Any, Mutability::Mutable);
        let state = self.add_variable("$", Type::Any, Home::Global(index));
        self.program.variables[state.0].is_read = true;
        self.scope().regex_state = Some(state);

        let mut code = self.statements(statements, Want::Result(&Type::Any), span);
        code.extend(statements.last().and_then(|last| self.shown_instead(last, span)));
        self.environment.session = self.namespace().clone();
        code
    }

    /// The value of a function's declaration is no news to whoever typed it, and that of an
    /// assignment would hide the cast to the variable's type.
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

    /// `BEGIN` blocks, then a loop over the lines of input, then `END` blocks.
    fn filter(&mut self, statements: &[Stmt], prints: bool, span: Span) -> Vec<Expr> {
        let line = self.declare(&it_at(span), Type::Any, Mutability::Mutable);
        self.suspicions.line = Some(line);
        let functions = self.announce_all(statements);
        let mut setup: Vec<Expr> = Vec::new();
        let mut code_of = |this: &mut Self, wanted: Phase| -> Vec<Expr> {
            let start = statements.partition_point(|it| phase(it) < wanted);
            let end = statements.partition_point(|it| phase(it) <= wanted);
            let mut code = Vec::new();
            for item in this.items(&statements[start..end], &functions[start..end], Want::Nothing) {
                match item {
                    Item::Function(name, closure) => setup.push(declaration(name, closure)),
                    Item::Code(statements) => code.extend(statements),
                }
            }
            code
        };
        let begin = code_of(self, Phase::Begin);
        let (id, mut body) = self.in_loop(None, |this| code_of(this, Phase::Body));
        let end = code_of(self, Phase::End);

        if prints {
            let value = Box::new(self.read(line, span));
            body.push(Expr::new(ExprKind::Print { value, newline: true }, Type::Boolean, span));
        }
        let (condition, body) = (self.has_next_line(line), Expr::block(Vec::new(), body, span));
        let each_line = Loop { id, condition, starts_with_body: false, body, update: None };
        let each_line = vec![Expr::new(ExprKind::Loop(Box::new(each_line)), Type::Any, span)];
        [self.blank_variables(span), self.start_undeclared(span), setup, begin, each_line, end]
            .into_iter()
            .flatten()
            .collect()
    }

    /// A filter's functions and `END` blocks can read a variable whose declaration has not run.
    fn blank_variables(&mut self, span: Span) -> Vec<Expr> {
        let variable_of = |symbol: &Symbol| match symbol {
            Symbol::Variable(it) if it.mutability != Mutability::Function => Some(it.variable),
            _ => None,
        };
        let mut variables: Vec<_> = self.scope().symbols.values().filter_map(variable_of).collect();
        variables.sort_by_key(|variable| variable.0);
        let blank = |it: VariableId| Expr::literal(Literal::blank(&self.program[it].ty), span);
        variables.into_iter().map(|variable| declaration(variable, blank(variable))).collect()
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
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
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
