//! A small function's body is lowered again where it is called, and runs in its caller's frame.
//!
//! Valid for a static function, or a method that no class overrides, if it has no defaults and makes
//! no closure. A parameter even reads the caller's local where it lies, if neither the function nor
//! a later argument assigns to it. A copy counts towards the depth of calls, but not as a step.
//!
//! The copying ends, since no function is copied inside a copy of itself, and sizes are limited.
//!
//! Gain: 15% on `parser`.

use std::ops::Range;

use super::memo;
use crate::eval::fast::context::{Candidate, Lowerer};
use crate::eval::fast::effects::may_assign;
use crate::eval::fast::slots::{self, Operands, WithOperands, with_operands};
use crate::eval::fast::terms::{self, Local};
use crate::eval::machine::{Flow, Frame, Node, Routine};
use crate::eval::nodes::call::null_receiver;
use crate::eval::operand::Operand;
use crate::language::ir::{Callee, Expr, ExprKind, FunctionId, VariableId};
use crate::language::source::Span;
use crate::language::syntax::operator::BinaryOp;
use crate::runtime::value::Value;

/// In expressions. Each call of such a function gets its own copy of the body.
const LARGEST_COPIED: usize = 48;
/// Likewise, for a function that calls itself, which is copied only there.
const LARGEST_RECURSIVE: usize = 256;
/// Likewise, for all the copies inside one copy, and for all those of a program.
const ROOM_IN_A_COPY: usize = 128;
const ROOM_IN_A_PROGRAM: usize = 50_000;

pub fn rule(lowerer: &mut Lowerer, expr: &Expr) -> Option<Operand> {
    let ExprKind::CallKnown { callee, args, absent: 0 } = &expr.kind else { return None };
    let id = called_by(lowerer, expr)?;
    let size = size_to_copy(lowerer, id)?;
    let ((moved, receiver, routine), own) = lowerer.self_clearing(|lowerer| {
        let (slots, moved) = place_arguments(lowerer, id, args);
        let receiver = slots.first().copied().filter(|_| matches!(callee, Callee::Virtual(_)));
        (moved, receiver, copy(lowerer, id, size, slots))
    });
    let harmless = moved.iter().take_while(|it| it.holds_nothing(lowerer)).count();
    let slots_to_clear = own.start + harmless..own.end;
    let body = Body { base: own.start, receiver, routine, slots_to_clear, span: expr.span };
    let first = moved.first().map(|it| it.argument);
    Some(with_operands(lowerer, moved.into_iter().map(|it| it.operand).collect(), first, body))
}

fn called_by(lowerer: &Lowerer, expr: &Expr) -> Option<FunctionId> {
    let ExprKind::CallKnown { callee, args, .. } = &expr.kind else { return None };
    let function = lowerer.substitutes.static_function(callee).map(|(id, _)| id);
    function
        .or_else(|| lowerer.substitutes.known_methods.function(callee, args, lowerer.environment))
}

/// Gives `None` if the function cannot be copied here.
fn size_to_copy(lowerer: &mut Lowerer, id: FunctionId) -> Option<usize> {
    if !lowerer.substitutes.copies.candidates.contains_key(&id) {
        let candidate = candidate(lowerer, id);
        lowerer.substitutes.copies.candidates.insert(id, candidate);
    }
    let (copies, is_itself) = (&lowerer.substitutes.copies, lowerer.layout.owner == Some(id));
    let Candidate { size, calls_itself } = copies.candidates[&id]?;
    let total = copies.total + size;
    let fits = match copies.open[..] {
        _ if calls_itself || is_itself => is_itself && copies.open.is_empty(),
        [] => true,
        _ => !copies.open.contains(&id) && total <= copies.total_before_inner + ROOM_IN_A_COPY,
    };
    (fits && total <= ROOM_IN_A_PROGRAM).then_some(size)
}

