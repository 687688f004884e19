//! Classes as they run: their code, and the making of instances.

use std::rc::Rc;

use super::arguments::{Values, bind};
use super::frame::Frame;
use super::routine::Routine;
use crate::java::text::Str;
use crate::language::ir::Class;
use crate::language::types::ClassId;
use crate::runtime::value::display::describe;
use crate::runtime::value::{Instance, Map, Result, Value, fail};

/// Everything is by position, with what is inherited included.
pub struct ClassCode {
    pub layout: Rc<Class>,
    pub methods: Vec<Rc<Routine>>,
    /// What each field holds before anything is given or computed: zero or null.
    pub blank: Box<[Value]>,
    /// The defaults that must be computed, in the order of their fields.
    pub initialisers: Vec<(usize, Rc<Routine>)>,
}

impl Frame<'_> {
    /// Makes an instance, and computes the defaults of the fields that were not given.
    #[inline]
    pub fn instantiate(
        &mut self,
        class: &ClassCode,
        fields: Box<[Value]>,
        is_given: impl Fn(usize) -> bool,
    ) -> Result<Value> {
        let instance = Instance::new(Rc::clone(&class.layout), fields);
        for (index, initialiser) in class.initialisers.iter().filter(|(index, _)| !is_given(*index))
        {
            let this = |slots: &mut [Value]| slots[0].overwrite(instance.clone().into());
            instance.set(*index, self.enter(initialiser, &[], self.top(), this)?);
        }
        Ok(instance.into())
    }

    pub fn construct_by_name(&mut self, id: ClassId, given: &Map) -> Result<Value> {
        let class = Rc::clone(&self.interpreter.classes[id.0]);
        let (mut names, mut values) = (Vec::<Str>::new(), Values::new());
        for (key, value) in given.entries() {
            let Some(name) = key.as_string() else {
                fail!("a field is named by a String, not by {}", describe(&key))
            };
            names.push(name.clone());
            values.push(value);
        }
        // A map that holds itself makes instances without end, and no call of a routine sees that.
        self.interpreter.budget.call(self.depth(), super::stack::position(&mut names))?;
        let outer = self.interpreter.construction_depth;
        self.interpreter.construction_depth = outer.deeper()?;
        let callee = class.layout.ty().to_string();
        let bound = bind(self, &callee, &class.layout.field_params(), &mut values, &names);
        self.interpreter.construction_depth = outer;
        bound?;

        let is_given = |index: usize| values.get(index).is_some_and(|value| !value.is_absent());
        let field = |index: usize| {
            if is_given(index) { values[index].clone() } else { class.blank[index].clone() }
        };
        self.instantiate(&class, (0..class.blank.len()).map(field).collect(), is_given)
    }
}
