//! A function that branches into calls of itself remembers their results until its outermost call
//! returns. Scripts rely on this: it makes `paths(30, 30)` finish.
//!
//! Valid if the function is pure, so that equal arguments give equal results, and if its result and
//! the parameters that vary are declared primitive, so that their bits identify them.
//!
//! Gain: over 99% on `shapes/paths`.

mod table;

use std::cell::{Cell, RefCell};

use self::table::{Key, LONGEST_KEY, Memo};
use super::blocks;
use super::calls::function_in;
use crate::eval::fast::prelude::*;

pub fn rule(lowerer: &mut Lowerer, id: FunctionId) -> Option<Operand> {
    let varying = key_parameters(lowerer, id)?;
    let body = blocks::result(lowerer, &lowerer.program[id].body).boxed();
    let (memo, is_running, calls) = (RefCell::new(Memo::new()), Cell::new(false), Cell::new(0));
    Some(Operand::of(Memoised { body, varying, memo, is_running, calls }))
}

/// The positions of the parameters that vary, if the function can have a memo.
pub fn key_parameters(lowerer: &Lowerer, id: FunctionId) -> Option<Box<[usize]>> {
    let (program, function, facts) = (lowerer.program, &lowerer.program[id], lowerer.facts);
    // Another function could call it back with a new value for a parameter that seems not to vary.
    if !function.signature.returns.is_primitive()
        || !facts.is_pure(id)
        || facts.is_mutually_recursive(id)
    {
        return None;
    }
    let calls: Vec<&[Expr]> = calls_of(lowerer, id, &function.body).collect();
    let is_loop_of_calls = |it: &Expr| {
        matches!(it.kind, ExprKind::Loop(_) | ExprKind::ForEach(_))
            && calls_of(lowerer, id, it).next().is_some()
    };
    // Unless one call can make several more, no call is ever repeated.
    let branches =
        calls.len() > 1 || (calls.len() == 1 && function.body.contains(&is_loop_of_calls));
    let is_passed_on = |position: usize| {
        let param = function.params[position].variable;
        let is_param = |it: &Expr| it.as_variable() == Some(param);
        !program[param].is_reassigned
            && calls.iter().all(|it| it.get(position).is_some_and(is_param))
    };
    let varying: Box<[usize]> =
        (0..function.params.len()).filter(|&it| !is_passed_on(it)).collect();
    let is_valid = branches
        && function.params.iter().all(|param| param.default.is_none())
        && varying.len() <= LONGEST_KEY
        && varying.iter().all(|&it| program[function.params[it].variable].ty.is_primitive());
    is_valid.then_some(varying)
}

/// The arguments of each call of the function within `code`.
fn calls_of<'e>(
    lowerer: &Lowerer,
    id: FunctionId,
    code: &'e Expr,
) -> impl Iterator<Item = &'e [Expr]> {
    code.descendants().filter_map(move |it| match &it.kind {
        ExprKind::CallKnown { callee: Callee::Function(name), args, .. } => {
            (function_in(lowerer, *name) == Some(id)).then_some(args.as_slice())
        }
        _ => None,
    })
}

/// Results are kept only until the outermost call ends, since until then nothing that the function
/// reads can change.
struct Memoised {
    body: Box<dyn Node>,
    /// The positions, which are also the slots, of the parameters that differ from call to call.
    varying: Box<[usize]>,
    memo: RefCell<Memo>,
    is_running: Cell<bool>,
    /// How many calls have looked in the memo.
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
