//! What can be assigned to, and the containers that an assignment creates on the way there.

use super::access::Qualifier;
use crate::analysis::names::Meaning;
use crate::analysis::names::undeclared::Start;
use crate::analysis::{Mutability, Problem, Resolver};
use crate::language::ir::{
    Access, AccessStyle, Container, Expr, ExprKind, Member, Place, VariableId,
};
use crate::language::source::Span;
use crate::language::syntax::ast::{self, ExprKind as Syntax, Name};
use crate::language::types::Type;

/// A place that may be assigned to, and its declared type.
pub type Target = (Place, Type);

impl Resolver<'_> {
    /// `start` matters only if the target is a variable that nothing declares.
    pub fn target(&mut self, expr: &ast::Expr, start: Start) -> Option<Target> {
        match &expr.kind {
            Syntax::Name(name) => self.named_target(name, start, expr.span),
            Syntax::Access { target, key, style, .. } => {
                let (owner, key) = (self.owner(target, *style, false), self.expr(key));
                self.note_member(&owner, &key);
                match owner {
                    Qualifier::Value(owner) => self.member_target(owner, key, *style),
                    Qualifier::Super(this)
                        if key.as_text().is_some() && *style == AccessStyle::Dot =>
                    {
                        self.member_target(this, key, *style)
                    }
                    Qualifier::Super(_) => self.refuse(Problem::ComputedSuper, key.span),
                    Qualifier::Class(class) => {
                        self.refuse(Problem::StaticAssigned(class), expr.span)
                    }
                }
            }
            _ => self.refuse(
                Problem::NotAssignable("this".into(), "not a variable, field or element"),
                expr.span,
            ),
        }
    }

    fn refuse(&mut self, problem: Problem, span: Span) -> Option<Target> {
        self.report(problem, span);
        None
    }

    pub fn named_target(&mut self, name: &Name, start: Start, span: Span) -> Option<Target> {
        if matches!(&**name, "this" | "super") {
            let problem = Problem::NotAssignable(format!("`{name}`"), "not a variable");
            return self.refuse(problem, span);
        }
        let meaning = self
            .find_meaning(name, span, false)
            .or_else(|| self.create_on_assignment(name, span, start).map(Meaning::Variable));
        let why = match meaning.unwrap_or_else(|| self.meaning(name, span, false)) {
            Meaning::Variable(binding) => match binding.mutability {
                Mutability::Mutable => {
                    self.undeclared.note_assignment(binding.variable, start);
                    return Some((
                        self.written(binding.variable),
                        self.program[binding.variable].ty.clone(),
                    ));
                }
                Mutability::Final => "final",
                Mutability::Function | Mutability::HostFunction => "a function",
            },
            Meaning::EvalVariable(map) => {
                return Some((self.eval_variable(map, name, span), Type::Any));
            }
            Meaning::OwnMember => {
                let this = self.receiver_keyword("this", span);
                return self.member_target(this, Expr::text(&**name, span), AccessStyle::Dot);
            }
            Meaning::Constant(_) => "a constant",
            Meaning::StaticMethod(..) | Meaning::Builtin(_) => "a function",
            Meaning::Class(_) => "a class",
            Meaning::Nothing => return None,
        };
        self.refuse(Problem::NotAssignable(format!("`{name}`"), why), span)
    }

    fn member_target(&mut self, owner: Expr, key: Expr, style: AccessStyle) -> Option<Target> {
        let (span, name, owner_type) = (key.span, key.as_text().cloned(), owner.ty.stored());
        let is_final = |index: usize| {
            owner_type
                .class()
                .is_some_and(|class| self.environment.class(class.id).fields[index].is_final)
        };
        let why = match name.as_ref().and_then(|name| self.declared_member(&owner_type, name)) {
            Some(Member::Field(index)) if is_final(*index) => "final",
            Some(Member::Constant(_)) => "a constant",
            Some(Member::Method(_)) => "a method",
            None if owner_type == Type::String => "part of a String, and a String never changes",
            _ => return self.member_place(owner, key, style, false),
        };
        let what = name.map_or("this".to_owned(), |name| format!("`{name}`"));
        self.refuse(Problem::NotAssignable(what, why), span)
    }

    /// What stands before a `.` or `[` of a target, made on the spot if it is null. A variable of
    /// a class's type is made only if it `is_distant`, with more than one step still to go.
    fn owner(&mut self, expr: &ast::Expr, style: AccessStyle, is_distant: bool) -> Qualifier {
        let resolved = match &expr.kind {
            Syntax::Access { target, key, style, .. } if self.class_named_by(expr).is_none() => {
                let (owner, key) = (self.owner(target, *style, true), self.expr(key));
                self.qualified(owner, key, *style, false)
            }
            _ => match self.qualifier(expr) {
                Qualifier::Value(value) if self.may_be_filled(expr, &value.ty, is_distant) => value,
                other => return other,
            },
        };
        let container = match (&resolved.ty, style) {
            (Type::Instance(class), _) => Container::Instance(class.id),
            (Type::Map, _) | (_, AccessStyle::Dot) => Container::Map,
            // As in awk, `totals[year][month] += 1` makes maps all the way down.
            _ if root(&resolved).is_some_and(|it| self.undeclared.starts_as_map(it)) => {
                Container::Map
            }
            _ => Container::List,
        };
        Qualifier::Value(match resolved.kind {
            ExprKind::Read(place) => {
                Expr { kind: ExprKind::ReadOrCreate(place, container), ..resolved }
            }
            _ => resolved,
        })
    }

    /// Whether the expression is a name for which a container should be made if it holds null.
    fn may_be_filled(&mut self, syntax: &ast::Expr, ty: &Type, is_distant: bool) -> bool {
        let Syntax::Name(name) = &syntax.kind else { return false };
        match ty {
            Type::Any | Type::List | Type::Map => {}
            Type::Instance(_) if is_distant || self.find_symbol(name).is_none() => {}
            _ => return false,
        }
        match self.find_meaning(name, syntax.span, false) {
            Some(Meaning::Variable(binding)) if binding.mutability == Mutability::Mutable => {
                self.undeclared.note_assignment(binding.variable, Start::EmptyMap);
                // One that starts with a container can be null only if something else assigns to it.
                self.program[binding.variable].is_reassigned |= !binding.starts_filled;
                true
            }
            meaning => matches!(meaning, Some(Meaning::OwnMember | Meaning::EvalVariable(_))),
        }
    }

    /// Evaluates the parts of a place once, and gives it twice: to read, and to write.
    pub fn twice(&mut self, place: Place, span: Span, code: &mut Vec<Expr>) -> [Place; 2] {
        match place {
            Place::Variable(variable) => {
                self.read(variable, span);
                [(); 2].map(|()| Place::Variable(variable))
            }
            Place::Field(owner, index) => {
                let owner = self.keep(*owner, code);
                [(); 2].map(|()| Place::Field(Box::new(self.read(owner, span)), index))
            }
            Place::Member(access) => {
                let Access { target, key, style, null_safe } = *access;
                let (target, key) = (self.keep(target, code), self.keep(key, code));
                [(); 2].map(|()| {
                    let (target, key) = (self.read(target, span), self.read(key, span));
                    Place::Member(Box::new(Access { target, key, style, null_safe }))
                })
            }
        }
    }
}

/// The `a` of `a[b].c`, if that is a variable.
fn root(expr: &Expr) -> Option<VariableId> {
    match expr.place_read()? {
        Place::Variable(variable) => Some(*variable),
        Place::Field(owner, _) => root(owner),
        Place::Member(access) => root(&access.target),
    }
}
