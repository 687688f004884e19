//! What an untyped expression probably gives, so that tools can offer its members.

use super::Guess;
use crate::analysis::{Resolver, fold};
use crate::language::ir::{
    Callee, Expr, ExprKind, FunctionId, Home, Literal, Member, Place, VariableId,
};
use crate::language::types::Type;
use crate::runtime::builtins;
use crate::runtime::value::{Value, View};

impl Resolver<'_> {
    pub fn guess(&self, expr: &Expr) -> Guess {
        let guess = match &expr.kind {
            ExprKind::Read(place) | ExprKind::ReadOrCreate(place, _) => self.guess_place(place),
            ExprKind::CallMethod(call) if expr.ty.is_any() => {
                self.guess_result(&self.guess(&call.receiver).ty, &call.name).map(Guess::from)
            }
            ExprKind::CallKnown { callee, args, .. } if expr.ty.is_any() => self
                .code_of(callee, args)
                .map(|function| self.program[function].body.ty.clone().into()),
            _ => fold::constant(expr).and_then(Guess::of_value),
        };
        guess.filter(|guess| !guess.ty.is_any()).unwrap_or_else(|| expr.ty.clone().into())
    }

    /// The function that a call runs, if it has been resolved. `def origin() { new Point(0) }`
    /// declares no type, but its body has one.
    fn code_of(&self, callee: &Callee, args: &[Expr]) -> Option<FunctionId> {
        let (class, position) = match *callee {
            Callee::Function(variable) => return self.program[variable].function,
            Callee::Virtual(position) => (args.first()?.ty.class()?.id, position),
            Callee::Method(class, position) => (class, position),
        };
        let owner = self.environment.class(class).methods[position].owner;
        let methods = &self.program.classes.iter().rfind(|it| it.class.id() == owner)?.methods;
        methods.iter().find(|(own, _)| *own == position).map(|(_, function)| *function)
    }

    pub fn guess_variable(&self, id: VariableId) -> Guess {
        let first = self.index.as_ref().and_then(|index| index.first_values.get(&id).cloned());
        let current = || match self.program[id].home {
            Home::Global(position) => Guess::of_value(self.values.get(position)?.clone()),
            Home::Local(_) | Home::TopLevel | Home::Static(_) => None,
        };
        first.or_else(current).unwrap_or_else(|| self.program[id].ty.clone().into())
    }

    fn guess_place(&self, place: &Place) -> Option<Guess> {
        let (owner, key) = match place {
            Place::Variable(variable) => return Some(self.guess_variable(*variable)),
            Place::Field(owner, index) => {
                return Guess::of_value(self.guess(owner).value?.as_instance()?.get(*index));
            }
            Place::Member(access) => (self.guess(&access.target), access.key.as_literal()?),
        };
        let value = owner.value.and_then(|owner| member_of(&owner, key));
        value.and_then(Guess::of_value).or_else(|| {
            let Literal::String(name) = key else { return None };
            self.field(&owner.ty, name).map(|(_, ty)| ty.into())
        })
    }

    fn guess_result(&self, receiver: &Type, method: &str) -> Option<Type> {
        if let Some(&Member::Method(index)) = self.declared_member(receiver, method) {
            let class = self.environment.class(receiver.class()?.id);
            return Some(class.methods[index].signature.returns.clone());
        }
        // Whatever `it` is, `it.split(',')` can only be the method of a String.
        let fits = |row: &&builtins::Builtin| receiver.is_any() || row.on.accepts_type(receiver);
        let mut results = builtins::methods_named(method).filter(fits).map(|row| &row.returns);
        let first = results.next()?;
        (!receiver.is_any() || results.all(|other| other == first)).then(|| first.clone())
    }
}

fn member_of(owner: &Value, key: &Literal) -> Option<Value> {
    match (owner.view(), key) {
        (View::Map(map), _) => map.get(&key.into()).ok()?,
        (View::List(list), Literal::Int(index)) => list.get(usize::try_from(*index).ok()?),
        (View::Instance(instance), Literal::String(name)) => {
            instance.entries().find(|(field, _)| *field == name).map(|(_, value)| value)
        }
        _ => None,
    }
}
