//! Terms: operands that a node reads in place, with no virtual call and no reference counting.
//!
//! Each kind is a type, so a node that is generic over its operands compiles to straight-line code:
//! `i < n` becomes two loads and a comparison. Reading a term has no side effects, so a node can
//! try that first and, if it fails, fall back on ordinary evaluation.
//!
//! | Type | Examples |
//! |---|---|
//! | [`Direct`] | `x`, `2.5` |
//! | [`IntConstant`], [`ScalarConstant`] | `2`; `true` |
//! | [`Member`] | `p.x`, `xs[i + 1]`, and nested as in `this.rows[y]` |
//! | [`Scalar`] | `xs[i]` and `p.x`, where a number is expected |
//! | [`Linear`] | `n - 1`, `seed * 75 + 74`, `x * y` |
//! | [`Opaque`] | Anything else |

mod direct;
mod index;
mod linear;
mod member;
mod selector;
mod term;
mod variable;

pub use self::direct::{Direct, NO_SLOT};
pub use self::linear::Linear;
pub use self::member::{Member, Scalar};
pub use self::selector::*;
pub use self::term::{IntConstant, Opaque, ScalarConstant, Term};
pub use self::variable::Variable;

/// Evaluates `$body` with `$term` bound to `$expr` as the first listed type that can represent it,
/// so the body is compiled once for each type. If none can, it evaluates `$otherwise`, or else uses
/// [`Opaque`].
macro_rules! with_term {
    ($lowerer:ident, $expr:expr, [$($kind:ty),*], |$term:ident| $body:expr, $otherwise:expr) => {
        $(if let Some($term) = <$kind>::of($lowerer, $expr) { $body } else)* { $otherwise }
    };
    ($lowerer:ident, $expr:expr, $kinds:tt, |$term:ident| $body:expr) => {
        with_term!($lowerer, $expr, $kinds, |$term| $body, { let $term = Opaque; $body })
    };
}
pub(super) use with_term;

/// [`with_term`] for the container in a read, store or update, such as the `grid[y]` of `grid[y][x]`.
macro_rules! with_container {
    ($lowerer:ident, $expr:expr, $($rest:tt)*) => {
        with_term!(
            $lowerer,
            $expr,
            [Direct, Member<Direct, INDEXED>, Member<Direct, NAMED>, Member<Member<Direct>>],
            $($rest)*
        )
    };
}
pub(super) use with_container;
