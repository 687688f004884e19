//! `items.each{ … }` is a loop. Valid if its closure runs in this frame, and takes each item whole.
//!
//! Gain: GAIN.

use super::closures::Takes;
use super::in_frame::{InFrame, literal_closure};
use crate::eval::fast::context::Lowerer;
use crate::eval::fast::slots::one_deeper;
use crate::eval::machine::{Flow, Frame, Node};
use crate::eval::members::MethodName;
use crate::eval::nodes::call::{CallSite, Message};
use crate::eval::operand::Operand;
use crate::language::ir::{Expr, ExprKind};
use crate::runtime::builtins::Quick;
use crate::runtime::value::{Outcome, Sequence, Value};

pub fn rule(lowerer: &mut Lowerer, expr: &Expr) -> Option<Operand> {
    let ExprKind::CallMethod(call) = &expr.kind else { return None };
    let function = literal_closure(call).filter(|_| call.args.values.len() == 1)?;
    if MethodName::new(&call.name).builtin_for_chain()?.quick != Some(Quick::Each) {
        return None;
    }
    let action = InFrame::of(lowerer, function)?;
    let values = [action.clone().into_operand()].into();
    let plain = Message::new(call, CallSite { values, names: Box::default(), span: expr.span });
    Some(Operand::of(Each { receiver: lowerer.expr(&call.receiver), action, plain }))
}

struct Each {
    receiver: Operand,
    action: InFrame,
    plain: Message,
}

impl Node for Each {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        let InFrame { routine, base, takes } = &self.action;
        let mut items = match self.receiver.lazy(frame)? {
            receiver if *takes != Takes::Whole => return self.plain.send(frame, receiver),
            Outcome::Lazy(items) => items,
            Outcome::Value(value) if let Ok(items) = Sequence::over(&value) => items,
            receiver => return self.plain.send(frame, receiver),
        };
        frame.attempt(self.plain.site.span, |frame| {
            while let Some(item) = items.next(frame)? {
                frame.interpreter.budget.step()?;
                frame.slots[*base].overwrite(item);
                one_deeper(frame, |frame| routine.body.exec(frame))
                    .or_else(|unwind| frame.stop_at(routine, unwind).map(drop))?;
            }
            Ok(Value::NULL)
        })
    }
}
