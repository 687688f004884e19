//! The fast paths for `target[key]`.

use super::Lowerer;
use super::effects::is_pure;
use super::operator::by_kind;
use super::place::lookup;
use crate::analysis::constant;
use crate::eval::node::{Operand, Slot};
use crate::eval::nodes::assign::Assign;
use crate::eval::nodes::element::*;
use crate::eval::nodes::grid::{Grid, IntGrid};
use crate::language::ir::{Access, AccessStyle, Expr, ExprKind, Place, VariableId};
use crate::language::source::Span;
use crate::language::types::Type;
use crate::runtime::value::{Map, Value};

/// In expressions. The keys of a grid are lowered twice.
const LARGEST_GRID_KEY: usize = 8;

impl Lowerer<'_> {
    pub(super) fn quick_read(&mut self, access: &Access, span: Span) -> Option<Operand> {
        let index = |this: &mut Self| Operand::of(Index(this.member(access, span)));
        (self.property(access, span).map(Operand::of))
            .or_else(|| self.choice_from_literal(access, span))
            .or_else(|| self.element_of_variable(access, None, span))
            .or_else(|| {
                let grid = Operand::of(self.grid(access, index)?);
                Some(self.as_int_grid(access, grid))
            })
            .or_else(|| self.is_index(access).then(|| index(self)))
    }

    pub(super) fn quick_assign(
        &mut self,
        place: &Place,
        value: &Expr,
        span: Span,
    ) -> Option<Operand> {
        let Place::Member(access) = place else { return None };
        let plain = |this: &mut Self| Assign {
            value: this.expr(value),
            place: Index(this.member(access, span)),
            span,
        };
        self.element_of_variable(access, Some(value), span)
            .or_else(|| self.grid(access, plain).map(Operand::of))
    }

    /// Rule: `target[key]` tries lists, arrays, maps and strings first. Always valid.
    pub(super) fn is_index(&self, access: &Access) -> bool {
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
        let (key, plain) = (self.expr(&access.key), self.plain_target(access, span));
        Some(Operand::of(Choose { positions, values, key, plain }))
    }

    fn plain_target(&mut self, access: &Access, span: Span) -> PlainTarget {
        PlainTarget { target: self.expr(&access.target), lookup: lookup(access, span) }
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
        let plain = self.plain_target(access, span);
        let is_bare = matches!(&access.target.ty, Type::Array(element) if element.is_primitive());
        Some(by_kind!(self, &access.key, [slot int slot_offset], |key| {
            let element = IndexVariable { variable, key, plain };
            match (value.map(|value| self.expr(value)), is_bare) {
                (Some(value), true) => Operand::of(AssignBareElement(AssignElement { element, value })),
                (Some(value), false) => Operand::of(AssignElement { element, value }),
                (None, true) => Operand::of(BareElement(element)),
                (None, false) => Operand::of(element),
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

    /// Rule: an element of an `int[][]` is read as a bare int, if its keys are locals or constants.
    fn as_int_grid(&mut self, access: &Access, grid: Operand) -> Operand {
        let ExprKind::Read(Place::Member(rows)) = &access.target.kind else { return grid };
        let holds_ints = access.target.ty.element() == Some(&Type::Int) && !access.null_safe;
        let is_ready = |key: &Expr| self.slot(key).is_some() || self.int(key).is_some();
        let applies = holds_ints && is_ready(&rows.key) && is_ready(&access.key);
        let Some((_, variable)) = self.lying_ready(&rows.target).filter(|_| applies) else {
            return grid;
        };
        let plain = grid.boxed();
        by_kind!(self, &rows.key, [slot int], |row| by_kind!(self, &access.key, [slot int], |column| {
            Operand::of(IntGrid { variable, row, column, plain })
        }))
    }

    /// The variable that is the target of an access, if it can be looked at where it lies.
    pub(super) fn lying_ready(&mut self, target: &Expr) -> Option<(VariableId, Operand)> {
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
}
