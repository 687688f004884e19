//! A script under `-n` or `-p`: its `BEGIN` blocks, a loop over the records of its input, and then
//! its `END` blocks.

use super::hoist::Item;
use super::record_uses::{columns_read, fields_read};
use super::scope::{Symbol, assignment, declaration, it_at};
use super::stmt::Want;
use super::{Mutability, Resolver};
use crate::language::ir::{Args, Expr, ExprKind, ForEach, Literal, VariableId};
use crate::language::source::Span;
use crate::language::syntax::ast::{Ident, Stmt, StmtKind};
use crate::language::types::Type;
use crate::runtime::builtins::{self, LoopStep};
use crate::runtime::records::RecordKind;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Phase {
    Begin,
    Body,
    End,
}

pub(super) fn phase(statement: &Stmt) -> Phase {
    match statement.kind {
        StmtKind::Begin(_) => Phase::Begin,
        StmtKind::End(_) => Phase::End,
        _ => Phase::Body,
    }
}

impl Resolver<'_> {
    /// Takes the statements in the order of their phases, and makes this of them:
    ///
    /// ```text
    /// BEGIN
    /// for (record in records(the fields and columns that the script reads)) {
    ///   it = record; fields = fields(); BODY; writeRecord(it)
    /// }
    /// if (endRecords()) it = null
    /// END
    /// ```
    pub(super) fn filter(&mut self, statements: &[Stmt], prints: bool, span: Span) -> Vec<Expr> {
        let it = self.declare(&it_at(span), Type::Any, Mutability::Mutable);
        let fields = (self.environment.records == RecordKind::SplitText).then(|| {
            self.declare(&Ident { name: "fields".into(), span }, Type::List, Mutability::Mutable)
        });
        self.suspicions.line = (self.environment.records != RecordKind::Data).then_some(it);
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
        let (id, script) = self.in_loop(None, |this| code_of(this, Phase::Body));
        let end = code_of(self, Phase::End);

        let items =
            self.records(it, fields, &begin.iter().chain(&script).chain(&end).collect::<Vec<_>>());
        let variable = self.hidden_variable("(record)", Type::Any);
        let record = self.read(variable, nowhere());
        let mut body = vec![self.set(it, record)];
        body.extend(fields.map(|fields| self.set(fields, step(LoopStep::Fields, vec![]))));
        body.extend(script);
        body.extend(prints.then(|| step(LoopStep::Write, vec![self.read(it, nowhere())])));
        let each_record = ForEach { id, variable, items, body: Expr::block(vec![], body, span) };
        let has_ended = (step(LoopStep::End, vec![]), self.set(it, Expr::null(nowhere())));
        let looping = [
            ExprKind::ForEach(Box::new(each_record)),
            ExprKind::If(vec![has_ended], Box::new(Expr::null(nowhere()))),
        ];
        let looping = looping.map(|kind| Expr::new(kind, Type::Any, nowhere())).into();

        [self.blank_variables(span), self.start_undeclared(span), setup, begin, looping, end]
            .into_iter()
            .flatten()
            .collect()
    }

    /// The call that gives the records, which tells the reader what the script looks at.
    fn records(&self, it: VariableId, fields: Option<VariableId>, code: &[&Expr]) -> Expr {
        let fields = fields.map_or(0, |fields| fields_read(&self.program, code, fields).0);
        let columns = columns_read(&self.program, code, it).into_iter();
        let columns = columns.map(|name| Expr::literal(Literal::String(name), nowhere())).collect();
        let columns = Expr::new(ExprKind::List(columns), Type::List, nowhere());
        step(LoopStep::Records, vec![Expr::literal(Literal::Long(fields), nowhere()), columns])
    }

    fn set(&mut self, variable: VariableId, value: Expr) -> Expr {
        assignment(self.written(variable), value, nowhere())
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
}

fn step(step: LoopStep, values: Vec<Expr>) -> Expr {
    let id = builtins::loop_step(step);
    let call = ExprKind::CallBuiltin(id, Args { values, names: Vec::new() });
    Expr::new(call, builtins::get(id).returns.clone(), nowhere())
}

/// The place of code that the user did not write. An error there is shown without a place.
fn nowhere() -> Span {
    Span::default()
}
