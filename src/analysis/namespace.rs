//! Finding classes and types: by name, through imports, and in files under the package roots.

use std::io;
use std::path::{Path, PathBuf};

use foldhash::HashSet;

use super::environment::Namespace;
use super::name::Meaning;
use super::{Context, Problem, Referent, Resolver, Role};
use crate::java::time::{TemporalFamily, TemporalKind};
use crate::language::diagnostic::{did_you_mean, plain_words};
use crate::language::source::{Source, Span};
use crate::language::syntax::ast::{self, BaseType, Ident, Name, StmtKind, TypeExpr, TypeKeyword};
use crate::language::types::{ClassId, Type};
use crate::runtime::builtins;
use crate::runtime::host::ClassPath;

/// The package of the date types, all of which every file sees without importing it.
const TIME_PACKAGE: &str = "jactl.time";

pub(super) fn is_class_name(name: &str) -> bool {
    name.starts_with(char::is_uppercase)
}

pub(super) fn dotted(path: &[Ident]) -> String {
    path.iter().map(|part| &*part.name).collect::<Vec<_>>().join(".")
}

pub(super) fn qualified(package: &str, name: &str) -> String {
    if package.is_empty() { name.to_owned() } else { format!("{package}.{name}") }
}

fn span_of(path: &[Ident]) -> Span {
    path.iter().map(|part| part.span).reduce(Span::to).unwrap_or_default()
}

