//! An index of every name in a script, from which tools answer "what is this name?".
//!
//! The resolver records each [`Occurrence`] of a name with a [`Referent`], which is just enough to
//! look up its [`Definition`] later. The lookup cannot happen at once, because in
//! `def p = new P(); class P {…}` the use comes before the declaration.
//!
//! This file has the data and the queries. `notes.rs` fills the index.

mod notes;

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use foldhash::HashMap;

use super::environment::{Environment, Global};
use super::shapes::Shape;
use crate::language::diagnostic::Diagnostic;
use crate::language::ir::{Literal, Member, VariableId};
use crate::language::source::{Location, Source};
use crate::language::syntax::ast::Name;
use crate::language::types::{ClassId, Signature, Type};
use crate::runtime::builtins::{self, Builtin, Receiver};

/// The result of analysing a script for tools. It is made even if the script has errors.
pub struct Analysis {
    pub diagnostics: Vec<Diagnostic>,
    /// The engine's globals and classes, with those that the script declares or loads.
    pub environment: Environment,
    pub(super) index: Index,
}

#[derive(Default)]
pub(super) struct Index {
    /// Keyed by file number and byte offset. The script's own file is number 0.
    pub occurrences: BTreeMap<(usize, usize), Occurrence>,
    /// The variables, constants and functions that the script declares.
    pub locals: Vec<Definition>,
    /// Where each member of a class is declared. The key `None` stands for the class itself.
    pub in_classes: HashMap<(ClassId, Option<Name>), Location>,
    /// The variables among `locals`, each with its position there.
    pub variables: Vec<(usize, VariableId)>,
    /// For each `variable.name`, the key of `name` in `occurrences`, and the variable.
    pub members_of_variables: Vec<((usize, usize), VariableId)>,
    /// The offset of the name that is being completed. It is cleared when the resolver gets there.
    pub cursor: Option<usize>,
    /// The names in scope at the cursor: each as it is written, then as an [`Occurrence`] has it.
    pub names_at_cursor: Vec<(Name, (Name, Referent))>,
}

/// A place where a name is written: its declaration, or a use of it.
pub struct Occurrence {
    pub at: Location,
    /// The name that is meant, which differs from the text where an import gives an alias.
    pub name: Name,
    pub referent: Referent,
}

/// Where to look for the definition of a name.
pub enum Referent {
    /// A variable, constant or function, by its position among the index's locals.
    Local(usize),
    /// A variable of the engine, or a built-in function.
    Global,
    Class(Type),
    /// What follows the dot in `order.total`, or `total` alone inside the class.
    Member(Shape),
    /// What follows the dot in `Order.create`.
    StaticMember(Type),
    /// The `width` of `draw(width: 3)`, with the signature of the function if that is known.
    Argument(Option<Rc<Signature>>),
}

/// What a name stands for.
#[derive(Clone)]
pub struct Definition {
    pub name: Name,
    pub kind: DefinitionKind,
    /// The declared type, or the inferred one for a variable without a type.
    pub ty: Type,
    /// Where the name is declared, unless it is built in, implicit, or from an earlier script.
    pub at: Option<Location>,
    /// Equal to `at`, except for an overriding method, where it is the topmost ancestor's
    /// declaration. Definitions with the same origin are renamed together.
    pub origin: Option<Location>,
}

#[derive(Clone)]
pub enum DefinitionKind {
    Variable,
    /// One of the parameters of this signature.
    Parameter(Rc<Signature>),
    Constant(Literal),
    Function(Rc<Signature>),
    Class,
    Field,
    Method(Rc<Signature>),
    Builtin(&'static Builtin),
}

impl Definition {
    pub fn new(name: &str, kind: DefinitionKind, ty: Type, at: Option<Location>) -> Self {
        Self { name: name.into(), kind, ty, origin: at.clone(), at }
    }

    pub fn builtin(name: &str, row: &'static Builtin) -> Self {
        Self::new(name, DefinitionKind::Builtin(row), Type::Function, None)
    }
}

impl Analysis {
    /// The names in the script, then those in each class file that it loads, in source order.
    pub fn occurrences(&self) -> impl Iterator<Item = &Occurrence> {
        self.index.occurrences.values()
    }

