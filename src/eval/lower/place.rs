//! Reading and writing variables, fields and elements.

use super::Lowerer;
use crate::eval::frame::Storage;
use crate::eval::members::MemberName;
use crate::eval::node::{Global, Operand, Slot};
use crate::eval::nodes::assign::{Assign, Declare, ReadOrCreate};
use crate::eval::nodes::build::StaticFunctionValue;
use crate::eval::nodes::element::Index;
use crate::eval::nodes::member::{Field, Lookup, Member, Property, SlotField};
use crate::language::ir::{
    Access, AccessStyle, Container, Expr, ExprKind, Literal, Place, VariableId,
};
use crate::language::source::Span;
use crate::runtime::value::Value;

/// Builds a node that is generic over its place, for whichever kind this one is.
macro_rules! for_place {
    (@build $lowered:ident = $place:expr, $node:expr) => {{
        let $lowered = $place;
        Operand::of($node)
    }};
    ($self:ident, $place:expr, $span:expr, |$lowered:ident| $node:expr) => {
        match $place {
            Place::Variable(variable) => match $self.storage(*variable) {
                Storage::Slot(slot) => for_place!(@build $lowered = Slot(slot), $node),
                Storage::Global(index) => for_place!(@build $lowered = Global(index), $node),
                storage => for_place!(@build $lowered = storage, $node),
            },
            Place::Field(owner, index) => for_place!(@build $lowered = $self.field(owner, *index, $span), $node),
            Place::Member(access) => match $self.fast(|this| this.property(access, $span)) {
                Some(property) => for_place!(@build $lowered = property, $node),
                None if $self.is_index(access) => for_place!(@build $lowered = Index($self.member(access, $span)), $node),
                None => for_place!(@build $lowered = $self.member(access, $span), $node),
            },
        }
    };
}
pub(super) use for_place;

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

    pub(super) fn member(&mut self, access: &Access, span: Span) -> Member {
        let (target, key) = (self.expr(&access.target), self.expr(&access.key));
        Member { target, key, lookup: lookup(access, span) }
    }

    pub(super) fn read(&mut self, place: &Place, span: Span) -> Operand {
        match place {
            Place::Variable(variable) => self.variable(*variable),
            Place::Field(owner, index) => Operand::of(self.field(owner, *index, span)),
            Place::Member(access) => self
                .fast(|this| this.quick_read(access, span))
                .unwrap_or_else(|| Operand::of(self.member(access, span))),
        }
    }

    /// Rule: `target.name` remembers where the last class kept that field. Always valid.
    pub(super) fn property(&mut self, access: &Access, span: Span) -> Option<Property> {
        let (AccessStyle::Dot, Some(Literal::String(name))) =
            (access.style, access.key.as_literal())
        else {
            return None;
        };
        Some(Property {
            target: self.expr(&access.target),
            name: MemberName::new(name),
            key: name.clone().into(),
            lookup: lookup(access, span),
        })
    }

    /// The expression as an operand of the kind `local.field`, if it is that.
    pub(super) fn slot_field(&mut self, expr: &Expr) -> Option<SlotField> {
        let ExprKind::Read(Place::Field(owner, index)) = &expr.kind else { return None };
        Some(SlotField { slot: self.slot(owner)?.0, plain: self.field(owner, *index, expr.span) })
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
            return Operand::constant(Value::NULL);
        }
        let value = self.expr(value);
        Operand::of(Declare { variable: self.allocate(variable), value })
    }

    pub(super) fn assign(&mut self, place: &Place, value: &Expr, span: Span) -> Operand {
        if matches!(place, Place::Variable(variable) if self.plan.static_position(*variable, self.program).is_some())
        {
            return Operand::constant(Value::NULL);
        }
        if let Some(node) = self.fast(|this| this.quick_assign(place, value, span)) {
            return node;
        }
        let value = self.expr(value);
        for_place!(self, place, span, |place| Assign { place, value, span })
    }
}

pub(super) fn lookup(access: &Access, span: Span) -> Lookup {
    Lookup { style: access.style, null_safe: access.null_safe, span }
}
