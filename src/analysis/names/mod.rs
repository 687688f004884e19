//! Name resolution: finds what an identifier refers to.
//!
//! Start at `find_meaning`, which gives the lookup order: local scopes, class members, globals,
//! classes, static imports, then built-in functions. `scope.rs` manages scopes and variables,
//! `types.rs` resolves type names, and `imports.rs` and `files.rs` bring in other files.
//! `undeclared.rs` creates implicitly declared variables, and `additions.rs` handles the built-ins
//! that Jactl 2.9.2 lacks.

pub mod additions;
mod files;
mod imports;
pub mod scope;
pub mod types;
pub mod undeclared;

use self::scope::{Binding, Symbol};
use super::build::error_node;
use super::environment::Namespace;
use super::{Global, Mutability, Problem, Resolver, Role};
use crate::language::diagnostic::did_you_mean;
use crate::language::ir::{
    Access, AccessStyle, BuiltinId, Expr, ExprKind, Home, Literal, Member, Place, VariableId,
};
use crate::language::source::Span;
use crate::language::syntax::ast::Name;
use crate::language::types::{ClassId, Type};
use crate::runtime::builtins::{self, Receiver};

/// What a name refers to.
pub enum Meaning {
    Variable(Binding),
    Constant(Literal),
    /// A variable passed to `eval`, such as the `x` of `eval('x + 1', [x: 2])`. The id is that of
    /// the hidden variable that holds the map.
    EvalVariable(VariableId),
    /// An instance field or method of `this`.
    OwnMember,
    StaticMethod(ClassId, usize),
    Builtin(BuiltinId),
    Class(Type),
    /// The name could not be resolved, and an error has been reported.
    Nothing,
}

