//! Passes arguments without moving them.
//!
//! The caller evaluates the arguments straight into free slots of its own frame, and the callee's
//! frame then starts at the first of those slots.

use super::prelude::*;
use super::terms::{IntConstant, NO_SLOT, Term};
use crate::eval::machine::{Reason, Unwind};
use crate::language::types::Presence;

/// An argument of a call. If it is a local variable `n`, or `n` plus or minus an int constant, it is
/// computed from `slot` and `offset` with no virtual call. Otherwise `operand` is evaluated.
pub struct Argument {
    slot: usize,
    offset: i32,
    pub operand: Operand,
}

impl Argument {
    /// Lowers an argument. `expr` is `None` if the call omits it, which gives `Value::ABSENT`.
    pub fn of(lowerer: &mut Lowerer, expr: Option<&Expr>) -> Self {
        let Some(expr) = expr else { return Operand::constant(Value::ABSENT).into() };
        let argument = Self::from(lowerer.expr(expr));
        match local_plus_constant(lowerer, expr) {
            Some((slot, offset)) => Self { slot, offset, ..argument },
            None => argument,
        }
    }
}

fn local_plus_constant(lowerer: &Lowerer, expr: &Expr) -> Option<(usize, i32)> {
    let ExprKind::Binary(op, left, right) = &expr.kind else { return None };
    let Storage::Slot(slot) = lowerer.storage(left.as_variable()?) else { return None };
    match (op, IntConstant::of(lowerer, right)?.0) {
        (_, 0) => None,
        (BinaryOp::Add, offset) => Some((slot, offset)),
        (BinaryOp::Subtract, offset) => Some((slot, offset.checked_neg()?)),
        _ => None,
    }
}

impl From<Operand> for Argument {
    fn from(operand: Operand) -> Self {
        let slot = if let Operand::Slot(slot) = operand { slot } else { NO_SLOT };
        Self { slot, offset: 0, operand }
    }
}

impl Node for Argument {
    #[inline(always)]
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        let local = frame.slots.get(self.slot).and_then(inlined!(|local| match self.offset {
            0 => Some(local.clone()),
            offset => Some(local.as_int()?.checked_add(offset)?.into()),
        }));
        if let Some(value) = local { Ok(value) } else { self.operand.eval(frame) }
    }
}

/// Lowers each item with `lower`, and reserves consecutive frame slots to hold their values.
/// Returns the lowered items and the index of the first slot.
pub fn in_slots<T, A>(
    lowerer: &mut Lowerer,
    items: impl IntoIterator<Item = T>,
    lower: impl Fn(&mut Lowerer, T) -> A,
) -> (Vec<A>, usize) {
    lowerer.scoped(|lowerer| {
        let base = lowerer.layout.first_free;
        // Reserve each item's slot before lowering the next item, which may be a call that needs
        // slots for its own arguments.
        let lowered = items.into_iter().map(|item| (lower(lowerer, item), lowerer.take_slot()).0);
        (lowered.collect(), base)
    })
}

/// Evaluates `$body` with `$array` bound to the `Vec` of operands. If its length is one of those
/// listed, it becomes a fixed-size array first, so that the compiler can unroll loops over it.
macro_rules! with_array {
    ($operands:expr, [$($len:literal),*], |$array:ident| $body:expr) => {
        match $operands {
            $(operands if operands.len() == $len => {
                let Ok($array) = <[_; $len]>::try_from(operands) else { unreachable!() };
                $body
            })*
            $array => $body,
        }
    };
}
pub(super) use with_array;

/// Evaluates the arguments into the slots from `base` on.
#[inline(always)]
pub fn fill(arguments: &[impl Node], base: usize, frame: &mut Frame) -> Flow<()> {
    // The compiler does not unroll a loop with a body as large as this one.
    if let [first, second] = arguments {
        put(first, base, frame)?;
        return put(second, base + 1, frame);
    }
    for (offset, argument) in arguments.iter().enumerate() {
        put(argument, base + offset, frame)?;
    }
    Ok(())
}

#[inline(always)]
fn put(argument: &impl Node, slot: usize, frame: &mut Frame) -> Flow<()> {
    let value = argument.eval(frame)?;
    frame.slots[slot].overwrite(value);
    Ok(())
}

/// A call site whose callee is only known at run time. Its methods make the call, after the
/// arguments have been evaluated into consecutive slots of the caller's frame.
pub struct DynamicCall {
    /// The slot of the first argument.
    pub base: usize,
    pub count: usize,
    pub names: Box<[Str]>,
    /// Whether the number and types of the arguments were proven right at compile time, so that
    /// they need no check at run time.
    pub is_checked: bool,
    pub span: Span,
}

impl DynamicCall {
    #[inline(always)]
    pub fn call_value(&self, frame: &mut Frame, callee: &Value) -> Flow<Value> {
        if let Some(function) = callee.as_function()
            && let Some(routine) = &FunctionCode::of(function).routine
            && self.suits(frame, routine)
        {
            let complete = move |slots: &mut [Value]| pass_itself(slots, routine, function);
            return (frame.enter_at(self.base, routine, function.captures(), complete))
                .or_else(|unwind| resume(frame, routine, unwind, self.span));
        }
        self.call_value_in_full(frame, callee)
    }

