//! The backtracker's instructions, called steps, and the compiler that emits them from the syntax
//! tree.
//!
//! In outline, `(a|bc)*` compiles to: fork to the end, save, fork to `bc`, `a`, jump over `bc`,
//! `bc`, capture, jump back. Jumps are relative, so `(…){3}` is compiled by copying the body's
//! steps three times.

use std::rc::Rc;

use regex_syntax::hir::ClassUnicode;

use super::sets::{CharSet, FirstBytes};
use crate::java::regex::MAX_COMPILED_SIZE;
use crate::java::regex::case::Case;
use crate::java::regex::error::Problem;
use crate::java::regex::tree::{Anchor, Greediness, GroupKind, Repeat, Term};

const MAX_STEPS: usize = MAX_COMPILED_SIZE / size_of::<(Step, FirstBytes)>();

#[derive(Clone)]
pub enum Step {
    Text(Rc<[u8]>),
    Run(Run),
    Anchor(Anchor),
    BackReference {
        group: usize,
        case: Case,
    },
    /// Saves the current position in the given slot.
    Save(usize),
    /// Sets `group` to the text between the position saved in `slot` and the current position.
    Capture {
        group: usize,
        slot: usize,
    },
    /// Continues at the relative offset `first`, and backtracks to `second` if that fails.
    Fork {
        first: isize,
        second: isize,
    },
    Jump(isize),
    /// Exits a loop by jumping to `exit` if the iteration, whose start is saved in `slot`, consumed
    /// nothing. This keeps `(a|)*` from looping forever.
    ExitIfEmpty {
        slot: usize,
        exit: isize,
    },
    /// Runs the next `length` steps as a subprogram that is never backtracked into: a lookahead
    /// `(?=…)` or an atomic group `(?>…)`.
    Nested {
        kind: GroupKind,
        length: usize,
    },
    /// Runs the next `length` steps as a lookbehind, `(?<=…)`. `reach` limits how far back its
    /// match can start, and over which characters.
    Lookbehind {
        negated: bool,
        length: usize,
        reach: Rc<Run>,
    },
    /// Ends the program, or a subprogram, with success.
    Accept,
}

/// A repetition of a single-character class, such as `\d+` or `[ab]`. It is one step with its own
/// loop, which is much faster than a fork per character.
#[derive(Clone)]
pub struct Run {
    pub set: Rc<CharSet>,
    pub min: usize,
    /// How many characters the run may take beyond `min`, or `usize::MAX` if it is unbounded.
    pub max_extra: usize,
    pub greed: Greediness,
}

impl Run {
    fn new(class: ClassUnicode, Repeat { min, max, greed }: Repeat) -> Self {
        let max_extra = max.map_or(usize::MAX, |max| (max - min) as usize);
        Self { set: Rc::new(CharSet::new(class)), min: min as usize, max_extra, greed }
    }

    pub fn is_unbounded(&self) -> bool {
        self.max_extra == usize::MAX
    }
}

type Steps = Result<Vec<Step>, Problem>;

pub struct Compiler {
    /// The number of position slots allocated so far. The first are the capture groups', two each.
    pub slot_count: usize,
}

impl Compiler {
    pub fn steps(&mut self, term: &Term) -> Steps {
        Ok(match term {
            Term::Text(text) => vec![Step::Text(text.as_bytes().into())],
            Term::Class(class) => vec![Step::Run(Run::new(class.clone(), Repeat::ONCE))],
            Term::Anchor(anchor) => vec![Step::Anchor(*anchor)],
            &Term::BackReference { group, case } => vec![Step::BackReference { group, case }],
            Term::Sequence(terms) => self.each(terms)?.concat(),
            Term::Alternatives(terms) => alternatives(self.each(terms)?),
            Term::Group(kind, body) => self.group(*kind, body)?,
            Term::Repeat(repeat, body) => match body.as_class() {
                Some(class) => vec![Step::Run(Run::new(class, *repeat))],
                None => self.repeat(*repeat, body)?,
            },
        })
    }

