//! The layout of a class, and the code of its members.

use std::cell::OnceCell;
use std::rc::Rc;
use std::sync::Arc;

use super::inherited::{SharedMap, SharedVec};
use super::{Definition, FunctionId, Literal};
use crate::java::text::Str;
use crate::language::types::{ClassId, ClassName, Param, Presence, Signature, Type};

/// The members of a class. Inherited ones come first, at the positions they have in the parent.
#[derive(Clone, Debug)]
pub struct Class {
    pub name: Arc<ClassName>,
    /// A copy of `name.id`, which saves an inline cache one dependent load.
    id: ClassId,
    /// The number of ancestors.
    pub depth: usize,
    pub fields: SharedVec<Rc<Field>>,
    pub methods: SharedVec<Method>,
    /// The fields and methods, by name.
    members: SharedMap<Rc<str>, Member>,
    /// These are kept separately because they are resolved, and so inherited, in a later step.
    pub constants: SharedMap<Rc<str>, Member>,
}

#[derive(Clone, Debug)]
pub enum Member {
    Field(usize),
    Method(usize),
    Constant(Literal),
}

/// A class shares this with its subclasses, so they all see the inferred type of a `var` field.
#[derive(Debug)]
pub struct Field {
    pub name: Str,
    pub known_type: OnceCell<Type>,
    pub is_final: bool,
    pub has_default: bool,
    /// Set when its initialiser is resolved, if the default needs no code to compute.
    pub constant_default: OnceCell<ConstantDefault>,
    /// The class that declares it.
    pub owner: ClassId,
}

#[derive(Debug)]
pub enum ConstantDefault {
    Literal(Literal),
    EmptyList,
    EmptyMap,
}

impl Field {
    #[inline]
    pub fn ty(&self) -> &Type {
        self.known_type.get().unwrap_or(&Type::Any)
    }
}

#[derive(Clone, Debug)]
pub struct Method {
    pub name: Str,
    pub signature: Rc<Signature>,
    pub is_static: bool,
    pub is_final: bool,
    /// The class that declares it.
    pub owner: ClassId,
    /// The position of a hidden wrapper that fills in this method's defaults and then calls the
    /// method or its override. The defaults come from the receiver's declared class, and an
    /// override may lack them.
    pub forwarder: Option<usize>,
}

impl Class {
    /// The method that converts an instance to text.
    pub const TO_STRING: &str = "toString";
    /// The static method that every class has, unless it has another member of this name.
    pub const FROM_JSON: &str = "fromJson";

    pub fn new(name: Arc<ClassName>) -> Self {
        Self {
            id: name.id,
            name,
            depth: 0,
            fields: SharedVec::default(),
            methods: SharedVec::default(),
            members: SharedMap::default(),
            constants: SharedMap::default(),
        }
    }

    /// Returns a subclass that inherits every member and declares none yet.
    pub fn subclass(&self, name: Arc<ClassName>) -> Self {
        Self { id: name.id, name, depth: self.depth + 1, ..self.clone() }
    }

    #[inline]
    pub fn id(&self) -> ClassId {
        self.id
    }

    pub fn ty(&self) -> Type {
        Type::Instance(Arc::clone(&self.name))
    }

    pub fn member(&self, name: &str) -> Option<&Member> {
        self.members.get(name).or_else(|| self.constants.get(name))
    }

    /// Where the method at `position` is defined, which may be in an ancestor.
    pub fn definition_of(&self, position: usize) -> Definition {
        Definition::Method(self.methods[position].owner, position)
    }

    /// Binds a name to a member, replacing any earlier binding.
    pub fn set_member(&mut self, name: Rc<str>, member: Member) {
        let (own_kind, other_kind) = match member {
            Member::Constant(_) => (&mut self.constants, &mut self.members),
            Member::Field(_) | Member::Method(_) => (&mut self.members, &mut self.constants),
        };
        other_kind.remove_mut(&name);
        own_kind.insert_mut(name, member);
    }

    /// Adds a method, or replaces the method that it overrides.
    pub fn set_method(&mut self, mut method: Method) {
        let is_optional = |param: &Param| param.presence == Presence::Optional;
        if !method.is_static && !method.is_final && method.signature.params.iter().any(is_optional)
        {
            method.forwarder = Some(self.methods.push(method.clone()));
        }
        match self.member(&method.name) {
            Some(&Member::Method(position)) => self.methods.set(position, method),
            _ => {
                self.set_member(method.name.as_str().into(), Member::Method(self.methods.len()));
                self.methods.push(method);
            }
        }
    }

    pub fn member_names(&self) -> impl Iterator<Item = &str> {
        self.members.keys().chain(self.constants.keys()).map(|name| &**name)
    }

    /// The positions of the fields that positional construction sets.
    pub fn required_fields(&self) -> impl Iterator<Item = usize> {
        (0..self.fields.len()).filter(|&index| !self.fields[index].has_default)
    }

    /// Every field, as a parameter of the constructor that takes named arguments.
    pub fn field_params(&self) -> Vec<Param> {
        let param = |field: &Rc<Field>| Param {
            name: field.name.to_string().into(),
            ty: field.ty().clone(),
            presence: if field.has_default { Presence::Optional } else { Presence::Required },
        };
        self.fields.iter().map(param).collect()
    }
}

/// The code that a class declares itself, keyed by the position of each member.
#[derive(Debug)]
pub struct ClassBody {
    pub class: Rc<Class>,
    pub methods: Vec<(usize, FunctionId)>,
    /// Each function takes `this` and returns the field's default.
    pub initialisers: Vec<(usize, FunctionId)>,
}
