//! Fills the index as names are resolved. A script that is only going to be run has no index, and
//! every function here then returns at once.

use std::rc::Rc;
use std::sync::Arc;

use super::{Definition, DefinitionKind, Index, Occurrence};
use crate::analysis::build::is_error_node;
use crate::analysis::classes::ClassDeclaration;
use crate::analysis::expressions::access::Qualifier;
use crate::analysis::names::Meaning;
use crate::analysis::names::scope::Symbol;
use crate::analysis::names::types::time_type;
use crate::analysis::shapes::Shapes;
use crate::analysis::{Referent, Resolver};
use crate::language::ir::{Expr, FunctionId, Program};
use crate::language::source::{Location, Source, Span};
use crate::language::syntax::ast::{self, Ident, Name};
use crate::language::types::Type;

impl Resolver<'_> {
    /// Records an occurrence of `name` at `span`, replacing any earlier record of that place. An
    /// implicit name, such as the `it` of a bare regex, is not in the text and is not recorded.
    pub fn note(&mut self, name: &str, span: Span, referent: impl FnOnce(&Self) -> Referent) {
        if self.index.is_some()
            && let Some(at) = self.place_of(name, span)
        {
            self.note_at(at, name.into(), referent(self));
        }
    }

    fn note_at(&mut self, at: Location, name: Name, referent: Referent) {
        let Some(index) = &mut self.index else { return };
        let key = (self.context.file, at.span.start());
        index.occurrences.insert(key, Occurrence { at, name, referent });
    }

    /// Where the name itself is, in a span that holds `name`, `$name` or `'name'`.
    fn place_of(&self, name: &str, span: Span) -> Option<Location> {
        let written = self.source().text.get(span.range())?;
        let bare = written.trim_start_matches(['$', '\'', '"']);
        let start = span.end() - bare.len();
        (bare.trim_end_matches(['\'', '"']) == name)
            .then(|| Location::new(self.source(), Span::new(start, start + name.len())))
    }

    /// Records the declaration of `symbol`. `scope` is its depth in the stack of scopes.
    pub fn note_declaration(&mut self, scope: usize, name: &Ident, symbol: &Symbol) {
        let Some(index) = &self.index else { return };
        let (kind, ty) = match symbol {
            Symbol::Constant(literal) => (DefinitionKind::Constant(literal.clone()), literal.ty()),
            Symbol::Variable(binding) => match self.program[binding.variable].function {
                Some(id) => {
                    (DefinitionKind::Function(self.program[id].signature.clone()), Type::Function)
                }
                None => (DefinitionKind::Variable, self.program[binding.variable].ty.clone()),
            },
            Symbol::EvalVariable(_) | Symbol::Unfinished => return,
        };
        let (position, at) = (index.locals.len(), self.place_of(&name.name, name.span));
        self.context.scopes[scope].indexed.insert(name.name.clone(), position);
        self.note(&name.name, name.span, |_| Referent::Local(position));
        let definition = Definition::new(&name.name, kind, ty, at);
        if let Some(index) = &mut self.index {
            index.locals.push(definition);
            if let Symbol::Variable(binding) = symbol {
                index.variables.push((position, binding.variable));
            }
        }
    }

    /// Marks the latest declaration as a parameter of this function.
    pub fn note_parameter(&mut self, of: FunctionId) {
        if let Some(latest) = self.index.as_mut().and_then(|index| index.locals.last_mut()) {
            latest.kind = DefinitionKind::Parameter(Rc::clone(&self.program[of].signature));
        }
    }

    /// Records the declarations of a class and of its members.
    pub fn note_class(&mut self, class: &ClassDeclaration) {
        if self.index.is_none() {
            return;
        }
        self.in_context(class.context(), |this| {
            let (ty, source) = (this.environment.class(class.id).ty(), this.source().clone());
            let members = class.own_members().map(|it| (it, Some(it.name.clone())));
            for (Ident { name, span }, member) in members.chain([(&class.syntax.name, None)]) {
                this.note(name, *span, |_| match member {
                    Some(_) => Referent::Member((&ty).into()),
                    None => Referent::Class(ty.clone()),
                });
                let Some(index) = &mut this.index else { return };
                index.in_classes.insert((class.id, member), Location::new(&source, *span));
            }
        });
    }

    /// Records what an unqualified name has been resolved to.
    pub fn note_meaning(&mut self, name: &Name, span: Span, meaning: &Meaning) {
        if self.index.is_some()
            && let Some(at) = self.place_of(name, span)
            && let Some((name, referent)) = self.referent(name, meaning)
        {
            self.note_at(at, name, referent);
        }
    }

    /// Records a use of a name that is declared in an enclosing scope.
    pub fn note_local(&mut self, name: &Ident) {
        self.note_meaning(&name.name, name.span, &Meaning::Nothing);
    }

    /// Records the key of `owner.key` or `owner['key']`, if it is a literal. The owner has its
    /// static type until [`Index::add_shapes`] refines it.
    pub fn note_member(&mut self, owner: &Qualifier, key: &Expr) {
        let Some((name, at)) = self.index.as_ref().and_then(|_| self.member_name(key)) else {
            return;
        };
        if let (Qualifier::Value(owner), Some(index)) = (owner, &mut self.index) {
            let key = (self.context.file, at.span.start());
            index.members_of_variables.extend(owner.as_variable().map(|it| (key, it)));
        }
        let referent = match owner {
            Qualifier::Value(owner) | Qualifier::Super(owner) => {
                Referent::Member((&owner.ty).into())
            }
            Qualifier::Class(class) => Referent::StaticMember(class.clone()),
        };
        self.note_at(at, name, referent);
    }

    /// The name in a key, and its place. The unfinished `owner.` has an empty name just after the
    /// dot, so that completion can find the owner.
    fn member_name(&self, key: &Expr) -> Option<(Name, Location)> {
        if let Some(name) = key.as_text() {
            return Some((name.as_str().into(), self.place_of(name, key.span)?));
        }
        let before = self.source().text.get(..key.span.start())?.trim_end();
        let at = Location::new(self.source(), Span::new(before.len(), before.len()));
        (before.ends_with('.') && key.contains(&is_error_node)).then(|| ("".into(), at))
    }

    fn referent(&self, name: &Name, meaning: &Meaning) -> Option<(Name, Referent)> {
        let mut classes = self.enclosing_classes().into_iter().map(|it| self.environment.class(it));
        let referent = match (self.find_symbol(name), meaning) {
            (Some((scope, _)), _) => {
                Referent::Local(*self.context.scopes[scope].indexed.get(name)?)
            }
            (_, Meaning::Class(class)) => Referent::Class(class.clone()),
            _ if let Some(class) = classes.find(|class| class.member(name).is_some()) => {
                Referent::Member((&class.ty()).into())
            }
            (_, Meaning::Variable(_)) => Referent::Global,
            _ => match self.static_import(name) {
                Some((class, member)) => return Some((member, Referent::StaticMember(class))),
                None => Referent::Global,
            },
        };
        Some((name.clone(), referent))
    }

    /// If the name at `span` is the one being completed, records every name that is in scope. This
    /// changes nothing else, so the same analysis can also give the diagnostics.
    pub fn note_names_at_cursor(&mut self, span: Span) {
        let is_here = |cursor: &mut usize| self.context.file == 0 && span.range().contains(cursor);
        if self.index.as_mut().and_then(|index| index.cursor.take_if(is_here)).is_none() {
            return;
        }
        let names_at_cursor = self.visible_names().map(Name::from).filter_map(|name| {
            let class = self.namespace().classes.get(&name).cloned().or_else(|| time_type(&name));
            let referent = self.referent(&name, &class.map_or(Meaning::Nothing, Meaning::Class))?;
            Some((name, referent))
        });
        let names_at_cursor = names_at_cursor.collect();
        if let Some(index) = &mut self.index {
            index.names_at_cursor = names_at_cursor;
        }
    }

    /// Records the names in `f(width: 3)` or `new Box(width: 3)`.
    pub fn note_named_args(&mut self, args: &ast::Args, referent: impl Fn() -> Referent) {
        let ast::Args::Named(pairs) = args else { return };
        pairs.iter().for_each(|(name, _)| self.note(&name.name, name.span, |_| referent()));
    }
}

