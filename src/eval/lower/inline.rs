//! Calls of small functions, whose bodies are lowered again to run in the caller's frame.

use super::Lowerer;
use crate::eval::node::{Operand, Slot};
use crate::eval::nodes::call::InlinedCall;
use crate::eval::routine::Routine;
use crate::language::ir::{Callee, Expr, ExprKind, FunctionId, VariableId};
use crate::language::source::Span;

/// In expressions. Each call of such a function gets its own copy of the body.
const LARGEST_INLINED: usize = 48;
/// Likewise, for a function that is copied only where it calls itself.
const LARGEST_RECURSIVE: usize = 256;

impl Lowerer<'_> {
    /// Rule: a small function runs in its caller's frame. Valid if it captures nothing and makes
    /// no closure.
    pub(super) fn inlined_call(
        &mut self,
        callee: &Callee,
        args: &[Expr],
        absent: usize,
        span: Span,
    ) -> Option<Operand> {
        let id = self.static_function(callee).filter(|&id| absent == 0 && self.can_copy(id))?;
        Some(self.with_own_slots(|this| {
            let (mut moved, mut slots) = (Vec::new(), Vec::new());
            for (position, (param, arg)) in this.program[id].params.iter().zip(args).enumerate() {
                let shared = this.shared_slot(param.variable, arg, &args[position..]);
                slots.push(shared.unwrap_or_else(|| {
                    let (value, slot) = (this.expr(arg), this.take_slot());
                    moved.push((slot, value));
                    slot
                }));
            }
            Operand::of(InlinedCall { args: moved.into(), routine: this.copy(id, slots), span })
        }))
    }

    /// So that the copying ends, a function that calls others is copied only into itself, and once.
    fn can_copy(&self, id: FunctionId) -> bool {
        let (function, is_itself) = (&self.program[id], self.frame.copyable == Some(id));
        let largest = if is_itself { LARGEST_RECURSIVE } else { LARGEST_INLINED };
        let is_in_the_way = |it: &Expr| match it.kind {
            ExprKind::Closure(_) => true,
            ExprKind::CallKnown { .. } => !is_itself,
            _ => false,
        };
        function.params.iter().all(|param| param.default.is_none())
            && !function.body.is_larger_than(largest)
            && !function.body.contains(&is_in_the_way)
    }

    /// Rule: a parameter reads the caller's local where it lies. Valid if neither the function nor
    /// the `remaining` arguments assign to it.
    fn shared_slot(&self, param: VariableId, arg: &Expr, remaining: &[Expr]) -> Option<usize> {
        let (Slot(slot), local) = (self.slot(arg)?, arg.as_variable()?);
        let is_assigned = self.program[param].is_reassigned
            || remaining.iter().any(|it| self.may_assign(it, local));
        (!is_assigned).then_some(slot)
    }

    fn copy(&mut self, id: FunctionId, slots: Vec<usize>) -> Routine {
        let copyable = self.frame.copyable.take();
        // A copy of the function being lowered has the same variables, in other slots.
        let variables = (copyable == Some(id)).then(|| self.frame.variables.clone());
        let routine = self.routine_on(id, slots);
        self.frame.copyable = copyable;
        self.frame.variables.extend(variables.into_iter().flatten());
        routine
    }
}
