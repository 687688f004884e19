//! Speeds up callbacks: closures that a built-in calls. Their arguments go straight into their
//! parameter slots. A closure written in the call, as in `list.map{ it * factor }`, also runs in
//! the enclosing function's frame, so it needs no captures and no frame of its own. So does a small
//! function that is named in the call.
//!
//! That is valid if the method does not keep the closure. So the call site checks at run time that
//! `list.map` is the built-in. A script's own `map` method gets an ordinary closure.
//!
//! Gain: 14% on `programs/numeric`.

use smallvec::smallvec;

use crate::eval::fast::arguments::{clear, one_deeper, pass_itself};
use crate::eval::fast::context::lower_in_frame;
use crate::eval::fast::inline_limits;
use crate::eval::fast::prelude::*;
use crate::eval::function::{Callable, call_back};

/// The deepest nesting of callbacks that run in the enclosing function's frame. Each is lowered
/// twice, that way and as an ordinary closure, so the limit keeps compile time linear.
const DEEPEST_IN_FRAME: usize = 6;

/// Wraps a routine as the code of a function value that runs in its own frame, and that built-ins
/// can call without the general matching of arguments to parameters.
pub fn code(routine: &Rc<Routine>) -> Rc<FunctionCode> {
    let callable = Box::new(Callback::new(Rc::clone(routine), None));
    Rc::new(FunctionCode { callable, routine: Some(Rc::clone(routine)) })
}

/// The closure in a call such as `list.map{ … }`, or the small function in `list.map(double)`, if
/// it may run in the enclosing function's frame instead of getting its own.
pub fn in_frame_closure(lowerer: &Lowerer, call: &MethodCall) -> Option<FunctionId> {
    let (state, facts) = (&lowerer.substitutes, lowerer.facts);
    let is_allowed = state.is_on(FastPath::Callbacks) && state.callback_depth < DEEPEST_IN_FRAME;
    let suits = |&function: &FunctionId| inline_limits::suits_callback(lowerer, function);
    is_allowed.then(|| facts.callback_of(call).or(facts.named_callback_of(call).filter(suits)))?
}

pub fn in_frame(lowerer: &mut Lowerer, call: &MethodCall, closure: FunctionId) -> Callback {
    lowerer.substitutes.count_sites(FastPath::Callbacks, 1);
    let lower = |lowerer: &mut Lowerer| {
        let slots = lowerer.program[closure].params.iter().map(|_| lowerer.take_slot()).collect();
        lowerer.routine_on(closure, slots)
    };
    lowerer.substitutes.callback_depth += 1;
    let (routine, slots) = match lowerer.facts.callback_of(call) {
        Some(_) => lower_in_frame(lowerer, lower),
        None => inline_limits::as_callback(lowerer, closure, |it| lower_in_frame(it, lower)),
    };
    lowerer.substitutes.callback_depth -= 1;
    Callback::new(Rc::new(routine), Some(slots))
}

#[derive(Clone)]
pub struct Callback {
    pub routine: Rc<Routine>,
    has_own_frame: bool,
    /// If the closure runs in the enclosing function's frame, its slots there: from its first
    /// parameter to the last slot that must be cleared after a call. Empty if it has its own frame.
    pub slots: Range<usize>,
    /// The number of parameters. With one, as in `{ it * 2 }`, the closure gets each item as it is.
    /// With more, as in `{ x, y -> … }`, an item that is a list of that size is spread over them.
    /// It is `usize::MAX` if defaults make that ambiguous, so that calls must take the slow path.
    pub arity: usize,
    /// The type check for each parameter, or `None` for an untyped one. Empty if all are untyped.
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

    /// Returns whether `value` has the type of the parameter at `position`, after widening it in
    /// place if it is a narrower number.
    #[inline(always)]
    pub fn coerce(&self, position: usize, value: &mut Value) -> bool {
        self.types.get(position).and_then(Option::as_ref).is_none_or(|ty| ty.coerce(value))
    }

    /// Returns `item` as a list if it should be spread over the closure's parameters, as `[1, 2]`
    /// is for `{ x, y -> … }`.
    #[inline(always)]
    pub fn spread<'v>(&self, item: &'v Value) -> Option<&'v List> {
        item.as_list().filter(|list| list.len() == self.arity && self.arity != 1)
    }

    /// Copies the items of a list to the parameters' slots, and returns whether they have the
    /// parameters' types.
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
                inlined!(move |slots| {
                    fill(slots);
                    pass_itself(slots, routine, it);
                }),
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
        self.enter(frame, it, inlined!(move |slots| slots[0].overwrite(only)))
    }

    fn call_with_pair(
        &self,
        frame: &mut Frame,
        it: &Function,
        [mut first, mut second]: [Value; 2],
    ) -> Result<Value> {
        if self.arity != 2 || !self.coerce(0, &mut first) || !self.coerce(1, &mut second) {
            return self.call_with_one(frame, it, List::pair(first, second).into());
        }
        self.enter(
            frame,
            it,
            inlined!(move |slots| {
                slots[1].overwrite(second);
                slots[0].overwrite(first);
            }),
        )
    }
}
