//! A `switch` that dispatches through a hash table, and tries only the cases that might match.
//!
//! The subject's type and value are summarised in one 64-bit word (see `summary`), which selects a
//! bucket of cases. Rejecting a case in that bucket takes a mask and a comparison. A case's `if`
//! condition may modify the subject, so the summary is checked again after one fails. Always valid.
//!
//! Gain: 59% on `programs/patterns`.

mod patterns;
mod summary;

use self::patterns::Matcher;
use self::summary::{Requirement, bucket, is_data, summarise};
use crate::eval::fast::condition::Condition;
use crate::eval::fast::prelude::*;
use crate::eval::fast::statements::{Choose, Chosen, blanks};

/// The approximate limit on the total number of entries in a `switch`'s hash table. A case that
/// requires no particular value is copied into every bucket, so this limits the number of buckets.
const MOST_TRIALS: usize = 1 << 14;

pub fn rule(lowerer: &mut Lowerer, expr: &Expr) -> Option<Operand> {
    match &expr.kind {
        ExprKind::Switch(switch) => {
            let Storage::Slot(slot) = lowerer.storage(switch.subject) else { return None };
            Some(Operand::of(Chosen(Switch::of(lowerer, switch, slot))))
        }
        ExprKind::Matches(subject, pattern) => Some(Operand::of(Matches {
            subject: lowerer.expr(subject),
            matcher: Matcher::of(lowerer, pattern),
        })),
        _ => None,
    }
}

/// Tests a value against one pattern and binds its variables, as `for ([key, value] in map)` does.
struct Matches {
    subject: Operand,
    matcher: Matcher,
}

impl Node for Matches {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        self.test(frame).map(Value::from)
    }

    fn test(&self, frame: &mut Frame) -> Flow<bool> {
        let subject = self.subject.eval(frame)?;
        self.matcher.matches(frame, subject)
    }
}

struct Switch {
    /// The frame slot that holds the value being switched on.
    slot: usize,
    /// Whether any pattern tests for a particular string. If none does, the subject is never
    /// hashed.
    hashes_text: bool,
    /// The hash table: for each hash of the subject, the patterns that might match, in source
    /// order. The number of buckets is a power of two.
    buckets: Box<[Box<[Trial]>]>,
    alternatives: Box<[Rc<Alternative>]>,
    otherwise: Operand,
}

#[derive(Clone)]
struct Trial {
    mask: u64,
    bits: u64,
    alternative: Rc<Alternative>,
}

struct Alternative {
    /// Whether passing the `Trial` proves that the case matches, so that its pattern need not run.
    is_decided: bool,
    /// The nodes that reset to zero or null those variables of the case that this pattern does not
    /// bind. They run before the pattern is tried.
    blanks: Box<[Box<dyn Node>]>,
    matcher: Matcher,
    guard: Option<Condition>,
    /// Whether the pattern or its `if` condition may run script code, which could modify the
    /// subject.
    may_run_code: bool,
    /// The position among all the alternatives of the `switch`.
    position: usize,
    result: Rc<Operand>,
}

impl Switch {
    fn of(lowerer: &mut Lowerer, switch: &ir::Switch, slot: usize) -> Self {
        let mut trials = Vec::new();
        for case in &switch.cases {
            lowerer.scoped(|lowerer| Alternative::add_case(lowerer, case, &mut trials));
        }
        Self {
            slot,
            hashes_text: trials.iter().any(|(needs, _)| needs.has_text),
            buckets: into_buckets(&trials),
            alternatives: trials.into_iter().map(|(_, alternative)| alternative).collect(),
            otherwise: lowerer.expr(&switch.otherwise),
        }
    }

    /// The slow path: tries every alternative from index `first` on, in order, without using the
    /// hash table. Returns the result expression of the case that matches.
    #[inline(never)]
    fn try_all(&self, frame: &mut Frame, first: usize) -> Flow<&Operand> {
        for alternative in &self.alternatives[first..] {
            if alternative.matches(frame, self.slot)? {
                return Ok(&alternative.result);
            }
        }
        Ok(&self.otherwise)
    }

