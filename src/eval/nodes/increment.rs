//! Fast paths for `++`, `+=` and their kin, which change a number where it lies.

use super::member::SlotField;
use super::operator::Operator;
use crate::eval::frame::{Flow, Frame};
use crate::eval::node::{Node, Operand, Slot};
use crate::runtime::ops::arithmetic::on_doubles;
use crate::runtime::value::Value;

/// `local++` or `local -= 2`, as a statement, when the local turns out to hold an int.
pub struct Increment {
    pub slot: Slot,
    pub offset: i32,
    pub plain: Box<dyn Node>,
}

impl Node for Increment {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        self.plain.eval(frame)
    }

    fn exec(&self, frame: &mut Frame) -> Flow<()> {
        let Some(old) = self.slot.ready_int(frame) else { return self.plain.exec(frame) };
        frame.slot_mut(self.slot.0).overwrite(old.wrapping_add(self.offset).into());
        Ok(())
    }
}

/// `local.field op= operand`, where the field and the operand are declared `double`.
pub struct UpdateDoubleField<O> {
    pub field: SlotField,
    pub op: O,
    pub operand: Operand,
}

impl<O: Operator> Node for UpdateDoubleField<O> {
    #[inline(always)]
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        let (old, operand) = (self.field.double(frame)?, self.operand.double(frame)?);
        let new = on_doubles(self.op.get(), old, operand).unwrap_or(f64::NAN);
        if let Some(owner) = frame.slot(self.field.slot).as_instance() {
            owner.set(self.field.plain.index, new.into());
        }
        Ok(new.into())
    }
}
