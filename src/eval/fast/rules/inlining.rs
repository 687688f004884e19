//! A small function's body is lowered again where it is called, and runs in its caller's frame.
//!
//! Valid if the function is static, has no defaults and makes no closure. A parameter even reads
//! the caller's local where it lies, if neither the function nor a later argument assigns to it.
//!
//! Gain: 11% on `fib`.

use std::mem;

use crate::eval::fast::context::Lowerer;
use crate::eval::fast::effects::may_assign;
use crate::eval::fast::slots;
use crate::eval::fast::terms::{self, Local};
use crate::eval::machine::{Flow, Frame, Node, Routine};
use crate::eval::operand::Operand;
use crate::language::ir::{Expr, ExprKind, FunctionId, VariableId};
use crate::language::source::Span;
use crate::runtime::value::Value;

/// In expressions. Each call of such a function gets its own copy of the body.
const LARGEST_INLINED: usize = 48;
/// Likewise, for a function that is copied only where it calls itself.
const LARGEST_RECURSIVE: usize = 256;

pub fn rule(lowerer: &mut Lowerer, expr: &Expr) -> Option<Operand> {
    let ExprKind::CallKnown { callee, args, absent: 0 } = &expr.kind else { return None };
    let (id, _) =
        lowerer.substitutes.static_function(callee).filter(|it| can_copy(lowerer, it.0))?;
    Some(lowerer.scoped(|lowerer| {
        let (mut moved, mut slots) = (Vec::new(), Vec::new());
        for (position, (param, arg)) in lowerer.program[id].params.iter().zip(args).enumerate() {
            let shared = shared_slot(lowerer, param.variable, arg, &args[position..]);
            slots.push(shared.unwrap_or_else(|| {
                let (value, slot) = (lowerer.expr(arg), lowerer.take_slot());
                moved.push((slot, value));
                slot
            }));
        }
        let routine = copy(lowerer, id, slots);
        Operand::of(InlinedCall { args: moved.into(), routine, span: expr.span })
    }))
}

/// So that the copying ends, a function that calls others is copied only into itself, and once.
fn can_copy(lowerer: &Lowerer, id: FunctionId) -> bool {
    let function = &lowerer.program[id];
    let is_itself = lowerer.layout.owner == Some(id) && !lowerer.substitutes.is_inlining;
    let is_in_the_way = |it: &Expr| match it.kind {
        ExprKind::Closure(_) => true,
        ExprKind::CallKnown { .. } => !is_itself,
        _ => false,
    };
    function.params.iter().all(|param| param.default.is_none())
        && !function.body.is_larger_than(if is_itself {
            LARGEST_RECURSIVE
        } else {
            LARGEST_INLINED
        })
        && !function.body.contains(&is_in_the_way)
}

fn shared_slot(lowerer: &Lowerer, param: VariableId, arg: &Expr, later: &[Expr]) -> Option<usize> {
    let (Local(slot), local) = (terms::local(lowerer, arg)?, arg.as_variable()?);
    let is_assigned = lowerer.program[param].is_reassigned
        || later.iter().any(|it| may_assign(lowerer, it, local));
    (!is_assigned).then_some(slot)
}

fn copy(lowerer: &mut Lowerer, id: FunctionId, slots: Vec<usize>) -> Routine {
    let was_inlining = mem::replace(&mut lowerer.substitutes.is_inlining, true);
    // A copy of the function being lowered has the same variables, in other slots.
    let variables = (lowerer.layout.owner == Some(id)).then(|| lowerer.layout.variables.clone());
    let routine = lowerer.routine_on(id, slots);
    lowerer.layout.variables.extend(variables.into_iter().flatten());
    lowerer.substitutes.is_inlining = was_inlining;
    routine
}

struct InlinedCall {
    /// The arguments that are not already in a slot, each with the slot for it.
    args: Box<[(usize, Operand)]>,
    routine: Routine,
    span: Span,
}

impl InlinedCall {
    #[inline(always)]
    fn call<T>(
        &self,
        frame: &mut Frame,
        run: impl Fn(&dyn Node, &mut Frame) -> Flow<T>,
        returned: impl Fn(Value) -> T,
    ) -> Flow<T> {
        for (slot, operand) in &self.args {
            let value = operand.eval(frame)?;
            frame.slots[*slot].overwrite(value);
        }
        slots::one_deeper(frame, |frame| run(&*self.routine.body, frame))
            .or_else(|unwind| slots::resume(frame, &self.routine, unwind, self.span).map(returned))
    }
}

impl Node for InlinedCall {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        self.call(frame, |body, frame| body.eval(frame), |value| value)
    }

    fn test(&self, frame: &mut Frame) -> Flow<bool> {
        self.call(frame, |body, frame| body.test(frame), Value::into_truth)
    }
}
