//! The guard of a speculatively inlined call: a run-time check that the callee really is the
//! function that was inlined, with an ordinary call as the fallback.

use std::cell::OnceCell;
use std::ptr;
use std::rc::Weak;

use crate::analysis::facts::Expectation;
use crate::eval::fast::arguments::{Argument, in_slots};
use crate::eval::fast::prelude::*;
use crate::eval::fast::rules::{calls, methods};
use crate::eval::fast::terms::NO_SLOT;

pub struct Guard {
    expectation: Expectation,
    /// The frame slot that holds the receiver of a method call, or `NO_SLOT` for a function call.
    slot: usize,
    /// The code that evaluates the receiver into `slot`. It is `None` for a function call, or if
    /// the receiver is a local variable, whose own slot is used.
    receiver: Option<Operand>,
    /// For a call of a global function, the code that was inlined, to compare with what the global
    /// holds now. The pointer is weak because a recursive function's code contains this guard.
    code: Rc<OnceCell<Weak<FunctionCode>>>,
    /// The ordinary, non-inlined call, which runs if the check fails. It reads the receiver from
    /// `slot`, so that the receiver is not evaluated twice.
    ordinary: Operand,
}

impl Guard {
    pub fn of(
        lowerer: &mut Lowerer,
        call: &Expr,
        function: FunctionId,
        expectation: Expectation,
        receiver: Option<(usize, Option<Argument>)>,
    ) -> Self {
        let (slot, receiver) = receiver.unwrap_or((NO_SLOT, None));
        let ordinary = match &call.kind {
            _ if slot == NO_SLOT => calls::rule(lowerer, call),
            ExprKind::CallMethod(it) => {
                Some(methods::node(lowerer, Operand::Slot(slot), it, call.span))
            }
            ExprKind::CallKnown { callee, args, absent } => {
                let args = args.iter().map(Some).chain((0..*absent).map(|_| None)).enumerate();
                let (args, base) =
                    in_slots(lowerer, args, |lowerer, (position, argument)| match position {
                        0 => Operand::Slot(slot).into(),
                        _ => Argument::of(lowerer, argument),
                    });
                Some(calls::checked_call(lowerer, callee, args, base, call.span))
            }
            _ => None,
        };
        let code = Rc::clone(lowerer.substitutes.identities.entry(function).or_default());
        let ordinary = ordinary.expect("only calls are predicted");
        let receiver = receiver.map(|it| it.operand);
        Self { expectation, slot, receiver, code, ordinary }
    }

    #[inline(always)]
    pub fn passes(&self, frame: &mut Frame) -> Flow<bool> {
        Ok(match self.expectation {
            Expectation::Class { first_id, set } => {
                let is_expected = |receiver: &Value| {
                    let bit =
                        receiver.as_instance().map(|it| it.class().id().0.wrapping_sub(first_id));
                    bit.is_some_and(|bit| bit < 64 && set >> bit & 1 != 0)
                };
                let Some(receiver) = &self.receiver else {
                    return Ok(is_expected(&frame.slots[self.slot]));
                };
                let receiver = receiver.eval(frame)?;
                let passes = is_expected(&receiver);
                frame.slots[self.slot].overwrite(receiver);
                passes
            }
            Expectation::Global(index) => {
                let held = frame.interpreter.globals[index].as_function();
                held.zip(self.code.get())
                    .is_some_and(|(held, code)| ptr::addr_eq(held.code(), code.as_ptr()))
            }
        })
    }

    #[inline(never)]
    pub fn call_ordinarily(&self, frame: &mut Frame) -> Flow<Value> {
        let result = self.ordinary.eval(frame);
        if self.receiver.is_some() {
            frame.slots[self.slot].clear();
        }
        result
    }
}
