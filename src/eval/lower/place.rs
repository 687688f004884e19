//! Reading and writing variables, fields and elements.

use super::Lowerer;
use crate::eval::frame::Storage;
use crate::eval::members::MemberName;
use crate::eval::node::{Operand, Slot};
use crate::eval::nodes::assign::{Assign, Declare, ReadOrCreate, Update};
use crate::eval::nodes::build::StaticFunctionValue;
use crate::eval::nodes::member::{Field, Index, IndexVariable, Member, Property};
use crate::eval::nodes::operator::Add;
use crate::ir::{
    self, Access, AccessStyle, Container, Expr, ExprKind, Home, Literal, Place, VariableId,
};
use crate::source::Span;
use crate::syntax::operator::BinaryOp;
use crate::value::Value;

/// Builds a node that is generic over its place, for whichever kind this one is.
macro_rules! for_place {
    ($self:ident, $place:expr, $span:expr, |$lowered:ident| $node:expr) => {
        match $place {
            Place::Variable(variable) => match $self.storage(*variable) {
                Storage::Slot(slot) => {
                    let $lowered = Slot(slot);
                    Operand::of($node)
                }
                $lowered => Operand::of($node),
            },
            Place::Field(owner, index) => {
                let $lowered = $self.field(owner, *index, $span);
                Operand::of($node)
            }
            Place::Member(access) => {
                let $lowered = $self.member(access, $span);
                Operand::of($node)
            }
        }
    };
}

impl Lowerer<'_> {
    pub(super) fn variable(&mut self, variable: VariableId) -> Operand {
        match self.plan.static_position(variable, self.program) {
            Some(position) => Operand::of(StaticFunctionValue(position)),
            None => self.storage(variable).into(),
        }
    }

    pub(super) fn field(&mut self, owner: &Expr, index: usize, span: Span) -> Field {
        let class = owner.ty.class().map(|class| self.environment.class(class.id));
        let name = class.map_or_else(|| "".into(), |class| class.fields[index].name.clone());
        Field { owner: self.expr(owner), index, name, span }
    }

    fn member(&mut self, access: &Access, span: Span) -> Member {
        let Access { target, key, style, null_safe } = access;
        Member {
            target: self.expr(target),
            key: self.expr(key),
            style: *style,
            null_safe: *null_safe,
            span,
        }
    }

    pub(super) fn read(&mut self, place: &Place, span: Span) -> Operand {
        match place {
            Place::Variable(variable) => self.variable(*variable),
            Place::Field(owner, index) => Operand::of(self.field(owner, *index, span)),
            Place::Member(access) => self
                .fast(|this| this.property(access, span).or_else(|| this.index(access, span)))
                .unwrap_or_else(|| Operand::of(self.member(access, span))),
        }
    }

    /// Rule: `target.name` remembers where the last class kept that field. Always valid.
    fn property(&mut self, access: &Access, span: Span) -> Option<Operand> {
        let (AccessStyle::Dot, Some(Literal::String(name))) =
            (access.style, access.key.as_literal())
        else {
            return None;
        };
        Some(Operand::of(Property {
            member: self.member(access, span),
            name: MemberName::new(name),
            key: name.clone().into(),
        }))
    }

    /// Rule: `target[key]` tries lists, arrays, maps and strings first. It borrows the target from
    /// its variable if evaluating the key cannot assign to that.
    fn index(&mut self, access: &Access, span: Span) -> Option<Operand> {
        (access.style == AccessStyle::Square).then(|| match self.member(access, span) {
            member if self.is_undisturbed(&member.target, &access.target, &access.key) => {
                Operand::of(IndexVariable(member))
            }
            member => Operand::of(Index(member)),
        })
    }

    /// Whether `operand`, lowered from `expr`, is a variable that `later` leaves as it is.
    pub(super) fn is_undisturbed(&self, operand: &Operand, expr: &Expr, later: &Expr) -> bool {
        let Some(variable) = expr.as_variable() else { return false };
        let may_assign = |it: &Expr| match &it.kind {
            ExprKind::Assign(place, _) | ExprKind::ReadOrCreate(place, _) => {
                matches!(place, Place::Variable(_))
            }
            ExprKind::Update(update) => {
                matches!(update.place, Place::Variable(target) if target == variable)
            }
            ExprKind::Closure(_) | ExprKind::Matches(..) => true,
            _ => false,
        };
        match operand {
            Operand::Node(_) => false,
            _ if !self.may_change(variable) => true,
            Operand::Slot(_) => !later.contains(&may_assign),
            // Any script code could reach it, so only the simplest expressions are known not to.
            _ => later.as_literal().is_some() || later.as_variable().is_some(),
        }
    }

    fn may_change(&self, variable: VariableId) -> bool {
        self.program[variable].is_reassigned
            || matches!(self.program[variable].home, Home::Global(_))
    }

    pub(super) fn read_or_create(
        &mut self,
        place: &Place,
        container: Container,
        span: Span,
    ) -> Operand {
        match place {
            // It started with a container, and still has it.
            Place::Variable(variable) if !self.may_change(*variable) => self.variable(*variable),
            _ => for_place!(self, place, span, |place| ReadOrCreate { place, container, span }),
        }
    }

    pub(super) fn declare(&mut self, variable: VariableId, value: &Expr) -> Operand {
        if self.plan.static_position(variable, self.program).is_some() {
            return Operand::Constant(Value::NULL);
        }
        let value = self.expr(value);
        Operand::of(Declare { variable: self.allocate(variable), value })
    }

    pub(super) fn assign(&mut self, place: &Place, value: &Expr, span: Span) -> Operand {
        if matches!(place, Place::Variable(variable) if self.plan.static_position(*variable, self.program).is_some())
        {
            return Operand::Constant(Value::NULL);
        }
        let value = self.expr(value);
        for_place!(self, place, span, |place| Assign { place, value, span })
    }

    /// Rule: an update of one number by a like one needs no cast. Always valid.
    pub(super) fn update(&mut self, it: &ir::Update, span: Span) -> Operand {
        let (operand, place_type, form, is_quick) =
            (self.expr(&it.operand), it.place_type.clone(), it.form, self.has_fast_paths);
        match it.op {
            BinaryOp::Add => for_place!(self, &it.place, span, |place| Update {
                place,
                place_type,
                op: Add,
                operand,
                form,
                is_quick,
                span
            }),
            op => for_place!(self, &it.place, span, |place| Update {
                place,
                place_type,
                op,
                operand,
                form,
                is_quick,
                span
            }),
        }
    }
}
