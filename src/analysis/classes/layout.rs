//! Computes a class's layout: its superclass, its fields and its method signatures.
//!
//! No expressions are resolved in this phase, so nothing can observe a partly built layout.

use std::cell::OnceCell;
use std::rc::Rc;
use std::sync::Arc;

use super::{ClassDeclaration, FieldSyntax, Phase};
use crate::analysis::{Context, Problem, Resolver};
use crate::language::ir::{Class, Field, Member, Method};
use crate::language::syntax::ast::{self, Ident};
use crate::language::types::{ClassId, Param, Signature, Type};
use crate::runtime::builtins;

impl Resolver<'_> {
    pub fn link_to_parent(&mut self, id: ClassId) {
        let Some(class) = self.begin_phase(id, Phase::Parent) else { return };
        // Link the outer class first: the superclass may be an inner class that the outer class
        // inherits.
        let outer = self.environment.classes[id.0].outer;
        if let Some(outer) = outer {
            self.link_to_parent(outer);
        }
        if let Some(path) = &class.syntax.parent {
            let context = Context { class: outer, ..class.context() };
            self.in_context(context, |this| this.extend(id, path, &class.syntax.name));
        }
    }

    fn extend(&mut self, id: ClassId, path: &[Ident], at: &Ident) {
        let Some(ty) = self.class_at(path) else { return };
        let Some(parent) = ty.class() else {
            return self.report(Problem::BuiltInClass(ty), at.span);
        };
        let name = Arc::clone(&self.environment.class(id).name);
        // Check for an inheritance cycle. A class with no subclasses yet cannot be its parent's
        // ancestor, so the walk up the hierarchy is usually skipped.
        if parent.id == id || self.subclasses.contains_key(&id) && parent.descends_from(&name) {
            return self.report(Problem::CyclicInheritance(Type::Instance(name)), at.span);
        }
        name.parent.get_or_init(|| Arc::clone(parent));
        self.subclasses.entry(parent.id).or_default().push(id);
        self.link_to_parent(parent.id);
    }

    pub fn lay_out(&mut self, id: ClassId) {
        self.link_to_parent(id);
        let Some(class) = self.begin_phase(id, Phase::Layout) else { return };
        if let Some(parent) = self.parent_of(id) {
            self.lay_out(parent);
            let name = Arc::clone(&self.environment.class(id).name);
            *self.layout_mut(id) = self.environment.class(parent).subclass(name);
        }
        self.in_context(class.context(), |this| {
            for field in class.fields().filter(|field| field.constant().is_none()) {
                this.add_field(&class, &field);
            }
            class.syntax.methods().for_each(|method| this.add_method(id, method));
            this.add_from_json(&class);
        });
    }

    fn add_field(&mut self, class: &ClassDeclaration, syntax: &FieldSyntax) {
        let field = Field {
            name: (*syntax.name.name).into(),
            known_type: syntax.ty.map_or(OnceCell::new(), |ty| self.ty(ty).into()),
            is_final: syntax.modifiers.is_final,
            constant_default: OnceCell::new(),
            has_default: syntax.default.is_some(),
            owner: class.id,
        };
        let index = self.layout_mut(class.id).fields.push(Rc::new(field));
        if syntax.ty.is_none() {
            self.await_inference(class, index);
        }
        self.name_member(class.id, syntax.name, Member::Field(index));
    }

    /// Registers a field or constant under its name, and reports any clash. The only shadowing
    /// allowed is of an inherited constant by another constant.
    pub fn name_member(&mut self, id: ClassId, name: &Ident, member: Member) {
        let is_constant = |member: &Member| matches!(member, Member::Constant(_));
        let inherited =
            self.parent_of(id).and_then(|it| self.environment.class(it).member(&name.name));
        let may_hide = is_constant(&member) && inherited.is_some_and(is_constant);
        let is_taken = self.environment.class(id).member(&name.name).is_some();
        self.layout_mut(id).set_member(name.name.clone(), member);
        let is_built_in = builtins::method(&self.environment.class(id).ty(), &name.name).is_some();
        if is_built_in {
            self.report(Problem::BuiltInClash(name.name.clone()), name.span);
        } else if is_taken && !may_hide {
            self.report(Problem::MemberClash(name.name.clone()), name.span);
        }
    }

    fn add_method(&mut self, id: ClassId, syntax: &ast::Function) {
        let name = &syntax.name;
        let method = Method {
            name: (*name.name).into(),
            signature: self.signature(&syntax.params, Some(&syntax.returns)),
            is_static: syntax.modifiers.is_static,
            is_final: syntax.modifiers.is_final,
            owner: id,
            forwarder: None,
        };
        let class = self.environment.class(id);
        let problem = match class.member(&name.name) {
            _ if let Some(problem) = to_string_problem(&method) => Some(problem),
            None => None,
            Some(Member::Method(position)) if class.methods[*position].owner != id => {
                override_error(&class.methods[*position], &method)
                    .map(|why| Problem::BadOverride(name.name.clone(), why))
            }
            Some(_) => Some(Problem::MemberClash(name.name.clone())),
        };
        if let Some(problem) = problem {
            self.report(problem, name.span);
        }
        self.layout_mut(id).set_method(method);
    }

    fn add_from_json(&mut self, class: &ClassDeclaration) {
        let layout = self.layout_mut(class.id);
        let is_free = match layout.member(Class::FROM_JSON) {
            Some(Member::Method(position)) => layout.methods[*position].is_static,
            Some(_) => false,
            // A subclass normally inherits `fromJson`. If it has not, an ancestor has a constant of
            // that name, which this class will inherit in a later phase.
            None => layout.depth == 0,
        };
        if is_free && class.own_member(Class::FROM_JSON).is_none() {
            let params = vec![Param::required("json", Type::String)];
            let signature = Rc::new(Signature { params, returns: layout.ty() });
            let (name, owner) = (Class::FROM_JSON.into(), class.id);
            layout.set_method(Method {
                name,
                signature,
                is_static: true,
                is_final: false,
                owner,
                forwarder: None,
            });
        }
    }
}

fn to_string_problem(method: &Method) -> Option<Problem> {
    let Signature { params, returns } = &*method.signature;
    match returns {
        _ if *method.name != *Class::TO_STRING => None,
        _ if !params.is_empty() => Some(Problem::ToStringWithParameters),
        Type::String | Type::Any => None,
        _ => Some(Problem::BadOverride(Class::TO_STRING.into(), "the result must be a String")),
    }
}

/// The reason why method `new` cannot override `old`, or `None` if it can. A static method hides
/// another static method instead of overriding it, so their signatures may differ.
fn override_error(old: &Method, new: &Method) -> Option<&'static str> {
    let (old_params, new_params) = (&old.signature.params, &new.signature.params);
    let pairs = || old_params.iter().zip(new_params);
    let faults = [
        (old.is_static != new.is_static, "only one of the two is static"),
        (old.is_final, "it is final"),
        (
            !new.signature.returns.is_subtype_of(&old.signature.returns),
            "the result has another type",
        ),
        (old_params.len() != new_params.len(), "the number of parameters differs"),
        (pairs().any(|(old, new)| old.ty != new.ty), "a parameter has another type"),
        (pairs().any(|(old, new)| old.name != new.name), "a parameter has another name"),
    ];
    let only_hides = old.is_static && new.is_static;
    faults.into_iter().find_map(|(is_found, why)| (is_found && !only_hides).then_some(why))
}
