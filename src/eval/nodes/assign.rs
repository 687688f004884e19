//! Declarations, assignments and compound assignments.

use std::mem;

use super::place::{Address, Place, Route};
use crate::eval::frame::Storage;
use crate::eval::machine::{Flow, Frame, Node};
use crate::eval::operand::Operand;
use crate::language::ir::{Container, UpdateForm};
use crate::language::syntax::operator::BinaryOp;
use crate::language::types::Type;
use crate::runtime::ops::{arithmetic, binary, cells, convert};
use crate::runtime::value::display::to_text;
use crate::runtime::value::limits::check_size;
use crate::runtime::value::{Result, Runtime, Value};

/// `def x = value`
pub struct Declare {
    pub variable: Storage,
    pub value: Operand,
}

impl Node for Declare {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        self.exec(frame).map(|()| Value::NULL)
    }

    fn exec(&self, frame: &mut Frame) -> Flow<()> {
        let value = self.value.eval(frame)?;
        frame.define(self.variable, value);
        Ok(())
    }
}

/// Prepares a function's parameters, and then runs its body.
pub struct Prologue {
    pub setups: Box<[ParameterSetup]>,
    pub body: Operand,
}

pub struct ParameterSetup {
    pub slot: usize,
    /// The value for an argument that the caller left out.
    pub default: Option<Operand>,
    /// Whether closures share the parameter, so that it must be moved into a shared cell on entry.
    pub needs_cell: bool,
}

impl Node for Prologue {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        for &ParameterSetup { slot, ref default, needs_cell } in &self.setups {
            if let Some(default) = default.as_ref().filter(|_| frame.slots[slot].is_absent()) {
                frame.slots[slot] = default.eval(frame)?;
            }
            if needs_cell {
                let value = frame.slots[slot].take();
                frame.define(Storage::SlotCell(slot), value);
            }
        }
        self.body.eval(frame)
    }
}

/// Runs a REPL entry with some globals moved into the first slots of its frame. They move back
/// however it ends.
pub struct BorrowGlobals {
    pub globals: Vec<usize>,
    pub body: Box<dyn Node>,
}

impl BorrowGlobals {
    fn exchange(&self, frame: &mut Frame) {
        for (slot, &index) in frame.slots.iter_mut().zip(&self.globals) {
            mem::swap(slot, &mut frame.interpreter.globals[index]);
        }
    }
}

impl Node for BorrowGlobals {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        self.exchange(frame);
        let result = self.body.eval(frame);
        self.exchange(frame);
        result
    }
}

/// `place = value`, in which the value is evaluated first.
pub struct Assign {
    pub place: Place,
    pub value: Operand,
}

impl Assign {
    #[inline(never)]
    pub fn store(&self, frame: &mut Frame, address: Address, value: Value) -> Flow<()> {
        frame.attempt(self.place.span, |frame| self.place.set(frame, &address, value))
    }
}

impl Node for Assign {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        let (value, address) = (self.value.eval(frame)?, self.place.locate(frame)?);
        self.store(frame, address, value.clone()).map(|()| value)
    }
}

/// The `a.b` of `a.b.c = 1`: a read that first stores an empty container in the place if it holds
/// null (autovivification).
pub struct ReadOrCreate {
    pub place: Place,
    pub container: Container,
}

pub fn read_or_create(
    frame: &mut Frame,
    place: &Place,
    at: Address,
    kind: Container,
) -> Flow<Value> {
    frame.attempt(place.span, |frame| match place.get(frame, &at)? {
        value if value.is_null() => place.create(frame, &at, kind),
        value => Ok(value),
    })
}

impl Node for ReadOrCreate {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        let address = self.place.locate(frame)?;
        read_or_create(frame, &self.place, address, self.container)
    }
}

/// `place op= operand`, `++place` or `place++`. The place is read before the operand is evaluated.
pub struct Update {
    pub place: Place,
    /// The place's declared type, to which the result is cast before it is stored.
    pub place_type: Type,
    pub op: BinaryOp,
    pub operand: Operand,
    pub form: UpdateForm,
    pub is_in_filter: bool,
}

impl Node for Update {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        let address = self.place.locate(frame)?;
        let old = frame.attempt(self.place.span, |frame| self.place.get(frame, &address))?;
        let operand = self.operand.eval(frame)?;
        frame.attempt(self.place.span, |frame| self.finish(frame, address, old, operand))
    }
}

impl Update {
    #[inline(never)]
    pub fn finish(
        &self,
        frame: &mut Frame,
        address: Address,
        old: Value,
        operand: Value,
    ) -> Result<Value> {
        let (op, is_variable) = (self.op, matches!(self.place.route, Route::Variable(_)));
        let old = if old.is_null() && !is_variable {
            binary::start(op, &operand, self.is_in_filter)
        } else {
            old
        };
        let operand = cells::addend(op, &old, operand);
        let (new, result) = match self.form {
            UpdateForm::Compound if op == BinaryOp::Add && old.as_plain_string().is_some() => {
                (self.append(frame, &address, old, &operand)?, None)
            }
            UpdateForm::Compound => (binary::apply_in_place(frame, op, &old, &operand)?, None),
            UpdateForm::Prefix => (arithmetic::step(op, &old, frame.overflow())?, None),
            UpdateForm::Postfix => (arithmetic::step(op, &old, frame.overflow())?, Some(old)),
        };
        let stored = convert::cast(frame, new.clone(), &self.place_type)?;
        self.place.set(frame, &address, stored)?;
        Ok(result.unwrap_or(new))
    }

    /// Computes `text += tail`. The place is set to null first, so that the string can have a
    /// single reference and grow without being copied.
    fn append(&self, frame: &mut Frame, at: &Address, old: Value, tail: &Value) -> Result<Value> {
        let (tail, mut text) = (to_text(frame, tail)?, to_text(frame, &old)?);
        check_size::<u8>(text.len() + tail.len())?;
        drop(old);
        self.place.set(frame, at, Value::NULL)?;
        text.append(&tail);
        Ok(text.into())
    }
}
