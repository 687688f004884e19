//! Automatic memoisation. A function that calls itself more than once caches the results of those
//! calls until its outermost call returns. Scripts rely on this: it makes an otherwise exponential
//! recursion such as `paths(30, 30)` finish.
//!
//! Valid if the function is pure, so that equal arguments give equal results, and if its result and
//! the parameters that vary between calls are declared primitive, so that their bits can be the
//! key.
//!
//! Gain: over 99% on `shapes/paths`.

use std::cell::{Cell, RefCell};

use super::blocks;
use crate::eval::fast::prelude::*;
use crate::runtime::memo::{Key, Memo};

pub fn rule(lowerer: &mut Lowerer, id: FunctionId) -> Option<Operand> {
    let varying = lowerer.facts.memo_key(id)?;
    let body = blocks::result(lowerer, &lowerer.program[id].body).boxed();
    let (memo, is_running, calls) = (RefCell::new(Memo::new()), Cell::new(false), Cell::new(0));
    Some(Operand::of(Memoised { body, varying, memo, is_running, calls }))
}

/// The body of a memoised recursive function. The cache is emptied when the outermost call ends,
/// because the outer variables and data that the function reads may change after that.
struct Memoised {
    body: Box<dyn Node>,
    /// The positions, which are also the slots, of the parameters that differ from call to call.
    varying: Box<[usize]>,
    memo: RefCell<Memo>,
    is_running: Cell<bool>,
    /// How many calls have consulted the cache. Its increase during a call measures that call's
    /// cost.
    calls: Cell<usize>,
}

impl Memoised {
    #[inline(never)]
    fn outermost(&self, frame: &mut Frame) -> Flow<Value> {
        self.is_running.set(true);
        let result = self.body.eval(frame);
        self.is_running.set(false);
        self.memo.replace(Memo::new());
        result
    }

    #[inline(never)]
    fn by_memo(&self, frame: &mut Frame) -> Flow<Value> {
        let mut key = Key::default();
        for (word, &slot) in key.0.iter_mut().zip(&self.varying) {
            *word = frame.slots[slot].primitive_bits();
        }
        let calls = self.calls.get().wrapping_add(1);
        self.calls.set(calls);
        if let Some(result) = self.memo.borrow_mut().recall(&key) {
            FastPath::Memo.note_hit();
            return Ok(result);
        }
        let result = self.body.eval(frame).or_else(|unwind| frame.catch_return(unwind))?;
        self.memo.borrow_mut().record(key, result.clone(), self.calls.get().wrapping_sub(calls));
        Ok(result)
    }
}

impl Node for Memoised {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        if !self.is_running.get() {
            self.outermost(frame)
        } else if self.memo.borrow_mut().skips_call() {
            self.body.eval(frame)
        } else {
            self.by_memo(frame)
        }
    }
}
