//! Operands whose values can be looked at where they lie, with no call and no copy.
//!
//! Each kind is a type, so a node that is generic over its operands compiles to straight code:
//! `i < n` becomes two loads and a comparison.

mod linear;
mod parts;
mod variables;

pub use self::linear::{Index, Linear, index, linear, linear_form};
pub use self::parts::{part, row};
pub use self::variables::{Local, Lying, int, local, lying, outside};
use crate::eval::machine::{Flow, Frame, Node};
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
/// is. Each kind is a function of this module. If it is none of them, the term is [`Computed`],
/// or `$otherwise` is evaluated.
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
