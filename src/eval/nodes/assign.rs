//! Declaring, assigning and updating, each written once over every kind of place.

use super::eval_by_exec;
use super::operator::Operator;
use crate::eval::frame::{Flow, Frame, Storage};
use crate::eval::node::{Global, Node, Operand, Slot};
use crate::language::ir::{Container, UpdateForm};
use crate::language::source::Span;
use crate::language::syntax::operator::BinaryOp;
use crate::language::types::Type;
use crate::runtime::ops::{access, arithmetic, binary, convert};
use crate::runtime::value::display::to_text;
use crate::runtime::value::limits::check_size;
use crate::runtime::value::{Result, SharedCell, Value};

/// Somewhere that a value can be stored.
pub trait Place {
    /// What evaluating the parts of the place gives, such as a list and an index.
    type Address;

    /// Whether an update takes null as zero or as empty text, as for a count in a map.
    const COUNTS_FROM_NULL: bool;

    fn locate(&self, frame: &mut Frame) -> Flow<Self::Address>;

    fn get(&self, frame: &Frame, address: &Self::Address) -> Result<Value>;

    fn set(&self, frame: &mut Frame, address: &Self::Address, value: Value) -> Result<()>;

    /// Lets go of an address, which some places can do faster than a drop would.
    #[inline(always)]
    fn leave(_address: Self::Address) {}

    /// Stores an empty container in a place that holds null, and gives it.
    fn create(&self, frame: &mut Frame, address: &Self::Address, kind: Container) -> Result<Value> {
        let container = access::empty(frame, kind)?;
        self.set(frame, address, container.clone()).map(|()| container)
    }
}

/// A variable is a place with no parts. `Slot` and `Global` are types of their own, to save a `match`.
impl<V: Copy + Into<Storage>> Place for V {
    type Address = ();

    const COUNTS_FROM_NULL: bool = false;

    #[inline(always)]
    fn locate(&self, _: &mut Frame) -> Flow<()> {
        Ok(())
    }

    #[inline(always)]
    fn get(&self, frame: &Frame, (): &()) -> Result<Value> {
        Ok(frame.read((*self).into()))
    }

    #[inline(always)]
    fn set(&self, frame: &mut Frame, (): &(), value: Value) -> Result<()> {
        frame.write((*self).into(), value);
        Ok(())
    }
}

impl From<Slot> for Storage {
    #[inline(always)]
    fn from(slot: Slot) -> Self {
        Self::Slot(slot.0)
    }
}

impl From<Global> for Storage {
    #[inline(always)]
    fn from(global: Global) -> Self {
        Self::Global(global.0)
    }
}

/// The making of a variable. One that closures share gets a new cell each time.
#[derive(Clone, Copy)]
pub struct Definition(pub Storage);

impl Definition {
    #[inline(always)]
    pub fn define(self, frame: &mut Frame, value: Value) {
        match self.0 {
            Storage::Slot(slot) => frame.slot_mut(slot).overwrite(value),
            storage => Self::define_elsewhere(storage, frame, value),
        }
    }

    fn define_elsewhere(storage: Storage, frame: &mut Frame, value: Value) {
        match storage {
            Storage::SlotCell(slot) => {
                frame.slot_mut(slot).overwrite(SharedCell::new(value).into())
            }
            storage => frame.write(storage, value),
        }
    }
}

pub struct Declare {
    pub variable: Definition,
    pub value: Operand,
}

impl Node for Declare {
    eval_by_exec!();

    fn exec(&self, frame: &mut Frame) -> Flow<()> {
        let value = self.value.eval(frame)?;
        self.variable.define(frame, value);
        Ok(())
    }
}

/// Gives a parameter its default, if the caller left it out.
pub struct DefaultArgument {
    pub slot: usize,
    pub value: Operand,
}

impl Node for DefaultArgument {
    eval_by_exec!();

    fn exec(&self, frame: &mut Frame) -> Flow<()> {
        if frame.slot(self.slot).is_absent() {
            *frame.slot_mut(self.slot) = self.value.eval(frame)?;
        }
        Ok(())
    }
}

pub struct Assign<P> {
    pub place: P,
    pub value: Operand,
    pub span: Span,
}