    #[inline(never)]
    fn has_changed(&self, frame: &Frame, summary: u64) -> bool {
        summarise(&frame.slots[self.slot], self.hashes_text) != summary
    }
}

fn into_buckets(trials: &[(Requirement, Rc<Alternative>)]) -> Box<[Box<[Trial]>]> {
    let with_value = trials.iter().filter(|(needs, _)| needs.has_value()).count();
    let room = MOST_TRIALS / (trials.len() - with_value + 1);
    let mut buckets = vec![Vec::new(); (2 * with_value).min(room).next_power_of_two()];
    for (needs, alternative) in trials {
        let trial =
            Trial { mask: needs.mask, bits: needs.bits, alternative: Rc::clone(alternative) };
        match bucket(needs.bits, buckets.len()) {
            index if needs.has_value() => buckets[index].push(trial),
            _ => buckets.iter_mut().for_each(|bucket| bucket.push(trial.clone())),
        }
    }
    buckets.into_iter().map(Into::into).collect()
}

impl Choose for Switch {
    #[inline(always)]
    fn choose(&self, frame: &mut Frame) -> Flow<&Operand> {
        let summary = summarise(&frame.slots[self.slot], self.hashes_text);
        if is_data(summary) {
            return self.try_all(frame, 0);
        }
        FastPath::Switches.note_hit();
        for Trial { mask, bits, alternative } in &self.buckets[bucket(summary, self.buckets.len())]
        {
            if summary & mask != *bits {
                continue;
            }
            if alternative.is_decided || alternative.matches(frame, self.slot)? {
                return Ok(&alternative.result);
            }
            if alternative.may_run_code && self.has_changed(frame, summary) {
                return self.try_all(frame, alternative.position + 1);
            }
        }
        Ok(&self.otherwise)
    }
}

impl Alternative {
    /// Lowers a case, and appends each of its alternatives to `all`, with what it requires.
    fn add_case(lowerer: &mut Lowerer, case: &ir::Case, all: &mut Vec<(Requirement, Rc<Self>)>) {
        let first_slot = lowerer.layout.first_free;
        let lower_test = |syntax: &ir::Alternative| {
            // The alternatives share one result expression, so each must put the case's variables
            // in the same slots.
            lowerer.layout.first_free = first_slot;
            let blanks: Box<[_]> =
                blanks(lowerer, &case.variables, &syntax.pattern.variables()).collect();
            let matcher = Matcher::of(lowerer, &syntax.pattern);
            (blanks, matcher, syntax.guard.as_ref().map(|guard| Condition::of(lowerer, guard)))
        };
        let tests: Vec<_> = case.alternatives.iter().map(lower_test).collect();
        let result = Rc::new(lowerer.expr(&case.result));
        for (syntax, (blanks, matcher, guard)) in case.alternatives.iter().zip(tests) {
            let needs = Requirement::of(&syntax.pattern);
            let has_code = syntax.pattern.children().iter().any(|it| it.as_literal().is_none());
            let alternative = Self {
                is_decided: needs.is_sufficient && blanks.is_empty() && guard.is_none(),
                may_run_code: has_code || guard.is_some(),
                blanks,
                matcher,
                guard,
                position: all.len(),
                result: Rc::clone(&result),
            };
            all.push((needs, Rc::new(alternative)));
        }
    }

    #[inline(always)]
    fn matches(&self, frame: &mut Frame, slot: usize) -> Flow<bool> {
        self.blanks.iter().try_for_each(|blank| blank.exec(frame))?;
        if !self.matcher.matches_slot(frame, slot)? {
            return Ok(false);
        }
        self.guard.as_ref().map_or(Ok(true), |guard| Node::test(guard, frame))
    }
}
