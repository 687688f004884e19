//! A closure whose arguments need no matching is entered at once: from `f(a, b)` with those
//! arguments in slots, and from a built-in with no list of them made. Always valid.
//!
//! Gain: 45% on `closures`.

use std::rc::Rc;

use smallvec::smallvec;

use crate::eval::arguments::Arguments;
use crate::eval::fast::context::Lowerer;
use crate::eval::fast::slots;
use crate::eval::function::{Callable, FunctionCode, call_back};
use crate::eval::machine::{Flow, Frame, Node, Routine};
use crate::eval::nodes::call::CallSite;
use crate::eval::operand::Operand;
use crate::language::ir::{Callee, Expr, ExprKind};
use crate::language::types::Params;
use crate::runtime::value::{Function, List, Outcome, Result, Value};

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
    let site = CallSite { values: values.into(), names: Box::default(), span: expr.span };
    // The loop over one or two arguments is unrolled.
    Some(match site.values.len() {
        1 => Operand::of(CallValue::<1> { callee, site, base }),
        2 => Operand::of(CallValue::<2> { callee, site, base }),
        _ => Operand::of(CallValue::<ANY_COUNT> { callee, site, base }),
    })
}

const ANY_COUNT: usize = usize::MAX;

struct CallValue<const COUNT: usize> {
    callee: Operand,
    site: CallSite,
    base: usize,
}

impl<const COUNT: usize> Node for CallValue<COUNT> {
    #[inline(never)]
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        let count = if COUNT == ANY_COUNT { self.site.values.len() } else { COUNT };
        let callee = self.callee.eval(frame)?;
        slots::fill(&self.site.values[..count], self.base, frame)?;
        if let Some(function) = callee.as_function()
            && let Some(routine) = &FunctionCode::of(function).routine
            && slots::suit(routine, frame, self.base, count)
        {
            let complete = |slots: &mut [Value]| hand_itself(slots, routine, function);
            return (frame.enter_at(self.base, routine, function.captures(), complete))
                .or_else(|unwind| slots::resume(frame, routine, unwind, self.site.span));
        }
        self.in_full(frame, callee)
    }
}

impl<const COUNT: usize> CallValue<COUNT> {
    #[inline(never)]
    fn in_full(&self, frame: &mut Frame, callee: Value) -> Flow<Value> {
        let arguments = &mut slots::take(&self.site, self.base, frame);
        frame.attempt(self.site.span, |frame| {
            frame.call_value(&callee, arguments)?.into_value(frame)
        })
    }
}

#[inline(always)]
fn hand_itself(slots: &mut [Value], routine: &Routine, function: &Function) {
    if routine.needs_itself {
        slots[routine.signature.params.len()].overwrite(function.clone().into());
    }
}

pub fn code(routine: &Rc<Routine>) -> Rc<FunctionCode> {
    let callable = Box::new(Closure { routine: Rc::clone(routine), takes: Takes::of(routine) });
    Rc::new(FunctionCode { callable, routine: Some(Rc::clone(routine)) })
}

/// What a routine makes of the one argument that a built-in gives it.
#[derive(Clone, Copy, PartialEq)]
pub enum Takes {
    /// `{ it * 2 }` takes it as it is.
    Whole,
    /// `{ x, y -> … }` takes the items of a list of this size.
    Items(usize),
    /// It has types or defaults to see to.
    Unknown,
}

impl Takes {
    pub fn of(routine: &Routine) -> Self {
        match routine.untyped_arity {
            Some(1) => Self::Whole,
            Some(arity) if Params(&routine.signature.params).spreads_a_list() => Self::Items(arity),
            _ => Self::Unknown,
        }
    }

    #[inline(always)]
    pub fn items_of(self, argument: &Value) -> Option<&List> {
        argument.as_list().filter(|list| self == Self::Items(list.len()))
    }
}

#[inline(always)]
pub fn copy_items(list: &List, slots: &mut [Value]) {
    slots.iter_mut().zip(&*list.items()).for_each(|(slot, item)| slot.overwrite(item.clone()));
}

struct Closure {
    routine: Rc<Routine>,
    takes: Takes,
}

impl Closure {
    #[inline(always)]
    fn enter(
        &self,
        frame: &mut Frame,
        function: &Function,
        fill: impl FnOnce(&mut [Value]),
    ) -> Result<Value> {
        frame.enter(
            &self.routine,
            function.captures(),
            #[inline(always)]
            |slots| {
                fill(slots);
                hand_itself(slots, &self.routine, function);
            },
        )
    }

    #[inline(never)]
    fn call_with_items(
        &self,
        frame: &mut Frame,
        function: &Function,
        only: Value,
    ) -> Result<Value> {
        match self.takes.items_of(&only) {
            Some(list) => self.enter(frame, function, |slots| copy_items(list, slots)),
            None => call_back(self, frame, function, smallvec![only]),
        }
    }
}

impl Callable for Closure {
    fn name(&self) -> &str {
        &self.routine.name
    }

    fn call(&self, frame: &mut Frame, it: &Function, arguments: &mut Arguments) -> Result<Outcome> {
        frame.call_function(&self.routine, it, arguments).map(Outcome::Value)
    }

    fn call_with_one(&self, frame: &mut Frame, function: &Function, only: Value) -> Result<Value> {
        match self.takes {
            Takes::Whole => self.enter(frame, function, |slots| slots[0].overwrite(only)),
            _ => self.call_with_items(frame, function, only),
        }
    }

    fn call_with_pair(
        &self,
        frame: &mut Frame,
        function: &Function,
        first: Value,
        second: Value,
    ) -> Result<Value> {
        if self.takes != Takes::Items(2) {
            return self.call_with_one(frame, function, List::pair(first, second).into());
        }
        self.enter(frame, function, |slots| {
            slots[0].overwrite(first);
            slots[1].overwrite(second);
        })
    }
}
