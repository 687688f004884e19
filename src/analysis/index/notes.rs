//! Filling the index as names are resolved. A script that is only to be run has no index, and
//! each function here then returns at once.

use std::rc::Rc;

use super::{Definition, DefinitionKind, Occurrence};
use crate::analysis::classes::ClassDeclaration;
use crate::analysis::expressions::access::Qualifier;
use crate::analysis::names::Meaning;
use crate::analysis::names::scope::Symbol;
use crate::analysis::{Referent, Resolver};
use crate::language::ir::{Expr, FunctionId, VariableId};
use crate::language::source::{Location, Span};
use crate::language::syntax::ast::{self, Ident, Name};
use crate::language::types::Type;

impl Resolver<'_> {
    /// Notes that `name` is written at `span`, unless it is only implied, as `it` often is.
    /// A later note of the same place replaces an earlier one.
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

    /// Notes a name that has just been given to `symbol` in the scope at this position.
    pub fn note_declaration(&mut self, scope: usize, name: &Ident, symbol: &Symbol) {
        let Some(index) = &self.index else { return };
        let (kind, ty) = match symbol {
            Symbol::Constant(literal) => (DefinitionKind::Constant(literal.clone()), literal.ty()),
            Symbol::Variable(binding) => match self.program[binding.variable].function {
                Some(id) => {
                    (DefinitionKind::Function(self.program[id].signature.clone()), Type::Function)
                }
                None => (DefinitionKind::Variable, self.guess_variable(binding.variable).ty),
            },
            Symbol::EvalVariable(_) | Symbol::Unfinished => return,
        };
        let (position, at) = (index.locals.len(), self.place_of(&name.name, name.span));
        self.context.scopes[scope].indexed.insert(name.name.clone(), position);
        self.note(&name.name, name.span, |_| Referent::Local(position));
        let definition = Definition::new(&name.name, kind, ty, at);
        if let Some(index) = &mut self.index {
            index.locals.push(definition);
        }
    }

    /// Notes that the latest declaration is that of a parameter.
    pub fn note_parameter(&mut self, of: FunctionId) {
        if let Some(latest) = self.index.as_mut().and_then(|index| index.locals.last_mut()) {
            latest.kind = DefinitionKind::Parameter(Rc::clone(&self.program[of].signature));
        }
    }

    /// Notes the declarations of a class and of its members.
    pub fn note_class(&mut self, class: &ClassDeclaration) {
        if self.index.is_none() {
            return;
        }
        self.in_context(class.context(), |this| {
            let (ty, source) = (this.environment.class(class.id).ty(), this.source().clone());
            let members = class.own_members().map(|it| (it, Some(it.name.clone())));
            for (Ident { name, span }, member) in members.chain([(&class.syntax.name, None)]) {
                this.note(name, *span, |_| match member {
                    Some(_) => Referent::Member(ty.clone().into()),
                    None => Referent::Class(ty.clone()),
                });
                let Some(index) = &mut this.index else { return };
                index.in_classes.insert((class.id, member), Location::new(&source, *span));
            }
        });
    }

    /// Notes what a name without a dot before it has been found to mean.
    pub fn note_meaning(&mut self, name: &Name, span: Span, meaning: &Meaning) {
        if self.index.is_some()
            && let Some(at) = self.place_of(name, span)
            && let Some((name, referent)) = self.referent(name, meaning)
        {
            self.note_at(at, name, referent);
        }
    }

    /// Notes a use of a name that is known to be declared in a scope.
    pub fn note_local(&mut self, name: &Ident) {
        self.note_meaning(&name.name, name.span, &Meaning::Nothing);
    }

    /// Notes the key of `owner.key` or `owner['key']`, if it is written as a name.
    pub fn note_member(&mut self, owner: &Qualifier, key: &Expr) {
        let Some(name) = key.as_text() else { return };
        self.note(name, key.span, |this| match owner {
            Qualifier::Value(owner) => Referent::Member(this.guess(owner)),
            Qualifier::Super(owner) => Referent::Member(owner.ty.clone().into()),
            Qualifier::Class(class) => Referent::StaticMember(class.clone()),
        });
    }

    fn referent(&self, name: &Name, meaning: &Meaning) -> Option<(Name, Referent)> {
        let mut classes = self.enclosing_classes().into_iter().map(|it| self.environment.class(it));
        let referent = match (self.find_symbol(name), meaning) {
            (Some((scope, _)), _) => {
                Referent::Local(*self.context.scopes[scope].indexed.get(name)?)
            }
            (_, Meaning::Class(class)) => Referent::Class(class.clone()),
            _ if let Some(class) = classes.find(|class| class.member(name).is_some()) => {
                Referent::Member(class.ty().into())
            }
            (_, Meaning::Variable(_)) => Referent::Global,
            _ => match self.static_import(name) {
                Some((class, member)) => return Some((member, Referent::StaticMember(class))),
                None => Referent::Global,
            },
        };
        Some((name.clone(), referent))
    }

    /// If a name is being looked up at the cursor, notes every name that could stand there.
    pub fn note_names_in_view(&mut self, span: Span) {
        let is_here = |cursor: &mut usize| self.context.file == 0 && span.range().contains(cursor);
        if self.index.as_mut().and_then(|index| index.cursor.take_if(is_here)).is_none() {
            return;
        }
        let names: Vec<Name> = self.names_in_view().map(Name::from).collect();
        let in_view = names.iter().filter_map(|name| {
            let meaning = self.quietly(|this| this.find_meaning(name, Span::default(), true))?;
            Some((name.clone(), self.referent(name, &meaning)?))
        });
        let in_view = in_view.collect();
        if let Some(index) = &mut self.index {
            index.in_view = in_view;
        }
    }

    /// Notes the names in `f(width: 3)` or `new Box(width: 3)`.
    pub fn note_named_args(&mut self, args: &ast::Args, referent: impl Fn() -> Referent) {
        let ast::Args::Named(pairs) = args else { return };
        pairs.iter().for_each(|(name, _)| self.note(&name.name, name.span, |_| referent()));
    }

    pub fn note_first_value(&mut self, variable: VariableId, value: &Expr) {
        if let Some(guess) = self.index.is_some().then(|| self.guess(value))
            && let Some(index) = &mut self.index
            && (self.program[variable].ty.is_any() || self.program[variable].ty == guess.ty)
        {
            index.first_values.insert(variable, guess);
        }
    }
}
