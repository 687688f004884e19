//! A script under `-n` or `-p`: its `BEGIN` blocks, a loop over the records of its input, and then
//! its `END` blocks.

use super::record_uses::Uses;
use crate::analysis::build::{assignment, declaration, if_else, implied_call};
use crate::analysis::names::scope::{Symbol, it_at};
use crate::analysis::statements::Want;
use crate::analysis::statements::hoist::Item;
use crate::analysis::{Mutability, Resolver};
use crate::java::text::Str;
use crate::language::ir::{Expr, ExprKind, ForEach, Literal, VariableId};
use crate::language::source::Span;
use crate::language::syntax::ast::{Ident, Stmt, StmtKind};
use crate::language::types::Type;
use crate::runtime::builtins::{self, LoopStep};
use crate::runtime::records::FieldSet;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Phase {
    Begin,
    Body,
    End,
}

pub fn phase(statement: &Stmt) -> Phase {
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
    /// for (record in records(what the script looks at)) {
    ///   it = record; fields = fields(); BODY; writeRecord(it)
    /// }
    /// if (endRecords()) it = null
    /// END
    /// ```
    pub fn filter(&mut self, statements: &[Stmt], prints: bool, span: Span) -> Vec<Expr> {
        let it = self.declare(&it_at(span), Type::Any, Mutability::Mutable);
        let fields = self.environment.records.has_fields.then(|| {
            self.declare(&Ident { name: "fields".into(), span }, Type::List, Mutability::Mutable)
        });
        self.suspicions.line = (!self.environment.records.is_data).then_some(it);
        self.suspicions.fields = fields;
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
        let mut begin = code_of(self, Phase::Begin);
        let (id, mut script) = self.in_loop(None, |this| code_of(this, Phase::Body));
        let end = code_of(self, Phase::End);
        script.extend(prints.then(|| self.write_back(it)));

        let code: Vec<&Expr> = begin.iter().chain(&script).chain(&end).collect();
        let uses_of = |variable| Uses::of(variable, &self.program, &code);
        let record_uses = uses_of(it);
        let is_whole = record_uses.is_whole();
        let columns = record_uses.names_read();
        let is_it_used = is_whole || !columns.is_empty();
        let wanted = fields.map_or(FieldSet(0), |fields| uses_of(fields).positions_read());
        let items = records(is_whole, wanted, columns);

        let variable = self.hidden_variable("(record)", Type::Any);
        let record = self.read(variable, nowhere());
        let mut body = Vec::from_iter(is_it_used.then(|| self.set(it, record)));
        // If the script reads only fixed positions, one list serves for every record.
        let code = if wanted == FieldSet::ALL { &mut body } else { &mut begin };
        code.extend(fields.map(|fields| self.set(fields, step(LoopStep::Fields, vec![]))));
        body.extend(script);
        let each_record = ForEach { id, variable, items, body: Expr::block(vec![], body, span) };
        let each_record = Expr::new(ExprKind::ForEach(Box::new(each_record)), Type::Any, nowhere());
        let (has_ended, forget) =
            (step(LoopStep::End, vec![]), self.set(it, Expr::null(nowhere())));
        let looping =
            vec![each_record, if_else(has_ended, forget, Expr::null(nowhere()), nowhere())];

        [self.blank_variables(span), self.start_undeclared(span), setup, begin, looping, end]
            .into_iter()
            .flatten()
            .collect()
    }

    /// What `-p` does.
    fn write_back(&mut self, it: VariableId) -> Expr {
        let value = self.read(it, nowhere());
        if self.environment.records.has_format {
            return step(LoopStep::Write, vec![value]);
        }
        Expr::new(
            ExprKind::Print { value: Box::new(value), newline: true },
            Type::Boolean,
            nowhere(),
        )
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

/// The call that gives the records, and tells their reader what the script looks at.
fn records(is_whole: bool, fields: FieldSet, columns: Vec<Str>) -> Expr {
    let literal = |literal| Expr::literal(literal, nowhere());
    let columns = ExprKind::List(columns.into_iter().map(Literal::String).map(literal).collect());
    let (it, fields) = (literal(Literal::Boolean(is_whole)), literal(Literal::Long(fields.0)));
    step(LoopStep::Records, vec![it, fields, Expr::new(columns, Type::List, nowhere())])
}

fn step(step: LoopStep, values: Vec<Expr>) -> Expr {
    implied_call(builtins::loop_step(step), values, nowhere())
}

/// The place of code that the user did not write. An error there is shown without a place.
fn nowhere() -> Span {
    Span::default()
}
