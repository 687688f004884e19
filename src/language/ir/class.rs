//! The layout of a class, and the code that fills it in.

use std::cell::OnceCell;
use std::rc::Rc;
use std::sync::Arc;

use super::inherited::{SharedMap, SharedVec};
use super::{FunctionId, Literal};
use crate::java::text::Str;
use crate::language::types::{ClassId, ClassName, Param, Presence, Signature, Type};

/// The members of a class. Inherited ones come first, at the positions they have in the parent.
#[derive(Clone, Debug)]
pub struct Class {
    pub name: Arc<ClassName>,
    /// How many ancestors it has.
    pub depth: usize,
    pub fields: SharedVec<Rc<Field>>,
    pub methods: SharedVec<Method>,
    /// The fields and methods, by name.
    members: SharedMap<Rc<str>, Member>,
    /// These are apart because they are known later, and so are inherited later.
    pub constants: SharedMap<Rc<str>, Member>,
}

#[derive(Clone, Debug)]
pub enum Member {
    Field(usize),
    Method(usize),
    Constant(Literal),
}

/// A class shares this with its subclasses, so all of them see the type that a `var` turns out to have.
#[derive(Debug)]
pub struct Field {
    pub name: Str,
    pub known_type: OnceCell<Type>,
    pub is_final: bool,
    pub has_default: bool,
    /// Set when the class is loaded, if the default needs no code to compute.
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
    /// The position of a nameless twin that fills in this method's defaults, and then calls it or
    /// its override. Defaults are those of the receiver's declared class, which an override may lack.
    pub forwarder: Option<usize>,
}

impl Class {
    /// The method with which a class chooses the text of its instances.
    pub const TO_STRING: &str = "toString";
    /// The static method that every class has, unless it has another member of this name.
    pub const FROM_JSON: &str = "fromJson";

    pub fn new(name: Arc<ClassName>) -> Self {
        Self {
            name,
            depth: 0,
            fields: SharedVec::default(),
            methods: SharedVec::default(),
            members: SharedMap::default(),
            constants: SharedMap::default(),
        }
    }

    /// A class that has all the members of this one, and none of its own yet.
    pub fn subclass(&self, name: Arc<ClassName>) -> Self {
        Self { name, depth: self.depth + 1, ..self.clone() }
    }

    #[inline]
    pub fn id(&self) -> ClassId {
        self.name.id
    }

    pub fn ty(&self) -> Type {
        Type::Instance(Arc::clone(&self.name))
    }

    pub fn member(&self, name: &str) -> Option<&Member> {
        self.members.get(name).or_else(|| self.constants.get(name))
    }

    /// Gives a member its name, in place of any that had it.
    pub fn set_member(&mut self, name: Rc<str>, member: Member) {
        let (own_kind, other_kind) = match member {
            Member::Constant(_) => (&mut self.constants, &mut self.members),
            Member::Field(_) | Member::Method(_) => (&mut self.members, &mut self.constants),
        };
        other_kind.remove_mut(&name);
        own_kind.insert_mut(name, member);
    }

    /// Adds a method, or puts it in the position of the one that it overrides.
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

    /// Every field, as a parameter of construction by name.
    pub fn field_params(&self) -> Vec<Param> {
        let param = |field: &Rc<Field>| Param {
            name: field.name.to_string().into(),
            ty: field.ty().clone(),
            presence: if field.has_default { Presence::Optional } else { Presence::Required },
        };
        self.fields.iter().map(param).collect()
    }
}

/// The code that a class declares itself, by the position of the member it is for.
#[derive(Debug)]
pub struct ClassBody {
    pub class: Rc<Class>,
    pub methods: Vec<(usize, FunctionId)>,
    /// Each takes `this` and gives the field's default.
    pub initialisers: Vec<(usize, FunctionId)>,
}
