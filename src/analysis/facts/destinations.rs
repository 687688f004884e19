//! Finds expressions whose result overwrites the value that they extend, as in
//! `text = text + word`.
//!
//! The assignment is about to drop a reference to the old value. If that is the only reference, the
//! evaluator can extend the value in place instead of copying it.

use std::ptr;

use super::Facts;
use crate::language::ir::{Expr, ExprKind, FunctionId, FunctionKind, Place, VariableId};
use crate::language::syntax::operator::BinaryOp::{Add, ShiftLeft, Subtract};

#[derive(Clone, Copy)]
pub enum Destination<'p> {
    /// The result is assigned to this variable.
    Variable(VariableId),
    /// The result extends this parameter and is returned, so the parameter is dead afterwards.
    Parameter(VariableId),
    /// The result is assigned to this field or element, whose container and key expressions are
    /// safe to evaluate twice.
    Member(&'p Place),
}

impl<'p> Facts<'p> {
    pub(super) fn note_assignment(&mut self, place: &'p Place, value: &'p Expr) {
        self.note_destination(value, &|facts, head| match (place, head) {
            (Place::Variable(assigned), Place::Variable(read)) => {
                facts.is_same_variable(*assigned, *read).then_some(Destination::Variable(*assigned))
            }
            (Place::Variable(_), _) | (_, Place::Variable(_)) => None,
            _ => facts.is_stable(place, true).then_some(Destination::Member(place)),
        });
    }

    /// Records where a function's result extends one of its parameters, which is dead after the
    /// return, as in `words.reduce(''){ text, word -> text + word }`.
    pub(super) fn note_result(&mut self, id: FunctionId) {
        let function = &self.program[id];
        if function.kind != FunctionKind::Outermost {
            self.note_destination(&function.body, &|_, head| {
                let Place::Variable(read) = *head else { return None };
                let is_parameter = function.params.iter().any(|param| param.variable == read);
                is_parameter.then_some(Destination::Parameter(read))
            });
        }
    }

    /// Records a destination for each expression in tail position in `expr` that extends a value,
    /// as `x + a` does. `of_head` is given the place `x`, and returns the destination if there is
    /// one.
    fn note_destination(
        &mut self,
        expr: &'p Expr,
        of_head: &dyn Fn(&Self, &Place) -> Option<Destination<'p>>,
    ) {
        let results: Vec<&Expr> = match &expr.kind {
            ExprKind::If(arms, otherwise) => {
                arms.iter().map(|(_, then)| then).chain([&**otherwise]).collect()
            }
            ExprKind::Switch(switch) => switch.results().collect(),
            ExprKind::Block(block) => block.statements.last().into_iter().collect(),
            _ => {
                let destination = head_of(expr).and_then(|head| of_head(self, head));
                return self.destinations.extend(destination.map(|it| (ptr::from_ref(expr), it)));
            }
        };
        results.into_iter().for_each(|result| self.note_destination(result, of_head));
    }

    /// Whether evaluating the place's container and key a second time has no side effects, and
    /// finds the same place even after the value stored there has been extended. `is_last` is true
    /// for the final `[key]` of the place. The evaluator must still check that this key is not the
    /// extended value.
    fn is_stable(&self, place: &Place, is_last: bool) -> bool {
        let has_stable_key = match place {
            Place::Member(access) => {
                // The final key may be a field such as `row.name`. That could be the very value
                // being extended, which is checked at run time, but it cannot depend on its
                // contents.
                let operands = access.key.place_read().filter(|_| is_last).map(Place::children);
                let operands = operands.unwrap_or_else(|| vec![&access.key]);
                self.effects(&access.key).are_none()
                    && operands.into_iter().all(reads_only_variables)
            }
            _ => true,
        };
        has_stable_key
            && place.target().is_none_or(|target| {
                let target = self.without_redundant_cast(target);
                target.place_read().is_some_and(|inner| self.is_stable(inner, false))
            })
    }
}

fn reads_only_variables(expr: &Expr) -> bool {
    use ExprKind::*;
    expr.descendants().all(|part| {
        let is_operator = matches!(part.kind, Binary(..) | Wrapping(..) | Unary(..) | Convert(..));
        let is_text = matches!(part.kind, AddText(..) | Template(_) | Embedded(_) | Block(_));
        is_operator
            || is_text
            || matches!(part.kind, Literal(_) | List(_) | Read(Place::Variable(_)))
    })
}

/// The place whose value an expression extends: the `x` in `x + a + b`, `(x ?: []) << a`, `x - a`
/// or `"$x…"`. Returns `None` for an expression of any other form.
pub fn head_of(expr: &Expr) -> Option<&Place> {
    let mut head = match &expr.kind {
        ExprKind::Binary(Add | Subtract | ShiftLeft, left, _) | ExprKind::AddText(left, _) => left,
        ExprKind::Template(parts) => parts.first()?,
        _ => return None,
    };
    loop {
        head = match &head.unwrapped().kind {
            ExprKind::Read(place) if !head.ty.is_numeric() => return Some(place),
            ExprKind::Binary(Add | ShiftLeft, inner, _)
            | ExprKind::AddText(inner, _)
            | ExprKind::Embedded(inner) => inner,
            // In `x ?: default`, the default must be a literal. Any other might be referenced from
            // elsewhere, and so must not be modified in place.
            ExprKind::Default(inner, default)
                if matches!(
                    default.kind,
                    ExprKind::Literal(_) | ExprKind::List(_) | ExprKind::Map(_)
                ) =>
            {
                inner
            }
            _ => return None,
        };
    }
}
