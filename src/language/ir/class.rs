//! The layout of a class, and the code that fills it in.

use std::rc::Rc;
use std::sync::Arc;

use foldhash::HashMap;

use super::{FunctionId, Literal};
use crate::java::text::Str;
use crate::language::types::{ClassId, ClassName, Param, Presence, Signature, Type};

/// The members of a class. Inherited ones come first, at the positions they have in the parent.
#[derive(Clone, Debug)]
pub struct Class {
    pub name: Arc<ClassName>,
    /// How many ancestors it has.
    pub depth: usize,
    pub fields: Vec<Field>,
    pub methods: Vec<Method>,
    pub members: HashMap<Rc<str>, Member>,
}

#[derive(Clone, Debug)]
pub enum Member {
    Field(usize),
    Method(usize),
    Constant(Literal),
}

#[derive(Clone, Debug)]
pub struct Field {
    pub name: Str,
    pub ty: Type,
    pub is_final: bool,
    pub has_default: bool,
    /// The class that declares it.
    pub owner: ClassId,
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
    pub fn new(name: Arc<ClassName>) -> Self {
        Self {
            name,
            depth: 0,
            fields: Vec::new(),
            methods: Vec::new(),
            members: HashMap::default(),
        }
    }

    #[inline]
    pub fn id(&self) -> ClassId {
        self.name.id
    }

    pub fn ty(&self) -> Type {
        Type::Instance(Arc::clone(&self.name))
    }

    pub fn member(&self, name: &str) -> Option<&Member> {
        self.members.get(name)
    }

    /// Adds a method, or puts it in the position of the one that it overrides.
    pub fn set_method(&mut self, mut method: Method) {
        let is_optional = |param: &Param| param.presence == Presence::Optional;
        if !method.is_static && !method.is_final && method.signature.params.iter().any(is_optional)
        {
            self.methods.push(method.clone());
            method.forwarder = Some(self.methods.len() - 1);
        }
        match self.member(&method.name) {
            Some(&Member::Method(slot)) => self.methods[slot] = method,
            _ => {
                self.members
                    .insert(method.name.as_str().into(), Member::Method(self.methods.len()));
                self.methods.push(method);
            }
        }
    }

    pub fn member_names(&self) -> impl Iterator<Item = &str> {
        self.members.keys().map(|name| &**name)
    }

    /// The positions of the fields that positional construction sets.
    pub fn required_fields(&self) -> impl Iterator<Item = usize> {
        (0..self.fields.len()).filter(|&index| !self.fields[index].has_default)
    }

    /// Every field, as a parameter of construction by name.
    pub fn field_params(&self) -> Vec<Param> {
        let param = |field: &Field| Param {
            name: field.name.to_string().into(),
            ty: field.ty.clone(),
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
