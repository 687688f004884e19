//! `++`, `+=` and their kin.

use super::Lowerer;
use super::operator::by_operator;
use super::place::for_place;
use crate::eval::frame::Storage;
use crate::eval::node::{Global, Operand, Slot};
use crate::eval::nodes::assign::Update;
use crate::eval::nodes::element::Index;
use crate::eval::nodes::increment::{Increment, UpdateDoubleField};
use crate::eval::nodes::member::SlotField;
use crate::eval::nodes::operator::{Add, Subtract};
use crate::language::ir::{self, Place, UpdateForm};
use crate::language::source::Span;
use crate::language::syntax::operator::BinaryOp;
use crate::language::types::Type;

impl Lowerer<'_> {
    pub(super) fn update(&mut self, it: &ir::Update, span: Span) -> Operand {
        self.fast(|this| this.increment(it, span).or_else(|| this.update_double_field(it, span)))
            .unwrap_or_else(|| self.update_any(it, span))
    }

    /// Rule: a constant is added to an int in a local where it lies. Always valid.
    fn increment(&mut self, it: &ir::Update, span: Span) -> Option<Operand> {
        let Place::Variable(variable) = it.place else { return None };
        let Storage::Slot(slot) = self.storage(variable) else { return None };
        let offset = self.offset(it.op, &it.operand)?;
        Some(Operand::of(Increment {
            slot: Slot(slot),
            offset,
            plain: self.update_any(it, span).boxed(),
        }))
    }

    /// Rule: a `double` field of a local is updated without counting a reference to its owner.
    /// Valid if the operand is a `double` too, and cannot assign to that local.
    fn update_double_field(&mut self, it: &ir::Update, span: Span) -> Option<Operand> {
        let Place::Field(owner, index) = &it.place else { return None };
        let (local, _) = self.lying_ready(owner)?;
        let Storage::Slot(slot) = self.storage(local) else { return None };
        let is_valid = (&it.place_type, &it.operand.ty, it.form)
            == (&Type::Double, &Type::Double, UpdateForm::Compound)
            && !self.may_assign(&it.operand, local);
        is_valid.then(|| {
            let field = SlotField { slot, plain: self.field(owner, *index, span) };
            let (op, operand) = (it.op, self.expr(&it.operand));
            by_operator!(op, [Add Subtract], Operand::of(UpdateDoubleField { field, op, operand }))
        })
    }

    /// Rule: an update of one number by a like one needs no cast. Always valid.
    fn update_any(&mut self, it: &ir::Update, span: Span) -> Operand {
        let (operand, place_type, form, is_quick) =
            (self.expr(&it.operand), it.place_type.clone(), it.form, self.has_fast_paths);
        let op = it.op;
        by_operator!(op, [Add Subtract], {
            for_place!(self, &it.place, span, |place| Update { place, place_type, op, operand, form, is_quick, span })
        })
    }
}
