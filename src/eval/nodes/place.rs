//! Places: the variables, fields and elements where a value can be read or stored.

use crate::eval::frame::Storage;
use crate::eval::machine::{Flow, Frame, Node};
use crate::eval::operand::Operand;
use crate::java::text::Str;
use crate::language::ir::{AccessStyle, Container};
use crate::language::source::Span;
use crate::language::types::{ClassId, Type};
use crate::runtime::ops::access;
use crate::runtime::value::{Instance, Result, Value};

/// Something that can be read or assigned: `x`, `target.field` or `target[key]`. `target` and `key`
/// are the constant null where the form has no such operand.
pub struct Place {
    pub target: Operand,
    pub key: Operand,
    pub route: Route,
    pub span: Span,
}

pub enum Route {
    Variable(Storage),
    /// A field of an instance whose class is known at compile time.
    Field {
        index: usize,
        name: Str,
    },
    /// A member whose meaning depends on the run-time values of the target and the key.
    Member {
        style: AccessStyle,
        null_safe: bool,
    },
}

/// The evaluated operands of a place. `list[next()] += 1` evaluates them once and uses them twice.
pub struct Address {
    pub target: Value,
    pub key: Value,
}

impl Place {
    #[inline(always)]
    pub fn locate(&self, frame: &mut Frame) -> Flow<Address> {
        Ok(Address { target: self.target.eval(frame)?, key: self.key.eval(frame)? })
    }

    pub fn get(&self, frame: &Frame, Address { target, key }: &Address) -> Result<Value> {
        match &self.route {
            Route::Variable(storage) => Ok(frame.read(*storage)),
            Route::Field { index, name } => Ok(owner(target, name)?.get(*index)),
            Route::Member { style, .. } => access::get(target, key, *style),
        }
    }

    pub fn set(&self, frame: &mut Frame, at: &Address, value: Value) -> Result<()> {
        match &self.route {
            Route::Variable(storage) => frame.write(*storage, value),
            Route::Field { index, name } => owner(&at.target, name)?.set(*index, value),
            Route::Member { style, .. } => access::set(frame, &at.target, &at.key, *style, value)?,
        }
        Ok(())
    }

    /// Stores an empty container in a place that holds null, and returns the container.
    pub fn create(&self, frame: &mut Frame, at: &Address, kind: Container) -> Result<Value> {
        match &self.route {
            Route::Variable(_) => {
                let container = access::empty(frame, kind)?;
                self.set(frame, at, container.clone()).map(|()| container)
            }
            Route::Field { index, name } => {
                access::create_field(frame, owner(&at.target, name)?, *index, kind)
            }
            Route::Member { style, .. } => access::create(frame, &at.target, &at.key, *style, kind),
        }
    }

    /// Reads the place as an expression. Unlike `get`, this honours `?.` and may return a method.
    #[inline(never)]
    pub fn read(&self, frame: &mut Frame, at: Address) -> Flow<Value> {
        frame.attempt(self.span, |frame| match self.route {
            Route::Member { null_safe: true, .. } if at.target.is_null() => Ok(Value::NULL),
            Route::Member { style, .. } => frame.read_member(&at.target, &at.key, style),
            Route::Variable(_) | Route::Field { .. } => self.get(frame, &at),
        })
    }
}

/// Returns `target` as the instance whose `field` is accessed. Its class was checked at compile
/// time, so this fails only if it is null.
fn owner<'a>(target: &'a Value, field: &Str) -> Result<&'a Instance> {
    let missing = || access::no_such_member(target, &field.clone().into(), AccessStyle::Dot);
    target.as_instance().ok_or_else(missing)
}

impl Node for Place {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        let address = self.locate(frame)?;
        self.read(frame, address)
    }
}

/// `Class."$name"`: a constant or static method of a class, looked up by a name computed at run
/// time.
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

/// `super.name` as a value: the method of this class, even if the receiver overrides it.
pub struct SuperMethod {
    pub receiver: Operand,
    pub class: ClassId,
    pub position: usize,
}

impl Node for SuperMethod {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        let receiver = self.receiver.eval(frame)?;
        Ok(frame.bound_method(&receiver, self.class, self.position))
    }
}
