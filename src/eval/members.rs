//! Finding a field or a method by name as the script runs.

use std::cell::Cell;
use std::rc::Rc;

use super::call::Arguments;
use super::frame::Frame;
use super::routine::Callable;
use crate::java::text::Str;
use crate::language::ir::{AccessStyle, Class, Member};
use crate::language::types::{ClassId, Type};
use crate::runtime::builtins::{self, Builtin, Receiver};
use crate::runtime::ops::access;
use crate::runtime::value::display::describe;
use crate::runtime::value::{Error, Outcome, Result, Value, View, fail};

/// A name that a node looks for, with what is known of it.
pub struct MemberName {
    pub text: Str,
    builtins: Box<[&'static Builtin]>,
    /// The last class in which it was a field or a method, and its position there.
    last_found: Cell<Option<(ClassId, Position)>>,
}

#[derive(Clone, Copy)]
pub enum Position {
    Field(usize),
    /// Of a method that is not static.
    Method(usize),
}

impl MemberName {
    pub fn new(text: &Str) -> Self {
        Self {
            text: text.clone(),
            builtins: builtins::methods_named(text).collect(),
            last_found: Cell::new(None),
        }
    }

    #[inline(always)]
    pub fn position_in(&self, class: &Class) -> Option<Position> {
        match self.last_found.get() {
            Some((id, position)) if id == class.id() => Some(position),
            _ => self.look_up(class),
        }
    }

    fn look_up(&self, class: &Class) -> Option<Position> {
        let position = match *class.member(&self.text)? {
            Member::Field(index) => Position::Field(index),
            Member::Method(slot) if !class.methods[slot].is_static => Position::Method(slot),
            Member::Method(_) | Member::Constant(_) => return None,
        };
        self.last_found.set(Some((class.id(), position)));
        Some(position)
    }

    pub fn is_built_in(&self) -> bool {
        !self.builtins.is_empty()
    }

    /// The built-in method of this name, unless the receiver's class declares its own member.
    #[inline]
    pub fn builtin_for(&self, receiver: &Value) -> Option<&'static Builtin> {
        let builtin = self.builtins.iter().find(|builtin| builtin.on.accepts(receiver))?;
        let is_declared =
            receiver.as_instance().is_some_and(|it| it.class().member(&self.text).is_some());
        (!is_declared).then_some(*builtin)
    }
}

impl Frame<'_> {
    /// The full meaning of `target.key` and `target[key]`: data, or else a method as a value.
    pub fn read_member(
        &mut self,
        target: &Value,
        key: &Value,
        style: AccessStyle,
    ) -> Result<Value> {
        let data = access::get(target, key, style);
        let may_be_method = style == AccessStyle::Dot || target.as_instance().is_some();
        match (&data, key.as_string()) {
            (Ok(value), _) if !value.is_null() || target.as_map().is_none() => data,
            (_, Some(name)) if may_be_method => self
                .method_value(target, name)
                .map_or_else(|| data.map_err(|error| with_field_hint(error, target, name)), Ok),
            _ => data,
        }
    }

    fn method_value(&self, receiver: &Value, name: &str) -> Option<Value> {
        match receiver
            .as_instance()
            .and_then(|it| Some((it.class().id(), it.class().member(name)?)))
        {
            Some((class, Member::Method(slot))) => Some(self.bound_method(receiver, class, *slot)),
            Some(_) => None,
            None => {
                let builtin =
                    builtins::methods_named(name).find(|builtin| builtin.on.accepts(receiver))?;
                Some(Callable::Builtin(builtin).into_function([receiver.clone()]).into())
            }
        }
    }

    pub fn bound_method(&self, receiver: &Value, class: ClassId, slot: usize) -> Value {
        let class = &self.interpreter.classes[class.0];
        let routine = Rc::clone(&class.methods[slot]);
        if class.layout.methods[slot].is_static {
            Callable::Script(routine).into_function([]).into()
        } else {
            Callable::Method(routine).into_function([receiver.clone()]).into()
        }
    }

    pub fn static_member(&self, class: &Type, key: &Value) -> Result<Value> {
        let name = key.as_string().map_or("", Str::as_str);
        let found = match class {
            Type::Temporal(kind) => builtins::function(Receiver::Static(*kind), name)
                .map(|id| Callable::Builtin(builtins::get(id)).into_function([]).into()),
            _ => class.class().and_then(|class| {
                let layout = &self.interpreter.classes[class.id.0].layout;
                match layout.member(name)? {
                    Member::Constant(literal) => Some(literal.into()),
                    Member::Method(slot) if layout.methods[*slot].is_static => {
                        Some(self.bound_method(&Value::NULL, class.id, *slot))
                    }
                    Member::Method(_) | Member::Field(_) => None,
                }
            }),
        };
        match found {
            Some(member) => Ok(member),
            None => fail!("`{class}` has no static member named by {}", describe(key)),
        }
    }

    /// The full meaning of `receiver.name(arguments)`.
    #[inline]
    pub fn call_member(
        &mut self,
        receiver: Outcome,
        name: &MemberName,
        arguments: &mut Arguments,
    ) -> Result<Outcome> {
        if let Outcome::Lazy(_) = receiver
            && let Some(builtin) =
                name.builtins.iter().find(|builtin| builtin.on == Receiver::Iterable)
        {
            return self.call_builtin(builtin, receiver, arguments);
        }
        let receiver = receiver.into_value(self)?;
        match name.builtin_for(&receiver) {
            Some(builtin) => self.call_builtin(builtin, Outcome::Value(receiver), arguments),
            None => self.call_own_member(&receiver, name, arguments),
        }
    }

    /// Calls a method of a class, or a function that a field or an entry of a map holds.
    fn call_own_member(
        &mut self,
        receiver: &Value,
        name: &MemberName,
        arguments: &mut Arguments,
    ) -> Result<Outcome> {
        let key = Value::from(name.text.clone());
        let function = match receiver.view() {
            View::Instance(instance) if instance.class().member(&name.text).is_some() => {
                Some(self.read_member(receiver, &key, AccessStyle::Dot)?)
            }
            View::Map(map) => map.get(&key)?,
            _ => None,
        };
        let is_tied_to_frame =
            |it: &Value| matches!(it.as_function().map(Callable::of), Some(Callable::InFrame(..)));
        match function {
            Some(_) if arguments.values.iter().any(is_tied_to_frame) => {
                fail!(
                    "`{}` was compiled as a built-in, before {} had one of its own",
                    name.text,
                    describe(receiver)
                )
            }
            Some(function) => self.call_value(&function, arguments),
            None => Err(no_such_method(receiver, &name.text)),
        }
    }
}

/// Only an instance has fields, so for any other value a method may have been meant.
#[cold]
fn with_field_hint(error: Error, target: &Value, name: &str) -> Error {
    match target.view() {
        View::Null | View::Instance(_) => error,
        _ => error.with_hints(builtins::method_hint(&target.ty(), name, [])),
    }
}

#[cold]
fn no_such_method(receiver: &Value, name: &str) -> Error {
    let hint = match receiver.view() {
        View::Null => Some(format!("`?.{name}(…)` gives null where its left side is null")),
        View::Instance(instance) => {
            builtins::method_hint(&receiver.ty(), name, instance.class().member_names())
        }
        _ => builtins::method_hint(&receiver.ty(), name, []),
    };
    Error::about(&[receiver], format!("{} has no method `{name}`", describe(receiver)))
        .with_hints(hint)
}
