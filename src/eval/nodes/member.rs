//! Fields and other members: reading them, and their use as places.

use super::assign::Place;
use crate::eval::frame::{Flow, Frame};
use crate::eval::members::{MemberName, Position};
use crate::eval::node::{Node, Operand};
use crate::java::text::Str;
use crate::language::ir::{AccessStyle, Container};
use crate::language::source::Span;
use crate::language::types::{ClassId, Type};
use crate::runtime::ops::access;
use crate::runtime::value::{Error, Instance, Result, Value};

/// `target[key]` or `target.key`, by the plain definition.
pub struct Member {
    pub target: Operand,
    pub key: Operand,
    pub lookup: Lookup,
}

/// How a key is looked up in a target, once both are known.
#[derive(Clone, Copy)]
pub struct Lookup {
    pub style: AccessStyle,
    pub null_safe: bool,
    pub span: Span,
}

impl Lookup {
    #[inline(never)]
    pub fn read(&self, frame: &mut Frame, target: Value, key: Value) -> Flow<Value> {
        if self.null_safe && target.is_null() {
            return Ok(Value::NULL);
        }
        frame.attempt(self.span, |frame| frame.read_member(&target, &key, self.style))
    }
}

impl Node for Member {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        let (target, key) = self.locate(frame)?;
        self.lookup.read(frame, target, key)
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
        access::get(target, key, self.lookup.style)
    }

    #[inline(always)]
    fn set(&self, frame: &mut Frame, (target, key): &Self::Address, value: Value) -> Result<()> {
        access::set(frame, target, key, self.lookup.style, value)
    }

    #[inline(always)]
    fn leave((target, key): Self::Address) {
        target.discard();
        key.discard();
    }

    fn create(
        &self,
        frame: &mut Frame,
        (target, key): &Self::Address,
        kind: Container,
    ) -> Result<Value> {
        access::create(frame, target, key, self.lookup.style, kind)
    }
}

/// `target.name`, which remembers where the last class kept that field.
pub struct Property {
    pub target: Operand,
    pub name: MemberName,
    /// The name, as a value.
    pub key: Value,
    pub lookup: Lookup,
}

impl Property {
    #[inline(always)]
    fn quickly(&self, target: &Value) -> Option<Value> {
        if let Some(instance) = target.as_instance() {
            let Position::Field(index) = self.name.position_in(instance.class())? else {
                return None;
            };
            return Some(instance.get(index));
        }
        // Where a map has nothing, the name may still be that of a method.
        let entry = target.as_map()?.get(&self.key).ok()?.unwrap_or_default();
        Some(entry).filter(|value| !value.is_null() || !self.name.is_built_in())
    }
}

/// As a place it differs from the plain one only for a map, and for a field that takes the value
/// as it is.
impl Place for Property {
    type Address = Value;

    const COUNTS_FROM_NULL: bool = true;

    #[inline(always)]
    fn locate(&self, frame: &mut Frame) -> Flow<Value> {
        self.target.eval(frame)
    }

    fn get(&self, _: &Frame, target: &Value) -> Result<Value> {
        self.quickly(target).map_or_else(|| access::get(target, &self.key, AccessStyle::Dot), Ok)
    }

    fn set(&self, frame: &mut Frame, target: &Value, value: Value) -> Result<()> {
        if let Some(instance) = target.as_instance()
            && let Some(Position::Field(index)) = self.name.position_in(instance.class())
            && let field = &instance.class().fields[index]
            && !field.is_final
            && (field.ty.is_any() || value.is_a(&field.ty))
        {
            instance.set(index, value);
            return Ok(());
        }
        match target.as_map() {
            Some(map) => map.insert(self.key.clone(), value),
            None => access::set(frame, target, &self.key, AccessStyle::Dot, value),
        }
    }

    #[inline(always)]
    fn leave(target: Value) {
        target.discard();
    }

    fn create(&self, frame: &mut Frame, target: &Value, kind: Container) -> Result<Value> {
        access::create(frame, target, &self.key, AccessStyle::Dot, kind)
    }
}

impl Node for Property {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        let target = self.target.eval(frame)?;
        let Some(value) = self.quickly(&target) else {
            return self.lookup.read(frame, target, self.key.clone());
        };
        target.discard();
        Ok(value)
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
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        self.with_owner(frame, |owner| owner.get(self.index))
    }

    #[inline(never)]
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

/// A field of the instance in a slot, as a kind of operand.
pub struct SlotField {
    pub slot: usize,
    pub plain: Field,
}

impl Node for SlotField {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        self.plain.eval(frame)
    }

    #[inline(always)]
    fn double(&self, frame: &mut Frame) -> Flow<f64> {
        match frame
            .slot(self.slot)
            .as_instance()
            .and_then(|it| it.fields()[self.plain.index].as_double())
        {
            Some(number) => Ok(number),
            None => self.plain.double(frame),
        }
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
