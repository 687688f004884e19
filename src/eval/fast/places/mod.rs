//! Quick ways to reach a field or an element, for the nodes that read, store and update.

mod by_key;
mod by_name;

use self::by_key::Element;
pub use self::by_key::{Position, element};
use self::by_name::{Field, Named};
use super::context::Lowerer;
use super::terms;
use crate::eval::frame::Storage;
use crate::eval::machine::{Flow, Frame, Node};
use crate::eval::nodes::place::{Address, Place};
use crate::language::ir::{self, AccessStyle, Literal};
use crate::runtime::value::Value;

/// A kind of place. It deals with the commonest targets, and gives up on the rest, having done
/// nothing, so that the plain [`Place`] can take over.
pub trait QuickPlace: 'static {
    #[inline(always)]
    fn locate(&self, plain: &Place, frame: &mut Frame) -> Flow<Address> {
        Ok(Address { target: plain.target.eval(frame)?, key: plain.key.eval(frame)? })
    }

    fn get(&self, frame: &Frame, target: &Value, key: &Value) -> Option<Value>;

    /// Gives the value back if it has not stored it.
    fn set(&self, frame: &mut Frame, at: &Address, value: Value) -> Option<Value>;
}

/// The `.x` or `[i]` that leads from a target to a place, when the key needs no evaluating.
pub trait Step: QuickPlace {
    fn look<T>(
        &self,
        frame: &Frame,
        target: &Value,
        look: impl FnOnce(&Value) -> Option<T>,
    ) -> Option<T>;

    /// A copy of what takes a call to find, as an entry or a character does.
    #[inline(always)]
    fn fetch(&self, frame: &Frame, target: &Value) -> Option<Value> {
        self.get(frame, target, const { &Value::NULL })
    }

    /// Gives the value back if it has not stored it.
    fn put(&self, frame: &Frame, target: &Value, value: Value) -> Option<Value>;

    /// Lets `change` turn a number into another of the same type, where it lies.
    fn change(
        &self,
        frame: &Frame,
        target: &Value,
        change: impl FnOnce(&mut Value) -> Option<()>,
    ) -> Option<()>;
}

/// Something to be made once the last step of its place has a type.
pub trait WithStep {
    type Output;

    fn make(self, lowerer: &mut Lowerer, target: &ir::Expr, step: impl Step) -> Self::Output;
}

/// Gives `None` for a variable, and for `target."$name"`.
pub fn with_step<W: WithStep>(
    lowerer: &mut Lowerer,
    place: &ir::Place,
    maker: W,
) -> Option<W::Output> {
    let (target, key, style) = match place {
        ir::Place::Variable(_) => return None,
        ir::Place::Field(owner, index) => return Some(maker.make(lowerer, owner, Field(*index))),
        ir::Place::Member(access) => (&access.target, &access.key, access.style),
    };
    Some(match key.as_literal() {
        Some(Literal::String(name)) => {
            let step = Named::new(&lowerer.substitutes.intern(name));
            maker.make(lowerer, target, step)
        }
        _ if style == AccessStyle::Dot => return None,
        Some(&Literal::Int(index)) => maker.make(lowerer, target, Element(index as usize)),
        _ if let Some(local) = terms::local(lowerer, key) => {
            maker.make(lowerer, target, Element(local))
        }
        _ => {
            let index = terms::index(lowerer, key);
            maker.make(lowerer, target, Element(index))
        }
    })
}

/// A variable has no operands.
pub const NOWHERE: Address = Address { target: Value::NULL, key: Value::NULL };

impl QuickPlace for Storage {
    #[inline]
    fn locate(&self, _: &Place, _: &mut Frame) -> Flow<Address> {
        Ok(NOWHERE)
    }

    #[inline]
    fn get(&self, frame: &Frame, _: &Value, _: &Value) -> Option<Value> {
        Some(frame.read(*self))
    }

    #[inline]
    fn set(&self, frame: &mut Frame, _: &Address, value: Value) -> Option<Value> {
        frame.write(*self, value);
        None
    }
}

/// If the map refuses, the plain definition tries again, and reports why.
#[inline]
fn set_entry(at: &Address, value: Value) -> Option<Value> {
    match at.target.as_map() {
        Some(map) if !at.key.is_null() && map.insert(at.key.clone(), value.clone()).is_ok() => None,
        _ => Some(value),
    }
}
