//! The guard of a speculatively inlined call: a run-time check that chooses among the functions that
//! were inlined, with an ordinary call as the fallback.

use crate::eval::fast::arguments::{Argument, in_slots};
use crate::eval::fast::prelude::*;
use crate::eval::fast::rules::{calls, methods};

/// A call of a global function, which a later script may have redefined.
pub struct ByGlobal {
    pub index: usize,
    pub expected: ir::DeclarationId,
    pub inlined: Box<dyn Node>,
    pub ordinary: Box<dyn Node>,
}

impl Run for ByGlobal {
    #[inline(always)]
    fn run<U: Usage>(&self, frame: &mut Frame) -> Flow<U> {
        let held = frame.interpreter.globals.get(self.index).and_then(Value::as_function);
        let is_same = held.is_some_and(|it| it.declaration() == self.expected);
        U::of(if is_same { &*self.inlined } else { &*self.ordinary }, frame)
    }
}

/// A method call, whose receiver is in the frame slot `slot`.
pub struct ByClass {
    slot: usize,
    /// The code for each class, from the one whose id is `first_id` on.
    by_id: Vec<Rc<Box<dyn Node>>>,
    first_id: usize,
    ordinary: Rc<Box<dyn Node>>,
}

impl ByClass {
    /// Starts with an ordinary call for every class. It reads the receiver from `slot`, so that the
    /// receiver is not evaluated twice.
    pub fn new(lowerer: &mut Lowerer, call: &Expr, slot: usize, first_id: usize) -> Self {
        let ordinary = match &call.kind {
            ExprKind::CallMethod(it) => methods::node(lowerer, Operand::Slot(slot), it, call.span),
            ExprKind::CallKnown { callee, args, absent } => {
                let args = args.iter().map(Some).chain((0..*absent).map(|_| None)).enumerate();
                let (args, base) =
                    in_slots(lowerer, args, |lowerer, (position, argument)| match position {
                        0 => Operand::Slot(slot).into(),
                        _ => Argument::of(lowerer, argument),
                    });
                calls::checked_call(lowerer, callee, args, base, call.span)
            }
            _ => unreachable!("only a method call has a receiver"),
        };
        Self { slot, by_id: Vec::new(), first_id, ordinary: Rc::new(ordinary.boxed()) }
    }

    pub fn add(&mut self, classes: &[ClassId], inlined: Operand) {
        let inlined = Rc::new(inlined.boxed());
        for index in classes.iter().map(|class| class.0 - self.first_id) {
            self.by_id.resize(self.by_id.len().max(index + 1), Rc::clone(&self.ordinary));
            self.by_id[index] = Rc::clone(&inlined);
        }
    }

    #[inline(always)]
    fn code_for(&self, receiver: &Value) -> &dyn Node {
        let index = receiver.as_instance().map(|it| it.class().id().0.wrapping_sub(self.first_id));
        &***index.and_then(|index| self.by_id.get(index)).unwrap_or(&self.ordinary)
    }
}

impl Run for ByClass {
    #[inline(always)]
    fn run<U: Usage>(&self, frame: &mut Frame) -> Flow<U> {
        U::of(self.code_for(&frame.slots[self.slot]), frame)
    }
}

/// A method call whose receiver is not a local variable, and so is evaluated into a slot first.
pub struct WithReceiver(pub Operand, pub ByClass);

impl Run for WithReceiver {
    #[inline(always)]
    fn run<U: Usage>(&self, frame: &mut Frame) -> Flow<U> {
        let (receiver, call) = (self.0.eval(frame)?, &self.1);
        let code = call.code_for(&receiver);
        frame.slots[call.slot].overwrite(receiver);
        let result = U::of(code, frame);
        frame.slots[call.slot].clear();
        result
    }
}
