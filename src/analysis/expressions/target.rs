//! Resolves assignment targets, including autovivification: `a.b.c = 1` creates the missing maps
//! along its path.

use super::access::Qualifier;
use crate::analysis::names::Meaning;
use crate::analysis::names::undeclared::InitialValue;
use crate::analysis::{Mutability, Problem, Resolver};
use crate::language::ir::{
    Access, AccessStyle, Container, Expr, ExprKind, Member, Place, VariableId,
};
use crate::language::source::Span;
use crate::language::syntax::ast::{self, ExprKind as Syntax, Name};
use crate::language::types::Type;

/// An assignable place, and its declared type.
pub type Target = (Place, Type);

impl Resolver<'_> {
    /// Resolves an assignment's target, or returns `None` after reporting an error. `start` is the
    /// initial value to use if this implicitly declares a variable.
    pub fn target(&mut self, expr: &ast::Expr, start: InitialValue) -> Option<Target> {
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

    pub fn named_target(&mut self, name: &Name, start: InitialValue, span: Span) -> Option<Target> {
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

    /// Resolves the part of a target before a `.` or `[`, so that it is autovivified if null. A
    /// variable of a class type is autovivified only if `is_deep_path`, meaning that at least two
    /// accesses follow it, as in `a.b.c = 1`.
    fn owner(&mut self, expr: &ast::Expr, style: AccessStyle, is_deep_path: bool) -> Qualifier {
        let resolved = match &expr.kind {
            Syntax::Access { target, key, style, .. } if self.class_named_by(expr).is_none() => {
                let (owner, key) = (self.owner(target, *style, true), self.expr(key));
                self.qualified(owner, key, *style, false)
            }
            _ => match self.qualifier(expr) {
                Qualifier::Value(value) if self.may_autovivify(expr, &value.ty, is_deep_path) => {
                    value
                }
                other => return other,
            },
        };
        let container = match (&resolved.ty, style) {
            (Type::Instance(class), _) => Container::Instance(class.id),
            (Type::Map, _) | (_, AccessStyle::Dot) => Container::Map,
            // For an implicitly declared map, `totals[year][month] += 1` creates maps at every
            // level, as in awk.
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

    /// Whether `syntax` is a variable or field that should be given an empty container if it is
    /// null when assigned through, as in `m.key = 1`.
    fn may_autovivify(&mut self, syntax: &ast::Expr, ty: &Type, is_deep_path: bool) -> bool {
        let Syntax::Name(name) = &syntax.kind else { return false };
        match ty {
            Type::Any | Type::List | Type::Map => {}
            Type::Instance(_) if is_deep_path || self.find_symbol(name).is_none() => {}
            _ => return false,
        }
        match self.find_meaning(name, syntax.span, false) {
            Some(Meaning::Variable(binding)) if binding.mutability == Mutability::Mutable => {
                self.undeclared.note_assignment(binding.variable, InitialValue::EmptyMap);
                // Autovivification counts as a reassignment, unless the variable starts as a
                // container. It can then be null only after another assignment, which is recorded
                // separately.
                self.program[binding.variable].is_reassigned |= !binding.starts_filled;
                true
            }
            meaning => matches!(meaning, Some(Meaning::OwnMember | Meaning::EvalVariable(_))),
        }
    }

    /// Returns two copies of a place, one to read and one to write. Its subexpressions are
    /// evaluated only once, into temporaries appended to `code`.
    pub fn read_and_write_places(
        &mut self,
        place: Place,
        span: Span,
        code: &mut Vec<Expr>,
    ) -> [Place; 2] {
        match place {
            Place::Variable(variable) => {
                self.read(variable, span);
                [(); 2].map(|()| Place::Variable(variable))
            }
            Place::Field(owner, index) => {
                let owner = self.temporary(*owner, code);
                [(); 2].map(|()| Place::Field(Box::new(self.read(owner, span)), index))
            }
            Place::Member(access) => {
                let Access { target, key, style, null_safe } = *access;
                let (target, key) = (self.temporary(target, code), self.temporary(key, code));
                [(); 2].map(|()| {
                    let (target, key) = (self.read(target, span), self.read(key, span));
                    Place::Member(Box::new(Access { target, key, style, null_safe }))
                })
            }
        }
    }
}

/// The variable at the root of an access path: the `a` of `a[b].c`.
fn root(expr: &Expr) -> Option<VariableId> {
    match expr.place_read()? {
        Place::Variable(variable) => Some(*variable),
        Place::Field(owner, _) => root(owner),
        Place::Member(access) => root(&access.target),
    }
}
