//! Fields, elements and entries: reading them, and their use as places.

use super::assign::Place;
use crate::eval::frame::{Flow, Frame};
use crate::eval::members::{MemberName, Position};
use crate::eval::node::{Node, Operand};
use crate::ir::{AccessStyle, Container};
use crate::ops::access;
use crate::source::Span;
use crate::text::Str;
use crate::types::{ClassId, Type};
use crate::value::{Error, Instance, Result, Value, View};

/// `target[key]` or `target.key`, by the plain definition.
pub struct Member {
    pub target: Operand,
    pub key: Operand,
    pub style: AccessStyle,
    pub null_safe: bool,
    pub span: Span,
}

impl Member {
    #[inline(never)]
    fn in_full(&self, frame: &mut Frame, target: Value, key: Value) -> Flow<Value> {
        if self.null_safe && target.is_null() {
            return Ok(Value::NULL);
        }
        frame.attempt(self.span, |frame| frame.read_member(&target, &key, self.style))
    }
}

impl Node for Member {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        let (target, key) = (self.target.eval(frame)?, self.key.eval(frame)?);
        self.in_full(frame, target, key)
    }
}

impl Place for Member {
    type Address = (Value, Value);

    const COUNTS_FROM_NULL: bool = true;

    #[inline(always)]
    fn locate(&self, frame: &mut Frame) -> Flow<Self::Address> {
        Ok((self.target.eval(frame)?, self.key.eval(frame)?))
    }

    #[inline(always)]
    fn get(&self, _: &Frame, (target, key): &Self::Address) -> Result<Value> {
        access::get(target, key, self.style)
    }

    #[inline(always)]
    fn set(&self, frame: &mut Frame, (target, key): &Self::Address, value: Value) -> Result<()> {
        access::set(frame, target, key, self.style, value)
    }

    fn create(
        &self,
        frame: &mut Frame,
        (target, key): &Self::Address,
        kind: Container,
    ) -> Result<Value> {
        access::create(frame, target, key, self.style, kind)
    }
}

/// What `target[key]` finds in the commonest cases. `None` leaves it to the plain definition.
#[inline(always)]
fn quick_element(target: &Value, key: &Value) -> Option<Value> {
    match (target.view(), key.as_int()) {
        // A negative index becomes too large, and so is not found.
        (View::List(list), Some(index)) => list.get(index as usize),
        (View::Array(array), Some(index)) => array.get(index as usize),
        _ => other_element(target, key),
    }
}

#[inline(never)]
fn other_element(target: &Value, key: &Value) -> Option<Value> {
    match (target.view(), key.view()) {
        (_, View::Null) => None,
        (View::Map(map), _) => map.get(key).ok().map(Option::unwrap_or_default),
        (View::String(text), View::Int(index)) => {
            Some(Str::from_unit(text.unit(index as usize)?).into())
        }
        _ => None,
    }
}

/// `target[key]`, with the commonest cases first.
pub struct Index(pub Member);

impl Node for Index {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        let (target, key) = (self.0.target.eval(frame)?, self.0.key.eval(frame)?);
        let Some(element) = quick_element(&target, &key) else {
            return self.0.in_full(frame, target, key);
        };
        target.discard();
        key.discard();
        Ok(element)
    }
}

/// `variable[key]`, which looks at the variable where it lies, after the key.
pub struct IndexVariable(pub Member);

impl Node for IndexVariable {
    #[inline(always)]
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        let key = self.0.key.eval(frame)?;
        match self.0.target.peek(frame).ok().and_then(|target| quick_element(target, &key)) {
            Some(element) => {
                key.discard();
                Ok(element)
            }
            None => {
                let target = self.0.target.eval(frame)?;
                self.0.in_full(frame, target, key)
            }
        }
    }
}

/// `target.name`, which remembers where the last class kept that field.
pub struct Property {
    pub member: Member,
    pub name: MemberName,
    pub key: Value,
}

impl Property {
    #[inline(always)]
    fn quickly(&self, target: &Value) -> Option<Value> {
        match target.view() {
            View::Instance(instance) => match self.name.position_in(instance.class())? {
                Position::Field(index) => Some(instance.get(index)),
                Position::Method(_) => None,
            },
            // Where a map has nothing, the name may still be that of a method.
            View::Map(map) => Some(map.get(&self.key).ok()?.unwrap_or_default())
                .filter(|value| !value.is_null() || !self.name.is_built_in()),
            _ => None,
        }
    }
}

impl Node for Property {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        match self
            .member
            .target
            .inspect(frame, |target| self.quickly(target).ok_or_else(|| target.clone()))?
        {
            Ok(value) => Ok(value),
            Err(target) => self.member.in_full(frame, target, self.key.clone()),
        }
    }
}

/// A field of an instance whose class is known.
pub struct Field {
    pub owner: Operand,
    pub index: usize,
    pub name: Str,
    pub span: Span,
}

impl Field {
    /// Looks at the owner, which can fail only by being null.
    #[inline(always)]
    fn with_owner<T>(&self, frame: &mut Frame, look: impl FnOnce(&Instance) -> T) -> Flow<T> {
        let found = self.owner.inspect(frame, |owner| owner.as_instance().map(look))?;
        found.ok_or_else(|| frame.raise(self.no_owner(), self.span))
    }

    #[cold]
    fn no_owner(&self) -> Error {
        access::has_no(&Value::NULL, &self.name.clone().into(), AccessStyle::Dot)
    }
}

impl Node for Field {
    #[inline(always)]
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        self.with_owner(frame, |owner| owner.get(self.index))
    }

    #[inline(always)]
    fn double(&self, frame: &mut Frame) -> Flow<f64> {
        self.with_owner(frame, |owner| owner.fields()[self.index].as_double().unwrap_or_default())
    }
}

impl Place for Field {
    type Address = Instance;

    const COUNTS_FROM_NULL: bool = true;

    #[inline(always)]
    fn locate(&self, frame: &mut Frame) -> Flow<Instance> {
        self.with_owner(frame, Instance::clone)
    }

    #[inline(always)]
    fn get(&self, _: &Frame, owner: &Instance) -> Result<Value> {
        Ok(owner.get(self.index))
    }

    #[inline(always)]
    fn set(&self, _: &mut Frame, owner: &Instance, value: Value) -> Result<()> {
        owner.set(self.index, value);
        Ok(())
    }

    fn create(&self, frame: &mut Frame, owner: &Instance, kind: Container) -> Result<Value> {
        access::create_field(frame, owner, self.index, kind)
    }
}

pub struct StaticMember {
    pub class: Type,
    pub name: Operand,
    pub span: Span,
}

impl Node for StaticMember {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        let name = self.name.eval(frame)?;
        frame.attempt(self.span, |frame| frame.static_member(&self.class, &name))
    }
}

pub struct BoundMethod {
    pub receiver: Operand,
    pub class: ClassId,
    pub slot: usize,
}

impl Node for BoundMethod {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        let receiver = self.receiver.eval(frame)?;
        Ok(frame.bound_method(&receiver, self.class, self.slot))
    }
}
