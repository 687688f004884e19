//! Inlining: lowers a small function's body again at the call site, to run in the caller's frame.
//! If an argument is a local variable, the parameter shares that variable's slot, provided that
//! neither the body nor a later argument assigns to it.
//!
//! Where the callee is likely but not certain, as with a method or a function at the REPL, a
//! run-time check (the guard) confirms it first and falls back to an ordinary call. Valid if the
//! function creates no closure and its omitted arguments have literal defaults. An inlined call
//! still counts towards the limit on call depth.
//!
//! Gain: 18% on `programs/fib`.

mod guard;

use std::ops::Range;

use self::guard::Guard;
use crate::analysis::facts::Prediction;
use crate::eval::arguments::cast_argument;
use crate::eval::fast::arguments::{Argument, clear, fill, one_deeper, resume, with_array};
use crate::eval::fast::context::lower_in_frame;
use crate::eval::fast::inline_limits;
use crate::eval::fast::prelude::*;
use crate::eval::fast::type_check::TypeCheck;

/// The largest argument, in expressions, of a call that is inlined behind a run-time check of the
/// callee. Each argument is lowered twice, for the inlined body and for the ordinary call that runs
/// if the check fails, so the limit bounds the duplicated code.
const LARGEST_GUARDED_ARGUMENT: usize = 16;

pub fn rule(lowerer: &mut Lowerer, expr: &Expr) -> Option<Operand> {
    let call = Prediction::of(lowerer.facts, expr)?;
    if !has_simple_arguments(lowerer, &call) || !inline_limits::admit(lowerer, call.function) {
        return None;
    }
    let ((args, body), own_slots) = lower_in_frame(lowerer, |lowerer| inline(lowerer, expr, &call));
    let slots_to_clear = body.slots_to_clear.start..own_slots.end;
    let body = InlinedBody { slots_to_clear, ..body };
    let is_bare = body.guard.is_none() && body.checks.is_empty() && body.slots_to_clear.is_empty();
    Some(with_array!(args, [0, 1, 2], |args| match is_bare {
        true => Operand::of(InlinedCall::<_, true> { args, body }),
        false => Operand::of(InlinedCall::<_, false> { args, body }),
    }))
}

fn has_simple_arguments(lowerer: &Lowerer, call: &Prediction) -> bool {
    let can_be_repeated = |argument: &Expr| {
        !argument.is_larger_than(LARGEST_GUARDED_ARGUMENT)
            && !argument
                .contains(&|it| matches!(it.kind, ExprKind::Block(_) | ExprKind::Closure(_)))
    };
    let params = lowerer.program[call.function].params.iter();
    params.zip(&call.args).skip(call.receiver_count()).all(|(param, argument)| match argument {
        Some(argument) => call.expectation.is_none() || can_be_repeated(argument),
        None => param.default.as_ref().is_none_or(|it| it.unwrapped().as_literal().is_some()),
    })
}

/// Lowers the inlined form of a call. Returns the arguments that must be evaluated into parameter
/// slots, and the body with its run-time checks.
fn inline(lowerer: &mut Lowerer, expr: &Expr, call: &Prediction) -> (Vec<Argument>, InlinedBody) {
    let mut first_to_clear = lowerer.layout.first_free;
    let receiver = (call.receiver_count() == 1).then(|| bind(lowerer, call, 0));
    let mut slots: Vec<usize> = receiver.iter().map(|(slot, _)| *slot).collect();
    let guard =
        call.expectation.map(|it| Box::new(Guard::of(lowerer, expr, call.function, it, receiver)));

    let (base, mut args, mut checks) = (lowerer.layout.first_free, Vec::new(), Vec::new());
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
    let routine = lower_body(lowerer, call.function, slots);
    let slots_to_clear = first_to_clear..first_to_clear;
    (
        args,
        InlinedBody {
            guard,
            base,
            checks: checks.into(),
            routine,
            slots_to_clear,
            span: expr.span,
        },
    )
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

/// `IS_BARE` says that the call has no guard, no casts and no slots to clear, which compiles their
/// code out.
struct InlinedCall<A, const IS_BARE: bool> {
    args: A,
    body: InlinedBody,
}

struct InlinedBody {
    guard: Option<Box<Guard>>,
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

impl<A: AsRef<[Argument]>, const IS_BARE: bool> InlinedCall<A, IS_BARE> {
    /// Runs the inlined call. `run` applies `Node::eval`, `exec` or `test` to the body. `returned`
    /// converts a value that arrives another way, by a `return` or from the non-inlined fallback,
    /// to the same result type.
    #[inline(always)]
    fn call<T>(
        &self,
        frame: &mut Frame,
        run: impl Fn(&dyn Node, &mut Frame) -> Flow<T>,
        returned: impl Fn(Value) -> T,
    ) -> Flow<T> {
        let InlinedBody { guard, base, checks, routine, slots_to_clear, span } = &self.body;
        if !IS_BARE
            && let Some(guard) = guard
            && !guard.passes(frame)?
        {
            return guard.call_ordinarily(frame).map(returned);
        }
        FastPath::Inlining.note_hit();
        fill(self.args.as_ref(), *base, frame)?;
        if !IS_BARE && !checks.is_empty() {
            self.body.cast_arguments(frame)?;
        }
        let result = one_deeper(frame, |frame| run(&*routine.body, frame))
            .or_else(|unwind| resume(frame, routine, unwind, *span).map(returned));
        if !IS_BARE {
            clear(frame, slots_to_clear);
        }
        result
    }
}

impl<A: AsRef<[Argument]>, const IS_BARE: bool> Node for InlinedCall<A, IS_BARE> {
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
