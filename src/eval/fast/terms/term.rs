//! The two interfaces of an operand, and their simplest implementations.

use crate::eval::fast::prelude::*;

/// The way to a value that is stored somewhere, such as the `grid[y]` of `grid[y][x]`.
pub trait Path: Sized + 'static {
    fn of(lowerer: &Lowerer, expr: &Expr) -> Option<Self>;

    /// The path to the cell that holds a variable.
    fn to_cell(_: Storage) -> Option<Self> {
        None
    }

    /// Whether `look` can never succeed.
    fn is_opaque(&self) -> bool {
        false
    }

    /// Borrows the value, if that needs no call. `look` must reject a cell, which it may be given
    /// in place of the variable inside.
    fn look<T>(&self, frame: &Frame, look: impl FnOnce(&Value) -> Option<T>) -> Option<T>;
}

/// Calls [`Path::look`] with a closure that is always inlined, which keeps the node a leaf function.
macro_rules! look {
    ($path:expr, $frame:ident, |$value:ident| $body:expr $(,)?) => {
        $path.look(
            $frame,
            #[inline(always)]
            |$value| $body,
        )
    };
}
pub(in crate::eval::fast) use look;

/// An expression that no other path can represent. Looking at it always fails.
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
    /// Whether `peek` can never succeed.
    const IS_COMPUTED: bool = false;

    /// Looks at the value, if it is a number that can be had without a call.
    fn peek<T>(&self, frame: &Frame, look: impl FnOnce(&Value) -> Option<T>) -> Option<T>;

    fn value(&self, frame: &mut Frame) -> Flow<Value>;

    /// As `value`, for when `peek` has just failed and is not worth another try.
    #[inline(always)]
    fn value_after_miss(&self, frame: &mut Frame) -> Flow<Value> {
        self.value(frame)
    }
}

#[inline(always)]
pub fn look_at_both<T>(
    frame: &Frame,
    (left, right): (&impl Term, &impl Term),
    look: impl FnOnce(&Value, &Value) -> Option<T>,
) -> Option<T> {
    left.peek(
        frame,
        #[inline(always)]
        |left| {
            right.peek(
                frame,
                #[inline(always)]
                |right| look(left, right),
            )
        },
    )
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
    fn value(&self, _: &mut Frame) -> Flow<Value> {
        Ok(self.0.into())
    }
}

/// An operand whose node must be called.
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
    fn value(&self, frame: &mut Frame) -> Flow<Value> {
        self.0.eval(frame)
    }
}
