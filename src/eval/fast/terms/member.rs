//! Fields and elements as operands: `p.x`, `xs[i]`, and the contents of a variable's cell.

use super::direct::Direct;
use super::selector::{INDEXED, NAMED, Selector, Shape};
use super::term::Term;
use crate::eval::fast::prelude::*;

/// A term that borrows a field or an element, such as `p.x` or `xs[i]`. `owner` finds the
/// container, and `selector` picks from it. `SHAPE` says which kinds of selector are compiled in.
pub struct Member<P, const SHAPE: Shape = { INDEXED | NAMED }> {
    owner: P,
    selector: Selector,
}

impl<P: Term, const SHAPE: Shape> Term for Member<P, SHAPE> {
    fn of(lowerer: &Lowerer, expr: &Expr) -> Option<Self> {
        let (owner, selector) = match lowerer.facts.without_redundant_cast(expr).place_read()? {
            Place::Variable(it) => (P::to_cell(lowerer.storage(*it))?, Selector::of_cell()),
            place => (P::of(lowerer, place.target()?)?, Selector::for_read(lowerer, place)),
        };
        (selector.shape & SHAPE != 0).then_some(Self { owner, selector })
    }

    #[inline(always)]
    fn look<T>(&self, frame: &Frame, look: impl FnOnce(&Value) -> Option<T>) -> Option<T> {
        self.owner
            .look(frame, inlined!(|owner| look(&*self.selector.borrow::<SHAPE>(frame, owner)?)))
    }
}

/// An operand of arithmetic that is a field or an element of a variable, such as `p.x` or `xs[i]`.
/// A number is copied straight out of the container, which may be an array of primitives.
pub struct Scalar<const SHAPE: Shape>(Member<Direct, SHAPE>);

impl<const SHAPE: Shape> Term for Scalar<SHAPE> {
    fn of(lowerer: &Lowerer, expr: &Expr) -> Option<Self> {
        let ty = lowerer.facts.type_of(expr);
        Member::of(lowerer, expr).filter(|_| ty.is_primitive() || ty.is_any()).map(Self)
    }

    #[inline(always)]
    fn look<T>(&self, frame: &Frame, look: impl FnOnce(&Value) -> Option<T>) -> Option<T> {
        let Member { owner, selector } = &self.0;
        let scalar = selector.peek::<SHAPE>(frame, owner.get(frame)?, Value::copy_if_scalar)?;
        look(&ManuallyDrop::new(scalar))
    }
}