fn candidate(lowerer: &Lowerer, id: FunctionId) -> Option<Candidate> {
    let (params, body) = (&lowerer.program[id].params, &lowerer.program[id].body);
    let size = body.descendants().count();
    let calls_itself = body.contains(&|it| called_by(lowerer, it) == Some(id));
    let can_be_copied = size <= if calls_itself { LARGEST_RECURSIVE } else { LARGEST_COPIED }
        && params.iter().all(|param| param.default.is_none())
        && !body.contains(&|it| matches!(it.kind, ExprKind::Closure(_)))
        // The calls that a copy stands for would pass the memo by.
        && memo::key_parameters(lowerer, id).is_none();
    can_be_copied.then_some(Candidate { size, calls_itself })
}

/// An argument that is evaluated into a slot of the copy's own.
struct Moved<'e> {
    param: VariableId,
    argument: &'e Expr,
    operand: Operand,
}

impl Moved<'_> {
    /// Whether its slot is sure to keep nothing alive, as that for `n - 1` is.
    fn holds_nothing(&self, lowerer: &Lowerer) -> bool {
        let is_plain = match &self.argument.kind {
            ExprKind::Literal(_) => true,
            ExprKind::Binary(BinaryOp::Subtract, _, right) => right.ty.is_numeric(),
            _ => self.argument.ty.is_primitive(),
        };
        is_plain && !lowerer.program[self.param].is_reassigned
    }
}

/// Gives the slot of each parameter, and the arguments that are not in theirs already.
fn place_arguments<'e>(
    lowerer: &mut Lowerer,
    id: FunctionId,
    args: &'e [Expr],
) -> (Vec<usize>, Vec<Moved<'e>>) {
    let mut moved = Vec::new();
    let params = lowerer.program[id].params.iter().map(|param| param.variable);
    let slots = params.zip(args).enumerate().map(|(position, (param, argument))| {
        callers_slot(lowerer, param, argument, &args[position..]).unwrap_or_else(|| {
            moved.push(Moved { param, argument, operand: lowerer.expr(argument) });
            lowerer.take_slot()
        })
    });
    (slots.collect(), moved)
}

fn callers_slot(lowerer: &Lowerer, param: VariableId, arg: &Expr, later: &[Expr]) -> Option<usize> {
    let (Local(slot), local) = (terms::local(lowerer, arg)?, arg.as_variable()?);
    let is_assigned = lowerer.program[param].is_reassigned
        || later.iter().any(|it| may_assign(lowerer, it, local));
    (!is_assigned).then_some(slot)
}

fn copy(lowerer: &mut Lowerer, id: FunctionId, size: usize, slots: Vec<usize>) -> Routine {
    let copies = &mut lowerer.substitutes.copies;
    copies.total += size;
    if copies.open.is_empty() {
        copies.total_before_inner = copies.total;
    }
    copies.open.push(id);
    // A copy of the function being lowered has the same variables, in other slots.
    let variables = (lowerer.layout.owner == Some(id)).then(|| lowerer.layout.variables.clone());
    let routine = lowerer.routine_on(id, slots);
    lowerer.layout.variables.extend(variables.into_iter().flatten());
    lowerer.substitutes.copies.open.pop();
    routine
}

struct Body {
    /// The first slot for the arguments that are not in one already.
    base: usize,
    /// The slot of a receiver that may be null.
    receiver: Option<usize>,
    routine: Routine,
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
        let result = slots::fill(self.args.all(), *base, frame).and_then(
            #[inline(always)]
            |()| {
                if receiver.is_some_and(|slot| frame.slots[slot].is_null()) {
                    return Err(frame.raise(null_receiver(), *span));
                }
                slots::one_deeper(frame, |frame| run(&*routine.body, frame))
                    .or_else(|unwind| slots::resume(frame, routine, unwind, *span).map(returned))
            },
        );
        slots::clear(frame, slots_to_clear);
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
