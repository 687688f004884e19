//! Variables and constants, as terms.

use std::mem::ManuallyDrop;

use super::Term;
use crate::eval::fast::context::Lowerer;
use crate::eval::frame::Storage;
use crate::eval::machine::{Flow, Frame};
use crate::eval::operand::Outside;
use crate::language::ir::{Expr, ExprKind, Literal, Place};
use crate::runtime::value::Value;

/// A variable in a slot.
#[derive(Clone, Copy)]
pub struct Local(pub usize);

pub fn local(lowerer: &Lowerer, expr: &Expr) -> Option<Local> {
    lying(lowerer, expr).filter(|it| it.outside.is_none()).map(|it| Local(it.slot))
}

impl Term for Local {
    #[inline(always)]
    fn look<T>(&self, frame: &Frame, look: impl FnOnce(&Value) -> Option<T>) -> Option<T> {
        look(frame.slots.get(self.0)?)
    }

    #[inline(always)]
    fn value(&self, frame: &mut Frame) -> Flow<Value> {
        Ok(frame.slots[self.0].clone())
    }
}

pub fn int(_: &Lowerer, expr: &Expr) -> Option<i32> {
    if let Literal::Int(number) = expr.as_literal()? { Some(*number) } else { None }
}

impl Term for i32 {
    #[inline(always)]
    fn look<T>(&self, _: &Frame, look: impl FnOnce(&Value) -> Option<T>) -> Option<T> {
        look(&ManuallyDrop::new(Value::from(*self)))
    }

    #[inline(always)]
    fn value(&self, _: &mut Frame) -> Flow<Value> {
        Ok((*self).into())
    }
}

/// A constant, a global or a captured variable.
pub fn outside(lowerer: &Lowerer, expr: &Expr) -> Option<Outside> {
    lying(lowerer, expr)?.outside
}

impl Term for Outside {
    #[inline(always)]
    fn look<T>(&self, frame: &Frame, look: impl FnOnce(&Value) -> Option<T>) -> Option<T> {
        look(self.try_get(frame)?)
    }

    #[inline(always)]
    fn value(&self, frame: &mut Frame) -> Flow<Value> {
        Ok(self.get(frame).clone())
    }
}

impl Outside {
    /// Unlike `get` it cannot panic, so that a node which uses it may make no call at all.
    #[inline(always)]
    fn try_get<'a>(&'a self, frame: &'a Frame) -> Option<&'a Value> {
        match self {
            Self::Constant(value) => Some(value),
            Self::Global(index) => frame.interpreter.globals.get(*index),
            Self::Captured(index) => frame.captures.get(*index),
        }
    }
}

/// Any constant, or any variable that is not in a cell.
pub struct Lying {
    /// Too large ever to be found, if it is outside. So a local takes only the check of its bounds.
    slot: usize,
    outside: Option<Outside>,
}

/// The `a` of `a.b = 1` counts too, though it may have to be created: to look at it then finds
/// only null.
pub fn lying(lowerer: &Lowerer, expr: &Expr) -> Option<Lying> {
    let outside = |it| Some(Lying { slot: usize::MAX, outside: Some(it) });
    let variable = match &expr.kind {
        ExprKind::Literal(it) => return outside(Outside::Constant(it.into())),
        ExprKind::Read(Place::Variable(it)) | ExprKind::ReadOrCreate(Place::Variable(it), _) => it,
        _ => return None,
    };
    match lowerer.storage(*variable) {
        Storage::Slot(slot) => Some(Lying { slot, outside: None }),
        Storage::Global(index) => outside(Outside::Global(index)),
        Storage::Captured(index) => outside(Outside::Captured(index)),
        Storage::SlotCell(_) | Storage::CapturedCell(_) => None,
    }
}

impl Lying {
    #[inline(always)]
    pub fn get<'a>(&'a self, frame: &'a Frame) -> Option<&'a Value> {
        match frame.slots.get(self.slot) {
            None => self.outside.as_ref()?.try_get(frame),
            local => local,
        }
    }
}
