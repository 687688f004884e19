//! Resolves class declarations.
//!
//! Classes may refer to each other in any order, so they are resolved in phases. Every class first
//! gets an id, then its superclass, then its layout of fields and methods (`layout.rs`), then its
//! constants (`constants.rs`). Only then are field initialisers (`initialiser.rs`) and method
//! bodies (`method.rs`) resolved. Start at `finish_classes`, which drives the phases.

mod constants;
pub mod initialiser;
mod layout;
mod method;

use std::mem;
use std::path::Path;
use std::rc::Rc;
use std::sync::{Arc, OnceLock};

use foldhash::HashMap;

use super::environment::ClassInfo;
use super::names::types::qualified;
use super::{Context, Problem, Resolver};
use crate::language::ir::{Class, ClassBody};
use crate::language::syntax::ast::{self, Ident, StmtKind};
use crate::language::types::{ClassId, ClassName};

/// A class that has been given an id but has not yet been through all the phases of resolution.
#[derive(Clone)]
pub struct ClassDeclaration {
    pub id: ClassId,
    pub syntax: Rc<ast::Class>,
    file: usize,
    latest_phase: Phase,
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Phase {
    Identity,
    Parent,
    Layout,
    Constants,
}

impl ClassDeclaration {
    pub fn context(&self) -> Context {
        Context { file: self.file, class: Some(self.id), ..Context::default() }
    }

    pub fn fields(&self) -> impl Iterator<Item = FieldSyntax<'_>> {
        field_syntax(&self.syntax)
    }

    /// The declaration of the member `name` in this class itself, ignoring inherited members.
    pub fn own_member(&self, name: &str) -> Option<&Ident> {
        self.own_members().find(|it| *it.name == *name)
    }

    pub fn own_members(&self) -> impl Iterator<Item = &Ident> {
        let methods = self.syntax.methods().map(|method| &method.name);
        self.fields().map(|field| field.name).chain(methods)
    }
}

/// The syntax of a single field. One declaration, such as `int a, b`, can declare several.
pub struct FieldSyntax<'a> {
    pub modifiers: ast::Modifiers,
    pub ty: Option<&'a ast::TypeExpr>,
    pub name: &'a Ident,
    pub default: Option<&'a ast::Expr>,
    /// For a destructuring declaration such as `def (a, b) = pair`, the index of this field's item
    /// in the value.
    pub position: Option<usize>,
}

impl<'a> FieldSyntax<'a> {
    /// The initialiser, if this declares a `const` instead of an instance field.
    pub fn constant(&self) -> Option<&'a ast::Expr> {
        self.default.filter(|_| self.modifiers.is_const)
    }
}

fn field_syntax(class: &ast::Class) -> impl Iterator<Item = FieldSyntax<'_>> {
    class.members.iter().flat_map(|member| -> Vec<FieldSyntax> {
        match &member.kind {
            StmtKind::Variables(ast::Variables { modifiers, ty, names }) => names
                .iter()
                .map(|(name, default)| FieldSyntax {
                    modifiers: *modifiers,
                    ty: ty.as_ref(),
                    name,
                    default: default.as_ref(),
                    position: None,
                })
                .collect(),
            StmtKind::Destructure(ast::Destructure { names, value }) => (0..)
                .zip(names)
                .map(|(position, (ty, name))| FieldSyntax {
                    modifiers: ast::Modifiers::default(),
                    ty: ty.as_ref(),
                    name,
                    default: value.as_ref(),
                    position: Some(position),
                })
                .collect(),
            _ => Vec::new(),
        }
    })
}

