//! A compiled regex program, and the static analyses that let the matcher skip work.

use super::sets::FirstBytes;
use super::step::{Compiler, Run, Step};
use crate::java::regex::error::Problem;
use crate::java::regex::tree::{Anchor, Greediness, GroupKind, Tree};

pub struct Program {
    pub steps: Vec<Step>,
    /// For each step, the bytes that can come next in the text if matching is to succeed from that
    /// step (its FIRST set).
    pub first_bytes: Vec<FirstBytes>,
    /// For each step, whether success from that step depends only on the position in the text, so
    /// that a failure can be memoized. In `(\w+)-\1` it also depends on what the group captured.
    pub is_memoizable: Vec<bool>,
    /// The number of consecutive memoizable steps at the start of the program.
    pub memoizable_prefix: usize,
    pub group_count: usize,
    pub slot_count: usize,
}

impl Program {
    pub fn compile(tree: &Tree) -> Result<Self, Problem> {
        let mut compiler = Compiler { slot_count: 2 * tree.group_count };
        let mut steps = compiler.steps(&tree.root)?;
        steps.push(Step::Accept);
        let (first_bytes, is_memoizable) = (first_bytes(&steps), memoizable(&steps));
        make_runs_possessive(&mut steps, &first_bytes);
        let memoizable_prefix = is_memoizable.iter().take_while(|it| **it).count();
        let (group_count, slot_count) = (tree.group_count, compiler.slot_count);
        Ok(Self { steps, first_bytes, is_memoizable, memoizable_prefix, group_count, slot_count })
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

/// Computes each step's FIRST set by a backward dataflow analysis, repeated to a fixed point
/// because loops jump backwards.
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
                Step::Anchor(_) | Step::Save(_) | Step::Capture { .. } => at(1),
                Step::Fork { first, second } => at(*first) | at(*second),
                Step::Jump(offset) => at(*offset),
                Step::ExitIfEmpty { exit, .. } => at(1) | at(*exit),
                Step::Nested { kind: GroupKind::Atomic, .. } => at(1),
                Step::Nested { kind: GroupKind::Lookahead { negated: false }, length } => {
                    at(1) & firsts[index + 1 + length]
                }
                Step::Nested { length, .. } | Step::Lookbehind { length, .. } => {
                    firsts[index + 1 + length]
                }
                Step::BackReference { .. } | Step::Accept => FirstBytes::ANY,
            };
            has_changed |= std::mem::replace(&mut firsts[index], bytes) != bytes;
        }
    }
    firsts
}

/// Makes a greedy run possessive where backtracking into it could never help: when it ends the
/// pattern, or when what follows cannot start with any of its characters, as in `\d+,`.
fn make_runs_possessive(steps: &mut [Step], first_bytes: &[FirstBytes]) {
    let mut before_the_end = steps[..steps.len() - 1].iter();
    let last = before_the_end.rposition(|step| !matches!(step, Step::Capture { .. }));
    for (index, step) in steps.iter_mut().enumerate() {
        if let Step::Run(run @ Run { greed: Greediness::Greedy, .. }) = step
            && (Some(index) == last
                || run.set.first_bytes & first_bytes[index + 1] == FirstBytes::NONE)
        {
            run.greed = Greediness::Possessive;
        }
    }
}

/// Works out which steps can be memoized. Steps inside a lookbehind cannot, because they must end
/// at a particular position. Nor can the steps from a referenced group to the last backreference,
/// or those of any loop that overlaps them, because they depend on the captured text.
fn memoizable(steps: &[Step]) -> Vec<bool> {
    let mut is_memoizable = vec![true; steps.len()];
    let (mut referenced, mut slots) = (foldhash::HashSet::default(), foldhash::HashSet::default());
    for step in steps {
        if let Step::BackReference { group, .. } = step {
            referenced.insert(*group);
        }
    }
    let mut span = None;
    for (index, step) in steps.iter().enumerate().rev() {
        let matters = match step {
            Step::Lookbehind { length, .. } => {
                is_memoizable[index + 1..][..*length].fill(false);
                false
            }
            Step::Capture { group, slot } => referenced.contains(group) && slots.insert(*slot),
            Step::Save(slot) => slots.contains(slot),
            other => matches!(other, Step::BackReference { .. }),
        };
        if matters {
            span = Some((index, span.map_or(index, |(_, last)| last)));
        }
    }
    let Some((mut first, mut last)) = span else { return is_memoizable };
    for (index, step) in steps.iter().enumerate().skip(first) {
        if let Step::Jump(offset @ ..0) = step
            && index.wrapping_add_signed(*offset) <= last
        {
            (first, last) = (first.min(index.wrapping_add_signed(*offset)), last.max(index));
        }
    }
    is_memoizable[first..=last].fill(false);
    is_memoizable
}
