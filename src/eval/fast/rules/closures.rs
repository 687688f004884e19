//! A closure whose arguments need no matching is entered at once: from `f(a, b)` with those
//! arguments in slots, and from a built-in with no list of them made. Always valid.
//!
//! Gain: 44% on `closures`.

use std::rc::Rc;

use crate::eval::fast::callbacks::{Closure, Quarters};
use crate::eval::fast::context::Lowerer;
use crate::eval::fast::slots::{self, Operands, WithOperands, with_operands};
use crate::eval::function::FunctionCode;
use crate::eval::machine::{Flow, Frame, Node, Routine};
use crate::eval::operand::{Operand, Outside};
use crate::language::ir::{Callee, Expr, ExprKind};
use crate::language::source::Span;
use crate::runtime::value::{Function, Result, Value};

pub fn rule(lowerer: &mut Lowerer, expr: &Expr) -> Option<Operand> {
    let (callee, args) = match &expr.kind {
        ExprKind::Closure(function) => {
            let routine = Rc::new(lowerer.routine(*function));
            return Some(lowerer.closure(*function, code(&routine)));
        }
        ExprKind::Call(callee, args) if args.names.is_empty() => {
            (lowerer.expr(callee), &args.values)
        }
        ExprKind::CallKnown { callee: Callee::Function(name), args, absent: 0 } => {
            (lowerer.storage(*name).into(), args)
        }
        _ => return None,
    };
    let (values, base) = slots::arguments(lowerer, args);
    Some(with_operands(lowerer, values, args.first(), Site { callee, base, span: expr.span }))
}

struct Site {
    callee: Operand,
    base: usize,
    span: Span,
}

impl WithOperands for Site {
    fn make(self, args: impl Operands) -> Operand {
        Operand::of(CallValue { site: self, args })
    }
}

impl Site {
    #[inline(never)]
    fn call_in_full(&self, frame: &mut Frame, callee: &Value, count: usize) -> Flow<Value> {
        let arguments = &mut slots::take(frame, self.base, count, self.span);
        frame.attempt(self.span, |frame| frame.call_value(callee, arguments)?.into_value(frame))
    }
}

struct CallValue<A> {
    site: Site,
    args: A,
}

impl<A: Operands> Node for CallValue<A> {
    #[inline(never)]
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        let (site, args) = (&self.site, self.args.all());
        let computed;
        let callee = match site.callee {
            // Captures never change, so this needs no copy.
            Operand::Outside(Outside::Captured(index)) => &frame.captures[index],
            _ => {
                computed = site.callee.eval(frame)?;
                &computed
            }
        };
        slots::fill(args, site.base, frame)?;
        if let Some(function) = callee.as_function()
            && let Some(routine) = &FunctionCode::of(function).routine
            && slots::suit(routine, frame, site.base, args.len())
        {
            let complete = |slots: &mut [Value]| hand_itself(slots, routine, function);
            return (frame.enter_at(site.base, routine, function.captures(), complete))
                .or_else(|unwind| slots::resume(frame, routine, unwind, site.span));
        }
        site.call_in_full(frame, callee, args.len())
    }
}

#[inline(always)]
fn hand_itself(slots: &mut [Value], routine: &Routine, function: &Function) {
    if routine.needs_itself {
        slots[routine.signature.params.len()].overwrite(function.clone().into());
    }
}

pub fn code(routine: &Rc<Routine>) -> Rc<FunctionCode> {
    let callable = Box::new(Closure::new(Rc::clone(routine), OwnFrame));
    Rc::new(FunctionCode { callable, routine: Some(Rc::clone(routine)) })
}

struct OwnFrame;

impl Quarters for OwnFrame {
    #[inline(always)]
    fn enter(
        &self,
        frame: &mut Frame,
        routine: &Routine,
        function: &Function,
        fill: impl FnOnce(&mut [Value]),
    ) -> Result<Value> {
        frame.enter(
            routine,
            function.captures(),
            #[inline(always)]
            |slots| {
                fill(slots);
                hand_itself(slots, routine, function);
            },
        )
    }
}