impl Resolver<'_> {
    pub(super) fn namespace(&self) -> &Namespace {
        &self.files[self.context.file].namespace
    }

    pub(super) fn ty(&mut self, written: &TypeExpr) -> Type {
        let base = match &written.base {
            BaseType::Class(path) => self.class_at(path).unwrap_or(Type::Any),
            BaseType::Keyword(keyword) => match keyword {
                TypeKeyword::Def | TypeKeyword::Object => Type::Any,
                TypeKeyword::Boolean => Type::Boolean,
                TypeKeyword::Byte => Type::Byte,
                TypeKeyword::Int => Type::Int,
                TypeKeyword::Long => Type::Long,
                TypeKeyword::Double => Type::Double,
                TypeKeyword::Decimal => Type::Decimal,
                TypeKeyword::String => Type::String,
                TypeKeyword::List => Type::List,
                TypeKeyword::Map => Type::Map,
            },
        };
        (0..written.dimensions).fold(base, |element, _| Type::array_of(element))
    }

    /// The class that a path such as `shop.Order.Line` names, which is reported if there is none.
    pub(super) fn class_at(&mut self, path: &[Ident]) -> Option<Type> {
        let errors_before = self.diagnostics.len();
        let class = self.find_class_at(path);
        if class.is_none() && self.diagnostics.len() == errors_before {
            let name = dotted(path);
            let problem = if name.starts_with("java.") || name.starts_with("javax.") {
                Problem::JavaClass(name)
            } else {
                let keywords = [
                    "boolean", "byte", "int", "long", "double", "Decimal", "String", "List", "Map",
                ];
                Problem::UnknownClass {
                    hint: self
                        .has_time_for_hints()
                        .then(|| {
                            builtins::name_hint(&name, self.visible_class_names().chain(keywords))
                        })
                        .flatten(),
                    name,
                }
            };
            self.report(problem, span_of(path));
        }
        class
    }

    pub(super) fn find_class_at(&mut self, path: &[Ident]) -> Option<Type> {
        let (package, classes) = path.split_at(path.iter().position(|it| is_class_name(&it.name))?);
        let (first, inner) = classes.split_first()?;
        self.note_names_in_view(first.span);
        let (class, packages) = match package {
            [] => (self.visible_class(&first.name, first.span), self.visible_packages()),
            _ => (
                self.class_in_package(&dotted(package), &first.name, first.span),
                vec![dotted(package)],
            ),
        };
        let mut class = class.or_else(|| self.class_beside_script(&packages, first))?;
        self.note(&first.name, first.span, |_| Referent::Class(class.clone()));
        for name in inner {
            class = self.inner_class(class.class()?.id, &name.name)?;
            self.note(&name.name, name.span, |_| Referent::Class(class.clone()));
        }
        Some(class)
    }

    /// The current class, and then those that it is written in.
    pub(super) fn enclosing_classes(&self) -> Vec<ClassId> {
        std::iter::successors(self.context.class, |id| self.environment.classes[id.0].outer)
            .collect()
    }

    /// A class written in this one, or in one that it extends.
    pub(super) fn inner_class(&self, outer: ClassId, name: &str) -> Option<Type> {
        // This spares most names the walk up what may be a long line of ancestors.
        if !self.environment.is_declared_in_a_class(name) {
            return None;
        }
        let mut lineage = self.environment.class(outer).name.lineage();
        let inner =
            lineage.find_map(|class| self.environment.classes[class.id.0].inner.get(name))?;
        Some(self.environment.class(*inner).ty())
    }

    pub(super) fn visible_class(&mut self, name: &Name, span: Span) -> Option<Type> {
        if !is_class_name(name) {
            return None;
        }
        let inner = self.enclosing_classes().into_iter().find_map(|id| self.inner_class(id, name));
        inner.or_else(|| self.namespace().classes.get(name).cloned()).or_else(|| {
            self.visible_packages().iter().find_map(|it| self.class_in_package(it, name, span))
        })
    }

    fn visible_packages(&self) -> Vec<String> {
        let Namespace { package, whole_packages, .. } = self.namespace();
        [&[package.clone()][..], whole_packages, &[TIME_PACKAGE.into()]].concat()
    }

    /// It is tried last, so that a file called `Period.jactl` does not hide the date type.
    fn class_beside_script(&mut self, packages: &[String], class: &Ident) -> Option<Type> {
        let path = self.environment.class_path.beside_script();
        let file_in = |package: &str| path.find_class(&qualified(package, &class.name));
        let (package, file) = packages.iter().find_map(|it| Some((it, file_in(it)?)))?;
        self.load(file, package, &class.name, class.span);
        self.class_in_package(package, &class.name, class.span)
    }

    pub(super) fn visible_class_names(&self) -> impl Iterator<Item = &str> {
        let dates = TemporalKind::ALL.into_iter().map(|kind| -> &str { kind.name() });
        self.namespace().classes.keys().map(|name| &**name).chain(dates)
    }

    fn class_in_package(&mut self, package: &str, name: &str, span: Span) -> Option<Type> {
        if package == TIME_PACKAGE {
            let kind = TemporalKind::ALL.into_iter().find(|kind| kind.name() == name);
            let family = TemporalFamily::ALL.into_iter().find(|family| family.name() == name);
            return kind.map(Type::Temporal).or(family.map(Type::TemporalFamily));
        }
        let full_name = qualified(package, name);
        let own = self.namespace().classes.get(name).filter(|ty| ty.to_string() == full_name);
        if let Some(class) = own {
            return Some(class.clone());
        }
        if !self.environment.loaded.contains_key(&full_name) {
            let file = self.environment.class_path.find_class(&full_name)?;
            self.load(file, package, name, span);
        }
        self.environment.loaded.get(&full_name).map(|&id| self.environment.class(id).ty())
    }

    fn load(
        &mut self,
        (path, text): (PathBuf, io::Result<String>),
        package: &str,
        name: &str,
        span: Span,
    ) {
        let source = match text {
            Ok(text) => Source::new(&path.to_string_lossy(), &text),
            Err(error) => {
                let (path, reason) = (path.display().to_string(), plain_words(&error));
                return self.report(Problem::UnreadableFile { path, reason }, span);
            }
        };
        let (mut script, file) = (self.add_file(&source), self.files.len() - 1);
        package.clone_into(&mut self.files[file].namespace.package);
        let context = Context { file, ..Context::default() };
        self.in_context(context, |this| {
            this.check_class_file(&script, package, name);
            this.open_file(&mut script);
        });
    }

    fn check_class_file(&mut self, script: &ast::Script, package: &str, name: &str) {
        if let Some(declared) = script.package.as_ref().filter(|path| dotted(path) != package) {
            self.report(Problem::WrongPackage(package.to_owned()), span_of(declared));
        }
        let is_the_class = |statement: &&ast::Stmt| matches!(&statement.kind, StmtKind::Class(class) if *class.name.name == *name);
        let statements = &script.body.statements;
        let stray = statements.iter().find(|it| !is_the_class(it)).map(|statement| statement.span);
        if let Some(span) = stray.or(statements.is_empty().then(Span::default)) {
            self.report(Problem::WrongFileContents(name.to_owned()), span);
        }
    }

    /// Takes the classes out of the current file, and resolves them and its imports.
    pub(super) fn open_file(&mut self, script: &mut ast::Script) {
        // Files may import each other, so no class is finished until all are declared.
        let was_laying_out = std::mem::replace(&mut self.is_laying_out, true);
        let mut declared: HashSet<Name> = HashSet::default();
        for statement in &mut script.body.statements {
            if let StmtKind::Class(class) = &mut statement.kind {
                let (name, id) = (class.name.clone(), self.declare_class(class, None));
                let ty = self.environment.class(id).ty();
                if self.context.file > 0 || self.is_editing_file_of(&ty) {
                    self.environment.loaded.insert_mut(ty.to_string(), id);
                }
                if !declared.insert(name.name.clone()) {
                    self.report(Problem::AlreadyDeclared(name.name.clone()), name.span);
                }
                self.files[self.context.file].namespace.classes.insert_mut(name.name, ty);
            }
        }
        script.imports.iter().for_each(|import| self.import(import));
        self.is_laying_out = was_laying_out;
        self.finish_classes();
        if !was_laying_out {
            self.check_static_imports(&script.imports);
        }
    }

    /// Whether a tool is looking at the very file that others load this class from. They must
    /// then get this class, and not a second one of the same name.
    fn is_editing_file_of(&self, class: &Type) -> bool {
        let class_path = &self.environment.class_path;
        let leads_here = |path: &ClassPath| {
            let file = path.find_class(&class.to_string());
            file.is_some_and(|(file, _)| file == Path::new(&self.source().name))
        };
        self.index.is_some() && (leads_here(class_path) || leads_here(&class_path.beside_script()))
    }

    fn import(&mut self, import: &ast::Import) {
        let written = self.source().text[import.span.range()].to_owned();
        let Some((last, before)) = import.path.split_last() else { return };
        let alias = import.alias.as_ref().unwrap_or(last);
        let file = self.context.file;
        match (import.is_static, import.is_wildcard) {
            (false, true) if !is_class_name(&last.name) => self.import_package(&import.path),
            (false, false) => {
                let Some(class) = self.class_at(&import.path) else { return };
                self.note(&alias.name, alias.span, |_| Referent::Class(class.clone()));
                let classes = &mut self.files[file].namespace.classes;
                let replaced = classes.get(&alias.name).cloned();
                classes.insert_mut(alias.name.clone(), class.clone());
                if replaced.is_some_and(|old| old != class) && self.role != Role::Prompt {
                    self.report(Problem::AlreadyDeclared(alias.name.clone()), alias.span);
                }
            }
            (_, true) => {
                let Some(class) = self.class_at(&import.path) else { return };
                let inner = class.class().map(|it| self.environment.classes[it.id.0].inner.clone());
                for (name, id) in inner.unwrap_or_default() {
                    self.files[file]
                        .namespace
                        .classes
                        .insert_mut(name, self.environment.class(id).ty());
                }
                self.files[file].namespace.whole_statics.extend(import.is_static.then_some(class));
            }
            (true, false) => {
                let Some(class) = self.class_at(before) else { return };
                self.note(&last.name, last.span, |_| Referent::StaticMember(class.clone()));
                let member = (class, last.name.clone());
                let replaced =
                    self.files[file].namespace.statics.insert(alias.name.clone(), member);
                if replaced.is_some() && self.role != Role::Prompt {
                    self.report(Problem::AlreadyDeclared(alias.name.clone()), alias.span);
                }
            }
        }
        self.files[file].namespace.imports.push(written);
    }

    fn import_package(&mut self, path: &[Ident]) {
        let package = dotted(path);
        if package == TIME_PACKAGE || self.environment.class_path.has_package(&package) {
            self.files[self.context.file].namespace.whole_packages.push(package);
        } else if package.starts_with("java.") {
            self.report(Problem::JavaClass(package), span_of(path));
        } else {
            self.report(Problem::UnknownPackage(package), span_of(path));
        }
    }

    /// A class's members are known only once it is finished, so this comes after the imports.
    fn check_static_imports(&mut self, imports: &[ast::Import]) {
        for import in imports.iter().filter(|import| import.is_static && !import.is_wildcard) {
            if let Some((member, path)) = import.path.split_last()
                && let Some(class) = self.find_class_at(path)
            {
                self.class_member(&class, &member.name, member.span);
            }
        }
    }

    /// What `Class.name` means, which is reported if it means nothing.
    pub(super) fn class_member(&mut self, class: &Type, name: &str, span: Span) -> Meaning {
        self.in_class_type(class, name).unwrap_or_else(|| {
            let layout = class.class().map(|class| self.environment.class(class.id));
            let problem = if layout.is_some_and(|layout| layout.member(name).is_some()) {
                Problem::NeedsInstance(name.into())
            } else {
                let built_in = builtins::statics_of(class).map(|it| -> &str { it.name });
                let hint = did_you_mean(
                    name,
                    layout.iter().flat_map(|it| it.member_names()).chain(built_in),
                );
                Problem::NoMember {
                    ty: class.clone(),
                    what: "static member",
                    name: name.into(),
                    hint,
                }
            };
            self.report(problem, span);
            Meaning::Nothing
        })
    }
}
