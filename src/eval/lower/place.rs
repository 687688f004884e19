//! Reading and writing variables, fields and elements.

use super::Lowerer;
use super::effects::is_pure;
use super::operator::{by_kind, by_operator};
use crate::eval::frame::Storage;
use crate::eval::members::MemberName;
use crate::eval::node::{Global, Operand, Slot};
use crate::eval::nodes::assign::{Assign, Declare, ReadOrCreate, Update};
use crate::eval::nodes::build::StaticFunctionValue;
use crate::eval::nodes::element::{AssignElement, Choose, Grid, Index, IndexVariable, SlotItem};
use crate::eval::nodes::member::{Field, Member, Property, SlotField};
use crate::eval::nodes::operator::{Add, Subtract};
use crate::ir::{self, Access, AccessStyle, Container, Expr, ExprKind, Literal, Place, VariableId};
use crate::resolve::constant;
use crate::source::Span;
use crate::syntax::operator::BinaryOp;
use crate::value::{Map, Value};

/// In expressions. The keys of a grid are lowered twice.
const LARGEST_GRID_KEY: usize = 8;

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
                .fast(|this| this.quick_read(access, span))
                .unwrap_or_else(|| Operand::of(self.member(access, span))),
        }
    }

    fn quick_read(&mut self, access: &Access, span: Span) -> Option<Operand> {
        let index = |this: &mut Self| Operand::of(Index(this.member(access, span)));
        (self.property(access, span).map(Operand::of))
            .or_else(|| self.choice_from_literal(access, span))
            .or_else(|| self.element_of_variable(access, None, span))
            .or_else(|| self.grid(access, index).map(Operand::of))
            .or_else(|| self.is_index(access).then(|| index(self)))
    }

    fn quick_assign(&mut self, place: &Place, value: &Expr, span: Span) -> Option<Operand> {
        let Place::Member(access) = place else { return None };
        let plain = |this: &mut Self| Assign {
            value: this.expr(value),
            place: Index(this.member(access, span)),
            span,
        };
        self.element_of_variable(access, Some(value), span)
            .or_else(|| self.grid(access, plain).map(Operand::of))
    }

    /// Rule: `target.name` remembers where the last class kept that field. Always valid.
    fn property(&mut self, access: &Access, span: Span) -> Option<Property> {
        let (AccessStyle::Dot, Some(Literal::String(name))) =
            (access.style, access.key.as_literal())
        else {
            return None;
        };
        Some(Property {
            member: self.member(access, span),
            name: MemberName::new(name),
            key: name.clone().into(),
        })
    }

    /// Rule: `target[key]` tries lists, arrays, maps and strings first. Always valid.
    fn is_index(&self, access: &Access) -> bool {
        self.has_fast_paths && access.style == AccessStyle::Square
    }

    /// Rule: `[a: …, b: …][key]` makes only the chosen value. Valid if all are made of literals,
    /// so that making the others could have no effect.
    fn choice_from_literal(&mut self, access: &Access, span: Span) -> Option<Operand> {
        let (ExprKind::Map(entries), AccessStyle::Square) = (&access.target.kind, access.style)
        else {
            return None;
        };
        constant(&access.target)?;
        let positions = Map::default();
        for (position, (key, _)) in (0..).zip(entries) {
            positions.insert_while_new(constant(key)?, Value::from(position)).ok()?;
        }
        let values = entries.iter().map(|(_, value)| self.expr(value)).collect();
        Some(Operand::of(Choose { positions, values, plain: self.member(access, span) }))
    }

    /// Rule: `variable[key]` is read, or given `value`, without counting a reference to the
    /// variable's contents. Valid if evaluating the key cannot assign to that variable.
    fn element_of_variable(
        &mut self,
        access: &Access,
        value: Option<&Expr>,
        span: Span,
    ) -> Option<Operand> {
        let (id, variable) = self.lying_ready(&access.target)?;
        if !self.is_index(access) || self.may_assign(&access.key, id) {
            return None;
        }
        let (target, style, null_safe) =
            (self.expr(&access.target), access.style, access.null_safe);
        let plain = Member { target, key: Operand::constant(Value::NULL), style, null_safe, span };
        Some(by_kind!(self, &access.key, [slot int], |key| {
            let element = IndexVariable { variable, key, plain };
            match value {
                Some(value) => Operand::of(AssignElement { element, value: self.expr(value) }),
                None => Operand::of(element),
            }
        }))
    }

    /// Rule: `variable[row][column]` looks into the row where it lies. Valid if the keys only read,
    /// so that their order does not matter and the plain form may evaluate them again.
    fn grid<Plain>(
        &mut self,
        access: &Access,
        plain: impl FnOnce(&mut Self) -> Plain,
    ) -> Option<Grid<Plain>> {
        let (ExprKind::Read(Place::Member(rows)) | ExprKind::ReadOrCreate(Place::Member(rows), _)) =
            &access.target.kind
        else {
            return None;
        };
        let is_simple = |it: &Access| {
            self.is_index(it) && !it.key.is_larger_than(LARGEST_GRID_KEY) && is_pure(&it.key)
        };
        if !is_simple(access) || !is_simple(rows) {
            return None;
        }
        let (_, variable) = self.lying_ready(&rows.target)?;
        Some(Grid {
            variable,
            row: self.expr(&rows.key),
            column: self.expr(&access.key),
            plain: plain(self),
        })
    }

    /// The variable that is the target of an access, if it can be looked at where it lies.
    fn lying_ready(&mut self, target: &Expr) -> Option<(VariableId, Operand)> {
        let (ExprKind::Read(Place::Variable(id)) | ExprKind::ReadOrCreate(Place::Variable(id), _)) =
            target.kind
        else {
            return None;
        };
        Some((id, self.variable(id))).filter(|(_, operand)| !matches!(operand, Operand::Node(_)))
    }

    /// The expression as an operand of the kind `local[0]`, if it is that.
    pub(super) fn slot_item(&mut self, expr: &Expr) -> Option<SlotItem> {
        let ExprKind::Read(Place::Member(access)) = &expr.kind else { return None };
        let (Slot(slot), index) =
            (self.slot(&access.target)?, usize::try_from(self.int(&access.key)?).ok()?);
        self.is_index(access).then(|| SlotItem { slot, index, plain: self.expr(expr).boxed() })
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

    /// Rule: an update of one number by a like one needs no cast. Always valid.
    pub(super) fn update(&mut self, it: &ir::Update, span: Span) -> Operand {
        let (operand, place_type, form, is_quick) =
            (self.expr(&it.operand), it.place_type.clone(), it.form, self.has_fast_paths);
        let op = it.op;
        by_operator!(op, [Add Subtract], {
            for_place!(self, &it.place, span, |place| Update { place, place_type, op, operand, form, is_quick, span })
        })
    }
}
