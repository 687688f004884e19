//! A `switch` that dispatches through a hash table, and tries only the cases that might match.
//!
//! The subject's type and value are summarised in one 64-bit word (see `summary`), which selects a
//! bucket of cases. Rejecting a case in that bucket takes a mask and a comparison. A case's `if`
//! condition may modify the subject, so the summary is checked again after one fails. Always valid.
//!
//! Gain: 64% on `programs/patterns`.

mod patterns;
mod summary;

use self::patterns::Simple;
use self::summary::{Requirement, bucket, is_data, summarise, summarise_list};
use crate::eval::fast::prelude::*;
use crate::eval::fast::statements::blanks;
use crate::eval::nodes::pattern;

/// The approximate limit on the total number of entries in a `switch`'s hash table. A case that
/// requires no particular value is copied into every bucket, so this limits the number of buckets.
const MOST_TRIALS: usize = 1 << 14;

pub fn rule(lowerer: &mut Lowerer, expr: &Expr) -> Option<Operand> {
    match &expr.kind {
        ExprKind::Switch(switch) => {
            let Storage::Slot(slot) = lowerer.storage(switch.subject) else { return None };
            Some(Operand::of(Switch::of(lowerer, switch, slot)))
        }
        ExprKind::Matches(subject, pattern) => {
            let pattern = Simple::of(lowerer, pattern, 0)?;
            Some(Operand::of(Matches { subject: lowerer.expr(subject), pattern }))
        }
        _ => None,
    }
}

/// Tests a value against one pattern and binds its variables, as `for ([key, value] in map)` does.
struct Matches {
    subject: Operand,
    pattern: Simple,
}

impl Run for Matches {
    fn run<U: Usage>(&self, frame: &mut Frame) -> Flow<U> {
        let subject = self.subject.eval(frame)?;
        Ok(U::from_value(self.pattern.matches(&subject, frame.slots).into()))
    }
}

struct Switch {
    /// The frame slot that holds the value being switched on.
    slot: usize,
    /// Whether any pattern tests for a particular string. If not, the subject is never hashed.
    hashes_text: bool,
    /// The hash table: for each hash of the subject, the patterns that might match, in source
    /// order. The number of buckets is a power of two.
    buckets: Box<[Box<[Trial]>]>,
    /// Every pattern in source order, with a mask that any summary passes.
    all: Box<[Trial]>,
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
    /// Whether the case has only a simple pattern, with no `blanks` and no `guard`.
    is_simple: bool,
    /// The nodes that reset to zero or null those variables of the case that this pattern does not
    /// bind. They run before the pattern is tried.
    blanks: Box<[Box<dyn Node>]>,
    /// The slots of a simple pattern count from the one after the subject.
    pattern: Result<Simple, pattern::Pattern>,
    guard: Option<Operand>,
    /// The position among all the alternatives of the `switch`.
    position: usize,
    result: Rc<Operand>,
}

impl Switch {
    fn of(lowerer: &mut Lowerer, switch: &ir::Switch, slot: usize) -> Self {
        let mut trials = Vec::new();
        for case in &switch.cases {
            lowerer.scoped(|lowerer| Alternative::add_case(lowerer, case, slot, &mut trials));
        }
        let unconditional = |(_, alternative)| Trial { mask: 0, bits: 0, alternative };
        Self {
            slot,
            hashes_text: trials.iter().any(|(needs, _)| needs.has_text),
            buckets: into_buckets(&trials),
            all: trials.into_iter().map(unconditional).collect(),
            otherwise: lowerer.expr(&switch.otherwise),
        }
    }

