//! A small function's body is lowered again where it is called, and runs in its caller's frame.
//!
//! Valid for a static function, or a method that no class overrides, if it has no defaults and makes
//! no closure. A parameter even reads the caller's local where it lies, if neither the function nor
//! a later argument assigns to it.
//!
//! Gain: 15% on `parser`.

use std::mem;
use std::ops::Range;

use crate::eval::fast::context::Lowerer;
use crate::eval::fast::effects::may_assign;
use crate::eval::fast::slots::{self, Operands, WithOperands, with_operands};
use crate::eval::fast::terms::{self, Local};
use crate::eval::machine::{Flow, Frame, Node, Routine};
use crate::eval::nodes::call::null_receiver;
use crate::eval::operand::Operand;
use crate::language::ir::{Callee, Expr, ExprKind, FunctionId, VariableId};
use crate::language::source::Span;
use crate::runtime::value::Value;

/// In expressions. Each call of such a function gets its own copy of the body.
const LARGEST_COPIED: usize = 48;
/// Likewise, for a function that calls itself, which is copied only there.
const LARGEST_RECURSIVE: usize = 256;
/// Likewise, for all the copies that are made inside one copy.
const ROOM_INSIDE: usize = 128;

pub fn rule(lowerer: &mut Lowerer, expr: &Expr) -> Option<Operand> {
    let ExprKind::CallKnown { callee, args, absent: 0 } = &expr.kind else { return None };
    let id = called_by(lowerer, expr)?;
    let size = size_to_copy(lowerer, id)?;
    // The copy lets go of its own variables, so its caller need not.
    let (base, outer) = (lowerer.layout.first_free, mem::take(&mut lowerer.layout.slots_to_clear));
    let (mut moved, mut operands, mut slots) = (Vec::new(), Vec::new(), Vec::new());
    let routine = lowerer.scoped(|lowerer| {
        for (position, (param, arg)) in lowerer.program[id].params.iter().zip(args).enumerate() {
            let shared = shared_slot(lowerer, param.variable, arg, &args[position..]);
            slots.push(shared.unwrap_or_else(|| {
                moved.push((param.variable, arg));
                operands.push(lowerer.expr(arg));
                lowerer.take_slot()
            }));
        }
        copy(lowerer, id, size, slots.clone())
    });
    let is_unshared = |(param, arg): &&(VariableId, &Expr)| {
        matches!(arg.kind, ExprKind::Literal(_) | ExprKind::Binary(..))
            && !lowerer.program[*param].is_reassigned
    };
    let first_to_clear = base + moved.iter().take_while(is_unshared).count();
    let body = Body {
        base,
        receiver: slots.first().copied().filter(|_| matches!(callee, Callee::Virtual(_))),
        routine,
        slots_to_clear: first_to_clear..mem::replace(&mut lowerer.layout.slots_to_clear, outer),
        span: expr.span,
    };
    Some(with_operands(lowerer, operands, moved.first().map(|(_, arg)| *arg), body))
}

fn called_by(lowerer: &Lowerer, expr: &Expr) -> Option<FunctionId> {
    let ExprKind::CallKnown { callee, args, .. } = &expr.kind else { return None };
    let function = lowerer.substitutes.static_function(callee).map(|(id, _)| id);
    function
        .or_else(|| lowerer.substitutes.known_methods.function(callee, args, lowerer.environment))
}

/// Gives `None` if the function cannot be copied here.
fn size_to_copy(lowerer: &Lowerer, id: FunctionId) -> Option<usize> {
    let (function, copying) = (&lowerer.program[id], &lowerer.substitutes.copying);
    let is_itself = lowerer.layout.owner == Some(id);
    let largest = match copying[..] {
        [] if is_itself => LARGEST_RECURSIVE,
        [] => LARGEST_COPIED,
        _ if is_itself || copying.contains(&id) => return None,
        _ => LARGEST_COPIED.min(lowerer.substitutes.room_to_copy),
    };
    let is_in_the_way = |it: &Expr| {
        matches!(it.kind, ExprKind::Closure(_)) || !is_itself && called_by(lowerer, it) == Some(id)
    };
    let can_be_copied = function.params.iter().all(|param| param.default.is_none())
        && !function.body.is_larger_than(largest)
        && !function.body.contains(&is_in_the_way);
    can_be_copied.then(|| function.body.descendants().count())
}

fn shared_slot(lowerer: &Lowerer, param: VariableId, arg: &Expr, later: &[Expr]) -> Option<usize> {
    let (Local(slot), local) = (terms::local(lowerer, arg)?, arg.as_variable()?);
    let is_assigned = lowerer.program[param].is_reassigned
        || later.iter().any(|it| may_assign(lowerer, it, local));
    (!is_assigned).then_some(slot)
}

fn copy(lowerer: &mut Lowerer, id: FunctionId, size: usize, slots: Vec<usize>) -> Routine {
    let paths = &mut lowerer.substitutes;
    paths.room_to_copy = match paths.copying[..] {
        [] => ROOM_INSIDE,
        _ => paths.room_to_copy.saturating_sub(size),
    };
    paths.copying.push(id);
    // A copy of the function being lowered has the same variables, in other slots.
    let variables = (lowerer.layout.owner == Some(id)).then(|| lowerer.layout.variables.clone());
    let routine = lowerer.routine_on(id, slots);
    lowerer.layout.variables.extend(variables.into_iter().flatten());
    lowerer.substitutes.copying.pop();
    routine
}

struct Body {
    /// The first slot for the arguments that are not in one already.
    base: usize,
    /// The slot of a receiver that may be null.
    receiver: Option<usize>,
    routine: Routine,
    /// If a caller's string stayed in one of these, it could not be extended where it lies.
    slots_to_clear: Range<usize>,
    span: Span,
}

impl WithOperands for Body {
    fn make(self, args: impl Operands) -> Operand {
        Operand::of(InlinedCall { body: self, args })
    }
}

struct InlinedCall<A> {
    body: Body,
    args: A,
}

impl<A: Operands> InlinedCall<A> {
    #[inline(always)]
    fn call<T>(
        &self,
        frame: &mut Frame,
        run: impl Fn(&dyn Node, &mut Frame) -> Flow<T>,
        returned: impl Fn(Value) -> T,
    ) -> Flow<T> {
        let Body { base, receiver, routine, slots_to_clear, span } = &self.body;
        slots::fill(self.args.all(), *base, frame)?;
        if receiver.is_some_and(|slot| frame.slots[slot].is_null()) {
            return Err(frame.raise(null_receiver(), *span));
        }
        let result = slots::one_deeper(frame, |frame| run(&*routine.body, frame))
            .or_else(|unwind| slots::resume(frame, routine, unwind, *span).map(returned));
        slots_to_clear.clone().for_each(|slot| frame.slots[slot].clear());
        result
    }
}

impl<A: Operands> Node for InlinedCall<A> {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        self.call(frame, |body, frame| body.eval(frame), |value| value)
    }

    fn exec(&self, frame: &mut Frame) -> Flow<()> {
        self.call(frame, |body, frame| body.exec(frame), drop)
    }

    fn test(&self, frame: &mut Frame) -> Flow<bool> {
        self.call(frame, |body, frame| body.test(frame), Value::into_truth)
    }
}
