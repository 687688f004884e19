//! What may follow the dot after an expression, found without running any of it.

use super::Session;
use crate::analysis::Role;
use crate::java::time::TemporalKind;
use crate::language::ir::{Class, Expr, ExprKind, FunctionId, Home, Member, Place, Program};
use crate::language::source::Source;
use crate::language::syntax::is_identifier;
use crate::language::types::Type;
use crate::runtime::builtins::{self, Builtin, Receiver};
use crate::runtime::value::{Value, View};

/// A map may be huge, and nobody reads a list of completions that long.
const MOST_KEYS: usize = 1000;

impl Session<'_> {
    /// The methods, fields and keys of `receiver`, which is an expression or names a class.
    pub fn members_of(&self, receiver: &str) -> Vec<String> {
        if let Some(kind) = TemporalKind::ALL.into_iter().find(|kind| kind.name() == receiver) {
            return names_of(builtins::statics_of(&Type::Temporal(kind)));
        }
        if let Some(class) = self.interpreter.environment.session_class(receiver) {
            return members_of_class(class, true);
        }
        let (ty, value) =
            self.interpreter.examine(&Source::new("", receiver), Role::Entry, |outcome| {
                let Ok(resolved) = outcome else { return (Type::Any, None) };
                let knower =
                    Knower { program: &resolved.program, globals: &self.interpreter.globals };
                let expr = resolved.program[FunctionId::MAIN].body.unwrapped();
                (knower.ty(expr), knower.value(expr))
            });
        if ty.is_any() {
            return names_of(builtins::all().filter(|builtin| is_everyday_method(builtin)));
        }
        let mut names = names_of(builtins::methods_of(&ty));
        if let Some(class) = ty.class() {
            names.extend(members_of_class(self.interpreter.environment.class(class.id), false));
        }
        if let Some(map) = value.as_ref().and_then(Value::as_map) {
            let keys = map.entries().take(MOST_KEYS).filter_map(|(key, _)| key.into_string());
            names.extend(keys.filter(|key| is_identifier(key)).map(|key| key.to_string()));
        }
        names
    }
}

/// Knows what it can of an expression, from the values that the variables have now.
struct Knower<'a> {
    program: &'a Program,
    globals: &'a [Value],
}

impl Knower<'_> {
    fn value(&self, expr: &Expr) -> Option<Value> {
        let ExprKind::Read(place) = &expr.kind else { return expr.as_literal().map(Value::from) };
        match place {
            Place::Variable(variable) => match self.program[*variable].home {
                Home::Global(index) => self.globals.get(index).cloned(),
                Home::Local(_) | Home::TopLevel => None,
            },
            Place::Field(target, index) => Some(self.value(target)?.as_instance()?.get(*index)),
            Place::Member(access) => {
                member(&self.value(&access.target)?, &self.value(&access.key)?)
            }
        }
    }

    fn ty(&self, expr: &Expr) -> Type {
        match (self.value(expr), &expr.kind) {
            (Some(value), _) if !value.is_null() => value.ty(),
            (_, ExprKind::CallMethod(call)) if expr.ty.is_any() => {
                let method = builtins::method(&self.ty(&call.receiver), &call.name);
                method.map_or(Type::Any, |method| method.returns.clone())
            }
            _ => expr.ty.clone(),
        }
    }
}

fn member(target: &Value, key: &Value) -> Option<Value> {
    match (target.view(), key.view()) {
        (View::Map(map), _) => map.get(key).ok()?,
        (View::List(list), View::Int(index)) => list.get(usize::try_from(index).ok()?),
        (View::Instance(instance), View::String(name)) => {
            instance.entries().find(|(field, _)| *field == name).map(|(_, value)| value)
        }
        _ => None,
    }
}

fn members_of_class(class: &Class, wants_statics: bool) -> Vec<String> {
    let is_static = |member: &Member| match member {
        Member::Field(_) => false,
        Member::Method(slot) => class.methods[*slot].is_static,
        Member::Constant(_) => true,
    };
    let members = class.members.iter().filter(|(_, member)| is_static(member) == wants_statics);
    members.map(|(name, _)| name.to_string()).collect()
}

/// For a receiver of which nothing is known, the hundreds of date methods would hide the rest.
fn is_everyday_method(builtin: &Builtin) -> bool {
    !matches!(builtin.on, Receiver::Global | Receiver::Static(_) | Receiver::Temporal(_))
}

fn names_of(builtins: impl Iterator<Item = &'static Builtin>) -> Vec<String> {
    builtins.flat_map(Builtin::names).map(str::to_owned).collect()
}
