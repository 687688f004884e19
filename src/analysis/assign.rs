//! Assignment in all its forms, and the containers that it creates on the way to its target.

use super::access::{Qualifier, literal_name};
use super::name::Meaning;
use super::operator::operands;
use super::scope::{Symbol, assignment};
use super::stmt::Want;
use super::undeclared::Start;
use super::{Mutability, Problem, Resolver};
use crate::language::ir::{
    Access, AccessStyle, Container, Expr, ExprKind, Literal, Member, Place, Update, UpdateForm,
    VariableId,
};
use crate::language::source::Span;
use crate::language::syntax::ast::{self, AssignOp, ExprKind as Syntax, Name};
use crate::language::syntax::operator::{BinaryOp, UnaryOp};
use crate::language::types::{Conversion, Type, binary_result};

/// A place that may be assigned to, and its declared type.
pub(super) type Target = (Place, Type);

impl Resolver<'_> {
    pub(super) fn assign(
        &mut self,
        target: &ast::Expr,
        op: AssignOp,
        span: Span,
        value: &ast::Expr,
        want: Want,
    ) -> Expr {
        let is_flag = matches!(&target.kind, Syntax::Name(name) if self.is_boolean_variable(name));
        let value = if is_flag { self.condition(value) } else { self.expr(value) };
        self.assign_value(target, op, value, span, want)
    }

    fn is_boolean_variable(&self, name: &str) -> bool {
        matches!(self.find_symbol(name), Some((_, Symbol::Variable(it))) if self.program[it.variable].ty == Type::Boolean)
    }

    fn assign_value(
        &mut self,
        target: &ast::Expr,
        op: AssignOp,
        value: Expr,
        span: Span,
        want: Want,
    ) -> Expr {
        if let Syntax::Parenthesized(targets) = &target.kind {
            let mut code: Vec<Expr> = Vec::new();
            let parts = self.unpack(value, targets.len(), &mut code);
            for (position, (target, part)) in targets.iter().zip(parts).enumerate() {
                let want = if position + 1 == targets.len() { want } else { Want::Nothing };
                code.push(self.assign_value(target, op, part, span, want));
            }
            return Expr::block(Vec::new(), code, span);
        }
        let start = match op {
            AssignOp::Compound(op) => Start::of_update(op, &value.ty),
            AssignOp::Plain | AssignOp::UnlessNull => Start::Null,
        };
        let Some(target) = self.target(target, start) else { return Self::stand_in(span) };
        match op {
            AssignOp::Plain => self.store(target, value, span, want),
            AssignOp::UnlessNull => self.store_unless_null(target, value, span),
            AssignOp::Compound(op) => self.update(target, op, value, UpdateForm::Compound, span),
        }
    }

    /// The first `count` items of a value, each ready to be read once `code` has run.
    pub(super) fn unpack(&mut self, whole: Expr, count: usize, code: &mut Vec<Expr>) -> Vec<Expr> {
        let span = whole.span;
        if let ExprKind::List(items) = whole.kind {
            let kept: Vec<_> =
                items.into_iter().map(|item| (item.span, self.keep(item, code))).collect();
            let parts = (0..count).map(|index| match kept.get(index) {
                Some(&(span, item)) => self.read(item, span),
                None => Expr::null(span),
            });
            return parts.collect();
        }
        let whole = self.keep(whole, code);
        let part = |index: usize| {
            let (whole, index) =
                (self.read(whole, span), Expr::literal(Literal::Int(index as i32), span));
            self.member(whole, index, AccessStyle::Square, false)
        };
        (0..count).map(part).collect()
    }

    /// An assignment is worth the value as it was before any cast to the type of the place.
    pub(super) fn store(
        &mut self,
        (place, ty): Target,
        value: Expr,
        span: Span,
        want: Want,
    ) -> Expr {
        let is_same_instance = value.ty.class().is_some() && ty.class().is_some();
        if want == Want::Nothing || is_same_instance || value.ty.is_subtype_of(&ty) {
            return assignment(place, self.assigned(value, &ty), span);
        }
        let (mut code, value_span) = (Vec::new(), value.span);
        let kept = self.keep(value, &mut code);
        let value = self.read(kept, value_span);
        code.push(assignment(place, self.cast(value, &ty), span));
        Self::after(code, self.read(kept, span))
    }

    /// `target ?= value`
    fn store_unless_null(&mut self, target: Target, value: Expr, span: Span) -> Expr {
        if !Conversion::Cast.is_possible(&value.ty, &target.1) {
            return self.fail(Problem::CannotConvert { from: value.ty, to: target.1 }, span);
        }
        let mut code: Vec<Expr> = Vec::new();
        let kept = self.keep(Self::null_safe(value), &mut code);
        let (test, value) = (Self::is_not_null(self.read(kept, span)), self.read(kept, span));
        let arm = (test, self.store(target, value, span, Want::Nothing));
        code.push(Expr::new(ExprKind::If(vec![arm], Box::new(Expr::null(span))), Type::Any, span));
        Self::after(code, self.read(kept, span))
    }

    fn update(
        &mut self,
        (place, place_type): Target,
        op: BinaryOp,
        operand: Expr,
        form: UpdateForm,
        span: Span,
    ) -> Expr {
        self.lint_shift(op, &place_type, &operand, span);
        let result = binary_result(op, &place_type, &operand.ty);
        let ty = match (form, result) {
            (UpdateForm::Compound, Some(ty)) => ty,
            (UpdateForm::Compound, None) => {
                return self.fail(operands(op.symbol(), &place_type, &operand.ty), span);
            }
            _ if place_type.is_any() || place_type.is_numeric() => place_type.clone(),
            _ => {
                return self.fail(
                    Problem::Operand { symbol: op.symbol().repeat(2), operand: place_type },
                    span,
                );
            }
        };
        let update = Update { place, place_type, op, operand, form };
        Expr::new(ExprKind::Update(Box::new(update)), ty, span)
    }

    /// `++` or `--`. On something that is not a place it stores nothing, but still has a value.
    pub(super) fn step(
        &mut self,
        op: BinaryOp,
        is_prefix: bool,
        operand: &ast::Expr,
        span: Span,
    ) -> Expr {
        match &operand.kind {
            Syntax::Name(_) | Syntax::Access { .. } => {
                let Some(target) = self.target(operand, Start::Zero) else {
                    return Self::stand_in(span);
                };
                let form = if is_prefix { UpdateForm::Prefix } else { UpdateForm::Postfix };
                self.update(target, op, Expr::literal(Literal::Int(1), span), form, span)
            }
            Syntax::Parenthesized(items) if items.len() == 1 => {
                self.step(op, is_prefix, &items[0], span)
            }
            _ => match self.unary(UnaryOp::Plus, operand, span) {
                number if number.as_literal().is_some() => {
                    self.fail(Problem::NotAssignable("this".into(), "a constant"), operand.span)
                }
                number if is_prefix => self.binary(
                    op,
                    Box::new(number),
                    Box::new(Expr::literal(Literal::Byte(1), span)),
                    span,
                ),
                number => number,
            },
        }
    }

    /// `start` matters only if the target is a variable that nothing declares.
    pub(super) fn target(&mut self, expr: &ast::Expr, start: Start) -> Option<Target> {
        match &expr.kind {
            Syntax::Name(name) => self.named_target(name, start, expr.span),
            Syntax::Access { target, key, style, .. } => {
                let (owner, key) = (self.owner(target, *style, false), self.expr(key));
                self.note_member(&owner, &key);
                match owner {
                    Qualifier::Value(owner) => self.member_target(owner, key, *style),
                    Qualifier::Super(this)
                        if literal_name(&key).is_some() && *style == AccessStyle::Dot =>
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

    pub(super) fn named_target(&mut self, name: &Name, start: Start, span: Span) -> Option<Target> {
        let mut meaning = match &**name {
            "this" | "super" => {
                return self
                    .refuse(Problem::NotAssignable(format!("`{name}`"), "not a variable"), span);
            }
            _ => self.find_meaning(name, span, false),
        };
        if meaning.is_none() {
            meaning = self.create_on_assignment(name, span, start).map(Meaning::Variable);
        }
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
                let (this, key) =
                    (self.receiver_keyword("this", span), Literal::String((**name).into()));
                return self.member_target(this, Expr::literal(key, span), AccessStyle::Dot);
            }
            Meaning::Constant(_) => "a constant",
            Meaning::StaticMethod(..) | Meaning::Builtin(_) => "a function",
            Meaning::Class(_) => "a class",
            Meaning::Nothing => return None,
        };
        self.refuse(Problem::NotAssignable(format!("`{name}`"), why), span)
    }

    fn member_target(&mut self, owner: Expr, key: Expr, style: AccessStyle) -> Option<Target> {
        let (span, name, owner_type) = (key.span, literal_name(&key), owner.ty.stored());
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
                self.program.variables[binding.variable.0].is_reassigned |= !binding.starts_filled;
                true
            }
            meaning => matches!(meaning, Some(Meaning::OwnMember | Meaning::EvalVariable(_))),
        }
    }

    /// Evaluates the parts of a place once, and gives it twice: to read, and to write.
    pub(super) fn twice(&mut self, place: Place, span: Span, code: &mut Vec<Expr>) -> [Place; 2] {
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
    match &expr.kind {
        ExprKind::Read(place) | ExprKind::ReadOrCreate(place, _) => match place {
            Place::Variable(variable) => Some(*variable),
            Place::Field(owner, _) => root(owner),
            Place::Member(access) => root(&access.target),
        },
        _ => None,
    }
}