impl Resolver<'_> {
    /// The first phase: gives ids to a class and its inner classes, and moves their members out of
    /// the AST into `unfinished_classes` for the later phases.
    pub fn declare_class(&mut self, class: &mut ast::Class, outer: Option<ClassId>) -> ClassId {
        let id = ClassId(self.environment.classes.len());
        let prefixes = match outer.map(|id| &self.environment.class(id).name) {
            Some(outer) => [outer.name.clone(), outer.full_name.clone()],
            None => [self.namespace().package.clone(), self.script_as_class()],
        };
        let [name, full_name] = prefixes.map(|prefix| qualified(&prefix, &class.name.name));
        let name = ClassName { id, name, full_name, parent: OnceLock::new() };
        let layout = Rc::new(Class::new(Arc::new(name)));
        self.environment.classes.push_back_mut(ClassInfo {
            layout,
            outer,
            inner: HashMap::default(),
        });

        let is_own = |member: &mut ast::Stmt| !matches!(member.kind, StmtKind::Class(_));
        let syntax = Rc::new(ast::Class {
            name: class.name.clone(),
            parent: class.parent.take(),
            members: class.members.extract_if(.., is_own).collect(),
            span: class.span,
        });
        let file = self.context.file;
        let declaration = ClassDeclaration { id, file, syntax, latest_phase: Phase::Identity };
        for name in declaration.own_members().chain(outer.map(|_| &class.name)) {
            self.environment.member_names.insert_mut(name.name.clone(), ());
        }
        self.unfinished_classes.push(declaration);
        for member in &mut class.members {
            let StmtKind::Class(inner) = &mut member.kind else { continue };
            let inner_id = self.declare_class(inner, Some(id));
            if self.environment.classes[id.0]
                .inner
                .insert(inner.name.name.clone(), inner_id)
                .is_some()
            {
                self.report(Problem::AlreadyDeclared(inner.name.name.clone()), inner.name.span);
            }
        }
        id
    }

    /// The prefix of a top-level class's `className()`: the package, followed by the script's file
    /// name if the class is declared in the main script.
    fn script_as_class(&self) -> String {
        let (package, file) = (&self.namespace().package, Path::new(&self.source().name));
        match file.extension().and(file.file_stem()).filter(|_| self.context.file == 0) {
            Some(stem) => qualified(package, &stem.to_string_lossy()),
            None => package.clone(),
        }
    }

    /// Runs the remaining phases on all declared classes. A nested call, from a class file that is
    /// loaded along the way, leaves the work to the outer call.
    pub fn finish_classes(&mut self) {
        if mem::replace(&mut self.is_laying_out, true) {
            return;
        }
        for phase in [Self::link_to_parent, Self::lay_out, Self::evaluate_constants] {
            // A phase can load further classes, which are appended to the list while it is being
            // walked.
            let mut next = 0;
            while let Some(id) = self.unfinished_classes.get(next).map(|class| class.id) {
                phase(self, id);
                next += 1;
            }
        }
        self.is_laying_out = false;

        let classes = mem::take(&mut self.unfinished_classes);
        self.inherit_all_constants(&classes);
        for class in &classes {
            self.note_class(class);
            let (initialisers, methods) = (self.initialisers(class), self.methods(class));
            let class = Rc::clone(self.environment.class(class.id));
            self.program.classes.push(ClassBody { class, methods, initialisers });
        }
    }

    /// Marks a class as having entered `phase`, and returns its declaration. Returns `None` if it
    /// has already entered that phase, so that each phase runs once even under recursion.
    pub fn begin_phase(&mut self, id: ClassId, phase: Phase) -> Option<ClassDeclaration> {
        let position = self.unfinished_classes.binary_search_by_key(&id.0, |it| it.id.0).ok()?;
        let class = &mut self.unfinished_classes[position];
        (class.latest_phase < phase).then(|| {
            class.latest_phase = phase;
            class.clone()
        })
    }

    pub fn layout_mut(&mut self, id: ClassId) -> &mut Class {
        Rc::make_mut(&mut self.environment.classes[id.0].layout)
    }

    /// Iterates over a class and all its direct and indirect subclasses in this compilation.
    pub fn with_subclasses(&self, id: ClassId) -> impl Iterator<Item = ClassId> {
        let mut pending = vec![id];
        std::iter::from_fn(move || {
            pending
                .pop()
                .inspect(|id| pending.extend(self.subclasses.get(id).into_iter().flatten()))
        })
    }

    pub fn parent_of(&self, id: ClassId) -> Option<ClassId> {
        self.environment.class(id).name.parent.get().map(|parent| parent.id)
    }
}
