//! `n++`, `total += x`, `text += x` and `list <<= x` change a value in place.
//!
//! A number is replaced in place only by another of the same type, which needs no cast. The operand
//! is evaluated before the place is read, which is valid if it cannot assign to the variable or,
//! for a member, has no side effects. Otherwise the node reads the place first.
//!
//! Gain: 49% on `programs/objects`.

mod in_place;
mod member;
mod variable;

use crate::eval::fast::prelude::*;

pub fn rule(lowerer: &mut Lowerer, expr: &Expr) -> Option<Operand> {
    let ExprKind::Update(update) = &expr.kind else { return None };
    let plain = lowerer.update(update, expr.span);
    Some(match &update.place {
        &Place::Variable(id) => variable::node(lowerer, id, &update.operand, plain),
        Place::Field(target, _) => member::node(lowerer, target, update, plain),
        Place::Member(access) => member::node(lowerer, &access.target, update, plain),
    })
}
