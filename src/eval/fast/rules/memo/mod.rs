//! A function that branches into calls of itself remembers their results, until its outermost call
//! returns. Scripts rely on this: it makes `paths(30, 30)` finish.
//!
//! Valid if it is static, and it and all that it calls change nothing but their own variables, so
//! that equal arguments give equal results; and if the result and the parameters that vary are
//! declared primitive, so that their bits are all there is to them.
//!
//! Gain: over 99% on `paths`.

mod table;

use std::cell::{Cell, RefCell};

use foldhash::HashSet;

use self::table::{Key, LONGEST_KEY, Memo};
use super::returns;
use crate::eval::fast::context::Lowerer;
use crate::eval::fast::effects::{Effect, effect};
use crate::eval::machine::{Flow, Frame, Node};
use crate::eval::operand::Operand;
use crate::language::ir::{Expr, ExprKind, FunctionId, Home};
use crate::runtime::value::Value;

pub fn rule(lowerer: &mut Lowerer, id: FunctionId) -> Option<Operand> {
    let varying = key_parameters(lowerer, id)?;
    let body = returns::result(lowerer, &lowerer.program[id].body);
    Some(Operand::of(Memoised::new(body.boxed(), varying)))
}

/// The positions of the parameters that vary, if the function can have a memo.
pub fn key_parameters(lowerer: &Lowerer, id: FunctionId) -> Option<Box<[usize]>> {
    let (program, function) = (lowerer.program, &lowerer.program[id]);
    if !function.signature.returns.is_primitive() {
        return None;
    }
    let calls: Vec<&[Expr]> = calls_of(lowerer, id, &function.body).collect();
    let is_passed_on = |position: usize| {
        let param = function.params[position].variable;
        let is_param = |it: &Expr| it.as_variable() == Some(param);
        !program[param].is_reassigned
            && calls.iter().all(|it| it.get(position).is_some_and(is_param))
    };
    let varying: Box<[usize]> =
        (0..function.params.len()).filter(|&it| !is_passed_on(it)).collect();
    let is_valid = branches(lowerer, id)
        && varying.len() <= LONGEST_KEY
        && varying.iter().all(|&it| program[function.params[it].variable].ty.is_primitive())
        && is_self_contained(lowerer, id);
    is_valid.then_some(varying)
}

/// Whether one call of the function may make several more. If not, no call is ever repeated.
fn branches(lowerer: &Lowerer, id: FunctionId) -> bool {
    let body = &lowerer.program[id].body;
    let is_loop_of_calls = |it: &Expr| {
        matches!(it.kind, ExprKind::Loop(_) | ExprKind::ForEach(_))
            && calls_of(lowerer, id, it).next().is_some()
    };
    calls_of(lowerer, id, body).nth(1).is_some() || body.contains(&is_loop_of_calls)
}

/// Whether the function and its helpers have only local effects, and no helper calls it back.
fn is_self_contained(lowerer: &Lowerer, id: FunctionId) -> bool {
    let (mut pending, mut seen) = (vec![id], HashSet::default());
    while let Some(caller) = pending.pop() {
        if !has_only_local_effects(lowerer, caller) {
            return false;
        }
        for (callee, _) in static_calls(lowerer, &lowerer.program[caller].body) {
            match callee == id {
                true if caller != id => return false,
                false if seen.insert(callee) => pending.push(callee),
                _ => {}
            }
        }
    }
    true
}

fn has_only_local_effects(lowerer: &Lowerer, id: FunctionId) -> bool {
    let is_local = |expr: &Expr| match (&expr.kind, effect(expr)) {
        (ExprKind::CallKnown { callee, .. }, _) => {
            lowerer.substitutes.static_function(callee).is_some()
        }
        (_, Effect::Assigns(variable)) => lowerer.program[variable].home == Home::Local(id),
        (_, effect) => matches!(effect, Effect::None),
    };
    let function = &lowerer.program[id];
    function.params.iter().all(|it| it.default.is_none())
        && function.body.descendants().all(is_local)
}

/// The arguments of each call of this function within `code`.
fn calls_of<'e>(
    lowerer: &Lowerer,
    id: FunctionId,
    code: &'e Expr,
) -> impl Iterator<Item = &'e [Expr]> {
    static_calls(lowerer, code).filter(move |(callee, _)| *callee == id).map(|(_, args)| args)
}

fn static_calls<'e>(
    lowerer: &Lowerer,
    code: &'e Expr,
) -> impl Iterator<Item = (FunctionId, &'e [Expr])> {
    code.descendants().filter_map(|it| {
        let ExprKind::CallKnown { callee, args, .. } = &it.kind else { return None };
        Some((lowerer.substitutes.static_function(callee)?.0, args.as_slice()))
    })
}

/// It remembers results only until its outermost call ends, since until then nothing that it reads
/// can change.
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
    fn new(body: Box<dyn Node>, varying: Box<[usize]>) -> Self {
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
            *word = frame.slots[slot].primitive_bits();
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
