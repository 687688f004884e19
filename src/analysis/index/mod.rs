//! The index of a script's names, and the questions that tools ask of it.
//!
//! The resolver notes each place where a name is written, with a [`Referent`]: just enough to find
//! the definition later. It cannot look that up at once, since in `def p = new P(); class P {…}`
//! it meets the use first.

mod guess;
mod notes;

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use foldhash::HashMap;

use super::environment::{Environment, Global};
use crate::language::diagnostic::Diagnostic;
use crate::language::ir::{Literal, Member, VariableId};
use crate::language::source::{Location, Source};
use crate::language::syntax::ast::Name;
use crate::language::types::{ClassId, Signature, Type};
use crate::runtime::builtins::{self, Builtin, Receiver};
use crate::runtime::value::Value;

/// All that can be known of a script without running it, however many mistakes it has.
pub struct Analysis {
    pub diagnostics: Vec<Diagnostic>,
    /// What the engine knew before, with the script's own classes.
    pub environment: Environment,
    pub(super) index: Index,
}

#[derive(Default)]
pub(super) struct Index {
    /// By the number of the file, and then the position in it. The script's own file is 0.
    pub occurrences: BTreeMap<(usize, usize), Occurrence>,
    pub locals: Vec<Definition>,
    /// Where each member of a class is declared, and under `None` the class itself.
    pub in_classes: HashMap<(ClassId, Option<Name>), Location>,
    pub first_values: HashMap<VariableId, Guess>,
    /// The position of a name that is being completed, until the resolver gets there.
    pub cursor: Option<usize>,
    /// Each name that could stand at the cursor, with what it means as an [`Occurrence`] says it.
    pub in_view: Vec<(Name, (Name, Referent))>,
}

/// A place where a name is written: its declaration, or a use of it.
pub struct Occurrence {
    pub at: Location,
    /// The name that is meant, which differs from the text where an import gives an alias.
    pub name: Name,
    pub referent: Referent,
}

pub enum Referent {
    /// A variable, constant or function, by its position among the index's locals.
    Local(usize),
    /// A variable of the engine, or a built-in function.
    Global,
    Class(Type),
    /// What follows the dot in `order.total`, or `total` alone inside the class.
    Member(Guess),
    /// What follows the dot in `Order.create`.
    StaticMember(Type),
    /// The `width` of `draw(width: 3)`, with the signature of the function if that is known.
    Argument(Option<Rc<Signature>>),
}

/// What an expression probably gives. After `def words = 'a b'` the static type of `words` is
/// only `def`, but it is surely the methods of a String that its author wants to be offered.
#[derive(Clone)]
pub struct Guess {
    pub ty: Type,
    /// Known for a literal, and for a variable at the prompt.
    pub value: Option<Value>,
}

impl Guess {
    pub fn of_value(value: Value) -> Option<Self> {
        (!value.is_null() && !value.is_absent())
            .then(|| Self { ty: value.ty(), value: Some(value) })
    }
}

impl From<Type> for Guess {
    fn from(ty: Type) -> Self {
        Self { ty, value: None }
    }
}

/// What a name stands for.
#[derive(Clone)]
pub struct Definition {
    pub name: Name,
    pub kind: DefinitionKind,
    /// The declared type, or for `def` the guessed one.
    pub ty: Type,
    /// Where the name is declared, unless it is built in, implicit, or from an earlier script.
    pub at: Option<Location>,
    /// The same, except that for an override it is where the first ancestor declares the method.
    /// Two definitions with one origin must keep one name.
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
    /// Those of the script, and then those of each class file that it loads, in order.
    pub fn occurrences(&self) -> impl Iterator<Item = &Occurrence> {
        self.index.occurrences.values()
    }

    /// The name in the script's own text that this position is in, or at either end of.
    pub fn occurrence_at(&self, offset: usize) -> Option<&Occurrence> {
        let (_, before) = self.index.occurrences.range(..=(0, offset)).next_back()?;
        (offset <= before.at.span.end()).then_some(before)
    }

    pub fn definition(&self, occurrence: &Occurrence) -> Option<Definition> {
        self.look_up(&occurrence.name, &occurrence.referent)
    }

    /// All that has been declared or imported, and could be named at the cursor without a dot.
    pub fn in_view(&self) -> impl Iterator<Item = Definition> {
        self.index.in_view.iter().filter_map(|(written, (name, referent))| {
            Some(Definition { name: written.clone(), ..self.look_up(name, referent)? })
        })
    }

    fn look_up(&self, name: &Name, referent: &Referent) -> Option<Definition> {
        match referent {
            Referent::Local(position) => Some(self.index.locals[*position].clone()),
            Referent::Global => self.global(name),
            Referent::Class(class) => Some(self.class(name, class)),
            Referent::Member(Guess { ty, .. }) => self.member(ty, name).or_else(|| {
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
