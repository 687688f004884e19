//! The trait for operands that are read in place, and its simplest implementations.

use crate::eval::fast::prelude::*;

/// An expression whose value can be had from inline code, with no side effects.
pub trait Term: Sized + 'static {
    /// Whether this is [`Opaque`].
    const IS_OPAQUE: bool = false;

    fn of(lowerer: &Lowerer, expr: &Expr) -> Option<Self>;

    /// For a variable that lives in a cell shared with closures, a term that borrows the cell
    /// itself. Returns `None` for any other variable, or if this type cannot refer to a cell.
    fn to_cell(_: Storage) -> Option<Self> {
        None
    }

    /// Borrows the value and passes it to `look`, or returns `None` if inline code cannot reach it.
    /// For a variable that closures share, `look` may be given the shared cell instead of the
    /// value, and must then return `None`.
    fn look<T>(&self, frame: &Frame, look: impl FnOnce(&Value) -> Option<T>) -> Option<T>;
}

/// The placeholder for an expression that must be evaluated by its node, such as a call.
pub struct Opaque;

impl Term for Opaque {
    const IS_OPAQUE: bool = true;

    fn of(_: &Lowerer, _: &Expr) -> Option<Self> {
        Some(Self)
    }

    #[inline(always)]
    fn look<T>(&self, _: &Frame, _: impl FnOnce(&Value) -> Option<T>) -> Option<T> {
        None
    }
}

/// An int constant: a literal, or a variable that always holds one. Its type needs no test.
pub struct IntConstant(pub i32);

impl Term for IntConstant {
    fn of(lowerer: &Lowerer, expr: &Expr) -> Option<Self> {
        if let Literal::Int(it) = lowerer.facts.literal_of(expr)? { Some(Self(*it)) } else { None }
    }

    #[inline(always)]
    fn look<T>(&self, _: &Frame, look: impl FnOnce(&Value) -> Option<T>) -> Option<T> {
        look(&ManuallyDrop::new(self.0.into()))
    }
}

/// A literal that is not reference-counted, such as `true` or `null`.
pub struct ScalarConstant(Value);

impl Term for ScalarConstant {
    fn of(_: &Lowerer, expr: &Expr) -> Option<Self> {
        Value::from(expr.as_literal()?).copy_if_scalar().map(Self)
    }

    #[inline(always)]
    fn look<T>(&self, _: &Frame, look: impl FnOnce(&Value) -> Option<T>) -> Option<T> {
        look(&ManuallyDrop::new(self.0.copy_if_scalar()?))
    }
}
