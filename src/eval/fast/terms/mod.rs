//! Operands that a node reads in place, with no virtual call and no reference counting.
//!
//! Each kind is a type, so a node that is generic over its operands compiles to straight-line code:
//! `i < n` becomes two loads and a comparison. Reading an operand in place (`look` or `peek`) has
//! no side effects, so a node can try that first and, if it fails, fall back on ordinary
//! evaluation.
//!
//! | Type | Examples |
//! |---|---|
//! | [`Direct`] | `x`, `2.5` |
//! | [`Member`] | `p.x`, `xs[i + 1]`, and nested as in `this.rows[y]` |
//! | [`Item`], [`Property`] | `xs[i]` and `p.x`, where a number is expected |
//! | [`Linear`] | `n - 1`, `seed * 75 + 74` |
//! | [`Computed`], [`Opaque`] | Anything else |

mod direct;
mod elements;
mod index;
mod linear;
mod member;
mod operands;
mod selector;
mod term;
mod variable;

pub use self::direct::{Direct, NO_SLOT};
pub use self::elements::{element, list_item};
pub use self::linear::Linear;
pub use self::member::{Item, Member, Property, locate};
pub use self::operands::{Fallback, Operands};
pub use self::selector::{EVALUATED, INDEXED, NAMED, SCALED, Selector, Shape};
pub use self::term::{Computed, IntConstant, Opaque, Path, Term};
pub use self::variable::Variable;

/// Picks the most specialised operand type for `$expr`: the first listed type that can represent
/// it, or else `$last`. Evaluates `$body` with `$term` bound to that operand, so the body is
/// compiled once for each type.
macro_rules! with_first {
    ($lowerer:ident, $expr:expr, [$($kind:ty),*], $last:ty, |$term:ident| $body:expr) => {
        $(if let Some($term) = <$kind>::of($lowerer, $expr) { $body } else)* {
            let $term = <$last>::new($lowerer, $expr);
            $body
        }
    };
}
pub(super) use with_first;

/// Picks the most specialised [`Path`] type for `$expr`, the container in a read, store or update
/// such as the `grid[y]` of `grid[y][x]`. Evaluates `$body` with `$path` bound to it.
macro_rules! with_path {
    ($lowerer:ident, $expr:expr, |$path:ident| $body:expr) => {{
        use $crate::eval::fast::terms::{self, Direct, Member, Opaque, with_first};
        with_first!(
            $lowerer,
            $expr,
            [Direct, Member<Direct, { terms::INDEXED }>, Member<Direct, { terms::NAMED }>, Member<Member<Direct>>],
            Opaque,
            |$path| $body
        )
    }};
}
pub(super) use with_path;
