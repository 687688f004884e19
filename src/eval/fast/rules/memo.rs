//! A function that branches into calls of itself remembers their results, until its outermost call
//! returns. Scripts rely on this: it makes `paths(30, 30)` finish.
//!
//! Valid if it is static, and it and all that it calls change nothing but their own variables, so
//! that equal arguments give equal results; and if the result and the parameters that vary are
//! declared primitive, so that their bits are all there is to them.
//!
//! Most recursions never repeat a call, so a memo is tried in rounds of growing length, and after a
//! round with few hits it pauses for far longer than that round took.
//!
//! Gain: 98% on `paths`.

use std::cell::{Cell, RefCell};
use std::hash::{Hash, Hasher};

use foldhash::{HashMap, HashSet};

use super::returns;
use crate::eval::fast::context::Lowerer;
use crate::eval::fast::effects::{Effect, effect};
use crate::eval::machine::{Flow, Frame, Node};
use crate::eval::operand::Operand;
use crate::language::ir::{Expr, ExprKind, FunctionId, Home};
use crate::runtime::value::Value;

pub fn rule(lowerer: &mut Lowerer, id: FunctionId) -> Option<Operand> {
    let (program, function) = (lowerer.program, &lowerer.program[id]);
    if !lowerer.substitutes.copying.is_empty() || !function.signature.returns.is_primitive() {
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
    is_valid.then(|| {
        Operand::of(Memoised::new(returns::result(lowerer, &function.body).boxed(), varying))
    })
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

const LONGEST_KEY: usize = 6;
/// A round ends when there are this many results, and each has room for four times the last.
const FIRST_ROUND: usize = 224;
/// At this many the cheaper half are forgotten, which keeps the table under 20 MiB.
const MOST_RESULTS: usize = FIRST_ROUND << 10;
/// A round is poor if it has less than one hit for this many results.
const RESULTS_PER_HIT: usize = 32;
/// How many times as long as a poor round the pause after it is.
const PAUSE_PER_ROUND: usize = 32;

/// The bits of the arguments, and then zeros.
#[derive(Default, PartialEq, Eq)]
struct Key([u64; LONGEST_KEY]);

impl Hash for Key {
    /// Word by word, which is quicker than as bytes.
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.iter().for_each(|&word| state.write_u64(word));
    }
}

struct Known {
    result: Value,
    /// How many further calls it took.
    cost: usize,
}

struct Memo {
    results: HashMap<Key, Known>,
    /// How many calls will still pass it by.
    pause: usize,
    round: usize,
    hits: usize,
}

impl Memo {
    /// It starts with a pause, so that a short recursion pays nothing for a table.
    fn new() -> Self {
        let pause = FIRST_ROUND * PAUSE_PER_ROUND;
        Self { results: HashMap::default(), pause, round: FIRST_ROUND, hits: 0 }
    }

    /// Counts a call, and tells whether that call should pass the memo by.
    #[inline(always)]
    fn skips_call(&mut self) -> bool {
        let is_paused = self.pause > 0;
        self.pause -= usize::from(is_paused);
        is_paused
    }

    fn recall(&mut self, key: &Key) -> Option<Value> {
        self.results.get(key).map(|known| known.result.clone()).inspect(|_| self.hits += 1)
    }

    fn record(&mut self, key: Key, result: Value, cost: usize) {
        // A result that took no further call is as quick to work out again.
        if cost == 0 {
            return;
        }
        if self.results.len() == self.round {
            self.end_round();
        }
        self.results.insert(key, Known { result, cost });
    }

    fn end_round(&mut self) {
        if std::mem::take(&mut self.hits) * RESULTS_PER_HIT < self.round {
            self.pause = self.round * PAUSE_PER_ROUND;
        }
        // It grows even after a poor round, since repeats may lie further apart than that was long.
        if self.round < MOST_RESULTS {
            self.round *= 4;
        } else {
            self.forget_cheaper_half();
        }
    }

    fn forget_cheaper_half(&mut self) {
        let mut costs: Vec<usize> = self.results.values().map(|known| known.cost).collect();
        let (_, &mut median, _) = costs.select_nth_unstable(MOST_RESULTS / 2);
        // Not `retain`, after which the table would grow rather than reuse the gaps.
        let kept: Vec<_> = self.results.drain().filter(|(_, known)| known.cost > median).collect();
        self.results.extend(kept);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn key(number: u64) -> Key {
        Key([number, 0, 0, 0, 0, 0])
    }

    /// Makes calls with these arguments, and counts those that looked in the memo.
    fn lookups(memo: &mut Memo, arguments: impl Iterator<Item = u64>) -> usize {
        let mut count = 0;
        for argument in arguments {
            if !memo.skips_call() {
                count += 1;
                if memo.recall(&key(argument)).is_none() {
                    memo.record(key(argument), 1.into(), 1);
                }
            }
        }
        count
    }

    #[test]
    fn only_the_same_key_recalls_a_result() {
        let mut memo = Memo::new();
        memo.record(key(1), 7.into(), 1);
        assert_eq!(memo.recall(&key(1)).and_then(|it| it.as_int()), Some(7));
        assert!((0..1000).filter(|&it| it != 1).all(|it| memo.recall(&key(it)).is_none()));
    }

    #[test]
    fn calls_that_never_repeat_mostly_pass_it_by() {
        assert!(lookups(&mut Memo::new(), 0..2_000_000) < 100_000);
    }

    #[test]
    fn calls_that_repeat_keep_it_at_work_within_its_size() {
        let mut memo = Memo::new();
        memo.record(key(u64::MAX), 1.into(), 100);
        assert!(lookups(&mut memo, (0..600_000).map(|it| it / 2)) > 590_000);
        assert!(memo.recall(&key(u64::MAX)).is_some(), "a costly result outlasts cheap ones");
        assert!(memo.results.capacity() <= MOST_RESULTS);
    }
}
