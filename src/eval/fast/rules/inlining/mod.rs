//! Inlining: lowers a small function's body again at the call site, to run in the caller's frame.
//! If an argument is a local variable, the parameter shares that variable's slot, provided that
//! neither the body nor a later argument assigns to it.
//!
//! Where the callee is not certain, as with a method or a function at the REPL, each likely one is
//! inlined. A run-time check (the guard) chooses among them, and falls back to an ordinary call.
//! Valid if the function creates no closure and its omitted arguments have literal defaults. An
//! inlined call still counts towards the limit on call depth.
//!
//! Gain: 20% on `programs/fib`.

mod guard;

use self::guard::{ByClass, ByGlobal, WithReceiver};
use super::calls;
use crate::analysis::facts::{Expectation, Prediction};
use crate::eval::arguments::cast_argument;
use crate::eval::fast::arguments::{Argument, clear, fill, one_deeper, resume, with_array};
use crate::eval::fast::context::lower_in_frame;
use crate::eval::fast::inline_limits::admit;
use crate::eval::fast::prelude::*;

/// The largest argument, in expressions, of a call that is inlined behind a guard. It is lowered
/// for each inlined body, and again for the ordinary call.
const LARGEST_GUARDED_ARGUMENT: usize = 16;

pub fn rule(lowerer: &mut Lowerer, expr: &Expr) -> Option<Operand> {
    let mut calls = Prediction::all(lowerer.facts, expr);
    let count = calls.len();
    calls.retain(|it| has_simple_arguments(lowerer, it, count) && admit(lowerer, it.function));
    let call = calls.first()?;
    Some(match call.expectation {
        None => inline(lowerer, call, None, expr.span),
        Some(Expectation::Global(index)) => Operand::of(ByGlobal {
            index,
            expected: lowerer.program[call.function].declaration,
            inlined: inline(lowerer, call, None, expr.span).boxed(),
            ordinary: calls::rule(lowerer, expr)?.boxed(),
        }),
        Some(Expectation::Classes(_)) => lowerer.scoped(|lowerer| {
            let (slot, receiver) = bind(lowerer, call, 0);
            let first_id = calls.iter().flat_map(Prediction::classes).map(|it| it.0).min();
            let mut guard = ByClass::new(lowerer, expr, slot, first_id.unwrap_or(0));
            for call in &calls {
                guard.add(call.classes(), inline(lowerer, call, Some(slot), expr.span));
            }
            match receiver {
                Some(receiver) => Operand::of(WithReceiver(receiver.operand, guard)),
                None => Operand::of(guard),
            }
        }),
    })
}

/// `count` is the number of functions that the call may run.
fn has_simple_arguments(lowerer: &Lowerer, call: &Prediction, count: usize) -> bool {
    // The copies would multiply at each level of `a.f(b.f(c.f(x)))`.
    let multiplies = |it: &Expr| count > 1 && Prediction::all(lowerer.facts, it).len() > 1;
    let has_variables = |it: &Expr| matches!(it.kind, ExprKind::Block(_) | ExprKind::Closure(_));
    let can_be_repeated = |argument: &Expr| {
        !argument.is_larger_than(LARGEST_GUARDED_ARGUMENT)
            && !argument.contains(&|it| has_variables(it) || multiplies(it))
    };
    let params = lowerer.program[call.function].params.iter();
    params.zip(&call.args).skip(call.receiver_count()).all(|(param, argument)| match argument {
        Some(argument) => call.expectation.is_none() || can_be_repeated(argument),
        None => param.default.as_ref().is_none_or(|it| it.unwrapped().as_literal().is_some()),
    })
}

/// Lowers the inlined form of a call. `this` is the slot of a receiver that a guard has checked.
fn inline(lowerer: &mut Lowerer, call: &Prediction, this: Option<usize>, span: Span) -> Operand {
    let base = lowerer.layout.first_free;
    let (mut first_to_clear, mut args, mut checks) = (base, Vec::new(), Vec::new());
    let (routine, own_slots) = lower_in_frame(lowerer, |lowerer| {
        let mut slots = Vec::from_iter(this);
        for position in slots.len()..call.args.len() {
            let (slot, value) = bind(lowerer, call, position);
            if slot == first_to_clear && stays_scalar(lowerer, call, position) {
                first_to_clear += 1;
            }
            let cast = call.cast_at(lowerer.facts, position);
            checks.extend(cast.map(|(index, param)| (slot, index, TypeCheck::new(&param.ty))));
            slots.push(slot);
            args.extend(value);
        }
        lower_body(lowerer, call.function, slots)
    });
    let slots_to_clear = first_to_clear..own_slots.end;
    let is_bare = checks.is_empty() && slots_to_clear.is_empty();
    let body = InlinedBody { base, checks: checks.into(), routine, slots_to_clear, span };
    with_array!(args, [0, 1, 2], |args| match is_bare {
        true => Operand::of(InlinedCall::<_, true> { args, body }),
        false => Operand::of(InlinedCall::<_, false> { args, body }),
    })
}