    /// Tries the cases in the bucket for `summary` with `matches`, until one is not simple. Input
    /// data has no useful summary, so all the cases are left for `try_others`.
    #[inline(always)]
    fn try_simple(&self, summary: u64, mut matches: impl FnMut(&Simple) -> bool) -> Choice<'_> {
        if is_data(summary) {
            return Err((summary, &self.all));
        }
        let mut trials = &self.buckets[bucket(summary, self.buckets.len())][..];
        while let [Trial { mask, bits, alternative }, rest @ ..] = trials {
            match &alternative.pattern {
                _ if summary & mask != *bits => {}
                _ if alternative.is_decided => return Ok(&alternative.result),
                Ok(pattern) if alternative.is_simple && matches(pattern) => {
                    return Ok(&alternative.result);
                }
                _ if alternative.is_simple => {}
                _ => return Err((summary, trials)),
            }
            trials = rest;
        }
        Ok(&self.otherwise)
    }

    /// Tries cases that may run script code. If that modifies the subject, its summary is out of
    /// date, and every remaining case is tried.
    #[inline(never)]
    fn try_others<'s>(
        &'s self,
        frame: &mut Frame,
        summary: u64,
        mut trials: &'s [Trial],
    ) -> Flow<&'s Operand> {
        while let Some(Trial { mask, bits, alternative }) = trials.split_off_first() {
            if summary & mask != *bits {
                continue;
            } else if alternative.matches(frame, self.slot)? {
                return Ok(&alternative.result);
            } else if summarise(&frame.slots[self.slot], self.hashes_text) != summary {
                trials = &self.all[alternative.position + 1..];
            }
        }
        Ok(&self.otherwise)
    }
}

/// The chosen result expression, or else the summary and the trials that are left to make.
type Choice<'a> = Result<&'a Operand, (u64, &'a [Trial])>;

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

impl Run for Switch {
    #[inline(always)]
    fn run<U: Usage>(&self, frame: &mut Frame) -> Flow<U> {
        FastPath::Switches.note_hit();
        let (subject, slots) = frame.slots[self.slot..].split_first_mut().expect("it has a slot");
        let choice = if let Some(list) = subject.as_list() {
            let items = &*list.items();
            let summary = summarise_list(items, self.hashes_text);
            self.try_simple(summary, inlined!(|it| it.matches_list(subject, items, slots)))
        } else {
            let summary = summarise(subject, self.hashes_text);
            self.try_simple(summary, inlined!(|it| it.matches(subject, slots)))
        };
        U::of(choice.or_else(|(summary, rest)| self.try_others(frame, summary, rest))?, frame)
    }
}

impl Alternative {
    /// Lowers a case, and appends each of its alternatives to `all`, with what it requires.
    fn add_case(
        lowerer: &mut Lowerer,
        case: &ir::Case,
        slot: usize,
        all: &mut Vec<(Requirement, Rc<Self>)>,
    ) {
        let first_slot = lowerer.layout.first_free;
        let lower_test = |syntax: &ir::Alternative| {
            // The alternatives share one result expression, so each must put the case's variables
            // in the same slots.
            lowerer.layout.first_free = first_slot;
            let blanks: Box<[_]> =
                blanks(lowerer, &case.variables, &syntax.pattern.variables()).collect();
            let pattern = Simple::of(lowerer, &syntax.pattern, slot + 1);
            let pattern = pattern.ok_or_else(|| lowerer.pattern(&syntax.pattern));
            (blanks, pattern, syntax.guard.as_ref().map(|guard| lowerer.expr(guard)))
        };
        let tests: Vec<_> = case.alternatives.iter().map(lower_test).collect();
        let result = Rc::new(lowerer.expr(&case.result));
        for (syntax, (blanks, pattern, guard)) in case.alternatives.iter().zip(tests) {
            let needs = Requirement::of(&syntax.pattern);
            let is_simple = pattern.is_ok() && blanks.is_empty() && guard.is_none();
            let is_decided = is_simple && needs.is_sufficient;
            let (position, result) = (all.len(), Rc::clone(&result));
            let it = Self { is_decided, is_simple, blanks, pattern, guard, position, result };
            all.push((needs, Rc::new(it)));
        }
    }

    #[inline(always)]
    fn matches(&self, frame: &mut Frame, slot: usize) -> Flow<bool> {
        self.blanks.iter().try_for_each(|blank| blank.exec(frame))?;
        let subject = frame.slots[slot].clone();
        let is_match = match &self.pattern {
            Ok(simple) => simple.matches(&subject, &mut frame.slots[slot + 1..]),
            Err(plain) => plain.matches(frame, &subject)?,
        };
        Ok(is_match && self.guard.as_ref().map_or(Ok(true), |guard| guard.test(frame))?)
    }
}
