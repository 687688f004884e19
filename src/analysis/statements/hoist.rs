//! Lets a function be called above its declaration, by making it just before it is first needed.

use crate::analysis::build::{assignment, declaration};
use crate::analysis::names::scope::{Binding, Mention};
use crate::analysis::{Problem, Resolver};
use crate::language::ir::{Expr, VariableId};
use crate::language::source::Span;

/// A statement of a block, resolved.
pub enum Item {
    Code(Vec<Expr>),
    /// The variable that names a function, and the closure to put in it.
    Function(VariableId, Expr),
}

impl Resolver<'_> {
    /// Notes a use of a variable that belongs to the scope in this position.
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

    /// The statements of the innermost scope, with each function moved to where it is needed.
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
        pairs.flat_map(|(functions, code)| self.make(functions).into_iter().chain(code)).collect()
    }

    /// Functions that are made together may call each other, so all their variables come first.
    fn make(&mut self, functions: Vec<(VariableId, Expr)>) -> Vec<Expr> {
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

    /// A function cannot be made before the variables that it captures.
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

/// For each statement, the position of the first that needs it, directly or through others.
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
