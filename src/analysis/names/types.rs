//! Resolves type names: built-in types, date types, and classes, which may have to be loaded from a
//! file.

use crate::analysis::environment::Namespace;
use crate::analysis::{Problem, Referent, Resolver, has_error};
use crate::java::time::{TemporalFamily, TemporalKind};
use crate::language::source::Span;
use crate::language::syntax::ast::{
    BaseType, Ident, Name, TypeExpr, TypeKeyword, dotted, path_span,
};
use crate::language::syntax::is_class_name;
use crate::language::types::{ClassId, Type};
use crate::runtime::builtins;

/// The package of the date and time types, which every file imports implicitly.
pub const TIME_PACKAGE: &str = "jactl.time";

/// The built-in type names, offered as "did you mean" candidates for an unknown class.
const TYPE_KEYWORDS: [&str; 9] =
    ["boolean", "byte", "int", "long", "double", "Decimal", "String", "List", "Map"];

pub fn qualified(package: &str, name: &str) -> String {
    if package.is_empty() { name.to_owned() } else { format!("{package}.{name}") }
}

impl Resolver<'_> {
    pub fn namespace(&self) -> &Namespace {
        &self.files[self.context.file].namespace
    }

    pub fn namespace_mut(&mut self) -> &mut Namespace {
        &mut self.files[self.context.file].namespace
    }

    pub fn ty(&mut self, written: &TypeExpr) -> Type {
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

    /// Resolves a class name such as `shop.Order.Line`, and reports an error if it is unknown.
    pub fn class_at(&mut self, path: &[Ident]) -> Option<Type> {
        let reported = self.diagnostics.len();
        let class = self.find_class_at(path);
        // If loading the class's file reported an error, that is more useful than "unknown class".
        if class.is_none() && !has_error(&self.diagnostics[reported..]) {
            let name = dotted(path);
            let problem = if name.starts_with("java.") || name.starts_with("javax.") {
                Problem::JavaClass(name)
            } else {
                let names = self.visible_class_names().chain(TYPE_KEYWORDS);
                Problem::UnknownClass {
                    hint: self.hint(|| builtins::name_hint(&name, names)),
                    name,
                }
            };
            self.report(problem, path_span(path));
        }
        class
    }

    pub fn find_class_at(&mut self, path: &[Ident]) -> Option<Type> {
        let (package, classes) = path.split_at(path.iter().position(|it| is_class_name(&it.name))?);
        let (first, inner) = classes.split_first()?;
        self.note_names_at_cursor(first.span);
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

    /// The current class and its enclosing classes, innermost first.
    pub fn enclosing_classes(&self) -> Vec<ClassId> {
        std::iter::successors(self.context.class, |id| self.environment.classes[id.0].outer)
            .collect()
    }

    /// Looks up an inner class of `outer`, or of one of its superclasses.
    pub fn inner_class(&self, outer: ClassId, name: &str) -> Option<Type> {
        // Fast rejection: most names are not a member of any class, and need no walk up the
        // hierarchy.
        if !self.environment.is_declared_in_a_class(name) {
            return None;
        }
        let mut lineage = self.environment.class(outer).name.lineage();
        let inner =
            lineage.find_map(|class| self.environment.classes[class.id.0].inner.get(name))?;
        Some(self.environment.class(*inner).ty())
    }

    pub fn visible_class(&mut self, name: &Name, span: Span) -> Option<Type> {
        if !is_class_name(name) {
            return None;
        }
        let inner = self.enclosing_classes().into_iter().find_map(|id| self.inner_class(id, name));
        inner.or_else(|| self.namespace().classes.get(name).cloned()).or_else(|| {
            self.visible_packages().iter().find_map(|it| self.class_in_package(it, name, span))
        })
    }

    fn visible_packages(&self) -> Vec<String> {
        let Namespace { package, wildcard_packages, .. } = self.namespace();
        [&[package.clone()][..], wildcard_packages, &[TIME_PACKAGE.into()]].concat()
    }

    /// Loads a class from the script's own directory. This is the last place searched, so that a
    /// file named `Period.jactl` does not shadow the built-in date type.
    fn class_beside_script(&mut self, packages: &[String], class: &Ident) -> Option<Type> {
        let path = self.environment.class_path.beside_script();
        let file_in = |package: &str| path.find_class(&qualified(package, &class.name));
        let (package, file) = packages.iter().find_map(|it| Some((it, file_in(it)?)))?;
        self.load(file, package, &class.name, class.span);
        self.class_in_package(package, &class.name, class.span)
    }

    pub fn visible_class_names(&self) -> impl Iterator<Item = &str> {
        let dates = TemporalKind::ALL.into_iter().map(|kind| -> &str { kind.name() });
        self.namespace().classes.keys().map(|name| &**name).chain(dates)
    }

    fn class_in_package(&mut self, package: &str, name: &str, span: Span) -> Option<Type> {
        if package == TIME_PACKAGE {
            return time_type(name);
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
}

/// The built-in date or time type of this name.
pub fn time_type(name: &str) -> Option<Type> {
    let kind = TemporalKind::ALL.into_iter().find(|kind| kind.name() == name);
    let family = TemporalFamily::ALL.into_iter().find(|family| family.name() == name);
    kind.map(Type::Temporal).or(family.map(Type::TemporalFamily))
}
