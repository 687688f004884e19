//! Recognises counted loops, however they are written, and the induction variable of each.

use std::slice;

use super::Facts;
use crate::language::ir::{self, Expr, ExprKind, Place, VariableId};
use crate::language::syntax::operator::{BinaryOp, Relation};

/// A body's variables that have no declaration, such as a pattern's, and its statements.
pub type BodyParts<'e> = (&'e [VariableId], &'e [Expr]);

/// A loop that runs while `counter relation limit` holds, and adds `step_sign * step` to the
/// counter after each iteration. Its body is proven to assign to neither the counter nor the step.
pub struct Counting<'e> {
    pub counter: VariableId,
    pub relation: Relation,
    pub limit: &'e Expr,
    pub limit_may_change: bool,
    pub step: &'e Expr,
    pub step_sign: i64,
    /// The expression that steps the counter, which `body` does not include.
    pub update: &'e Expr,
    pub body: BodyParts<'e>,
}

impl Facts<'_> {
    pub fn counting<'e>(&self, it: &'e ir::Loop) -> Option<Counting<'e>> {
        let (body, update) = split(self, it)?;
        let (counter, op, step) = as_step(self, update)?;
        let is_counter = |variable| self.is_same_variable(variable, counter);
        let ExprKind::Relation(relation, left, right) = &it.condition.kind else { return None };
        let (limit, relation) = match (left.as_variable(), right.as_variable()) {
            (Some(variable), _) if is_counter(variable) => (right, *relation),
            (_, Some(variable)) if is_counter(variable) => (left, mirrored(*relation)),
            _ => return None,
        };
        let is_assigned = |variable| body.1.iter().any(|it| self.may_assign(it, variable));
        let changes = |variable| is_counter(variable) || is_assigned(variable);
        if is_assigned(counter) || step.as_variable().is_some_and(changes) {
            return None;
        }
        let changes_data = body.1.iter().any(|it| self.effects(it).changes_data);
        let limit_may_change = limit.contains(&|part| match part.as_variable() {
            Some(variable) => changes(variable),
            None => {
                changes_data && matches!(part.kind, ExprKind::Read(_) | ExprKind::CallMethod(_))
            }
        });
        let step_sign = if op == BinaryOp::Add { 1 } else { -1 };
        Some(Counting { counter, relation, limit, limit_may_change, step, step_sign, update, body })
    }
}

/// Splits a block into its implicit variables (those with no declaration, such as a pattern's) and
/// its statements. Any other expression is treated as a block of one statement.
pub fn parts_of(body: &Expr) -> BodyParts<'_> {
    let body = body.unwrapped();
    // One statement such as `def (x, y) = pair` may be desugared to a block. Keep that block whole,
    // because only it has the source position that the profiler needs.
    let stands_alone = |part: &Expr| part.statement.is_some() || body.statement.is_none();
    match &body.kind {
        ExprKind::Block(block) if block.statements.iter().all(stands_alone) => {
            (&block.implicit, &block.statements)
        }
        _ => (&[], slice::from_ref(body)),
    }
}

/// The relation that `b` has to `a` if `a relation b`.
fn mirrored(relation: Relation) -> Relation {
    match relation {
        Relation::Less => Relation::Greater,
        Relation::LessOrEqual => Relation::GreaterOrEqual,
        Relation::Greater => Relation::Less,
        Relation::GreaterOrEqual => Relation::LessOrEqual,
        symmetric => symmetric,
    }
}

/// Splits a loop into its body and its update, such as `i++`. In a `while` loop the last statement
/// serves as the update, provided that no `continue` can skip it.
fn split<'e>(facts: &Facts, it: &'e ir::Loop) -> Option<(BodyParts<'e>, &'e Expr)> {
    let (implicit, statements) = parts_of(&it.body);
    if let Some(update) = &it.update {
        return Some(((implicit, statements), update));
    }
    let (last, leading) = statements.split_last()?;
    let is_continue = |expr: &Expr| matches!(expr.kind, ExprKind::Continue(id) if id == it.id);
    // The step must be a literal, since a variable might be declared inside the body.
    let is_update = as_step(facts, last)?.2.as_literal().is_some()
        && !it.starts_with_body
        && !it.body.contains(&is_continue);
    is_update.then_some(((implicit, leading), last))
}

/// Matches a counter update (`i += step`, `i--` or `i = i + step`), and returns the counter, the
/// operator (`+` or `-`) and the step.
fn as_step<'e>(facts: &Facts, update: &'e Expr) -> Option<(VariableId, BinaryOp, &'e Expr)> {
    let (place, op, step) = match &update.unwrapped().kind {
        ExprKind::Update(it) => (&it.place, it.op, &it.operand),
        ExprKind::Assign(place @ Place::Variable(variable), value)
            if let ExprKind::Binary(op, left, step) = &value.kind
                && facts.is_same_variable(left.as_variable()?, *variable) =>
        {
            (place, *op, &**step)
        }
        _ => return None,
    };
    let &Place::Variable(counter) = place else { return None };
    matches!(op, BinaryOp::Add | BinaryOp::Subtract).then_some((counter, op, step))
}
