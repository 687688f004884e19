//! Fields and elements as operands: `p.x`, `xs[i]`, and the contents of a variable's cell.

use super::direct::Direct;
use super::selector::{INDEXED, NAMED, Selector, Shape};
use super::term::{Path, Term};
use crate::eval::fast::prelude::*;

/// An operand that borrows a field or an element, such as `p.x` or `xs[i]`. `owner` finds the
/// container, and `selector` picks from it. `SHAPE` says which kinds of selector are compiled in.
pub struct Member<P, const SHAPE: Shape = { INDEXED | NAMED }> {
    owner: P,
    selector: Selector,
}

impl<P: Path, const SHAPE: Shape> Path for Member<P, SHAPE> {
    fn of(lowerer: &Lowerer, expr: &Expr) -> Option<Self> {
        let place = lowerer.facts.without_redundant_cast(expr).place_read()?;
        if let Place::Variable(variable) = place {
            let owner = P::to_cell(lowerer.storage(*variable))?;
            return (SHAPE & NAMED != 0).then_some(Self { owner, selector: Selector::of_cell() });
        }
        let owner = P::of(lowerer, place.target()?)?;
        let selector = Selector::for_read(lowerer, place);
        (!selector.needs_evaluation && selector.shape() & SHAPE != 0)
            .then_some(Self { owner, selector })
    }

    #[inline(always)]
    fn look<T>(&self, frame: &Frame, look: impl FnOnce(&Value) -> Option<T>) -> Option<T> {
        self.owner
            .look(frame, inlined!(|owner| look(&*self.selector.borrow::<SHAPE>(frame, owner)?)))
    }
}

pub type Item = ScalarMember<INDEXED>;
pub type Property = ScalarMember<NAMED>;

/// An operand of arithmetic that is a field or an element of a variable, such as `p.x` or `xs[i]`.
/// A number is copied straight out of the container, and `fallback` evaluates anything else.
pub struct ScalarMember<const SHAPE: Shape> {
    member: Member<Direct, SHAPE>,
    fallback: Box<dyn Node>,
}

impl<const SHAPE: Shape> ScalarMember<SHAPE> {
    pub fn of(lowerer: &mut Lowerer, expr: &Expr) -> Option<Self> {
        let ty = lowerer.facts.type_of(expr);
        let may_be_number = ty.is_primitive() || *ty == Type::Any;
        let member = Member::of(lowerer, expr).filter(|_| may_be_number)?;
        Some(Self { member, fallback: lowerer.expr(expr).boxed() })
    }
}

impl<const SHAPE: Shape> Term for ScalarMember<SHAPE> {
    #[inline(always)]
    fn peek<T>(&self, frame: &Frame, look: impl FnOnce(&Value) -> Option<T>) -> Option<T> {
        let Member { owner, selector } = &self.member;
        let scalar = selector.peek::<SHAPE>(frame, owner.get(frame)?, Value::copy_if_scalar)?;
        look(&ManuallyDrop::new(scalar))
    }

    #[inline(always)]
    fn evaluate(&self, frame: &mut Frame) -> Flow<Value> {
        self.fallback.eval(frame)
    }
}

/// Evaluates the container and the key of `target[key]`, like [`place::Place::locate`]. `path` is a
/// shortcut to the container, which saves calling the target's node if it succeeds.
#[inline(always)]
pub fn locate(path: &impl Path, place: &place::Place, frame: &mut Frame) -> Flow<Address> {
    let found = path.look(
        frame,
        inlined!(|it| (!it.is_scalar() && it.as_cell().is_none()).then(|| it.clone())),
    );
    let target = found.map_or_else(|| place.target.eval(frame), Ok)?;
    Ok(Address { target, key: place.key.eval(frame)? })
}
