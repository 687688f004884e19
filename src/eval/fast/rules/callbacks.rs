//! A closure that a built-in calls gets its arguments straight into its slots. One that is written
//! in the call, as in `list.map{ it * factor }`, even runs in the frame where it is written: it
//! captures nothing, and calling it makes no frame.
//!
//! That is valid if the built-in does not keep the closure. The call decides at run time, and
//! gives any other receiver an ordinary closure.
//!
//! Gain: 10% on `programs/numeric`.

use std::ops::Range;

use smallvec::smallvec;

use crate::eval::fast::arguments::{clear, one_deeper, pass_itself};
use crate::eval::fast::context::lower_in_frame;
use crate::eval::fast::prelude::*;
use crate::eval::fast::type_check::TypeCheck;
use crate::eval::function::{Callable, call_back};
use crate::runtime::value::Result;

/// Each callback is also lowered as an ordinary closure, so a limit keeps that work linear.
const DEEPEST_IN_FRAME: usize = 6;

/// The code of a closure or function that has its own frame.
pub fn code(routine: &Rc<Routine>) -> Rc<FunctionCode> {
    let callable = Box::new(Callback::new(Rc::clone(routine), None));
    Rc::new(FunctionCode { callable, routine: Some(Rc::clone(routine)) })
}

/// The closure of a call, if it can run in the current frame.
pub fn in_frame_closure(lowerer: &Lowerer, call: &MethodCall) -> Option<FunctionId> {
    let state = &lowerer.substitutes;
    let is_allowed = state.is_on(FastPath::Callbacks) && state.callback_depth < DEEPEST_IN_FRAME;
    lowerer.facts.callback_of(call).filter(|_| is_allowed)
}

pub fn in_frame(lowerer: &mut Lowerer, closure: FunctionId) -> Callback {
    lowerer.substitutes.count_sites(FastPath::Callbacks, 1);
    lowerer.substitutes.callback_depth += 1;
    let (routine, slots) = lower_in_frame(lowerer, |lowerer| {
        let slots = lowerer.program[closure].params.iter().map(|_| lowerer.take_slot()).collect();
        lowerer.routine_on(closure, slots)
    });
    lowerer.substitutes.callback_depth -= 1;
    Callback::new(Rc::new(routine), Some(slots))
}

#[derive(Clone)]
pub struct Callback {
    pub routine: Rc<Routine>,
    has_own_frame: bool,
    /// Its slots in the caller's frame, from the first parameter to the last that must be cleared.
    pub slots: Range<usize>,
    /// 1 if the closure takes an item whole, as `{ it * 2 }` does. `{ x, y -> … }` takes the items
    /// of a list of size 2 instead. It is `usize::MAX` if the closure needs the general matching.
    pub arity: usize,
    /// One for each parameter, or none if no parameter has a type.
    types: Box<[Option<TypeCheck>]>,
}

impl Callback {
    fn new(routine: Rc<Routine>, slots: Option<Range<usize>>) -> Self {
        let params = &routine.signature.params;
        let is_simple = params.len() == 1 || Params(params).spreads_a_list();
        let arity = if is_simple { params.len() } else { usize::MAX };
        let types = params.iter().map(|it| (!it.ty.is_any()).then(|| TypeCheck::new(&it.ty)));
        let types = if routine.untyped_arity.is_some() { Box::default() } else { types.collect() };
        let has_own_frame = slots.is_none();
        Self { routine, has_own_frame, slots: slots.unwrap_or_default(), arity, types }
    }

    /// Converts an argument to its parameter's type if that cannot fail, and returns whether it suits.
    #[inline(always)]
    pub fn coerce(&self, position: usize, value: &mut Value) -> bool {
        self.types.get(position).and_then(Option::as_ref).is_none_or(|ty| ty.coerce(value))
    }

    /// The list whose items are the closure's arguments, if `item` is one.
    #[inline(always)]
    pub fn spread<'v>(&self, item: &'v Value) -> Option<&'v List> {
        item.as_list().filter(|list| list.len() == self.arity && self.arity != 1)
    }

    /// Copies the items of a list to the parameters' slots, and returns whether they suit them.
    #[inline(always)]
    pub fn unpack(&self, list: &List, slots: &mut [Value]) -> bool {
        match (&*list.items(), &mut *slots) {
            ([a, b], [first, second, ..]) => {
                first.overwrite(a.clone());
                second.overwrite(b.clone());
            }
            (items, slots) => slots[..items.len()].clone_from_slice(items),
        }
        (0..self.types.len()).all(|position| self.coerce(position, &mut slots[position]))
    }

    /// Runs the routine, after `fill` has given its parameters their values.
    #[inline(always)]
    fn enter(
        &self,
        frame: &mut Frame,
        it: &Function,
        fill: impl FnOnce(&mut [Value]),
    ) -> Result<Value> {
        let routine = &*self.routine;
        if self.has_own_frame {
            return frame.enter(
                routine,
                it.captures(),
                #[inline(always)]
                |slots| {
                    fill(slots);
                    pass_itself(slots, routine, it);
                },
            );
        }
        FastPath::Callbacks.note_hit();
        frame.interpreter.budget.step()?;
        fill(&mut frame.slots[self.slots.start..]);
        let result = one_deeper(frame, |frame| routine.body.eval(frame))
            .or_else(|unwind| frame.stop_at(routine, unwind));
        clear(frame, &self.slots);
        result
    }

    #[inline(never)]
    fn call_with_items(&self, frame: &mut Frame, it: &Function, only: Value) -> Result<Value> {
        match self.spread(&only).filter(|_| self.types.is_empty()) {
            Some(list) => self.enter(frame, it, |slots| _ = self.unpack(list, slots)),
            None => call_back(self, frame, it, smallvec![only]),
        }
    }
}

impl Callable for Callback {
    fn name(&self) -> &str {
        &self.routine.name
    }

    fn call(&self, frame: &mut Frame, it: &Function, arguments: &mut Arguments) -> Result<Outcome> {
        let params = &self.routine.signature.params;
        arguments.bind(frame, &self.routine.name, params)?;
        let fill = |slots: &mut [Value]| arguments.move_into(&mut slots[..params.len()]);
        self.enter(frame, it, fill).map(Outcome::Value)
    }

    fn call_with_one(&self, frame: &mut Frame, it: &Function, mut only: Value) -> Result<Value> {
        if self.arity != 1 || !self.coerce(0, &mut only) {
            return self.call_with_items(frame, it, only);
        }
        self.enter(frame, it, |slots| slots[0].overwrite(only))
    }

    fn call_with_pair(
        &self,
        frame: &mut Frame,
        it: &Function,
        mut first: Value,
        mut second: Value,
    ) -> Result<Value> {
        if self.arity != 2 || !self.coerce(0, &mut first) || !self.coerce(1, &mut second) {
            return self.call_with_one(frame, it, List::pair(first, second).into());
        }
        self.enter(frame, it, |slots| {
            slots[1].overwrite(second);
            slots[0].overwrite(first);
        })
    }
}
