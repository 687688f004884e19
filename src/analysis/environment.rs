//! What an engine remembers from one compilation to the next.
//!
//! Each compilation works on a copy, which the engine keeps only if the script is sound. The
//! collections here are persistent: a copy shares all but what changes, so it takes no longer to
//! make after 10,000 entries at the prompt, or calls of `eval`, than after one.

use std::rc::Rc;

use foldhash::HashMap;
use rpds::Vector;

use crate::language::diagnostic::Diagnostic;
use crate::language::ir::{Class, Literal, SharedMap};
use crate::language::syntax::ast::Name;
use crate::language::types::{ClassId, Type};
use crate::runtime::host::ClassPath;
use crate::runtime::records::RecordKind;
use crate::runtime::value::Overflow;

pub type WarningHandler = Rc<dyn Fn(&[Diagnostic])>;

#[derive(Clone, Default)]
pub struct Environment {
    pub class_path: ClassPath,
    /// The package of a script that declares none.
    pub package: String,
    /// Whether the use of one of our additions to the library is an error.
    pub is_portable: bool,
    pub overflow: Overflow,
    /// Whether a filter's output replaces its input files, as under `--in-place`.
    pub edits_in_place: bool,
    /// Whether the analysis leaves warnings out of its diagnostics.
    pub hides_warnings: bool,
    /// Receives a script's warnings when it is compiled, and warnings about its input as it runs.
    pub warning_handler: Option<WarningHandler>,
    /// What `it` is in a filter.
    pub records: RecordKind,
    /// Whether the script being compiled will run under the debugger.
    pub is_debugged: bool,
    pub globals: SharedMap<Name, Global>,
    /// The size of the engine's table of variables, which also has nameless entries.
    pub global_count: usize,
    /// Every class, by id.
    pub(super) classes: Vector<ClassInfo>,
    /// The name of every member of any class, and of every class inside another.
    pub(super) member_names: SharedMap<Name, ()>,
    /// The classes that came from files, by full name.
    pub(super) loaded: SharedMap<String, ClassId>,
    /// The classes and imports of the entries so far at the prompt.
    pub(super) session: Namespace,
}

/// What a name means that the engine holds: one set by the host, or declared at the prompt.
#[derive(Clone)]
pub enum Global {
    Variable { index: usize, ty: Type, mutability: Mutability },
    Constant(Literal),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mutability {
    Mutable,
    Final,
    /// It names a function that a script declared.
    Function,
    /// It names a function that the host registered, which classes and `eval` see too.
    HostFunction,
}

#[derive(Clone)]
pub(super) struct ClassInfo {
    pub layout: Rc<Class>,
    pub outer: Option<ClassId>,
    pub inner: HashMap<Name, ClassId>,
}

/// The classes and static members that a file can name without a path.
#[derive(Clone, Default)]
pub(super) struct Namespace {
    pub package: String,
    pub classes: SharedMap<Name, Type>,
    pub whole_packages: Vec<String>,
    /// By alias: the class and the member's own name.
    pub statics: HashMap<Name, (Type, Name)>,
    pub whole_statics: Vec<Type>,
    /// The `import` statements as they were written.
    pub imports: Vec<String>,
}

impl Environment {
    pub fn class(&self, id: ClassId) -> &Rc<Class> {
        &self.classes[id.0].layout
    }

    pub fn class_count(&self) -> usize {
        self.classes.len()
    }

    pub fn classes(&self) -> impl Iterator<Item = &Rc<Class>> {
        self.classes.iter().map(|class| &class.layout)
    }

    pub fn is_declared_in_a_class(&self, name: &str) -> bool {
        self.member_names.contains_key(name)
    }

    pub fn add_nameless_global(&mut self) -> usize {
        self.global_count += 1;
        self.global_count - 1
    }

    /// Gives a name to a variable of the engine, and gives its position. A name that is declared
    /// again with its old type keeps its position, so that earlier code sees the new value.
    pub fn declare_global(&mut self, name: &Name, ty: Type, mutability: Mutability) -> usize {
        let index = match self.globals.get(name) {
            Some(Global::Variable { index, ty: old, .. }) if *old == ty => *index,
            _ => self.add_nameless_global(),
        };
        self.globals.insert_mut(name.clone(), Global::Variable { index, ty, mutability });
        index
    }
}

/// What the prompt needs to know of the entries so far.
impl Environment {
    pub fn session_imports(&self) -> &[String] {
        &self.session.imports
    }

    /// Keeps only the classes that they declared themselves.
    pub fn forget_session(&mut self) {
        let is_declared =
            |(name, ty): &(&Name, &Type)| ty.class().is_some_and(|it| it.name == ***name);
        let declared = self.session.classes.iter().filter(is_declared);
        let classes = declared.map(|(name, ty)| (name.clone(), ty.clone())).collect();
        (self.session, self.globals) =
            (Namespace { classes, ..Namespace::default() }, SharedMap::default());
    }
}