    /// Calls a method on `this`. Slot `base - 1`, just before the arguments, must have been
    /// reserved, since the callee's frame starts there with the receiver.
    #[inline(always)]
    pub fn call_method(&self, frame: &mut Frame, routine: &Routine, this: Value) -> Flow<Value> {
        if !self.suits(frame, routine) {
            return self.call_method_in_full(frame, routine, this);
        }
        (frame.enter_at(self.base - 1, routine, &[], |slots| slots[0].overwrite(this)))
            .or_else(|unwind| resume(frame, routine, unwind, self.span))
    }

    /// Whether the arguments already match the routine's parameters in number, order and type, so
    /// that the routine can start on their slots. It may widen numeric arguments in place.
    #[inline(always)]
    fn suits(&self, frame: &mut Frame, routine: &Routine) -> bool {
        (routine.untyped_arity == Some(self.count) && self.names.is_empty())
            || self.is_checked
            || (routine.signature.params.len() == self.count && self.coerce(frame, routine))
    }

    /// Returns whether each argument has the type of the parameter at its position, after widening
    /// numbers in place (an int to a long, say). Named arguments must be in parameter order.
    #[inline(always)]
    fn coerce(&self, frame: &mut Frame, routine: &Routine) -> bool {
        let (params, values) =
            (&routine.signature.params, &mut frame.slots[self.base..][..self.count]);
        let fits = |(param, value): (&Param, &mut Value)| match &param.ty {
            Type::Any => true,
            Type::Int if value.as_int().is_some() => true,
            ty => coerce(value, ty),
        };
        (self.names.is_empty() || self.are_names_in_order(params))
            && params.iter().zip(values).all(fits)
    }

    #[inline(never)]
    fn are_names_in_order(&self, params: &[Param]) -> bool {
        self.names.iter().zip(params).all(|(name, param)| **name == *param.name)
    }

    /// Whether the arguments match the routine's leading parameters, and all the omitted parameters
    /// have defaults.
    fn omits_defaults(&self, frame: &mut Frame, routine: &Routine) -> bool {
        let params = &routine.signature.params;
        let are_optional = |rest: &[Param]| rest.iter().all(|it| it.presence == Presence::Optional);
        params.get(self.count..).is_some_and(are_optional)
            && !(self.count == 1 && params[0].presence == Presence::Optional)
            && self.coerce(frame, routine)
    }

    #[inline(never)]
    fn call_value_in_full(&self, frame: &mut Frame, callee: &Value) -> Flow<Value> {
        if let Some(function) = callee.as_function()
            && let Some(routine) = &FunctionCode::of(function).routine
            && self.omits_defaults(frame, routine)
        {
            let complete = |slots: &mut [Value]| {
                slots[self.count..routine.signature.params.len()].fill(Value::ABSENT);
                pass_itself(slots, routine, function);
            };
            return (frame.enter_at(self.base, routine, function.captures(), complete))
                .or_else(|unwind| resume(frame, routine, unwind, self.span));
        }
        let arguments = &mut self.take(frame);
        frame.attempt(self.span, |frame| frame.call_value(callee, arguments)?.into_value(frame))
    }

    #[inline(never)]
    fn call_method_in_full(&self, frame: &mut Frame, code: &Routine, this: Value) -> Flow<Value> {
        let arguments = &mut self.take(frame);
        frame.attempt(self.span, |frame| frame.call_method(code, this, arguments))
    }

    /// Moves the arguments out of their slots into an `Arguments`, for the general (slow) call
    /// path, which can reorder and cast them and report errors.
    pub fn take(&self, frame: &mut Frame) -> Arguments<'_> {
        let values = frame.slots[self.base..][..self.count].iter_mut().map(Value::take).collect();
        Arguments { values, names: &self.names, site: Some(self.span) }
    }
}

/// Stores the function value in the slot after its parameters, if its body refers to its own name.
/// Capturing itself instead would make a reference cycle.
#[inline(always)]
pub fn pass_itself(slots: &mut [Value], routine: &Routine, function: &Function) {
    if routine.needs_itself {
        slots[routine.signature.params.len()].overwrite(function.clone().into());
    }
}

/// Handles an unwind out of a called routine: a `return` becomes the value of the call, and an
/// error goes on unwinding from the call site `span`.
#[inline(never)]
pub fn resume(frame: &mut Frame, routine: &Routine, unwind: Unwind, span: Span) -> Flow<Value> {
    frame.attempt(span, |frame| frame.stop_at(routine, unwind))
}

/// Drops the values in `slots`, which held the variables of a function that ran inline in its
/// caller's frame.
#[inline(always)]
pub fn clear(frame: &mut Frame, slots: &Range<usize>) {
    if !slots.is_empty() {
        frame.slots[slots.clone()].iter_mut().for_each(Value::clear);
    }
}

/// Runs `body`, the code of a function that shares its caller's frame, with the call depth raised
/// by one. The recursion limit then applies just as it would to a real call.
#[inline(always)]
pub fn one_deeper<T>(frame: &mut Frame, body: impl FnOnce(&mut Frame) -> Flow<T>) -> Flow<T> {
    if let Err(error) = frame.interpreter.budget.check_depth(frame.depth + 1) {
        return Err(frame.unwind(Reason::Error(error)));
    }
    frame.depth += 1;
    let result = body(frame);
    frame.depth -= 1;
    result
}
