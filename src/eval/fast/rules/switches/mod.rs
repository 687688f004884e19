//! A `switch` looks at its subject once, and tries only the cases that might match it.
//!
//! The subject is summarised in one word (`summary`), which picks a bucket of a hash table. To pass
//! over a case in that bucket then takes a mask and a comparison. A guard may change the subject,
//! so after one the summary is checked again. Always valid.
//!
//! Gain: 55% on `programs/patterns`.

mod patterns;
mod summary;

use self::patterns::Matcher;
use self::summary::{Requirement, bucket, is_data, summarise};
use crate::eval::fast::condition::Condition;
use crate::eval::fast::prelude::*;
use crate::eval::fast::statements::{Choose, Chosen, blanks};

/// The most trials in all the buckets. A case that requires no particular value is in every bucket.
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

/// The pattern of a `for` loop.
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
        self.matcher.matches(frame, &subject)
    }
}

struct Switch {
    /// The slot of the subject.
    slot: usize,
    /// Whether any pattern has a string. If none does, a string's hash is never computed.
    hashes_text: bool,
    /// Their number is a power of two.
    buckets: Box<[Box<[Trial]>]>,
    alternatives: Box<[Alternative]>,
    results: Box<[Operand]>,
    otherwise: Operand,
}

#[derive(Clone, Copy)]
struct Trial {
    mask: u64,
    bits: u64,
    /// Whether a subject that has the bits matches for certain.
    decides: bool,
    alternative: usize,
    result: usize,
}

struct Alternative {
    /// Sets the variables of the case that the pattern does not bind.
    blanks: Box<[Box<dyn Node>]>,
    matcher: Matcher,
    guard: Option<Condition>,
    /// Whether trying it may run code, which could change the subject.
    may_run_code: bool,
    result: usize,
}

impl Switch {
    fn of(lowerer: &mut Lowerer, switch: &ir::Switch, slot: usize) -> Self {
        let (mut alternatives, mut trials, mut results) = (Vec::new(), Vec::new(), Vec::new());
        for case in &switch.cases {
            lowerer.scoped(|lowerer| {
                let first_slot = lowerer.layout.first_free;
                for syntax in &case.alternatives {
                    // The alternatives of a case put its variables in the same slots.
                    lowerer.layout.first_free = first_slot;
                    let alternative = Alternative::of(lowerer, case, syntax, results.len());
                    let needs = Requirement::of(&syntax.pattern);
                    let decides = needs.is_sufficient
                        && alternative.blanks.is_empty()
                        && syntax.guard.is_none();
                    alternatives.push(alternative);
                    let (alternative, result) = (alternatives.len() - 1, results.len());
                    let Requirement { mask, bits, .. } = needs;
                    trials.push((needs, Trial { mask, bits, decides, alternative, result }));
                }
                results.push(lowerer.expr(&case.result));
            });
        }
        Self {
            slot,
            hashes_text: trials.iter().any(|(needs, _)| needs.has_text),
            buckets: into_buckets(&trials),
            alternatives: alternatives.into(),
            results: results.into(),
            otherwise: lowerer.expr(&switch.otherwise),
        }
    }

    /// Tries every alternative from `first` on, without the help of a summary.
    #[inline(never)]
    fn try_all(&self, frame: &mut Frame, first: usize) -> Flow<&Operand> {
        for alternative in &self.alternatives[first..] {
            if alternative.matches(frame, self.slot)? {
                return Ok(&self.results[alternative.result]);
            }
        }
        Ok(&self.otherwise)
    }

    #[inline(never)]
    fn has_changed(&self, frame: &Frame, summary: u64) -> bool {
        summarise(&frame.slots[self.slot], self.hashes_text) != summary
    }
}

fn into_buckets(trials: &[(Requirement, Trial)]) -> Box<[Box<[Trial]>]> {
    let with_value = trials.iter().filter(|(needs, _)| needs.has_value()).count();
    let room = MOST_TRIALS / (trials.len() - with_value + 1);
    let mut buckets = vec![Vec::new(); (2 * with_value).min(room).next_power_of_two()];
    for (needs, trial) in trials {
        match bucket(needs.bits, buckets.len()) {
            index if needs.has_value() => buckets[index].push(*trial),
            _ => buckets.iter_mut().for_each(|bucket| bucket.push(*trial)),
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
        for trial in &self.buckets[bucket(summary, self.buckets.len())] {
            if summary & trial.mask != trial.bits {
                continue;
            }
            if trial.decides || self.alternatives[trial.alternative].matches(frame, self.slot)? {
                return Ok(&self.results[trial.result]);
            }
            if self.alternatives[trial.alternative].may_run_code && self.has_changed(frame, summary)
            {
                return self.try_all(frame, trial.alternative + 1);
            }
        }
        Ok(&self.otherwise)
    }
}

impl Alternative {
    fn of(lowerer: &mut Lowerer, case: &ir::Case, syntax: &ir::Alternative, result: usize) -> Self {
        let has_code = syntax.pattern.children().iter().any(|it| it.as_literal().is_none());
        Self {
            blanks: blanks(lowerer, &case.variables, &syntax.pattern.variables()).collect(),
            matcher: Matcher::of(lowerer, &syntax.pattern),
            guard: syntax.guard.as_ref().map(|guard| Condition::of(lowerer, guard)),
            may_run_code: has_code || syntax.guard.is_some(),
            result,
        }
    }

    #[inline(always)]
    fn matches(&self, frame: &mut Frame, slot: usize) -> Flow<bool> {
        self.blanks.iter().try_for_each(|blank| blank.exec(frame))?;
        let subject = frame.slots[slot].clone();
        if !self.matcher.matches(frame, &subject)? {
            return Ok(false);
        }
        self.guard.as_ref().map_or(Ok(true), |guard| Node::test(guard, frame))
    }
}
