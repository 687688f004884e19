//! The two traits for operands that are read in place: `Path` borrows a stored value, and `Term`
//! supplies an operand of arithmetic. Their simplest implementations are here too.

use crate::eval::fast::prelude::*;

/// An expression whose value can be borrowed from where it is stored, with no evaluation or side
/// effect: a variable, or a chain of fields and indexes such as the `grid[y]` of `grid[y][x]`.
pub trait Path: Sized + 'static {
    fn of(lowerer: &Lowerer, expr: &Expr) -> Option<Self>;

    /// For a variable that lives in a cell shared with closures, an operand that borrows the cell
    /// itself. Returns `None` for any other variable, or if this type cannot refer to a cell.
    fn to_cell(_: Storage) -> Option<Self> {
        None
    }

    /// Whether this is the placeholder for an expression that cannot be borrowed in place, so that
    /// `look` always fails.
    fn is_opaque(&self) -> bool {
        false
    }

    /// Borrows the value and passes it to `look`, or returns `None` if it cannot be reached by
    /// inline code. For a variable that closures share, `look` may be given the shared cell instead
    /// of the value, and must then return `None`.
    fn look<T>(&self, frame: &Frame, look: impl FnOnce(&Value) -> Option<T>) -> Option<T>;
}

/// The placeholder [`Path`] for an expression that cannot be borrowed in place, such as a call. Its
/// `look` always returns `None`, so the node falls back on evaluating the expression.
pub struct Opaque;

impl Opaque {
    pub fn new(_: &Lowerer, _: &Expr) -> Self {
        Self
    }
}

impl Path for Opaque {
    fn of(_: &Lowerer, _: &Expr) -> Option<Self> {
        Some(Self)
    }

    fn is_opaque(&self) -> bool {
        true
    }

    #[inline(always)]
    fn look<T>(&self, _: &Frame, _: impl FnOnce(&Value) -> Option<T>) -> Option<T> {
        None
    }
}

/// An operand of arithmetic or of a comparison.
pub trait Term: 'static {
    /// Whether the operand can only be evaluated by calling its node, so that `peek` always fails.
    const IS_COMPUTED: bool = false;

    /// Passes the operand's value to `look`, if it can be read by inline code with no side effects.
    /// Otherwise returns `None`. The value need not be a number, so `look` must check its type.
    fn peek<T>(&self, frame: &Frame, look: impl FnOnce(&Value) -> Option<T>) -> Option<T>;

    /// Evaluates the operand in the ordinary way, after `peek` has failed.
    fn evaluate(&self, frame: &mut Frame) -> Flow<Value>;
}

/// An int literal, whose type needs no test at run time.
pub struct IntConstant(pub i32);

impl IntConstant {
    pub fn of(_: &Lowerer, expr: &Expr) -> Option<Self> {
        if let Literal::Int(number) = expr.as_literal()? { Some(Self(*number)) } else { None }
    }
}

impl Term for IntConstant {
    #[inline(always)]
    fn peek<T>(&self, _: &Frame, look: impl FnOnce(&Value) -> Option<T>) -> Option<T> {
        look(&ManuallyDrop::new(self.0.into()))
    }

    #[inline(always)]
    fn evaluate(&self, _: &mut Frame) -> Flow<Value> {
        Ok(self.0.into())
    }
}

/// The catch-all [`Term`]: an operand that has no inline form, and is evaluated by a virtual call.
pub struct Computed(pub Box<dyn Node>);

impl Computed {
    pub fn new(lowerer: &mut Lowerer, expr: &Expr) -> Self {
        Self(lowerer.expr(expr).boxed())
    }
}

impl Term for Computed {
    const IS_COMPUTED: bool = true;

    #[inline(always)]
    fn peek<T>(&self, _: &Frame, _: impl FnOnce(&Value) -> Option<T>) -> Option<T> {
        None
    }

    #[inline(always)]
    fn evaluate(&self, frame: &mut Frame) -> Flow<Value> {
        self.0.eval(frame)
    }
}
