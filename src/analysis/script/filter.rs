//! Resolves a *filter*, which is a script under `-n`, `-p` or a data mode. It becomes its `BEGIN`
//! blocks, a loop over the input records, and then its `END` blocks.

use super::columns::{ColumnNames, case_sensitive_keys};
use super::record_uses::{Uses, names};
use crate::analysis::build::{after, assignment, declaration, if_else, implied_call};
use crate::analysis::names::scope::{Symbol, it_at};
use crate::analysis::statements::ValueUse;
use crate::analysis::statements::hoist::Item;
use crate::analysis::{Mutability, Resolver};
use crate::java::text::Str;
use crate::language::ir::{Expr, ExprKind, ForEach, Function, Literal, Place, VariableId};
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

/// The variables of a filter whose records are split, under `-a` or `-F`.
#[derive(Clone, Copy)]
pub struct SplitRecord {
    it: VariableId,
    fields: VariableId,
}

impl Resolver<'_> {
    /// Resolves the statements, which must be sorted by phase, and wraps them like this:
    ///
    /// ```text
    /// BEGIN
    /// for (record in records(the parts that the script uses)) {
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
        self.lint_state.line = (!self.environment.records.is_data).then_some(it);
        self.lint_state.fields = fields;
        self.split_record = fields.map(|fields| SplitRecord { it, fields });
        let functions = self.predeclare_functions(statements);
        let mut setup: Vec<Expr> = Vec::new();
        let mut code_of = |this: &mut Self, wanted: Phase| -> Vec<Expr> {
            let start = statements.partition_point(|it| phase(it) < wanted);
            let end = statements.partition_point(|it| phase(it) <= wanted);
            let mut code = Vec::new();
            for item in
                this.items(&statements[start..end], &functions[start..end], ValueUse::Nothing)
            {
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
        if self.environment.edits_in_place && !prints {
            self.check_edit_prints(&begin, &script, span);
        }
        script.extend(prints.then(|| self.write_back(it)));

        // The debugger can show any part of a record, so it counts as reading all of it.
        let shown = if self.environment.is_debugged { [Some(it), fields] } else { [None, None] };
        let shown: Vec<Expr> =
            shown.into_iter().flatten().map(|it| self.read(it, nowhere())).collect();
        // The script's own statements are not yet among the program's functions.
        let function_bodies = self.program.functions.iter().flat_map(Function::code);
        let code = begin.iter().chain(&script).chain(&end).chain(&shown).chain(function_bodies);
        let code: Vec<&Expr> = code.flat_map(Expr::descendants).collect();
        let record_uses = Uses::of(it, &code);
        let is_it_used = record_uses.is_whole() || !record_uses.names_read().is_empty();
        let wanted = fields.map_or(FieldSet(0), |fields| Uses::of(fields, &code).positions_read());
        let items = records(it, &code, &record_uses, wanted);
        let warnings = self.divisions_of_counts(&code);
        self.diagnostics.extend(warnings);

        let variable = self.hidden_variable("(record)", Type::Any);
        let record = self.read(variable, nowhere());
        let mut body = Vec::from_iter(is_it_used.then(|| self.set(it, record)));
        if let Some(fields) = fields {
            begin.insert(0, self.set(fields, step(LoopStep::Fields, vec![])));
            // If the script reads only fixed positions, that first list serves for every record.
            if wanted == FieldSet::ALL {
                body.push(self.set(fields, step(LoopStep::Fields, vec![])));
            }
        }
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

    /// Builds an assignment to `place` with `assign`. If the place is `fields[i]`, the assignment
    /// is followed by `it = replaceField(it, fields, i)`.
    pub fn keeping_record_current(
        &mut self,
        (place, ty): (Place, Type),
        span: Span,
        assign: impl FnOnce(&mut Self, (Place, Type)) -> Expr,
    ) -> Expr {
        let (Some(SplitRecord { it, fields }), Place::Member(access)) = (self.split_record, &place)
        else {
            return assign(self, (place, ty));
        };
        if !names(&access.target, fields) {
            return assign(self, (place, ty));
        }
        let mut code = Vec::new();
        let [place, again] = self.read_and_write_places(place, span, &mut code);
        let result = assign(self, (place, ty));
        let result = self.temporary(result, &mut code);
        if let Place::Member(field) = again {
            let arguments = vec![self.read(it, span), field.target, field.key];
            let line = implied_call(builtins::loop_step(LoopStep::ReplaceField), arguments, span);
            code.push(self.set(it, line));
        }
        after(code, self.read(result, span))
    }

    /// Builds the statement that prints `it` after each record under `-p`.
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

    /// Declares each top-level variable as zero or null, ahead of the implicit loop over input
    /// records. A function or an `END` block can read a variable whose own declaration never ran.
    fn blank_variables(&mut self, span: Span) -> Vec<Expr> {
        let variable_of = |symbol: &Symbol| match symbol {
            Symbol::Variable(it) if it.mutability != Mutability::Function => Some(it.variable),
            _ => None,
        };
        let mut variables: Vec<_> = self.scope().symbols.values().filter_map(variable_of).collect();
        variables.sort_by_cached_key(|variable| variable.0);
        let blank = |it: VariableId| Expr::literal(Literal::blank(&self.program[it].ty), span);
        variables.into_iter().map(|variable| declaration(variable, blank(variable))).collect()
    }
}

/// Builds the call that yields the records. Its arguments tell the reader which parts of a record
/// the script uses.
fn records(it: VariableId, code: &[&Expr], uses: &Uses, fields: FieldSet) -> Expr {
    let columns = ColumnNames::of(it, code);
    let literal = |literal| Expr::literal(literal, nowhere());
    let list = |names: Vec<Str>| {
        let names = names.into_iter().map(Literal::String).map(literal).collect();
        Expr::new(ExprKind::List(names), Type::List, nowhere())
    };
    let arguments = vec![
        literal(Literal::Boolean(uses.is_whole())),
        literal(Literal::Long(fields.0)),
        list(uses.names_read()),
        list(columns.required()),
        list(columns.required_of_stored_rows()),
        list(case_sensitive_keys(code.iter().copied()).cloned().collect()),
    ];
    step(LoopStep::Records, arguments)
}

fn step(step: LoopStep, values: Vec<Expr>) -> Expr {
    implied_call(builtins::loop_step(step), values, nowhere())
}

/// The span of generated code. An error there is shown without a source location.
fn nowhere() -> Span {
    Span::default()
}