impl Resolver<'_> {
    /// Resolves a name, and reports an error if it is unknown.
    pub fn meaning(&mut self, name: &Name, span: Span, is_call: bool) -> Meaning {
        let meaning = self.find_meaning(name, span, is_call);
        meaning.or_else(|| self.addition(name, span, is_call)).unwrap_or_else(|| {
            self.create_on_read(name, span, is_call).map_or(Meaning::Nothing, Meaning::Variable)
        })
    }

    pub fn find_meaning(&mut self, name: &Name, span: Span, is_call: bool) -> Option<Meaning> {
        self.note_names_at_cursor(span);
        let is_standard = |id: &BuiltinId| !builtins::get(*id).is_added();
        self.in_scopes(name, span, is_call)
            .or_else(|| self.in_classes(name, span))
            .or_else(|| self.in_globals(name))
            .or_else(|| self.in_debugged_instance(name))
            .or_else(|| self.visible_class(name, span).map(Meaning::Class))
            .or_else(|| self.imported_static(name))
            .or_else(|| {
                builtins::function(Receiver::Global, name).filter(is_standard).map(Meaning::Builtin)
            })
            .inspect(|meaning| self.note_meaning(name, span, meaning))
    }

    fn in_scopes(&mut self, name: &Name, span: Span, is_call: bool) -> Option<Meaning> {
        let (scope, symbol) = self.find_symbol(name)?;
        Some(match symbol.clone() {
            Symbol::Variable(binding) => {
                self.note_mention(scope, binding, is_call, span);
                Meaning::Variable(binding)
            }
            Symbol::Constant(literal) => Meaning::Constant(literal),
            Symbol::EvalVariable(map) => Meaning::EvalVariable(map),
            Symbol::Unfinished => {
                self.report(Problem::SelfReference(name.clone()), span);
                Meaning::Nothing
            }
        })
    }

    /// Looks a name up among the members of the current class, then the static members of its
    /// enclosing classes.
    fn in_classes(&mut self, name: &Name, span: Span) -> Option<Meaning> {
        let class = self.context.class?;
        let mut enclosing = self.enclosing_classes().into_iter();
        let problem = match self.environment.class(class).member(name) {
            None => return enclosing.find_map(|outer| self.static_member(outer, name)),
            Some(_) if let Some(meaning) = self.static_member(class, name) => return Some(meaning),
            Some(_) if self.context.this.is_none() => Problem::NeedsInstance(name.clone()),
            Some(Member::Field(index))
                if self.context.initialising.is_some_and(|own| *index >= own) =>
            {
                Problem::LaterField(name.clone())
            }
            Some(_) => return Some(Meaning::OwnMember),
        };
        self.report(problem, span);
        Some(Meaning::Nothing)
    }

    /// Looks up a constant or static method of `class`.
    pub fn static_member(&self, class: ClassId, name: &str) -> Option<Meaning> {
        let layout = self.environment.class(class);
        match layout.member(name)? {
            Member::Constant(literal) => Some(Meaning::Constant(literal.clone())),
            Member::Method(position) if layout.methods[*position].is_static => {
                Some(Meaning::StaticMethod(class, *position))
            }
            Member::Method(_) | Member::Field(_) => None,
        }
    }

    /// Looks up `Class.name`: a constant, a static method or an inner class.
    pub fn in_class_type(&self, class: &Type, name: &str) -> Option<Meaning> {
        match class {
            Type::Temporal(kind) => {
                builtins::function(Receiver::Static(*kind), name).map(Meaning::Builtin)
            }
            _ => {
                let id = class.class()?.id;
                self.static_member(id, name)
                    .or_else(|| self.inner_class(id, name).map(Meaning::Class))
            }
        }
    }

    /// Resolves `Class.name`, and reports an error if there is no such static member.
    pub fn class_member(&mut self, class: &Type, name: &str, span: Span) -> Meaning {
        self.in_class_type(class, name).unwrap_or_else(|| {
            let layout = self.environment.class_of(class);
            let problem = if layout.is_some_and(|layout| layout.member(name).is_some()) {
                Problem::NeedsInstance(name.into())
            } else {
                let built_in = builtins::statics_of(class).map(|it| -> &str { it.name });
                let names = layout.iter().flat_map(|it| it.member_names()).chain(built_in);
                let (ty, hint) = (class.clone(), self.hint(|| did_you_mean(name, names)));
                Problem::NoMember { ty, what: "static member", name: name.into(), hint }
            };
            self.report(problem, span);
            Meaning::Nothing
        })
    }

    /// Looks up a static method of a date type. These can also be called through a value whose
    /// static type is that date type.
    pub fn date_static(&self, owner: &Type, name: &str) -> Option<Meaning> {
        self.in_class_type(owner, name).filter(|_| matches!(owner, Type::Temporal(_)))
    }

    /// A member of `this`, in code that is typed into the debugger while it is in a method.
    fn in_debugged_instance(&self, name: &Name) -> Option<Meaning> {
        let this = self.context.this.filter(|_| self.context.class.is_none())?;
        let class = self.environment.class_of(&self.program[this].ty)?;
        class.member(name)?;
        Some(self.static_member(class.id(), name).unwrap_or(Meaning::OwnMember))
    }

    fn imported_static(&self, name: &Name) -> Option<Meaning> {
        self.static_import(name).and_then(|(class, member)| self.in_class_type(&class, &member))
    }

    /// If `name` was imported by `import static`, returns its class and its original name there.
    pub fn static_import(&self, name: &Name) -> Option<(Type, Name)> {
        let Namespace { statics, wildcard_statics, .. } = self.namespace();
        statics.get(name).cloned().or_else(|| {
            let class =
                wildcard_statics.iter().find(|it| self.in_class_type(it, name).is_some())?;
            Some((class.clone(), name.clone()))
        })
    }

    fn sees_global(&self, global: &Global) -> bool {
        matches!(global, Global::Variable { mutability: Mutability::HostFunction, .. })
            || (self.context.class.is_none() && !matches!(self.role, Role::Eval { .. }))
    }

    fn in_globals(&mut self, name: &Name) -> Option<Meaning> {
        let global =
            self.environment.globals.get(name).filter(|global| self.sees_global(global))?;
        Some(match global.clone() {
            Global::Constant(literal) => Meaning::Constant(literal),
            Global::Variable { index, ty, mutability } => {
                let variable = self.add_variable(name, ty, Home::Global(index));
                Meaning::Variable(Binding::new(variable, mutability))
            }
        })
    }

    /// All declared or imported names that can be used unqualified here, for "did you mean" hints.
    pub fn visible_names(&self) -> impl Iterator<Item = &str> {
        let Namespace { statics, wildcard_statics, .. } = self.namespace();
        let scopes = self.context.scopes.iter().flat_map(|scope| scope.symbols.keys());
        let globals = self.environment.globals.iter().filter(|(_, it)| self.sees_global(it));
        let names = scopes.chain(globals.map(|(name, _)| name)).chain(statics.keys());
        let imported = wildcard_statics.iter().filter_map(|class| Some(class.class()?.id));
        let classes = self.context.class.into_iter().chain(imported);
        let members = classes.flat_map(|id| self.environment.class(id).member_names());
        names.map(|name| &**name).chain(members).chain(self.visible_class_names())
    }

    pub fn hint_for_name(&self, name: &str, is_call: bool) -> Option<String> {
        builtins::function_hint(name, is_call, self.visible_names()).or_else(|| {
            Some(match (name, self.context.class) {
                ("it", _) => {
                    "`it` exists in a closure without parameters, and under `-n` and `-p`".into()
                }
                (_, Some(_)) => {
                    "a class sees its own members, but not the script's variables and functions"
                        .into()
                }
                (_, None) => {
                    format!("declare a variable before its first use: `def {name} = …`")
                }
            })
        })
    }

    pub fn name(&mut self, name: &Name, span: Span) -> Expr {
        match &**name {
            "this" | "super" => self.receiver_keyword(name, span),
            _ => {
                let meaning = self.meaning(name, span, false);
                self.value_of(meaning, name, span)
            }
        }
    }

    /// Resolves `this` or `super`. `super` is `this` with the static type of the superclass.
    pub fn receiver_keyword(&mut self, keyword: &str, span: Span) -> Expr {
        let Some(variable) = self.context.this else {
            return self.fail(Problem::NeedsInstance(keyword.into()), span);
        };
        let this = self.read(variable, span);
        match this.ty.class().and_then(|class| class.parent.get()) {
            _ if keyword == "this" => this,
            Some(parent) => Expr { ty: Type::Instance(parent.clone()), ..this },
            None => self.fail(Problem::NoParentClass, span),
        }
    }

    pub fn value_of(&mut self, meaning: Meaning, name: &str, span: Span) -> Expr {
        match meaning {
            Meaning::Variable(binding) => self.read(binding.variable, span),
            Meaning::Constant(literal) => Expr::literal(literal, span),
            Meaning::EvalVariable(map) => {
                Expr::new(ExprKind::Read(self.eval_variable(map, name, span)), Type::Any, span)
            }
            Meaning::OwnMember => {
                let this = self.receiver_keyword("this", span);
                self.member(this, Expr::text(name, span), AccessStyle::Dot, false)
            }
            Meaning::StaticMethod(class, position) => {
                let class = self.environment.class(class);
                let name = Box::new(Expr::text(class.methods[position].name.clone(), span));
                Expr::new(ExprKind::StaticMember(class.ty(), name), Type::Function, span)
            }
            Meaning::Builtin(id) => {
                self.check_portable(builtins::get(id), 0, span);
                Expr::new(ExprKind::Builtin(id), Type::Function, span)
            }
            Meaning::Class(ty) => self.fail(Problem::ClassAsValue(ty), span),
            Meaning::Nothing => error_node(span),
        }
    }

    pub fn eval_variable(&mut self, map: VariableId, name: &str, span: Span) -> Place {
        let (target, key) = (self.read(map, span), Expr::text(name, span));
        let style = AccessStyle::Square;
        Place::Member(Box::new(Access { target, key, style, null_safe: false }))
    }
}
