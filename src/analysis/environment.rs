//! The compile-time state that an engine keeps between compilations: its globals, classes and
//! options.
//!
//! Each compilation works on a copy, which the engine adopts only if the script compiles. The
//! collections are persistent data structures, so a copy costs the same after 10,000 REPL entries
//! or calls of `eval` as after one.

use std::rc::Rc;

use foldhash::HashMap;
use rpds::Vector;

use crate::language::diagnostic::Diagnostic;
use crate::language::ir::{Class, Definition, FunctionId, Literal, Program, SharedMap};
use crate::language::syntax::ast::Name;
use crate::language::types::{ClassId, Type};
use crate::runtime::host::ClassPath;
use crate::runtime::records::RecordKind;
use crate::runtime::value::Overflow;

pub type WarningHandler = Rc<dyn Fn(&[Diagnostic])>;

#[derive(Clone, Default)]
pub struct Environment {
    pub class_path: ClassPath,
    /// The package of a script that has no `package` statement.
    pub package: String,
    /// Whether `--portable` is on, which makes it an error to use a built-in that Jactl 2.9.2
    /// lacks.
    pub is_portable: bool,
    pub overflow: Overflow,
    /// Whether a filter's output replaces its input files, as under `--in-place`.
    pub edits_in_place: bool,
    /// Whether the analysis leaves warnings out of its diagnostics.
    pub hides_warnings: bool,
    /// Receives a script's warnings when it is compiled, and warnings about its input as it runs.
    pub warning_handler: Option<WarningHandler>,
    /// The kind of input record that `it` holds in a `-n` or `-p` script.
    pub records: RecordKind,
    /// Whether the script being compiled will run under the debugger.
    pub is_debugged: bool,
    /// The keys that some script spells in two letter cases on one map. The rows of `fromCsv` match
    /// these exactly, so that `row.price = row.Price * 2` adds a column.
    pub case_sensitive_keys: SharedMap<Name, ()>,
    pub globals: SharedMap<Name, Global>,
    /// The number of slots in the engine's table of globals, including unnamed ones.
    pub global_count: usize,
    /// The indexes of the globals that any function compiled so far mentions.
    pub(super) used_by_functions: SharedMap<usize, ()>,
    /// Every class compiled so far, indexed by `ClassId`.
    pub(super) classes: Vector<ClassInfo>,
    /// The names of all class members and inner classes, so that most other names can be ruled out
    /// without searching a class hierarchy.
    pub(super) member_names: SharedMap<Name, ()>,
    /// The classes loaded from class files, by fully qualified name.
    pub(super) loaded: SharedMap<String, ClassId>,
    /// The classes and imports of earlier REPL entries.
    pub(super) session: Namespace,
    /// The small functions and methods of earlier REPL entries, each alone in a program.
    pub(super) small_functions: SharedMap<Definition, (Rc<Program>, FunctionId)>,
}

/// A global name, set by the host or declared in the REPL.
#[derive(Clone)]
pub enum Global {
    Variable { index: usize, ty: Type, mutability: Mutability },
    Constant(Literal),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mutability {
    Mutable,
    Final,
    /// The variable holds a function declared in a script, and cannot be assigned to.
    Function,
    /// The variable holds a function registered by the host. Unlike other globals, it is also
    /// visible in classes and in `eval`.
    HostFunction,
}

#[derive(Clone)]
pub(super) struct ClassInfo {
    pub layout: Rc<Class>,
    pub outer: Option<ClassId>,
    pub inner: HashMap<Name, ClassId>,
}

/// The classes and static members that a file can refer to by unqualified name.
#[derive(Clone, Default)]
pub(super) struct Namespace {
    pub package: String,
    pub classes: SharedMap<Name, Type>,
    pub wildcard_packages: Vec<String>,
    /// The statically imported members: maps each alias to the class and the member's original
    /// name.
    pub statics: HashMap<Name, (Type, Name)>,
    pub wildcard_statics: Vec<Type>,
    /// The source text of each `import` statement.
    pub imports: Vec<String>,
}

impl Environment {
    pub fn class(&self, id: ClassId) -> &Rc<Class> {
        &self.classes[id.0].layout
    }

    /// The class of a type's instances, unless the type is built in.
    pub fn class_of(&self, ty: &Type) -> Option<&Rc<Class>> {
        Some(self.class(ty.class()?.id))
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

    /// Declares a global variable, and returns its slot. Redeclaring a name with the same type
    /// reuses its slot, so that code compiled earlier sees the new value.
    pub fn declare_global(&mut self, name: &Name, ty: Type, mutability: Mutability) -> usize {
        let index = match self.globals.get(name) {
            Some(Global::Variable { index, ty: old, .. }) if *old == ty => *index,
            _ => self.add_nameless_global(),
        };
        self.globals.insert_mut(name.clone(), Global::Variable { index, ty, mutability });
        index
    }
}

/// Access to the state accumulated by a REPL session.
impl Environment {
    pub fn session_imports(&self) -> &[String] {
        &self.session.imports
    }

    /// Forgets the session's variables, functions and imports, keeping only the classes that it
    /// declared.
    pub fn forget_session(&mut self) {
        let is_declared =
            |(name, ty): &(&Name, &Type)| ty.class().is_some_and(|it| it.name == ***name);
        let declared = self.session.classes.iter().filter(is_declared);
        let classes = declared.map(|(name, ty)| (name.clone(), ty.clone())).collect();
        (self.session, self.globals) =
            (Namespace { classes, ..Namespace::default() }, SharedMap::default());
    }
}
