//! Passing arguments without moving them.
//!
//! The caller evaluates them straight into free slots of its own, and the callee's frame then
//! starts at the first of those.

use std::ops::Range;

use super::context::Lowerer;
use super::terms::{self, Linear};
use crate::eval::arguments::Arguments;
use crate::eval::machine::{Flow, Frame, Node, Reason, Routine, Unwind};
use crate::eval::operand::Operand;
use crate::language::ir::Expr;
use crate::language::source::Span;
use crate::language::types::{Param, Type};
use crate::runtime::value::Value;

/// Lowers the arguments of a call, and gives them with the slot that is set aside for the first.
pub fn arguments(lowerer: &mut Lowerer, values: &[Expr]) -> (Vec<Operand>, usize) {
    lowerer.scoped(|lowerer| {
        let base = lowerer.layout.first_free;
        // Each has its slot before the next is lowered, since that may be a call too.
        let operands = values.iter().map(|value| (lowerer.expr(value), lowerer.take_slot()).0);
        (operands.collect(), base)
    })
}

/// The operands of a call. Where their number is a part of the type, the loop over them is unrolled.
pub trait Operands: 'static {
    fn all(&self) -> &[impl Node];
}

impl<N: Node + 'static, const COUNT: usize> Operands for [N; COUNT] {
    fn all(&self) -> &[impl Node] {
        self
    }
}

impl Operands for Vec<Operand> {
    fn all(&self) -> &[impl Node] {
        self
    }
}

/// A call to be made once its operands have a type.
pub trait WithOperands {
    fn make(self, operands: impl Operands) -> Operand;
}

/// `first` is what the first operand was lowered from. The `n - 1` of `f(n - 1)` needs no node.
pub fn with_operands(
    lowerer: &Lowerer,
    operands: Vec<Operand>,
    first: Option<&Expr>,
    call: impl WithOperands,
) -> Operand {
    match <[_; 1]>::try_from(operands).map_err(<[_; 2]>::try_from) {
        Ok([only]) if let Some(form) = first.and_then(|it| terms::linear_form(lowerer, it)) => {
            call.make([Linear::new(form, only)])
        }
        Ok(one) => call.make(one),
        Err(Ok(two)) => call.make(two),
        Err(Err(others)) => call.make(others),
    }
}

#[inline(always)]
pub fn fill(operands: &[impl Node], base: usize, frame: &mut Frame) -> Flow<()> {
    for (offset, operand) in operands.iter().enumerate() {
        let value = operand.eval(frame)?;
        frame.slots[base + offset].overwrite(value);
    }
    Ok(())
}

/// Whether the values in the slots are exactly what the routine's parameters need.
#[inline(always)]
pub fn suit(routine: &Routine, frame: &Frame, base: usize, count: usize) -> bool {
    let have_types = || {
        let (params, values) = (&routine.signature.params, &frame.slots[base..]);
        let has_type = |(param, value): (&Param, &Value)| match param.ty {
            Type::Int => value.as_int().is_some(),
            ref ty => value.fits(ty),
        };
        params.len() == count && params.iter().zip(values).all(has_type)
    };
    routine.untyped_arity == Some(count) || have_types()
}

/// Takes the values out of the slots again, for a call by the plain definition.
pub fn take(frame: &mut Frame, base: usize, count: usize, site: Span) -> Arguments<'static> {
    let values = frame.slots[base..][..count].iter_mut().map(Value::take).collect();
    Arguments { values, names: &[], site: Some(site) }
}

/// What the call at `span` amounts to when the routine's body unwinds.
#[inline(never)]
pub fn resume(frame: &mut Frame, routine: &Routine, unwind: Unwind, span: Span) -> Flow<Value> {
    frame.attempt(span, |frame| frame.stop_at(routine, unwind))
}

/// Lets go of the variables of code that has shared a frame, as the end of a call would. While a
/// string stayed in one of them, it could not be extended where it lies.
#[inline(always)]
pub fn clear(frame: &mut Frame, slots: &Range<usize>) {
    slots.clone().for_each(|slot| frame.slots[slot].clear());
}

/// Counts work that shares a frame as a call, so that the limit on depth means the same.
#[inline(always)]
pub fn one_deeper<T>(frame: &mut Frame, work: impl FnOnce(&mut Frame) -> Flow<T>) -> Flow<T> {
    if let Err(error) = frame.interpreter.budget.check_depth(frame.depth + 1) {
        return Err(frame.unwind(Reason::Error(error)));
    }
    frame.depth += 1;
    let result = work(frame);
    frame.depth -= 1;
    result
}
