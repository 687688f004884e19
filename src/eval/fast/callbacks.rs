//! A closure that a built-in calls gets its arguments straight into its slots, with no list of them
//! made and no matching.

use std::rc::Rc;

use smallvec::smallvec;

use crate::eval::arguments::Arguments;
use crate::eval::function::{Callable, call_back};
use crate::eval::machine::{Frame, Routine};
use crate::language::types::Params;
use crate::runtime::value::{Function, List, Outcome, Result, Value};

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
    fn of(routine: &Routine) -> Self {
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

/// Where a closure has its slots.
pub trait Quarters {
    /// Runs the routine, after `fill` has given its parameters their values.
    fn enter(
        &self,
        frame: &mut Frame,
        routine: &Routine,
        function: &Function,
        fill: impl FnOnce(&mut [Value]),
    ) -> Result<Value>;
}

#[derive(Clone)]
pub struct Closure<Q> {
    pub routine: Rc<Routine>,
    pub takes: Takes,
    pub quarters: Q,
}

impl<Q: Quarters> Closure<Q> {
    pub fn new(routine: Rc<Routine>, quarters: Q) -> Self {
        Self { takes: Takes::of(&routine), routine, quarters }
    }

    #[inline(never)]
    fn call_with_items(&self, frame: &mut Frame, it: &Function, only: Value) -> Result<Value> {
        let Some(list) = self.takes.items_of(&only) else {
            return call_back(self, frame, it, smallvec![only]);
        };
        self.quarters.enter(frame, &self.routine, it, |slots| copy_items(list, slots))
    }
}

impl<Q: Quarters> Callable for Closure<Q> {
    fn name(&self) -> &str {
        &self.routine.name
    }

    fn call(&self, frame: &mut Frame, it: &Function, arguments: &mut Arguments) -> Result<Outcome> {
        let params = &self.routine.signature.params;
        arguments.bind(frame, &self.routine.name, params)?;
        let fill = |slots: &mut [Value]| arguments.move_into(&mut slots[..params.len()]);
        self.quarters.enter(frame, &self.routine, it, fill).map(Outcome::Value)
    }

    fn call_with_one(&self, frame: &mut Frame, it: &Function, only: Value) -> Result<Value> {
        if self.takes != Takes::Whole {
            return self.call_with_items(frame, it, only);
        }
        self.quarters.enter(frame, &self.routine, it, |slots| slots[0].overwrite(only))
    }

    fn call_with_pair(
        &self,
        frame: &mut Frame,
        it: &Function,
        first: Value,
        second: Value,
    ) -> Result<Value> {
        if self.takes != Takes::Items(2) {
            return self.call_with_one(frame, it, List::pair(first, second).into());
        }
        self.quarters.enter(frame, &self.routine, it, |slots| {
            slots[0].overwrite(first);
            slots[1].overwrite(second);
        })
    }
}
