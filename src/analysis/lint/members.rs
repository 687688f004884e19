//! Warns about a misspelt method or field in untyped code, where the resolver cannot give an error.
//!
//! A warning shows on every run, so it must never be false. There are three cases:
//!
//! | The owner's type is | A warning is given if |
//! |---|---|
//! | Certain | That type has no such member |
//! | Not certain, in a closed program | No built-in, class or string in the program has the name |
//! | Not certain, in an open program | The name is unknown, and resembles a member of the likely type |
//!
//! A program is *closed* if it shows every name that a method call can reach. It is *open* if values
//! can come from elsewhere, or if it can put a function in a map under a computed key. Data such as
//! JSON can give a map any key, but never a function, so the last two cases cover only calls.

use std::rc::Rc;
use std::sync::Arc;

use crate::analysis::shapes::{MemberUse, Shapes, UseKind};
use crate::analysis::{Resolver, Role, has_error};
use crate::language::diagnostic::{Diagnostic, Severity, did_you_mean};
use crate::language::ir::{Class, ExprKind, FunctionId};
use crate::language::types::Type;
use crate::runtime::builtins::{self, Builtin, Receiver};

/// Finding a suggestion compares every known name, so a script gets only so many of these warnings.
const MAX_WARNINGS: usize = 100;

impl Resolver<'_> {
    pub fn lint_members(&self, shapes: &Shapes) -> Vec<Diagnostic> {
        let is_closed = self.is_closed(shapes);
        let warn = |member: &MemberUse| {
            let source = &self.program[member.function].source;
            // A class file may hold code for other scripts, which have other classes.
            let is_closed = is_closed && Arc::ptr_eq(source, &self.files[0].source);
            let warning = self.missing_member(member, shapes, is_closed)?;
            Some(warning.at(source, member.span))
        };
        // The resolver has already checked the members of any other static type.
        let is_unchecked = |member: &&MemberUse| {
            member.kind != UseKind::Other && matches!(member.owner.ty, Type::Any | Type::Map)
        };
        shapes.members.iter().filter(is_unchecked).filter_map(warn).take(MAX_WARNINGS).collect()
    }

    fn is_closed(&self, shapes: &Shapes) -> bool {
        let script = &self.program[FunctionId::MAIN].body;
        let is_class_file = !self.program.classes.is_empty()
            && script.descendants().all(|it| it.is_null() || matches!(it.kind, ExprKind::Block(_)));
        // An error may have hidden the class or the key that has the name.
        let has_errors = has_error(&self.diagnostics)
            || self.files.iter().any(|it| !it.syntax_errors.is_empty());
        matches!(self.role, Role::Script | Role::Filter { .. })
            && !(is_class_file || has_errors)
            && !(shapes.has_outside_values || shapes.may_compute_method_names())
    }

    fn missing_member(
        &self,
        member: &MemberUse,
        shapes: &Shapes,
        is_closed: bool,
    ) -> Option<Diagnostic> {
        let (name, ty) = (member.name.as_str(), member.owner_shape.ty());
        let (is_call, is_certain) = (member.kind == UseKind::Call, member.owner_shape.is_certain());
        if has_builtin(ty, name) || self.declared_member(ty, name).is_some() {
            return None;
        }
        let may_be_key = shapes.literals.contains(name);
        let is_missing_from_type = is_certain
            && match ty {
                Type::Map => is_call && is_closed && !may_be_key,
                Type::Instance(class) => {
                    let has_it =
                        |it: &Rc<Class>| it.name.descends_from(class) && it.member(name).is_some();
                    is_closed && !self.environment.classes().any(has_it)
                }
                Type::TemporalFamily(_) => false,
                _ => true,
            };
        let is_missing_everywhere = is_call
            && !may_be_key
            && builtins::methods_named(name).next().is_none()
            && !self.environment.is_declared_in_a_class(name);
        if !is_missing_from_type && !is_missing_everywhere {
            return None;
        }

        let class = self.environment.class_of(ty);
        let keys = member.owner_shape.keys(usize::MAX);
        let own_names = || {
            let members = class.into_iter().flat_map(|class| class.member_names());
            members.chain(keys.iter().map(|(key, _)| key.as_str()))
        };
        if is_missing_from_type {
            let (what, hint) = (
                if is_call { "method" } else { "field" },
                builtins::method_hint(ty, name, own_names()),
            );
            return Some(warning(format!("`{ty}` has no {what} `{name}`"), hint));
        }
        let near_miss =
            || did_you_mean(name, names_of(builtins::methods_of(ty)).chain(own_names()));
        let hint = match ty {
            Type::Any | Type::Map if !is_closed => return None,
            _ if !is_closed => Some(near_miss()?),
            Type::Any => self.hint_for_any_type(name),
            _ => builtins::method_hint(ty, name, own_names())
                .or_else(|| self.hint_for_any_type(name)),
        };
        Some(warning(format!("no type has a method `{name}`"), hint))
    }

    /// Suggests a method of any type. The many methods of dates are tried last.
    fn hint_for_any_type(&self, name: &str) -> Option<String> {
        let methods = |wants_dates: bool| {
            names_of(builtins::all().filter(move |row| match row.on {
                Receiver::Global | Receiver::Static(_) => false,
                Receiver::Temporal(_) => wants_dates,
                _ => !wants_dates,
            }))
        };
        let declared = self.environment.classes().flat_map(|class| class.member_names());
        builtins::method_hint(&Type::Any, name, methods(false).chain(declared))
            .or_else(|| did_you_mean(name, methods(true)))
    }
}

fn warning(message: String, hint: Option<String>) -> Diagnostic {
    Diagnostic { severity: Severity::Warning, ..Diagnostic::error(message) }.with_hints(hint)
}

/// Whether values of a type have a built-in method. The inference does not track the width of a
/// number exactly, so any number counts as a byte, which has the methods of all numbers.
fn has_builtin(ty: &Type, name: &str) -> bool {
    let ty = if ty.is_numeric() { &Type::Byte } else { ty };
    builtins::method(ty, name).is_some()
}

fn names_of<'a>(rows: impl Iterator<Item = &'static Builtin>) -> impl Iterator<Item = &'a str> {
    rows.flat_map(|row| row.names().map(|name| -> &'a str { name }))
}
