//! Resolves `import` statements: of a class, a package, or static members.

use super::types::TIME_PACKAGE;
use crate::analysis::{Problem, Referent, Resolver, Role};
use crate::language::syntax::ast::{self, Ident, dotted, path_span};
use crate::language::syntax::is_class_name;

impl Resolver<'_> {
    pub fn import(&mut self, import: &ast::Import) {
        let written = self.source().text[import.span.range()].to_owned();
        let Some((last, before)) = import.path.split_last() else { return };
        let alias = import.alias.as_ref().unwrap_or(last);
        match (import.is_static, import.is_wildcard) {
            (false, true) if !is_class_name(&last.name) => self.import_package(&import.path),
            (false, false) => {
                let Some(class) = self.class_at(&import.path) else { return };
                self.note(&alias.name, alias.span, |_| Referent::Class(class.clone()));
                let classes = &mut self.namespace_mut().classes;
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
                    let ty = self.environment.class(id).ty();
                    self.namespace_mut().classes.insert_mut(name, ty);
                }
                self.namespace_mut().wildcard_statics.extend(import.is_static.then_some(class));
            }
            (true, false) => {
                let Some(class) = self.class_at(before) else { return };
                self.note(&last.name, last.span, |_| Referent::StaticMember(class.clone()));
                let member = (class, last.name.clone());
                let replaced = self.namespace_mut().statics.insert(alias.name.clone(), member);
                if replaced.is_some() && self.role != Role::Prompt {
                    self.report(Problem::AlreadyDeclared(alias.name.clone()), alias.span);
                }
            }
        }
        self.namespace_mut().imports.push(written);
    }

    fn import_package(&mut self, path: &[Ident]) {
        let package = dotted(path);
        if package == TIME_PACKAGE || self.environment.class_path.has_package(&package) {
            self.namespace_mut().wildcard_packages.push(package);
        } else if package.starts_with("java.") {
            self.report(Problem::JavaClass(package), path_span(path));
        } else {
            self.report(Problem::UnknownPackage(package), path_span(path));
        }
    }

    /// Checks that each statically imported member exists. This is separate from `import` because a
    /// class's members are not known until its layout is finished.
    pub fn check_static_imports(&mut self, imports: &[ast::Import]) {
        for import in imports.iter().filter(|import| import.is_static && !import.is_wildcard) {
            if let Some((member, path)) = import.path.split_last()
                && let Some(class) = self.find_class_at(path)
            {
                self.class_member(&class, &member.name, member.span);
            }
        }
    }
}
