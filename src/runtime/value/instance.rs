//! Instances of a script's classes, whose fields are found by position.

use std::cell::{Ref, RefCell, RefMut};
use std::ops::{Deref, DerefMut};
use std::rc::Rc;

use super::Value;
use super::cycles::{Container, note_store};
use crate::java::text::Str;
use crate::language::ir::Class;

#[derive(Clone)]
pub struct Instance(pub(super) Rc<Contents>);

pub(super) struct Contents {
    class: Rc<Class>,
    fields: RefCell<Fields>,
}

/// How many fields are stored inline. The instance then takes one allocation of 96 bytes.
const FEW: usize = 4;

/// The values of an instance's fields, by position.
#[derive(Clone)]
pub enum Fields {
    /// Inline, padded with nulls.
    Few([Value; FEW]),
    Many(Box<[Value]>),
}

impl Fields {
    /// Evaluates each field in order, without a temporary vector if the fields fit inline.
    #[inline(always)]
    pub fn evaluate<T, E>(
        sources: &[T],
        mut evaluate: impl FnMut(&T) -> Result<Value, E>,
    ) -> Result<Self, E> {
        const NULL: Value = Value::NULL;
        Ok(Self::Few(match sources {
            [a] => [evaluate(a)?, NULL, NULL, NULL],
            [a, b] => [evaluate(a)?, evaluate(b)?, NULL, NULL],
            [a, b, c] => [evaluate(a)?, evaluate(b)?, evaluate(c)?, NULL],
            [a, b, c, d] => [evaluate(a)?, evaluate(b)?, evaluate(c)?, evaluate(d)?],
            _ => {
                let mut values = Vec::with_capacity(sources.len());
                sources.iter().try_for_each(|source| evaluate(source).map(|it| values.push(it)))?;
                return Ok(Self::Many(values.into()));
            }
        }))
    }
}

impl Instance {
    /// Creates an instance. `fields` must have a value of the declared type for each field of the
    /// class.
    #[inline]
    pub fn new(class: Rc<Class>, fields: Fields) -> Self {
        Self(Rc::new(Contents { class, fields: RefCell::new(fields) }))
    }

    #[inline]
    pub fn class(&self) -> &Class {
        &self.0.class
    }

    /// Borrows all the fields. No script code may run during the borrow.
    #[inline]
    pub fn fields(&self) -> Ref<'_, [Value]> {
        Ref::map(self.0.fields.borrow(), |fields| &fields[..self.class().fields.len()])
    }

    #[inline(always)]
    pub fn field(&self, index: usize) -> Option<Ref<'_, Value>> {
        Ref::filter_map(self.0.fields.try_borrow().ok()?, |fields| match fields {
            Fields::Few(values) => values.get(index),
            Fields::Many(values) => values.get(index),
        })
        .ok()
    }

    /// Borrows a field mutably. This skips the write barrier, so the caller must not store a
    /// container.
    #[inline(always)]
    pub fn field_mut(&self, index: usize) -> Option<RefMut<'_, Value>> {
        RefMut::filter_map(self.0.fields.try_borrow_mut().ok()?, |fields| match fields {
            Fields::Few(values) => values.get_mut(index),
            Fields::Many(values) => values.get_mut(index),
        })
        .ok()
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> Value {
        self.0.fields.borrow()[index].clone()
    }

    /// Stores a value that already has the field's type.
    #[inline(always)]
    pub fn set(&self, index: usize, value: Value) {
        note_store(&self.0, &value);
        self.0.fields.borrow_mut()[index].overwrite(value);
    }

    /// Like `set`, but returns the value unstored if the fields are already borrowed. That happens
    /// in `a.next.x = 1` when `a.next` is `a` itself.
    #[inline(always)]
    pub fn replace(&self, index: usize, value: Value) -> Option<Value> {
        note_store(&self.0, &value);
        let Some(mut field) = self.field_mut(index) else { return Some(value) };
        field.overwrite(value);
        None
    }

    /// Iterates over each field's name and value. It holds no borrow between items, so script code
    /// may run.
    pub fn entries(&self) -> impl Iterator<Item = (&Str, Value)> {
        self.class().fields.iter().enumerate().map(|(index, field)| (&field.name, self.get(index)))
    }
}

impl FromIterator<Value> for Fields {
    fn from_iter<I: IntoIterator<Item = Value>>(values: I) -> Self {
        let mut values: Vec<Value> = values.into_iter().collect();
        if values.len() > FEW {
            return Self::Many(values.into());
        }
        Self::Few(std::array::from_fn(|index| values.get_mut(index).map(Value::take).into()))
    }
}

impl Deref for Fields {
    type Target = [Value];

    #[inline(always)]
    fn deref(&self) -> &[Value] {
        match self {
            Self::Few(values) => values,
            Self::Many(values) => values,
        }
    }
}

impl DerefMut for Fields {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [Value] {
        match self {
            Self::Few(values) => values,
            Self::Many(values) => values,
        }
    }
}

impl Container for Contents {
    #[inline]
    fn visit(&self, visit: &mut dyn FnMut(&[Value])) -> bool {
        let in_use = ..self.class.fields.len();
        self.fields.try_borrow().map(|fields| visit(fields.get(in_use).unwrap_or_default())).is_ok()
    }

    fn clear(&self) {
        self.fields.replace(Fields::Many(Box::default()));
    }
}
