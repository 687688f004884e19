//! Adds what the debugger needs to lowered code: a table of variables for each routine, and in a
//! debugged script a stop point around each statement.

use std::ptr;
use std::rc::Rc;

use super::lowerer::{Lowerer, Substitutes};
use crate::eval::debug::prepare::is_breakpoint_call;
use crate::eval::debug::running::{BreakpointCall, DEBUGGED_FRAME_SIZE, StopCheck};
use crate::eval::debug::scopes::{Address, Scopes};
use crate::eval::debug::state::StopPoint;
use crate::eval::frame::Storage;
use crate::eval::machine::Routine;
use crate::eval::nodes::instrumented::Instrumented;
use crate::eval::operand::Operand;
use crate::language::ir::{Expr, ExprKind, FunctionId, Home, VariableId};
use crate::language::source::Span;

impl<S: Substitutes> Lowerer<'_, S> {
    /// Lowers `expr` with `lower`. If it is a statement or a condition in a debugged script, wraps
    /// the result in a node at which the debugger can stop.
    #[inline]
    pub(super) fn with_stop_point(
        &mut self,
        expr: &Expr,
        lower: impl FnOnce(&mut Self) -> Operand,
    ) -> Operand {
        if !self.environment.is_debugged {
            return lower(self);
        }
        let point = self.add_stop_point(expr);
        let mut lowered = lower(self);
        if is_breakpoint_call(expr) {
            lowered = Operand::of(BreakpointCall(lowered.boxed()));
        }
        match point {
            Some(point) => {
                Operand::of(Instrumented { probe: StopCheck { point }, node: lowered.boxed() })
            }
            None => lowered,
        }
    }

    fn add_stop_point(&mut self, expr: &Expr) -> Option<usize> {
        let text = &self.program[self.function].source.text;
        let starts_with =
            |word| expr.statement.is_some_and(|it| text[it.range()].starts_with(word));
        let debug = self.debug.as_mut()?;
        match &expr.kind {
            // The debugger need not stop at a `{`, since it stops at the block's first statement.
            ExprKind::Block(_) if starts_with("{") => return None,
            ExprKind::Loop(it) => _ = debug.conditions.insert(&raw const it.condition, true),
            ExprKind::If(arms, _) if starts_with("if") => {
                debug.conditions.extend(arms.iter().skip(1).map(|arm| (&raw const arm.0, false)));
            }
            _ => {}
        }
        let condition = debug.conditions.remove(&ptr::from_ref(expr));
        let span = expr.statement.or(condition.map(|_| expr.span))?;
        (span != Span::default()).then(|| {
            let is_loop_condition = condition == Some(true);
            debug.unplaced.push((self.function, ptr::from_ref(expr), debug.points.len()));
            debug.points.push(StopPoint {
                span,
                is_loop_condition,
                has_breakpoint: false,
                scope: None,
            });
            debug.points.len() - 1
        })
    }

    /// Gives a routine that has just been lowered the table of its variables, if one is wanted.
    pub(super) fn with_scopes(&mut self, id: FunctionId, mut routine: Routine) -> Routine {
        let Some(mut debug) = self.debug.take() else { return routine };
        let (scopes, numbers) =
            Scopes::of(self.program, id, routine.frame_size, |it| self.address_of(it));
        let scopes = Rc::new(scopes);
        while let Some((_, expr, point)) = debug.unplaced.pop_if(|it| it.0 == id) {
            let number = numbers.get(&expr).copied().unwrap_or_default();
            debug.points[point].scope = Some((Rc::clone(&scopes), number));
        }
        if self.environment.is_debugged {
            routine.frame_size = DEBUGGED_FRAME_SIZE;
        }
        (self.debug, routine.scopes) = (Some(debug), Some(scopes));
        routine
    }

    fn address_of(&self, id: VariableId) -> Option<Address> {
        let (variable, records) = (&self.program[id], &self.environment.records);
        if let Home::Static(index) | Home::Global(index) = variable.home {
            // Under `-n` and the data modes, only the columns of `it` and `fields` that the script
            // uses are read. Leave those variables out, so that no partial value is shown.
            let may_be_partial = match variable.name.as_str() {
                "it" => records.is_data,
                "fields" => records.has_fields,
                _ => false,
            };
            let is_whole = self.environment.is_debugged || !may_be_partial;
            return is_whole.then_some(Address::Global(index));
        }
        Some(match *self.layout.variables.get(&id)? {
            Storage::Slot(slot) | Storage::SlotCell(slot) | Storage::LazyCell(slot) => {
                Address::Slot(slot)
            }
            Storage::Captured(index) | Storage::CapturedCell(index) => Address::Captured(index),
            Storage::Global(index) => Address::Global(index),
        })
    }
}
