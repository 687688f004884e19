//! The body of a recursive function that need not run twice for the same arguments.

use std::cell::{Cell, RefCell};

use crate::eval::frame::{Flow, Frame};
use crate::eval::memo::{Key, Memo};
use crate::eval::node::Node;
use crate::runtime::value::Value;

/// It remembers results only until its outermost call ends, since until then nothing that it reads
/// can change.
pub struct Memoised {
    body: Box<dyn Node>,
    /// The positions, which are also the slots, of the parameters that differ from call to call.
    varying: Box<[usize]>,
    memo: RefCell<Memo>,
    is_running: Cell<bool>,
    /// How many calls have looked in the memo.
    calls: Cell<usize>,
}

impl Memoised {
    pub fn new(body: Box<dyn Node>, varying: Box<[usize]>) -> Self {
        let memo = RefCell::new(Memo::new());
        Self { body, varying, memo, is_running: Cell::new(false), calls: Cell::new(0) }
    }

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
            *word = frame.slot(slot).primitive_bits();
        }
        let calls = self.calls.get().wrapping_add(1);
        self.calls.set(calls);
        if let Some(result) = self.memo.borrow_mut().recall(&key) {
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