impl Index {
    /// Gives inferred types to the untyped variables and to the owners of members. `files` are the
    /// script and its class files, by number.
    pub fn add_shapes(&mut self, shapes: &Shapes, program: &Program, files: &[&Arc<Source>]) {
        for &(position, variable) in &self.variables {
            let ty = &mut self.locals[position].ty;
            if let Some(shape) = shapes.of_variable(program, variable).filter(|_| ty.is_any()) {
                *ty = shape.ty().clone();
            }
        }

        // The resolver drops an expression with an error, such as a call that still lacks an
        // argument, so `shapes` never sees its members. A variable's shape is known all the same.
        let of_variables = self.members_of_variables.iter().filter_map(|&((file, start), it)| {
            Some((file, start..start + 1, shapes.of_variable(program, it)?))
        });
        let of_any_owner = shapes.members.iter().filter_map(|member| {
            let file =
                files.iter().position(|it| Arc::ptr_eq(it, &program[member.function].source))?;
            Some((file, member.span.range(), &member.owner_shape))
        });
        for (file, span, shape) in of_variables.chain(of_any_owner) {
            if let Some((_, name)) =
                self.occurrences.range_mut((file, span.start)..(file, span.end)).next()
                && let Referent::Member(owner) = &mut name.referent
                && !owner.is_certain()
            {
                *owner = shape.clone();
            }
        }
    }
}
