//! Creates instances of classes.

use std::rc::Rc;

use super::arguments::{Arguments, Values};
use super::machine::{ClassCode, Frame};
use super::stack;
use crate::java::text::Str;
use crate::language::ir::Literal;
use crate::language::types::ClassId;
use crate::runtime::value::display::describe;
use crate::runtime::value::{Fields, Instance, Map, Result, Value, fail};

impl ClassCode {
    /// The initial value of each field, before arguments and defaults are applied: zero or null.
    #[inline]
    pub(super) fn blank(&self) -> &Fields {
        let blanks = || self.layout.fields.iter().map(|field| Literal::blank(field.ty()));
        self.blank.get_or_init(|| blanks().map(|literal| Value::from(&literal)).collect())
    }
}

impl Frame<'_> {
    /// Creates an instance, and computes the defaults of the fields that the caller did not supply.
    pub(super) fn instantiate(
        &mut self,
        class: &ClassCode,
        fields: Fields,
        is_given: impl Fn(usize) -> bool,
    ) -> Result<Value> {
        let instance = Instance::new(Rc::clone(&class.layout), fields);
        for (index, initialiser) in class.initialisers.iter().filter(|(it, _)| !is_given(*it)) {
            let default = self.enter(initialiser, &[], |slots| slots[0] = instance.clone().into());
            instance.set(*index, default?);
        }
        Ok(instance.into())
    }

    /// Converts a map to an instance, as in `[x: 1, y: 2] as Point`. Each key names a field.
    pub(super) fn construct_by_name(&mut self, id: ClassId, given: &Map) -> Result<Value> {
        let class = Rc::clone(&self.interpreter.classes[id.0]);
        let (mut names, mut values) = (Vec::<Str>::new(), Values::new());
        for (key, value) in given.entries() {
            let Some(name) = key.as_string() else {
                fail!("a field is named by a String, not by {}", describe(&key))
            };
            names.push(name.clone());
            values.push(value);
        }
        // Converting nested maps recurses without making a script call, so check the limits here. A
        // map that contains itself would otherwise overflow the stack.
        self.interpreter.budget.call(self.depth, stack::position(&mut names))?;
        let outer = self.interpreter.construction_depth;
        self.interpreter.construction_depth = outer.deeper()?;
        let mut arguments = Arguments { values, names: &names, site: None };
        let callee = class.layout.ty().to_string();
        let bound = arguments.bind(self, &callee, &class.layout.field_params());
        self.interpreter.construction_depth = outer;
        bound?;

        let given = |index: usize| arguments.values.get(index).filter(|value| !value.is_absent());
        let field = |index: usize| given(index).unwrap_or(&class.blank()[index]).clone();
        let fields = (0..class.layout.fields.len()).map(field).collect();
        self.instantiate(&class, fields, |index| given(index).is_some())
    }
}
