//! Fields and items of variables, as terms.

use std::mem::ManuallyDrop;

use super::Term;
use super::linear::{Index, index};
use super::variables::{Local, Lying, int, local, lying};
use crate::eval::fast::context::Lowerer;
use crate::eval::machine::{Flow, Frame, Node};
use crate::language::ir::{AccessStyle, Expr, Place};
use crate::runtime::value::Value;

/// `point[0]` or `point.x`, where `point` is a local: a list, or an instance of a known class.
pub struct Part {
    slot: usize,
    /// One of these two is too large ever to be found.
    item: usize,
    field: usize,
    plain: Box<dyn Node>,
}

pub fn part(lowerer: &mut Lowerer, expr: &Expr) -> Option<Part> {
    let (owner, item, field) = match expr.place_read()? {
        Place::Field(owner, field) => (&**owner, usize::MAX, *field),
        Place::Member(it)
            if it.style == AccessStyle::Square && it.target.ty.element().is_none() =>
        {
            (&it.target, usize::try_from(int(lowerer, &it.key)?).ok()?, usize::MAX)
        }
        _ => return None,
    };
    let Local(slot) = local(lowerer, owner)?;
    Some(Part { slot, item, field, plain: lowerer.expr(expr).boxed() })
}

impl Term for Part {
    #[inline(always)]
    fn look<T>(&self, frame: &Frame, look: impl FnOnce(&Value) -> Option<T>) -> Option<T> {
        let owner = frame.slots.get(self.slot)?;
        match owner.as_list() {
            Some(list) => list.look_at(self.item, look),
            None => owner.as_instance()?.look_at(self.field, look),
        }
    }

    /// By way of a copy, so that the code of `look` is not repeated for each kind of owner.
    #[inline(always)]
    fn look_at_scalar<T>(
        &self,
        frame: &Frame,
        look: impl FnOnce(&Value) -> Option<T>,
    ) -> Option<T> {
        look(&ManuallyDrop::new(self.look(frame, Value::copy_if_scalar)?))
    }

    #[inline(always)]
    fn value(&self, frame: &mut Frame) -> Flow<Value> {
        self.look(frame, Value::copy_if_scalar).map_or_else(|| self.plain.eval(frame), Ok)
    }
}

/// The `grid[y]` of `grid[y][x]`: an item of a variable, at an index that lies ready.
pub struct Row {
    rows: Lying,
    index: Index,
    plain: Box<dyn Node>,
}

pub fn row(lowerer: &mut Lowerer, expr: &Expr) -> Option<Row> {
    let Place::Member(access) = expr.place_read()? else { return None };
    let rows = lying(lowerer, &access.target).filter(|_| access.style == AccessStyle::Square)?;
    Some(Row { rows, index: index(lowerer, &access.key)?, plain: lowerer.expr(expr).boxed() })
}

impl Term for Row {
    #[inline(always)]
    fn look<T>(&self, frame: &Frame, look: impl FnOnce(&Value) -> Option<T>) -> Option<T> {
        let position = self.index.position(frame)?;
        let rows = self.rows.get(frame)?;
        match rows.as_list() {
            Some(rows) => rows.look_at(position, look),
            None => look(rows.as_array()?.objects()?.get(position)?),
        }
    }

    fn value(&self, frame: &mut Frame) -> Flow<Value> {
        self.plain.eval(frame)
    }
}
