//! Fields and elements as operands: `p.x`, `xs[i]`, and the contents of a variable's cell.

use std::mem::ManuallyDrop;

use super::direct::Direct;
use super::selector::Selector;
use super::term::{Path, Term};
use crate::eval::fast::context::Lowerer;
use crate::eval::machine::{Flow, Frame, Node};
use crate::eval::nodes::place::{self, Address};
use crate::language::ir::{Expr, Place};
use crate::language::types::Type;
use crate::runtime::value::Value;

/// A part of the value at another path.
pub struct Member<P> {
    owner: P,
    selector: Selector,
}

impl<P: Path> Path for Member<P> {
    fn of(lowerer: &Lowerer, expr: &Expr) -> Option<Self> {
        let place = lowerer.facts.without_redundant_cast(expr).place_read()?;
        if let Place::Variable(variable) = place {
            let owner = P::to_cell(lowerer.storage(*variable))?;
            return Some(Self { owner, selector: Selector::of_cell() });
        }
        let owner = P::of(lowerer, place.target()?)?;
        let selector = Selector::for_read(lowerer, place);
        (!selector.needs_evaluation).then_some(Self { owner, selector })
    }

    #[inline(always)]
    fn look<T>(&self, frame: &Frame, look: impl FnOnce(&Value) -> Option<T>) -> Option<T> {
        self.owner.look(
            frame,
            #[inline(always)]
            |owner| look(&*self.selector.borrow(frame, owner)?),
        )
    }
}

/// A member of a variable, as an operand that is expected to be a number.
pub struct ScalarMember {
    member: Member<Direct>,
    fallback: Box<dyn Node>,
}

impl ScalarMember {
    pub fn of(lowerer: &mut Lowerer, expr: &Expr) -> Option<Self> {
        let ty = lowerer.facts.type_of(expr);
        let may_be_number = ty.is_primitive() || *ty == Type::Any;
        let member = Member::of(lowerer, expr).filter(|_| may_be_number)?;
        Some(Self { member, fallback: lowerer.expr(expr).boxed() })
    }

    #[inline(always)]
    fn scalar(&self, frame: &Frame) -> Option<Value> {
        let Member { owner, selector } = &self.member;
        selector.peek(frame, owner.get(frame)?, Value::copy_if_scalar)
    }
}

impl Term for ScalarMember {
    #[inline(always)]
    fn peek<T>(&self, frame: &Frame, look: impl FnOnce(&Value) -> Option<T>) -> Option<T> {
        look(&ManuallyDrop::new(self.scalar(frame)?))
    }

    #[inline(always)]
    fn value(&self, frame: &mut Frame) -> Flow<Value> {
        self.scalar(frame).map_or_else(|| self.fallback.eval(frame), Ok)
    }

    #[inline(always)]
    fn value_after_miss(&self, frame: &mut Frame) -> Flow<Value> {
        self.fallback.eval(frame)
    }
}

/// As [`place::Place::locate`], but takes the target from its path where that succeeds.
#[inline(always)]
pub fn locate(path: &impl Path, place: &place::Place, frame: &mut Frame) -> Flow<Address> {
    let found = path.look(
        frame,
        #[inline(always)]
        |it| (!it.is_scalar() && it.as_cell().is_none()).then(|| it.clone()),
    );
    let target = found.map_or_else(|| place.target.eval(frame), Ok)?;
    Ok(Address { target, key: place.key.eval(frame)? })
}
