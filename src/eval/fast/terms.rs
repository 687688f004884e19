//! Operands whose values can be looked at where they lie, with no call and no copy.
//!
//! Each kind is a type, so a node that is generic over its operands compiles to straight code:
//! `i < n` becomes two loads and a comparison.

use std::mem::ManuallyDrop;

use super::context::Lowerer;
use crate::eval::frame::Storage;
use crate::eval::machine::{Flow, Frame, Node};
use crate::eval::operand::{Operand, Outside};
use crate::language::ir::{AccessStyle, Expr, ExprKind, Literal, Place};
use crate::language::syntax::operator::BinaryOp;
use crate::runtime::value::Value;

pub trait Term: 'static {
    /// Whether `look` can ever succeed.
    const LIES_READY: bool = true;

    /// Looks at the value, unless getting it would take more than a look. It has no effect, so a
    /// node can try it first and then start again.
    fn look<T>(&self, frame: &Frame, look: impl FnOnce(&Value) -> Option<T>) -> Option<T>;

    /// As `look`, for a caller that has no use for a string or a container.
    #[inline(always)]
    fn look_at_scalar<T>(
        &self,
        frame: &Frame,
        look: impl FnOnce(&Value) -> Option<T>,
    ) -> Option<T> {
        self.look(frame, look)
    }

    fn value(&self, frame: &mut Frame) -> Flow<Value>;
}

/// Evaluates `$body` with `$term` bound to the expression as the first of the listed kinds that it
/// is. Each kind is a function below. The last one must always succeed, or else comes `$otherwise`.
macro_rules! with_term {
    ($lowerer:ident, $expr:expr, [$($kind:ident),*], |$term:ident| $body:expr, else $otherwise:expr) => {
        $(if let Some($term) = $crate::eval::fast::terms::$kind($lowerer, $expr) { $body } else)* {
            $otherwise
        }
    };
    ($lowerer:ident, $expr:expr, $kinds:tt, |$term:ident| $body:expr) => {
        with_term!($lowerer, $expr, $kinds, |$term| $body, else {
            let $term = $crate::eval::fast::terms::Computed($lowerer.expr($expr).boxed());
            $body
        })
    };
}
pub(super) use with_term;

/// A variable in a slot.
#[derive(Clone, Copy)]
pub struct Local(pub usize);

pub fn local(lowerer: &Lowerer, expr: &Expr) -> Option<Local> {
    if let Operand::Slot(slot) = lying(lowerer, expr)? { Some(Local(slot)) } else { None }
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
    if let Operand::Outside(outside) = lying(lowerer, expr)? { Some(outside) } else { None }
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

/// Any constant, or any variable that is not in a cell. The `a` of `a.b = 1` counts too, though it
/// may have to be created: to look at it then finds only null.
pub fn lying(lowerer: &Lowerer, expr: &Expr) -> Option<Operand> {
    match &expr.kind {
        ExprKind::Literal(literal) => Some(Operand::constant(literal)),
        ExprKind::Read(Place::Variable(it)) | ExprKind::ReadOrCreate(Place::Variable(it), _) => {
            match lowerer.storage(*it) {
                Storage::SlotCell(_) | Storage::CapturedCell(_) => None,
                storage => Some(storage.into()),
            }
        }
        _ => None,
    }
}

impl Term for Operand {
    #[inline(always)]
    fn look<T>(&self, frame: &Frame, look: impl FnOnce(&Value) -> Option<T>) -> Option<T> {
        look(match self {
            Self::Slot(slot) => frame.slots.get(*slot)?,
            Self::Outside(outside) => outside.try_get(frame)?,
            Self::Node(_) => return None,
        })
    }

    #[inline(always)]
    fn value(&self, frame: &mut Frame) -> Flow<Value> {
        self.eval(frame)
    }
}

/// `point[0]` or `point.x`, where `point` is a local and any class is known.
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
        Place::Member(it) if it.style == AccessStyle::Square => {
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

/// `i`, `i + 1` or `3`, as a position in a list or an array.
pub struct Index {
    base: Operand,
    offset: i64,
}

pub fn index(lowerer: &Lowerer, expr: &Expr) -> Option<Index> {
    let (base, offset) = sum_with_constant(lowerer, expr).unwrap_or((expr, 0));
    Some(Index { base: lying(lowerer, base)?, offset: offset.into() })
}

impl Index {
    /// A negative index becomes too large, as does one that overflows, and so is never found.
    #[inline(always)]
    pub fn position(&self, frame: &Frame) -> Option<usize> {
        Some(self.base.look(frame, Value::as_int_or_long)?.wrapping_add(self.offset) as usize)
    }
}

/// `x + 1` or `x - 1`, as `x` and what is added to it.
pub fn sum_with_constant<'e>(lowerer: &Lowerer, expr: &'e Expr) -> Option<(&'e Expr, i32)> {
    match &expr.kind {
        ExprKind::Binary(BinaryOp::Add, left, right) => Some((left, int(lowerer, right)?)),
        ExprKind::Binary(BinaryOp::Subtract, left, right) => {
            Some((left, int(lowerer, right)?.checked_neg()?))
        }
        _ => None,
    }
}

/// The `grid[y]` of `grid[y][x]`: an item of a variable, at an index that lies ready.
pub struct Row {
    rows: Operand,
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
        self.rows.look(
            frame,
            #[inline(always)]
            |rows| match rows.as_list() {
                Some(rows) => rows.look_at(position, look),
                None => look(rows.as_array()?.objects()?.get(position)?),
            },
        )
    }

    fn value(&self, frame: &mut Frame) -> Flow<Value> {
        self.plain.eval(frame)
    }
}

/// Any other expression, whose node must be called.
pub struct Computed(pub Box<dyn Node>);

impl Term for Computed {
    const LIES_READY: bool = false;

    #[inline(always)]
    fn look<T>(&self, _: &Frame, _: impl FnOnce(&Value) -> Option<T>) -> Option<T> {
        None
    }

    #[inline(always)]
    fn value(&self, frame: &mut Frame) -> Flow<Value> {
        self.0.eval(frame)
    }
}

/// Looks at two terms at once.
#[inline(always)]
pub fn look_at_scalars<T>(
    frame: &Frame,
    (left, right): (&impl Term, &impl Term),
    look: impl FnOnce(&Value, &Value) -> Option<T>,
) -> Option<T> {
    left.look_at_scalar(
        frame,
        #[inline(always)]
        |left| {
            right.look_at_scalar(
                frame,
                #[inline(always)]
                |right| look(left, right),
            )
        },
    )
}
