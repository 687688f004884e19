//! Instances of a script's classes, whose fields are found by position.

use std::cell::{Ref, RefCell};
use std::rc::Rc;

use super::Value;
use super::cycles::{Container, Watch, note_store};
use super::release::release;
use crate::java::text::Str;
use crate::language::ir::Class;

#[derive(Clone)]
pub struct Instance(pub(super) Rc<Contents>);

pub(super) struct Contents {
    class: Rc<Class>,
    fields: RefCell<Box<[Value]>>,
    watch: Watch,
}

impl Instance {
    /// `fields` has a value of the declared type for each field of the class.
    #[inline]
    pub fn new(class: Rc<Class>, fields: Box<[Value]>) -> Self {
        Self(Rc::new(Contents { class, fields: RefCell::new(fields), watch: Watch::default() }))
    }

    #[inline]
    pub fn class(&self) -> &Class {
        &self.0.class
    }

    /// The fields. No script code may run while they are held.
    #[inline(always)]
    pub fn fields(&self) -> Ref<'_, [Value]> {
        Ref::map(self.0.fields.borrow(), |fields| &**fields)
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> Value {
        self.fields()[index].clone()
    }

    /// Stores a value that already has the field's type.
    #[inline(always)]
    pub fn set(&self, index: usize, value: Value) {
        note_store(&self.0, &value);
        self.0.fields.borrow_mut()[index].overwrite(value);
    }

    /// Each field's name and value. No borrow is held between them.
    pub fn entries(&self) -> impl Iterator<Item = (&Str, Value)> {
        self.class().fields.iter().enumerate().map(|(index, field)| (&field.name, self.get(index)))
    }
}

impl Container for Contents {
    fn watch(&self) -> &Watch {
        &self.watch
    }

    fn visit(&self, visit: &mut dyn FnMut(&Value)) {
        if let Ok(fields) = self.fields.try_borrow() {
            fields.iter().for_each(visit);
        }
    }

    #[inline]
    fn clear(&self) {
        self.fields.take().into_iter().for_each(release);
    }
}

impl Drop for Contents {
    #[inline]
    fn drop(&mut self) {
        self.clear();
    }
}
