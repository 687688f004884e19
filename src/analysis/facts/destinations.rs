//! Finds results that replace the value which they extend, as in `text = text + word`.
//!
//! The old value is about to lose a reference there. If that is its last one, the evaluator can
//! extend it in place instead of copying it.

use std::ptr;

use super::Facts;
use crate::language::ir::{Expr, ExprKind, FunctionId, FunctionKind, Place, VariableId};
use crate::language::syntax::operator::BinaryOp::{Add, ShiftLeft, Subtract};

#[derive(Clone, Copy)]
pub enum Destination<'p> {
    /// The result is assigned to this variable.
    Variable(VariableId),
    /// The result is returned, which ends the life of this parameter.
    Parameter(VariableId),
    /// The result is stored in this field or element, whose operands may be evaluated twice.
    Member(&'p Place),
}

impl<'p> Facts<'p> {
    pub(super) fn note_assignment(&mut self, place: &'p Place, value: &'p Expr) {
        self.note_destination(value, &|facts, head| match (place, head) {
            (Place::Variable(assigned), Place::Variable(read)) => {
                // Each mention of a global has its own id.
                let homes = [assigned, read].map(|it| facts.program[*it].home);
                let is_same =
                    assigned == read || (homes[0] == homes[1] && homes[0].owner().is_none());
                is_same.then_some(Destination::Variable(*assigned))
            }
            (Place::Variable(_), _) | (_, Place::Variable(_)) => None,
            _ => facts.is_stable(place, true).then_some(Destination::Member(place)),
        });
    }

    /// For closures such as that of `words.reduce(''){ text, word -> text + word }`.
    pub(super) fn note_result(&mut self, id: FunctionId) {
        let function = &self.program[id];
        if function.kind == FunctionKind::Closure {
            self.note_destination(&function.body, &|_, head| {
                let Place::Variable(read) = *head else { return None };
                let is_parameter = function.params.iter().any(|param| param.variable == read);
                is_parameter.then_some(Destination::Parameter(read))
            });
        }
    }

    /// Follows `expr` to the expressions that produce its value with nothing evaluated after them.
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

    /// Whether the place can be located again, with no effect and the same result, after its value
    /// has been extended. The evaluator must still check that the last key is not that value.
    fn is_stable(&self, place: &Place, is_last: bool) -> bool {
        let has_stable_key = match place {
            Place::Member(access) => {
                // A key such as `row.name` cannot look inside the value, though it could be it.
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

/// The place `x` in `x + a + b`, `(x ?: []) << a`, `x - a` or `"$x…"`.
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
            // Any other default could be a value that is also reachable by another name.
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
