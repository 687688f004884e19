//! The steps of a program, and those that each kind of term becomes.
//!
//! `(a|bc)*` becomes, in outline: fork to the end, mark, fork to `bc`, `a`, jump over `bc`, `bc`,
//! capture, jump back. Jumps are relative, so the steps of `(…){3}` are three copies of one list.

use std::rc::Rc;

use regex_syntax::hir::ClassUnicode;

use super::sets::{CharSet, FirstBytes};
use crate::java::regex::MAX_COMPILED_SIZE;
use crate::java::regex::case::Case;
use crate::java::regex::error::Problem;
use crate::java::regex::tree::{Anchor, Greed, GroupKind, Repeat, Term};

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
    /// Notes the position in this mark.
    Mark(usize),
    /// Makes the text since the mark that of the group.
    Capture {
        group: usize,
        mark: usize,
    },
    /// Goes on at one offset, and if that fails, at the other.
    Fork {
        first: isize,
        second: isize,
    },
    Jump(isize),
    /// Leaves a loop whose round, which began at the mark, has matched nothing.
    LeaveIfEmpty {
        mark: usize,
        exit: isize,
    },
    /// Matches the next `length` steps on their own, as `(?=…)` and `(?>…)` do.
    Nested {
        kind: GroupKind,
        length: usize,
    },
    /// Likewise for `(?<=…)`, whose match is a run of `reach` that ends here.
    Behind {
        negated: bool,
        length: usize,
        reach: Rc<Run>,
    },
    /// Ends the program, or the steps that are matched on their own.
    Accept,
}

/// Some number of characters from one set, such as `\d+` or `[ab]`.
#[derive(Clone)]
pub struct Run {
    pub set: Rc<CharSet>,
    pub min: usize,
    /// How many more there may be.
    pub spare: usize,
    pub greed: Greed,
}

impl Run {
    fn new(class: ClassUnicode, Repeat { min, max, greed }: Repeat) -> Self {
        let spare = max.map_or(usize::MAX, |max| (max - min) as usize);
        Self { set: Rc::new(CharSet::new(class)), min: min as usize, spare, greed }
    }

    pub fn is_unbounded(&self) -> bool {
        self.spare == usize::MAX
    }
}

type Steps = Result<Vec<Step>, Problem>;

pub struct Compiler {
    /// How many marks are in use. Those of the groups come first, two for each.
    pub mark_count: usize,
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

    fn new_mark(&mut self) -> usize {
        self.mark_count += 1;
        self.mark_count - 1
    }

    fn group(&mut self, kind: GroupKind, body: &Term) -> Steps {
        let steps = self.steps(body)?;
        Ok(match kind {
            GroupKind::Bare => steps,
            GroupKind::Capturing(group) => {
                let mark = self.new_mark();
                between(Step::Mark(mark), steps, Step::Capture { group, mark })
            }
            GroupKind::Behind { negated } => {
                let repeat = Repeat { min: 0, max: body.longest(), greed: Greed::Lazy };
                let (reach, length) = (Rc::new(Run::new(body.alphabet(), repeat)), steps.len() + 1);
                between(Step::Behind { negated, length, reach }, steps, Step::Accept)
            }
            GroupKind::Atomic | GroupKind::Ahead { .. } => nested(kind, steps),
        })
    }

    fn repeat(&mut self, Repeat { mut min, mut max, greed }: Repeat, body: &Term) -> Steps {
        if body.longest() == Some(0) {
            // What has no width is as good once as many times.
            (min, max) = (min.min(1), Some(max.map_or(1, |max| max.min(1))));
        }
        let once = self.steps(body)?;
        let optional = max.map_or(1, |max| (max - min) as usize);
        check_length((min as usize + optional).saturating_mul(once.len() + 3))?;
        let mut steps: Vec<Step> = (0..min).flat_map(|_| once.clone()).collect();

        let mark = (!body.always_advances()).then(|| self.new_mark());
        let round = (1 + once.len() + if mark.is_some() { 2 } else { 0 }) as isize;
        for rounds_left in (1..=optional as isize).rev() {
            let exit = if max.is_none() { round + 1 } else { round * rounds_left };
            let (first, second) = if greed == Greed::Lazy { (exit, 1) } else { (1, exit) };
            steps.push(Step::Fork { first, second });
            steps.extend(mark.map(Step::Mark));
            steps.extend_from_slice(&once);
            steps.extend(mark.map(|mark| Step::LeaveIfEmpty { mark, exit: exit - round + 1 }));
        }
        steps.extend(max.is_none().then_some(Step::Jump(-round)));
        Ok(if greed == Greed::Possessive { nested(GroupKind::Atomic, steps) } else { steps })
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

fn alternatives(mut ways: Vec<Vec<Step>>) -> Vec<Step> {
    let last = ways.pop().unwrap_or_default();
    let mut left = ways.iter().map(|way| way.len() + 2).sum::<usize>() + last.len();
    let mut steps = Vec::new();
    for way in ways {
        left -= way.len() + 2;
        let fork = Step::Fork { first: 1, second: way.len() as isize + 2 };
        steps.extend(between(fork, way, Step::Jump(left as isize + 1)));
    }
    steps.extend(last);
    steps
}