    fn each(&mut self, terms: &[Term]) -> Result<Vec<Vec<Step>>, Problem> {
        let mut total = 0;
        let compile = |term| {
            let steps = self.steps(term)?;
            total += steps.len();
            check_length(total).map(|()| steps)
        };
        terms.iter().map(compile).collect()
    }

    fn new_slot(&mut self) -> usize {
        self.slot_count += 1;
        self.slot_count - 1
    }

    fn group(&mut self, kind: GroupKind, body: &Term) -> Steps {
        let steps = self.steps(body)?;
        Ok(match kind {
            GroupKind::NonCapturing => steps,
            GroupKind::Capturing(group) => {
                let slot = self.new_slot();
                between(Step::Save(slot), steps, Step::Capture { group, slot })
            }
            GroupKind::Lookbehind { negated } => {
                let repeat = Repeat { min: 0, max: body.longest(), greed: Greediness::Lazy };
                let (reach, length) = (Rc::new(Run::new(body.alphabet(), repeat)), steps.len() + 1);
                between(Step::Lookbehind { negated, length, reach }, steps, Step::Accept)
            }
            GroupKind::Atomic | GroupKind::Lookahead { .. } => nested(kind, steps),
        })
    }

    fn repeat(&mut self, Repeat { mut min, mut max, greed }: Repeat, body: &Term) -> Steps {
        if body.longest() == Some(0) {
            // Repeating a zero-width body has the same effect as matching it once.
            (min, max) = (min.min(1), Some(max.map_or(1, |max| max.min(1))));
        }
        let once = self.steps(body)?;
        let optional = max.map_or(1, |max| (max - min) as usize);
        check_length((min as usize + optional).saturating_mul(once.len() + 3))?;
        let mut steps: Vec<Step> = (0..min).flat_map(|_| once.clone()).collect();

        let slot = (!body.always_consumes()).then(|| self.new_slot());
        let round = (1 + once.len() + if slot.is_some() { 2 } else { 0 }) as isize;
        for rounds_left in (1..=optional as isize).rev() {
            let exit = if max.is_none() { round + 1 } else { round * rounds_left };
            let (first, second) = if greed == Greediness::Lazy { (exit, 1) } else { (1, exit) };
            steps.push(Step::Fork { first, second });
            steps.extend(slot.map(Step::Save));
            steps.extend_from_slice(&once);
            steps.extend(slot.map(|slot| Step::ExitIfEmpty { slot, exit: exit - round + 1 }));
        }
        steps.extend(max.is_none().then_some(Step::Jump(-round)));
        Ok(if greed == Greediness::Possessive { nested(GroupKind::Atomic, steps) } else { steps })
    }
}

fn check_length(steps: usize) -> Result<(), Problem> {
    if steps <= MAX_STEPS { Ok(()) } else { Err(Problem::TooLarge) }
}

fn between(first: Step, steps: Vec<Step>, last: Step) -> Vec<Step> {
    [first].into_iter().chain(steps).chain([last]).collect()
}

fn nested(kind: GroupKind, steps: Vec<Step>) -> Vec<Step> {
    between(Step::Nested { kind, length: steps.len() + 1 }, steps, Step::Accept)
}

fn alternatives(mut branches: Vec<Vec<Step>>) -> Vec<Step> {
    let last = branches.pop().unwrap_or_default();
    let mut left = branches.iter().map(|branch| branch.len() + 2).sum::<usize>() + last.len();
    let mut steps = Vec::new();
    for branch in branches {
        left -= branch.len() + 2;
        let fork = Step::Fork { first: 1, second: branch.len() as isize + 2 };
        steps.extend(between(fork, branch, Step::Jump(left as isize + 1)));
    }
    steps.extend(last);
    steps
}
