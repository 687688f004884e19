//! Nodes that make values: text, collections, instances and functions.

use std::mem;
use std::rc::Rc;

use crate::eval::frame::Storage;
use crate::eval::function::FunctionCode;
use crate::eval::machine::{Flow, Frame, Node, Reason};
use crate::eval::operand::Operand;
use crate::language::source::Span;
use crate::language::types::{ClassId, Type};
use crate::runtime::json;
use crate::runtime::ops::access;
use crate::runtime::value::display::append;
use crate::runtime::value::limits::check_whole;
use crate::runtime::value::{Array, List, Map, Result, Runtime, Value, fail};

pub struct Template {
    pub parts: Box<[Operand]>,
    pub span: Span,
}

impl Node for Template {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        let mut text = mem::take(&mut frame.interpreter.scratch);
        for part in &self.parts {
            let value = part.eval(frame)?;
            append(frame, &mut text, &value).map_err(|error| frame.raise(error, self.span))?;
        }
        let value = text.as_str().into();
        frame.interpreter.recycle(text);
        Ok(value)
    }
}

/// A list literal. Its items may be in an array, whose length then needs no test at run time.
pub struct NewList<Items = Box<[Operand]>>(pub Items);

impl<Items: AsRef<[Operand]>> Node for NewList<Items> {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        Ok(match self.0.as_ref() {
            [] => List::default().into(),
            [only] => List::single(only.eval(frame)?).into(),
            [first, second] => List::pair(first.eval(frame)?, second.eval(frame)?).into(),
            [a, b, c] => List::triple(a.eval(frame)?, b.eval(frame)?, c.eval(frame)?).into(),
            many => Operand::eval_all(many, frame)?.into(),
        })
    }
}

pub struct NewMap {
    pub entries: Box<[(Operand, Operand)]>,
    pub span: Span,
}

impl Node for NewMap {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        let map = Map::with_capacity(self.entries.len());
        for (key, value) in &self.entries {
            let (key, value) = (key.eval(frame)?, value.eval(frame)?);
            frame.attempt(self.span, |_| {
                access::non_null(&key)?;
                map.insert_while_new(key, value)
            })?;
        }
        Ok(map.into())
    }
}

pub struct NewArray {
    pub ty: Type,
    pub sizes: Box<[Operand]>,
    pub span: Span,
}

impl Node for NewArray {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        let sizes = Operand::eval_all(&self.sizes, frame)?;
        frame.attempt(self.span, |frame| {
            let sizes = sizes.iter().map(|size| usize::try_from(size.as_int()?).ok());
            let Some(sizes) = sizes.collect::<Option<Vec<_>>>() else {
                fail!("the size of an array cannot be negative");
            };
            check_whole::<u8>(total_bytes(&self.ty, &sizes))?;
            nested_array(frame, &self.ty, &sizes)
        })
    }
}

fn total_bytes(ty: &Type, sizes: &[usize]) -> usize {
    let (Some(element), [size, inner @ ..]) = (ty.element(), sizes) else { return 0 };
    size.saturating_mul(Array::element_size(element).saturating_add(total_bytes(element, inner)))
}

fn nested_array(frame: &mut Frame, ty: &Type, sizes: &[usize]) -> Result<Value> {
    let (Type::Array(element), [size, inner @ ..]) = (ty, sizes) else { return Ok(Value::NULL) };
    frame.step()?;
    let array = Array::new(element, *size);
    for index in (0..*size).take_while(|_| !inner.is_empty()) {
        array.replace(index, nested_array(frame, element, inner)?);
    }
    Ok(array.into())
}

pub struct NewInstance {
    pub class: ClassId,
    /// The position and the value of each field that the caller supplies.
    pub given: Box<[(usize, Operand)]>,
    pub span: Span,
}

impl Node for NewInstance {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        let class = Rc::clone(&frame.interpreter.classes[self.class.0]);
        let mut fields = class.blank().clone();
        for (index, value) in &self.given {
            fields[*index].overwrite(value.eval(frame)?);
        }
        let is_given = |index: usize| self.given.iter().any(|(given, _)| *given == index);
        frame.attempt(self.span, |frame| frame.instantiate(&class, fields, is_given))
    }
}

pub struct FromJson {
    pub ty: Type,
    pub text: Operand,
}

impl Node for FromJson {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        let text = self.text.eval(frame)?;
        // `fromJson` is a generated method with no source, so the error gets no location here. The
        // call site adds its own.
        json::read_as(frame, text.as_string().map_or("", |text| text), &self.ty)
            .map_err(|error| frame.unwind(Reason::Error(error)))
    }
}

pub struct NewClosure {
    pub code: Rc<FunctionCode>,
    pub captures: Box<[Operand]>,
}

impl Node for NewClosure {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        let captures = Operand::eval_all(&self.captures, frame)?;
        Ok(Rc::clone(&self.code).with_captures(captures.into()))
    }
}

/// Captures a [`Storage::LazyCell`] variable for a closure: moves the value in `slot` into a shared
/// cell, if that has not happened yet, and evaluates to the cell.
pub struct MoveToCell {
    pub slot: usize,
}

impl Node for MoveToCell {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        if frame.slots[self.slot].as_cell().is_none() {
            let value = frame.slots[self.slot].take();
            frame.define(Storage::SlotCell(self.slot), value);
        }
        Ok(frame.slots[self.slot].clone())
    }
}
