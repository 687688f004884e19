//! The shapes of variables and of their members, and how stores change them.

use super::shape::Shape;
use super::{Inference, MemberUse, Slot, UseKind};
use crate::language::ir::{Access, AccessStyle, Expr, Literal, Member, Place, VariableId};
use crate::language::types::Type;
use crate::runtime::builtins;
use crate::runtime::value::{Value, View};

/// How many items of a global's list are inspected to decide that it is plain data.
const MAX_PLAIN_ITEMS: usize = 1000;

impl<'a> Inference<'a> {
    /// Records the shape of a variable's initial value. If the value's type is proven and the
    /// variable is never reassigned, the variable's type is proven too. Otherwise it is only a
    /// guess.
    pub(super) fn declare(&mut self, variable: VariableId, value: Shape) {
        let (slot, is_constant) =
            (Slot::of(self.program, variable), !self.facts.may_change(variable));
        let shape = match self.found.variables.get(&slot) {
            // Keep what the previous walk saw being stored in the variable or in its contents.
            Some(old) if !is_constant || old.ty() == value.ty() => old.join(&value),
            _ => value.clone(),
        };
        let is_certain = is_constant && value.is_certain();
        let shape = if is_certain { shape.proven_to_be(value.ty()) } else { shape.uncertain() };
        self.found.variables.insert(slot, shape.aliased());
    }

    /// Adds one more possible value to a variable.
    pub(super) fn widen(&mut self, variable: VariableId, value: &Shape) {
        let shape = self.variable(variable).join(value).uncertain();
        self.found.variables.insert(Slot::of(self.program, variable), shape);
    }

    pub(super) fn variable(&self, variable: VariableId) -> Shape {
        let slot = Slot::of(self.program, variable);
        match (self.found.variables.get(&slot), slot) {
            (Some(shape), _) => shape.clone(),
            (None, Slot::Global(position)) => {
                self.globals.get(position).cloned().map_or_else(Shape::unknown, Shape::of_value)
            }
            (None, Slot::Local(_)) => Shape::default(),
        }
    }

    pub(super) fn read(&mut self, place: &'a Place) -> Shape {
        let is_dot = matches!(place, Place::Member(access) if access.style == AccessStyle::Dot);
        self.visit(place, if is_dot && !self.is_null_safe { UseKind::Read } else { UseKind::Other })
    }

    /// Walks a place that is stored to, and gives the shape of what it holds.
    pub(super) fn visit_target(&mut self, place: &'a Place) -> Shape {
        let shape = self.visit(place, UseKind::Other);
        if let Place::Member(access) = place {
            self.found.literals.extend(access.key.as_text().map(|key| key.as_str()));
        }
        shape
    }

    fn visit(&mut self, place: &'a Place, kind: UseKind) -> Shape {
        match place {
            Place::Variable(variable) => {
                self.found.has_outside_values |= self.is_from_outside(*variable);
                self.variable(*variable)
            }
            Place::Field(owner, index) => {
                let field = |class| self.environment.class(class).fields[*index].name.clone();
                let name = owner.ty.class().map(|class| Literal::String(field(class.id)));
                self.expr(owner).at(name.as_ref())
            }
            Place::Member(access) => {
                let Access { target, key, .. } = &**access;
                let owner_shape = self.expr(target);
                let member = self.member(&owner_shape, key);
                self.found.has_escaping_function |= self.may_be_method(&owner_shape, key);
                match key.as_text() {
                    Some(name) => self.found.members.push(MemberUse {
                        function: self.function,
                        owner: target,
                        owner_shape,
                        name,
                        span: key.span,
                        kind,
                    }),
                    None => _ = self.expr(key),
                }
                member
            }
        }
    }

    fn member(&self, owner: &Shape, key: &Expr) -> Shape {
        let field = || {
            let class = self.environment.class_of(owner.ty())?;
            let &Member::Field(index) = class.member(key.as_text()?)? else { return None };
            Some(class.fields[index].ty()).filter(|ty| !ty.is_any())
        };
        match field() {
            Some(ty) => Shape::from(ty).certain_only_if(owner.is_certain()),
            None => owner.at(key.as_literal()),
        }
    }

    /// Whether `owner.key`, without a call, may give a method as a value.
    fn may_be_method(&self, owner: &Shape, key: &Expr) -> bool {
        let Some(name) = key.as_text() else { return owner.ty().class().is_some() };
        let is_declared = self.method_names.contains(name.as_str());
        match owner.ty() {
            Type::Map => false,
            Type::Any => is_declared,
            ty => is_declared || builtins::method(ty, name).is_some(),
        }
    }

    /// Whether a variable is a global that may hold functions or instances made by other code.
    /// The arguments and `-V` variables of the command line are only text.
    fn is_from_outside(&self, variable: VariableId) -> bool {
        let Slot::Global(position) = Slot::of(self.program, variable) else { return false };
        let is_text = |value: &Value| value.as_string().is_some();
        let is_plain = self.globals.get(position).is_some_and(|value| match value.view() {
            View::List(list) => {
                (0..MAX_PLAIN_ITEMS).map_while(|it| list.get(it)).all(|it| is_text(&it))
            }
            _ => is_text(value),
        });
        !is_plain && self.environment.globals.contains_key(&*self.program[variable].name)
    }

    /// Records that a value is stored in a place, which also changes the shape of each container
    /// on the way to that place.
    pub(super) fn store(&mut self, place: &Place, value: &Shape) {
        match place {
            Place::Variable(variable) => self.widen(*variable, value),
            Place::Field(..) => {}
            Place::Member(access) => {
                let container = match self.peek(&access.target).ty() {
                    Type::List | Type::Array(_) => Shape::list(value.clone()),
                    _ => {
                        self.note_stored_key(&access.key, value);
                        let key = self.peek(&access.key);
                        Shape::map([(access.key.as_text().cloned(), key, value.clone())])
                    }
                };
                self.add_contents(&access.target, &container);
            }
        }
    }

    /// Merges the items or entries of `added` into the container that an expression names.
    pub(super) fn add_contents(&mut self, container: &Expr, added: &Shape) {
        let old = self.peek(container);
        match container.place_read().filter(|_| old.ty() == added.ty()) {
            // The variable still holds the same container, so its type is as certain as before.
            Some(Place::Variable(variable)) => {
                let joined = old.join(added).aliased();
                let new = if old.is_certain() { joined.proven_to_be(old.ty()) } else { joined };
                self.found.variables.insert(Slot::of(self.program, *variable), new);
            }
            Some(place) => self.store(place, added),
            None => {}
        }
    }

    pub(super) fn note_stored_key(&mut self, key: &Expr, value: &Shape) {
        let may_be_function = value.is_function() || value.ty().is_any();
        self.found.has_computed_key |= key.as_literal().is_none() && may_be_function;
    }

    /// The shape of a variable or a path such as `a.b[i]`, without walking the expression.
    fn peek(&self, expr: &Expr) -> Shape {
        let shape = match expr.place_read() {
            Some(Place::Variable(variable)) => self.variable(*variable),
            Some(Place::Member(access)) => self.member(&self.peek(&access.target), &access.key),
            _ => Shape::unknown(),
        };
        shape.proven_to_be(self.facts.type_of(expr))
    }
}