impl<P: Place> Assign<P> {
    #[inline(always)]
    pub fn store(&self, frame: &mut Frame, value: Value) -> Flow<()> {
        let address = self.place.locate(frame)?;
        let stored = frame.attempt(self.span, |frame| self.place.set(frame, &address, value));
        P::leave(address);
        stored
    }
}

impl<P: Place> Node for Assign<P> {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        let value = self.value.eval(frame)?;
        self.store(frame, value.clone()).map(|()| value)
    }

    fn exec(&self, frame: &mut Frame) -> Flow<()> {
        let value = self.value.eval(frame)?;
        self.store(frame, value)
    }
}

pub struct ReadOrCreate<P> {
    pub place: P,
    pub container: Container,
    pub span: Span,
}

impl<P: Place> Node for ReadOrCreate<P> {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        let address = self.place.locate(frame)?;
        let value = frame.attempt(self.span, |frame| match self.place.get(frame, &address)? {
            value if value.is_null() => self.place.create(frame, &address, self.container),
            value => Ok(value),
        });
        P::leave(address);
        value
    }
}

/// `place op= operand`, `++place` or `place++`.
pub struct Update<P, O> {
    pub place: P,
    pub place_type: Type,
    pub op: O,
    pub operand: Operand,
    pub form: UpdateForm,
    /// Whether two like numbers may skip the plain definition.
    pub is_quick: bool,
    pub span: Span,
}

impl<P: Place, O: Operator> Node for Update<P, O> {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        self.update(frame)
    }

    fn exec(&self, frame: &mut Frame) -> Flow<()> {
        self.update(frame).map(Value::discard)
    }
}

impl<P: Place, O: Operator> Update<P, O> {
    #[inline(always)]
    fn update(&self, frame: &mut Frame) -> Flow<Value> {
        let address = self.place.locate(frame)?;
        let old = frame.attempt(self.span, |frame| self.place.get(frame, &address))?;
        let operand = self.operand.eval(frame)?;
        let result = match arithmetic::on_like_numbers(self.op.get(), &old, &operand) {
            // The result has the type of the old value, so it needs no cast.
            Some(new) if self.is_quick => {
                let result =
                    if self.form == UpdateForm::Postfix { old.clone() } else { new.clone() };
                old.discard();
                self.place.set(frame, &address, new).map(|()| result)
            }
            _ => self.in_full(frame, &address, old, &operand),
        };
        operand.discard();
        P::leave(address);
        frame.attempt(self.span, |_| result)
    }

    #[inline(never)]
    fn in_full(
        &self,
        frame: &mut Frame,
        address: &P::Address,
        mut old: Value,
        operand: &Value,
    ) -> Result<Value> {
        let op = self.op.get();
        if old.is_null() && P::COUNTS_FROM_NULL {
            old = if op == BinaryOp::Add && operand.as_string().is_some() {
                "".into()
            } else {
                0.into()
            };
        }
        let (new, result) = match self.form {
            UpdateForm::Compound if op == BinaryOp::Add && old.as_string().is_some() => {
                (self.append(frame, address, old, operand)?, None)
            }
            UpdateForm::Compound => (binary::apply_in_place(frame, op, &old, operand)?, None),
            UpdateForm::Prefix => (arithmetic::step(op, &old)?, None),
            UpdateForm::Postfix => (arithmetic::step(op, &old)?, Some(old)),
        };
        let stored = convert::cast(frame, new.clone(), &self.place_type)?;
        self.place.set(frame, address, stored)?;
        Ok(result.unwrap_or(new))
    }

    /// `text += tail`. The place lets go of the string first, so that it can grow where it is.
    fn append(
        &self,
        frame: &mut Frame,
        address: &P::Address,
        old: Value,
        tail: &Value,
    ) -> Result<Value> {
        let (tail, Some(mut text)) = (to_text(frame, tail)?, old.into_string()) else {
            return Ok(Value::NULL);
        };
        check_size::<u8>(text.len() + tail.len())?;
        self.place.set(frame, address, Value::NULL)?;
        text.append(&tail);
        Ok(text.into())
    }
}
