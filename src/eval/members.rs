//! Looks up fields and methods by name at run time.

use std::rc::Rc;

use super::arguments::Arguments;
use super::function::{BoundMethod, ScriptFunction, function_value};
use super::machine::Frame;
use crate::java::text::Str;
use crate::language::ir::{AccessStyle, Member};
use crate::language::types::{ClassId, Type};
use crate::runtime::builtins::{self, Builtin, Receiver};
use crate::runtime::ops::access;
use crate::runtime::value::display::describe;
use crate::runtime::value::{Error, Map, Outcome, Result, Value, View, fail};

/// The name in `receiver.name(…)`, and the built-ins of that name.
pub struct MethodName {
    pub text: Str,
    pub builtins: Box<[&'static Builtin]>,
}

impl MethodName {
    pub fn new(text: &Str) -> Self {
        Self { text: text.clone(), builtins: builtins::methods_named(text).collect() }
    }

    /// The built-in of this name that can be called on a lazy sequence, such as the result of
    /// `xs.map{ … }`, without first collecting it into a list.
    pub fn builtin_for_chain(&self) -> Option<&'static Builtin> {
        self.builtins.iter().copied().find(|builtin| builtin.on == Receiver::Iterable)
    }

    /// The receiver's built-in of this name. A member of the receiver's class hides any built-in. A
    /// function in a map, as in `[keys: { 7 }]`, hides a built-in that Jactl 2.9.2 lacks.
    pub fn builtin_for(&self, receiver: &Value) -> Option<&'static Builtin> {
        let builtin = self.builtins.iter().find(|builtin| builtin.on.accepts(receiver))?;
        let has_its_own = match receiver.view() {
            View::Instance(instance) => instance.class().member(&self.text).is_some(),
            View::Map(map) if builtin.is_added() => {
                matches!(map.get(&self.text.clone().into()), Ok(Some(it)) if it.is_a(&Type::Function))
            }
            _ => false,
        };
        (!has_its_own).then_some(*builtin)
    }
}

impl Frame<'_> {
    /// The general case of `target.key` and `target[key]`. It gives the field, entry or element, or
    /// failing that the method of that name as a function value.
    pub(super) fn read_member(
        &mut self,
        target: &Value,
        key: &Value,
        style: AccessStyle,
    ) -> Result<Value> {
        let data = access::get(target, key, style);
        let may_be_method = style == AccessStyle::Dot || target.as_instance().is_some();
        match (&data, key.as_string()) {
            (Ok(value), _) if !value.is_null() || target.as_map().is_none() => data,
            // In a data mode such as `--csv`, a column can have any name, so a missing `it.size` is
            // never the method. It is null, or may be an error if the file has no such column.
            (Ok(_), Some(name)) if self.interpreter.records.kind().is_data => {
                let columns = target.as_map().and_then(Map::columns);
                columns.and_then(|it| it.error_for_reading(name)).map_or(data, Err)
            }
            (_, Some(name)) if may_be_method => match self.method_value(target, name) {
                Some(method) => Ok(method),
                None => data.map_err(|error| with_field_hint(error, target, name)),
            },
            _ => data,
        }
    }

    /// The receiver's method `name` as a function value, as in `list.size` without a call.
    /// Built-ins that Jactl 2.9.2 lacks are excluded, so `map.keys` still means the entry `keys`,
    /// as it does there.
    fn method_value(&self, receiver: &Value, name: &str) -> Option<Value> {
        let class = receiver.as_instance().map(|instance| instance.class());
        match class.and_then(|class| Some((class.id(), class.member(name)?))) {
            Some((class, &Member::Method(position))) => {
                Some(self.bound_method(receiver, class, position))
            }
            Some(_) => None,
            None => builtins::methods_named(name)
                .find(|builtin| builtin.on.accepts(receiver) && !builtin.is_added())
                .map(|builtin| function_value(builtin, [receiver.clone()].into())),
        }
    }

    pub(super) fn bound_method(&self, receiver: &Value, class: ClassId, position: usize) -> Value {
        let class = &self.interpreter.classes[class.0];
        let routine = Rc::clone(&class.methods[position]);
        if class.layout.methods[position].is_static {
            ScriptFunction::code(routine).with_captures(Box::default())
        } else {
            function_value(BoundMethod(routine), [receiver.clone()].into())
        }
    }

    /// Looks up a class's constant or static method by a name computed at run time:
    /// `Class."$name"`.
    pub(super) fn static_member(&self, class: &Type, key: &Value) -> Result<Value> {
        let name = key.as_string().map_or("", Str::as_str);
        let found = match class {
            Type::Temporal(kind) => builtins::function(Receiver::Static(*kind), name)
                .map(|id| function_value(builtins::get(id), Box::default())),
            _ => class.class().and_then(|class| {
                let layout = &self.interpreter.classes[class.id.0].layout;
                match layout.member(name)? {
                    Member::Constant(literal) => Some(literal.into()),
                    &Member::Method(position) if layout.methods[position].is_static => {
                        Some(self.bound_method(&Value::NULL, class.id, position))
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

    /// The general case of `receiver.name(arguments)`.
    pub(super) fn call_member(
        &mut self,
        receiver: Outcome,
        name: &MethodName,
        arguments: &mut Arguments,
    ) -> Result<Outcome> {
        if let Outcome::Lazy(_) = receiver
            && let Some(builtin) = name.builtin_for_chain()
        {
            return self.call_builtin(builtin, receiver, arguments);
        }
        let receiver = receiver.into_value(self)?;
        match name.builtin_for(&receiver) {
            Some(builtin) => self.call_builtin(builtin, Outcome::Value(receiver), arguments),
            None if let Some(cell) = receiver.as_data_cell()
                && let Some(builtin) = name.builtin_for(&0_i64.into()) =>
            {
                let number = cell.to_number()?;
                match builtin.on.accepts(&number) {
                    true => self.call_builtin(builtin, Outcome::Value(number), arguments),
                    false => Err(no_such_method(&number, &name.text)),
                }
            }
            None => self.call_own_member(&receiver, &name.text, arguments),
        }
    }

    /// Calls a method of a class, or a function that a field or an entry of a map holds.
    fn call_own_member(
        &mut self,
        receiver: &Value,
        name: &Str,
        arguments: &mut Arguments,
    ) -> Result<Outcome> {
        let key = Value::from(name.clone());
        let function = match receiver.view() {
            View::Instance(instance) => match instance.class().member(name) {
                Some(&Member::Method(position)) => {
                    Some(self.bound_method(receiver, instance.class().id(), position))
                }
                Some(_) => Some(access::get(receiver, &key, AccessStyle::Dot)?),
                None => None,
            },
            View::Map(map) => map.get(&key)?,
            _ => None,
        };
        self.call_value(&function.ok_or_else(|| no_such_method(receiver, name))?, arguments)
    }
}

/// Adds a hint about similar method names to the error for a failed `target.name`. That is skipped
/// for null, and for an instance, where a field was probably meant.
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
