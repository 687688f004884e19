//! Function hoisting. A function can be called above its declaration, so its closure is created
//! just before the first statement that needs it.

use crate::analysis::build::{assignment, declaration};
use crate::analysis::names::scope::{Binding, Mention};
use crate::analysis::{Problem, Resolver};
use crate::language::ir::{Expr, VariableId};
use crate::language::source::Span;

/// A resolved statement of a block, before functions are hoisted.
pub enum Item {
    Code(Vec<Expr>),
    /// A function declaration: its variable, and the expression that creates its closure.
    Function(VariableId, Expr),
}

impl Resolver<'_> {
    /// Records that the current statement of scope number `scope` uses a variable declared in that
    /// scope.
    pub fn note_mention(&mut self, scope: usize, it: Binding, is_call: bool, span: Span) {
        let variable = &self.program[it.variable];
        let is_captured_as_value = !is_call
            && variable.function.is_some_and(|function| {
                self.program[function].parent != Some(self.context.body.function)
            });
        let scope = &mut self.context.scopes[scope];
        if let (Some(mentions), Some(declared_by)) = (&mut scope.mentions, it.statement) {
            let (by, variable) = (scope.statement, it.variable);
            mentions.push(Mention { by, declared_by, variable, is_captured_as_value, span });
        }
    }

    /// Flattens the current block's statements, moving each function declaration up to just before
    /// the first statement that needs it.
    pub fn hoist(&mut self, items: Vec<Item>) -> Vec<Expr> {
        let mentions = self.scope().mentions.take().unwrap_or_default();
        let positions = positions(&items, &mentions);
        self.check_order(&items, &mentions, &positions);

        let mut functions_at: Vec<Vec<(VariableId, Expr)>> = items.iter().map(|_| vec![]).collect();
        let mut code: Vec<Vec<Expr>> = Vec::new();
        for (item, position) in items.into_iter().zip(positions) {
            code.push(match item {
                Item::Code(statements) => statements,
                Item::Function(variable, closure) => {
                    functions_at[position].push((variable, closure));
                    Vec::new()
                }
            });
        }
        let pairs = functions_at.into_iter().zip(code);
        pairs
            .flat_map(|(functions, code)| self.create_functions(functions).into_iter().chain(code))
            .collect()
    }

    /// Emits the declarations for a group of functions hoisted to the same point. They may be
    /// mutually recursive, so all their variables are declared before any closure is created.
    fn create_functions(&mut self, functions: Vec<(VariableId, Expr)>) -> Vec<Expr> {
        if functions.len() == 1 {
            return functions
                .into_iter()
                .map(|(name, closure)| declaration(name, closure))
                .collect();
        }
        let blank =
            |(name, closure): &(VariableId, Expr)| declaration(*name, Expr::null(closure.span));
        let mut statements: Vec<Expr> = functions.iter().map(blank).collect();
        for (name, closure) in functions {
            let span = closure.span;
            statements.push(assignment(self.written(name), closure, span));
        }
        statements
    }

    /// Reports a function that would be needed before a variable that it captures has been
    /// declared.
    fn check_order(&mut self, items: &[Item], mentions: &[Mention], positions: &[usize]) {
        for mention in mentions {
            let Item::Function(function, _) = items[mention.by] else { continue };
            let is_too_early = match items[mention.declared_by] {
                Item::Code(_) => positions[mention.by] <= mention.declared_by,
                Item::Function(..) => {
                    mention.is_captured_as_value && mention.by < mention.declared_by
                }
            };
            if is_too_early {
                let name = |variable: VariableId| self.program[variable].name.to_string();
                let (function, variable) = (name(function), name(mention.variable));
                self.report(Problem::UsedTooEarly { function, variable }, mention.span);
            }
        }
    }
}

/// For each statement, the index at which it must be emitted: that of the first statement that
/// depends on it, directly or transitively, or else its own.
fn positions(items: &[Item], mentions: &[Mention]) -> Vec<usize> {
    let mut needs: Vec<Vec<usize>> = vec![Vec::new(); items.len()];
    for mention in mentions {
        if let Item::Function(..) = items[mention.declared_by] {
            needs[mention.by].push(mention.declared_by);
        }
    }
    let mut positions: Vec<Option<usize>> = vec![None; items.len()];
    for first in 0..items.len() {
        let mut pending = vec![first];
        while let Some(statement) = pending.pop() {
            if positions[statement].is_none() {
                positions[statement] = Some(first);
                pending.extend(&needs[statement]);
            }
        }
    }
    positions.into_iter().flatten().collect()
}