/// Chooses the slot for the inlined function's parameter at `position`. If it can share the slot of
/// a local variable passed as the argument, returns that slot and `None`. Otherwise returns a new
/// slot and the argument to evaluate into it.
fn bind(lowerer: &mut Lowerer, call: &Prediction, position: usize) -> (usize, Option<Argument>) {
    let (param, argument) = (&lowerer.program[call.function].params[position], call.args[position]);
    if let Some(local) =
        argument.and_then(|it| lowerer.facts.without_redundant_cast(it).as_variable())
        && let Storage::Slot(slot) = lowerer.storage(local)
        && !lowerer.program[param.variable].is_reassigned
        && !call.args[position..].iter().flatten().any(|it| lowerer.facts.may_assign(it, local))
        && call.cast_at(lowerer.facts, position).is_none()
    {
        return (slot, None);
    }
    let value = Argument::of(lowerer, argument.or(param.default.as_ref().map(Expr::unwrapped)));
    (lowerer.take_slot(), Some(value))
}

/// Whether the parameter at `position` only ever holds a primitive or a literal, as when its
/// argument is `n - 1`. Its slot then keeps no data alive, and need not be cleared after the call.
fn stays_scalar(lowerer: &Lowerer, call: &Prediction, position: usize) -> bool {
    let is_scalar = call.args[position].is_none_or(|argument| match &argument.kind {
        ExprKind::Literal(_) => true,
        ExprKind::Binary(BinaryOp::Subtract, _, right) => right.ty.is_numeric(),
        _ => lowerer.facts.type_of(argument).is_primitive(),
    });
    is_scalar
        && !lowerer.program[lowerer.program[call.function].params[position].variable].is_reassigned
}

fn lower_body(lowerer: &mut Lowerer, id: FunctionId, slots: Vec<usize>) -> Routine {
    // Inlining a function into itself gives its variables new slots, so save the caller's slots for
    // those variables and restore them afterwards.
    let callers = (lowerer.layout.owner == Some(id)).then(|| lowerer.layout.variables.clone());
    lowerer.substitutes.inlining.open.push(id);
    for (param, slot) in lowerer.program[id].params.iter().zip(slots) {
        lowerer.place_in(param.variable, slot);
    }
    let routine = lowerer.routine_on(id, Vec::new());
    lowerer.substitutes.inlining.open.pop();
    lowerer.layout.variables.extend(callers.into_iter().flatten());
    routine
}

/// `IS_BARE` says that the call has no casts and no slots to clear, which compiles their code out.
struct InlinedCall<A, const IS_BARE: bool> {
    args: A,
    body: InlinedBody,
}

struct InlinedBody {
    /// The first of the consecutive slots that the call's arguments are evaluated into.
    base: usize,
    /// The slot, the position in the signature and the type of each argument that needs a cast.
    checks: Box<[(usize, usize, TypeCheck)]>,
    routine: Routine,
    slots_to_clear: Range<usize>,
    span: Span,
}

impl InlinedBody {
    #[inline(never)]
    fn cast_arguments(&self, frame: &mut Frame) -> Flow<()> {
        for &(slot, index, ref check) in &self.checks {
            if !check.coerce(&mut frame.slots[slot]) {
                let (value, Routine { name, signature, .. }) =
                    (frame.slots[slot].take(), &self.routine);
                let cast =
                    |frame: &mut Frame| cast_argument(frame, name, &signature.params[index], value);
                frame.slots[slot] = frame.attempt(self.span, cast)?;
            }
        }
        Ok(())
    }
}

impl<A: AsRef<[Argument]>, const IS_BARE: bool> Run for InlinedCall<A, IS_BARE> {
    #[inline(always)]
    fn run<U: Usage>(&self, frame: &mut Frame) -> Flow<U> {
        let InlinedBody { base, checks, routine, slots_to_clear, span } = &self.body;
        FastPath::Inlining.note_hit();
        fill(self.args.as_ref(), *base, frame)?;
        if !IS_BARE && !checks.is_empty() {
            self.body.cast_arguments(frame)?;
        }
        let result = one_deeper(frame, |frame| U::of(&*routine.body, frame))
            .or_else(|unwind| resume(frame, routine, unwind, *span).map(U::from_value));
        if !IS_BARE {
            clear(frame, slots_to_clear);
        }
        result
    }
}
