//! A call that the analysis has checked passes its arguments in slots. Always valid for a method,
//! and for a function if that is static.
//!
//! Gain: 7% on `objects`.

use std::rc::Rc;

use crate::eval::fast::context::Lowerer;
use crate::eval::fast::slots::{self, Operands, WithOperands, with_operands};
use crate::eval::machine::{Flow, Frame, Node, Routine};
use crate::eval::nodes::call::{method, null_receiver};
use crate::eval::operand::Operand;
use crate::language::ir::{Callee, Expr, ExprKind};
use crate::language::source::Span;
use crate::language::types::ClassId;
use crate::runtime::value::Value;

pub fn rule(lowerer: &mut Lowerer, expr: &Expr) -> Option<Operand> {
    let ExprKind::CallKnown { callee, args, absent } = &expr.kind else { return None };
    let span = expr.span;
    Some(match *callee {
        Callee::Virtual(position) => call(lowerer, Virtual(position), args, *absent, span),
        Callee::Method(class, position) => {
            call(lowerer, Method(class, position), args, *absent, span)
        }
        Callee::Function(_) => {
            let (_, position) = lowerer.substitutes.static_function(callee)?;
            call(lowerer, Static(position), args, *absent, span)
        }
    })
}

fn call(
    lowerer: &mut Lowerer,
    target: impl Target,
    args: &[Expr],
    absent: usize,
    span: Span,
) -> Operand {
    let (mut operands, base) = slots::arguments(lowerer, args);
    operands.extend((0..absent).map(|_| Operand::constant(Value::ABSENT)));
    lowerer.scoped(|lowerer| operands.iter().for_each(|_| _ = lowerer.take_slot()));
    with_operands(lowerer, operands, args.first(), Site { target, base, span })
}

/// How a call finds its routine, once the arguments are in their slots.
trait Target: 'static {
    /// `None` means that the receiver is null.
    fn routine(&self, frame: &Frame, base: usize) -> Option<Rc<Routine>>;
}

/// A function, by its position in the interpreter's table.
struct Static(usize);

impl Target for Static {
    #[inline]
    fn routine(&self, frame: &Frame, _: usize) -> Option<Rc<Routine>> {
        Some(Rc::clone(&frame.interpreter.functions[self.0]))
    }
}

/// The method at this position in the receiver's own class.
struct Virtual(usize);

impl Target for Virtual {
    #[inline]
    fn routine(&self, frame: &Frame, base: usize) -> Option<Rc<Routine>> {
        Some(method(frame, frame.slots[base].as_instance()?.class().id(), self.0))
    }
}

struct Method(ClassId, usize);

impl Target for Method {
    #[inline]
    fn routine(&self, frame: &Frame, _: usize) -> Option<Rc<Routine>> {
        Some(method(frame, self.0, self.1))
    }
}

struct Site<T> {
    target: T,
    base: usize,
    span: Span,
}

impl<T: Target> WithOperands for Site<T> {
    fn make(self, args: impl Operands) -> Operand {
        Operand::of(Call { site: self, args })
    }
}

struct Call<T, A> {
    site: Site<T>,
    /// There is a value or an absence for every parameter.
    args: A,
}

impl<T: Target, A: Operands> Node for Call<T, A> {
    #[inline(never)]
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        let Site { ref target, base, .. } = self.site;
        slots::fill(self.args.all(), base, frame)?;
        let Some(routine) = target.routine(frame, base) else {
            return Err(frame.raise(null_receiver(), self.site.span));
        };
        (frame.enter_at(base, &routine, &[], |_| ()))
            .or_else(|unwind| slots::resume(frame, &routine, unwind, self.site.span))
    }
}