    /// The name in the script's own text that contains this offset or touches it.
    pub fn occurrence_at(&self, offset: usize) -> Option<&Occurrence> {
        let (_, before) = self.index.occurrences.range(..=(0, offset)).next_back()?;
        (offset <= before.at.span.end()).then_some(before)
    }

    pub fn definition(&self, occurrence: &Occurrence) -> Option<Definition> {
        self.look_up(&occurrence.name, &occurrence.referent)
    }

    /// The declared and imported names that are in scope at the cursor.
    pub fn names_at_cursor(&self) -> impl Iterator<Item = Definition> {
        self.index.names_at_cursor.iter().filter_map(|(written, (name, referent))| {
            Some(Definition { name: written.clone(), ..self.look_up(name, referent)? })
        })
    }

    fn look_up(&self, name: &Name, referent: &Referent) -> Option<Definition> {
        match referent {
            Referent::Local(position) => Some(self.index.locals[*position].clone()),
            Referent::Global => self.global(name),
            Referent::Class(class) => Some(self.class(name, class)),
            Referent::Member(owner) => self.member(owner.ty(), name).or_else(|| {
                let ty = owner.ty();
                let row = builtins::method(ty, name).filter(|_| !ty.is_any())?;
                Some(Definition::builtin(name, row))
            }),
            Referent::StaticMember(class) => self.member(class, name),
            Referent::Argument(signature) => {
                let is_its_param = |it: &&Definition| match (&it.kind, signature) {
                    (DefinitionKind::Parameter(own), Some(wanted)) => Rc::ptr_eq(own, wanted),
                    _ => false,
                };
                self.index.locals.iter().find(|it| it.name == *name && is_its_param(it)).cloned()
            }
        }
    }

    /// The field, method or constant of this name that a class has, or a date type's static method.
    pub fn member(&self, class: &Type, name: &str) -> Option<Definition> {
        let Some(class) = class.class() else {
            let row = builtins::statics_of(class).find(|row| row.names().any(|it| it == name))?;
            return Some(Definition::builtin(name, row));
        };
        let layout = self.environment.class(class.id);
        let (kind, ty) = match layout.member(name)? {
            Member::Field(index) => (DefinitionKind::Field, layout.fields[*index].ty().clone()),
            Member::Constant(literal) => (DefinitionKind::Constant(literal.clone()), literal.ty()),
            Member::Method(index) => {
                (DefinitionKind::Method(layout.methods[*index].signature.clone()), Type::Function)
            }
        };
        let name = Name::from(name);
        let declarations: Vec<&Location> = class
            .lineage()
            .filter_map(|it| self.index.in_classes.get(&(it.id, Some(name.clone()))))
            .collect();
        let [at, origin] =
            [declarations.first(), declarations.last()].map(|it| it.copied().cloned());
        Some(Definition { name, kind, ty, at, origin })
    }

    /// Whether other scripts can load a class from this file.
    pub fn is_class_file(&self, file: &Arc<Source>) -> bool {
        let declaration = |class: &ClassId| self.index.in_classes.get(&(*class, None));
        self.environment
            .loaded
            .values()
            .filter_map(declaration)
            .any(|at| Arc::ptr_eq(&at.source, file))
    }

    fn class(&self, name: &str, class: &Type) -> Definition {
        let at = class.class().and_then(|it| self.index.in_classes.get(&(it.id, None))).cloned();
        Definition::new(name, DefinitionKind::Class, class.clone(), at)
    }

    fn global(&self, name: &str) -> Option<Definition> {
        let (kind, ty) = match self.environment.globals.get(name) {
            Some(Global::Constant(value)) => (DefinitionKind::Constant(value.clone()), value.ty()),
            Some(Global::Variable { ty, .. }) => (DefinitionKind::Variable, ty.clone()),
            None => {
                let row = builtins::get(builtins::function(Receiver::Global, name)?);
                return Some(Definition::builtin(name, row));
            }
        };
        Some(Definition::new(name, kind, ty, None))
    }
}
