//! The steps of a whole pattern, and what can be known of them before any text is seen.

use super::sets::FirstBytes;
use super::step::{Compiler, Run, Step};
use crate::java::regex::error::Problem;
use crate::java::regex::tree::{Anchor, Greed, GroupKind, Tree};

pub struct Program {
    pub steps: Vec<Step>,
    /// For each step, the bytes at which it and those after it can succeed.
    pub first_bytes: Vec<FirstBytes>,
    /// For each step, whether success from there depends on nothing but the place in the text.
    /// In `(\w+)-\1` it also depends on what the group has captured.
    pub is_timeless: Vec<bool>,
    /// How many of the steps at the start are timeless.
    pub timeless_steps: usize,
    pub group_count: usize,
    pub mark_count: usize,
}

impl Program {
    pub fn compile(tree: &Tree) -> Result<Self, Problem> {
        let mut compiler = Compiler { mark_count: 2 * tree.group_count };
        let mut steps = compiler.steps(&tree.root)?;
        steps.push(Step::Accept);
        let (first_bytes, is_timeless) = (first_bytes(&steps), timeless(&steps));
        make_runs_possessive(&mut steps, &first_bytes);
        let timeless_steps = is_timeless.iter().take_while(|it| **it).count();
        let (group_count, mark_count) = (tree.group_count, compiler.mark_count);
        Ok(Self { steps, first_bytes, is_timeless, timeless_steps, group_count, mark_count })
    }

    #[inline]
    pub fn may_start(&self, step: usize, text: &str, at: usize) -> bool {
        self.first_bytes[step].allow(text, at)
    }

    #[inline]
    pub fn run_at(&self, step: usize) -> Option<&Run> {
        if let Step::Run(run) = &self.steps[step] { Some(run) } else { None }
    }
}

/// Works backwards, and again for as long as a loop carries something new round to its end.
fn first_bytes(steps: &[Step]) -> Vec<FirstBytes> {
    let line_ends =
        FirstBytes::of(b'\n') | FirstBytes::of(b'\r') | FirstBytes::BEYOND_ASCII | FirstBytes::END;
    let (mut firsts, mut has_changed) = (vec![FirstBytes::NONE; steps.len()], true);
    while std::mem::take(&mut has_changed) {
        for (index, step) in steps.iter().enumerate().rev() {
            let at = |offset: isize| firsts[index.wrapping_add_signed(offset)];
            let bytes = match step {
                Step::Text(text) => FirstBytes::of(text[0]),
                Step::Run(run) if run.min > 0 => run.set.first_bytes,
                Step::Run(run) => run.set.first_bytes | at(1),
                Step::Anchor(Anchor::TextEnd) => FirstBytes::END & at(1),
                Step::Anchor(Anchor::LastLineEnd(_) | Anchor::LineEnd(_)) => line_ends & at(1),
                Step::Anchor(_) | Step::Mark(_) | Step::Capture { .. } => at(1),
                Step::Fork { first, second } => at(*first) | at(*second),
                Step::Jump(offset) => at(*offset),
                Step::LeaveIfEmpty { exit, .. } => at(1) | at(*exit),
                Step::Nested { kind: GroupKind::Atomic, .. } => at(1),
                Step::Nested { kind: GroupKind::Ahead { negated: false }, length } => {
                    at(1) & firsts[index + 1 + length]
                }
                Step::Nested { length, .. } | Step::Behind { length, .. } => {
                    firsts[index + 1 + length]
                }
                Step::BackReference { .. } | Step::Accept => FirstBytes::ANY,
            };
            has_changed |= std::mem::replace(&mut firsts[index], bytes) != bytes;
        }
    }
    firsts
}

/// A greedy run need give nothing back if the pattern ends with it, or if, as in `\d+,`, what
/// follows cannot begin with anything that it holds.
fn make_runs_possessive(steps: &mut [Step], first_bytes: &[FirstBytes]) {
    let mut before_the_end = steps[..steps.len() - 1].iter();
    let last = before_the_end.rposition(|step| !matches!(step, Step::Capture { .. }));
    for (index, step) in steps.iter_mut().enumerate() {
        if let Step::Run(run @ Run { greed: Greed::Greedy, .. }) = step
            && (Some(index) == last
                || run.set.first_bytes & first_bytes[index + 1] == FirstBytes::NONE)
        {
            run.greed = Greed::Possessive;
        }
    }
}

/// The past matters inside a look-behind, which must end where it began. It also matters from a
/// group to the last reference to it, and all the way round any loop that holds a part of that.
fn timeless(steps: &[Step]) -> Vec<bool> {
    let mut is_timeless = vec![true; steps.len()];
    let (mut referenced, mut marks) = (foldhash::HashSet::default(), foldhash::HashSet::default());
    for step in steps {
        if let Step::BackReference { group, .. } = step {
            referenced.insert(*group);
        }
    }
    let mut span = None;
    for (index, step) in steps.iter().enumerate().rev() {
        let matters = match step {
            Step::Behind { length, .. } => {
                is_timeless[index + 1..][..*length].fill(false);
                false
            }
            Step::Capture { group, mark } => referenced.contains(group) && marks.insert(*mark),
            Step::Mark(mark) => marks.contains(mark),
            other => matches!(other, Step::BackReference { .. }),
        };
        if matters {
            span = Some((index, span.map_or(index, |(_, last)| last)));
        }
    }
    let Some((mut first, mut last)) = span else { return is_timeless };
    for (index, step) in steps.iter().enumerate().skip(first) {
        if let Step::Jump(offset @ ..0) = step
            && index.wrapping_add_signed(*offset) <= last
        {
            (first, last) = (first.min(index.wrapping_add_signed(*offset)), last.max(index));
        }
    }
    is_timeless[first..=last].fill(false);
    is_timeless
}
