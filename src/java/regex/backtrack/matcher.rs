//! The backtracking virtual machine: executes a program's steps against a text, and on failure
//! resumes from the most recent choice point.

use std::ops::Range;

use super::anchors;
use super::memo::FailureMemo;
use super::program::Program;
use super::step::{Run, Step};
use crate::java::regex::case::Case;
use crate::java::regex::error::Problem;
use crate::java::regex::groups::Groups;
use crate::java::regex::tree::{Greediness, GroupKind};
use crate::java::regex::{KeepGoing, MAX_BACKTRACK_STACK, MAX_BACKTRACKING};

// Work is measured in bytes scanned. A choice point costs `WORK_PER_CHOICE`, and the limits are
// checked after every `WORK_PER_CHECK`.
const WORK_PER_CHOICE: usize = 8;
const WORK_PER_CHECK: usize = 1 << 14;
/// A search that does more work than this per byte of text is assumed to be revisiting states, and
/// switches memoization on.
const ORDINARY_WORK_PER_BYTE: usize = 64;

/// `Ok(Some(_))` on a match, `Ok(None)` on no match, and `Err` if the search was aborted. The error
/// is boxed to keep the result small.
pub type Outcome<T> = Result<Option<T>, Box<Problem>>;

/// A state of the matcher: the index of a step, and a byte position in the text.
type State = (usize, usize);

/// The input to one search: a text, the position to start from, and the end of the previous match
/// (for `\G`).
#[derive(Clone, Copy)]
pub struct SearchInput<'a> {
    pub(super) text: &'a str,
    pub start: usize,
    previous_end: usize,
}

impl<'a> SearchInput<'a> {
    /// The input for finding the match that follows `previous`, or `None` if the text is exhausted.
    #[inline]
    pub fn after(previous: Option<Range<usize>>, text: &'a str) -> Option<Self> {
        let previous_end = previous.as_ref().map_or(0, |previous| previous.end);
        let rest = text.get(previous_end..)?;
        // After an empty match, advance by one character so as not to find the same match forever.
        let was_empty = previous.is_some_and(|previous| previous.is_empty());
        let step = if was_empty { rest.chars().next()?.len_utf8() } else { 0 };
        Some(Self { text, start: previous_end + step, previous_end })
    }
}

/// An entry on the backtrack stack, which says what to do when a failure pops it.
enum StackEntry {
    /// Try the second branch of a fork.
    Resume(State),
    /// Retry the greedy run at `step` with fewer characters, ending between `shortest` and
    /// `longest`.
    Shorten {
        step: u32,
        shortest: usize,
        longest: usize,
    },
    /// Retry the lazy run at `step` with more characters: it ended at `end`, and may take up to
    /// `max_extra` more.
    Lengthen {
        step: u32,
        end: usize,
        max_extra: usize,
    },
    Restore {
        slot: usize,
        position: usize,
    },
    /// Every path from this state has now failed, so record it in the memo.
    Memoize(State),
    /// Stop backtracking and report failure. Marks the base of a lookaround or atomic group.
    Fail,
}

/// The state of one search. It is reused for each start position, so that the memo and the count of
/// work carry over.
pub struct Matcher<'a> {
    program: &'a Program,
    text: &'a str,
    search_start: usize,
    previous_end: usize,
    groups: &'a mut Groups,
    stack: Vec<StackEntry>,
    /// Whether the slots must be reset before the next start position. Set when a slot is written
    /// while the backtrack stack is empty, since no undo entry is pushed then.
    has_stale_slots: bool,
    /// The states known to fail. `None` until the search has done enough work to need memoization.
    memo: Option<Box<FailureMemo>>,
    keep_going: KeepGoing,
    work: usize,
    next_check: usize,
    /// The value of `work` when the search last made progress, by moving to a new start position or
    /// resuming in the program's memoizable prefix. `MAX_BACKTRACKING` limits the work since then.
    work_at_progress: usize,
    furthest: usize,
}

impl<'a> Matcher<'a> {
    #[inline]
    pub fn new(
        program: &'a Program,
        SearchInput { text, start: search_start, previous_end }: SearchInput<'a>,
        groups: &'a mut Groups,
        keep_going: KeepGoing,
    ) -> Self {
        Self {
            program,
            text,
            search_start,
            previous_end,
            groups,
            stack: Vec::new(),
            has_stale_slots: true,
            memo: None,
            keep_going,
            work: 0,
            next_check: WORK_PER_CHECK,
            work_at_progress: 0,
            furthest: search_start,
        }
    }

    /// Tries to match at exactly `start`, and returns the end of the match.
    #[inline]
    pub fn start_at(&mut self, start: usize) -> Outcome<usize> {
        if std::mem::take(&mut self.has_stale_slots) {
            self.groups.reset(self.program.group_count, self.program.slot_count);
        }
        self.work_at_progress = self.work;
        self.spend(WORK_PER_CHOICE, start)?;
        self.execute((0, start), None)
    }

    /// The main loop: executes steps from the given state until one accepts, and returns the
    /// position there. With a `goal` (for lookbehind), only a match that ends at `goal` is
    /// accepted.
    fn execute(&mut self, (mut step, mut at): State, goal: Option<usize>) -> Outcome<usize> {
        let (program, text) = (self.program, self.text);
        loop {
            let onward = |at| (step + 1, at);
            let jump = |offset| (step.wrapping_add_signed(offset), at);
            let next = match program.steps[step] {
                Step::Text(ref wanted) => match_literal(wanted, text, at).map(onward),
                Step::Run(ref run) => self.run(run, step, at)?,
                Step::Anchor(anchor) => {
                    anchors::holds(anchor, text, at, self.previous_end).then_some(onward(at))
                }
                Step::BackReference { group, case } => {
                    self.back_reference(group, case, at)?.map(onward)
                }
                Step::Save(slot) => {
                    self.set_slot(slot, at);
                    Some(onward(at))
                }
                Step::Capture { group, slot } => {
                    self.set_slot(2 * group, self.groups.slots[slot]);
                    self.set_slot(2 * group + 1, at);
                    Some(onward(at))
                }
                Step::Fork { first, second } => self.fork((step, at), jump(first), jump(second))?,
                Step::Jump(offset) => Some(jump(offset)),
                Step::ExitIfEmpty { slot, exit } => {
                    Some(if self.groups.slots[slot] == at { jump(exit) } else { onward(at) })
                }
                Step::Nested { kind, length } => {
                    self.nested(kind, onward(at))?.map(|end| (step + 1 + length, end))
                }
                Step::Lookbehind { negated, length, ref reach } => {
                    let holds = self.lookbehind(reach, onward(at), negated)?;
                    holds.then_some((step + 1 + length, at))
                }
                Step::Accept if goal.is_none_or(|goal| goal == at) => return Ok(Some(at)),
                Step::Accept => None,
            };
            (step, at) = match next {
                Some(state) => state,
                None => match self.backtrack()? {
                    Some(state) => state,
                    None => return Ok(None),
                },
            };
        }
    }

    /// Pops the backtrack stack, undoing changes to slots, until a choice point has an alternative
    /// left. Returns the state to resume from, or `None` if the match has failed.
    fn backtrack(&mut self) -> Outcome<State> {
        while let Some(entry) = self.stack.pop() {
            let next = match entry {
                StackEntry::Resume(state) => Some(state),
                StackEntry::Shorten { step, shortest, longest } => {
                    self.shorten(step as usize, shortest, longest)
                }
                StackEntry::Lengthen { step, end, max_extra } => {
                    self.lengthen(step as usize, end, max_extra, false)?
                }
                StackEntry::Restore { slot, position } => {
                    self.groups.slots[slot] = position;
                    None
                }
                StackEntry::Memoize(state) => {
                    self.memoize(state);
                    None
                }
                StackEntry::Fail => break,
            };
            if let Some((step, at)) = next {
                if step <= self.program.memoizable_prefix {
                    self.work_at_progress = self.work;
                }
                return self.spend(WORK_PER_CHOICE, at).map(|()| next);
            }
        }
        Ok(None)
    }

    #[inline]
    fn set_slot(&mut self, slot: usize, position: usize) {
        let position = std::mem::replace(&mut self.groups.slots[slot], position);
        if self.stack.is_empty() {
            self.has_stale_slots = true;
        } else {
            self.stack.push(StackEntry::Restore { slot, position });
        }
    }

    /// Executes a fork. The next byte of text often rules out one branch, in which case no choice
    /// point needs to be pushed.
    #[inline]
    fn fork(&mut self, here: State, first: State, second: State) -> Outcome<State> {
        self.spend(WORK_PER_CHOICE, here.1)?;
        if !self.may_try(here) {
            return Ok(None);
        }
        let is_open = |(step, at)| self.program.may_start(step, self.text, at);
        let (first_is_open, second_is_open) = (is_open(first), is_open(second));
        if first_is_open && second_is_open {
            self.stack.push(StackEntry::Resume(second));
        }
        Ok(first_is_open.then_some(first).or(second_is_open.then_some(second)))
    }

    /// Executes a [`Run`] step from `start`: consumes its minimum, then as many or as few further
    /// characters as its greediness asks for.
    #[inline]
    fn run(&mut self, run: &Run, step: usize, start: usize) -> Outcome<State> {
        let mut shortest = start;
        for _ in 0..run.min {
            let Some(next) = run.set.step(self.text, shortest) else {
                return self.spend(shortest - start, start).map(|()| None);
            };
            shortest = next;
        }
        self.work += run.min;
        if run.max_extra == 0 {
            return Ok(Some((step + 1, shortest)));
        }
        if !self.may_try((step, shortest)) {
            return Ok(None);
        }
        if run.greed == Greediness::Lazy {
            return self.lengthen(step, shortest, run.max_extra, true);
        }
        let known_failure = self.failed_range_ahead(step, shortest);
        let within = shortest..known_failure.unwrap_or(self.text.len());
        let longest = run.set.skip(self.text, within, run.max_extra);
        self.spend(longest - shortest, longest)?;
        Ok(match run.greed {
            Greediness::Possessive => {
                (Some(longest) != known_failure).then_some((step + 1, longest))
            }
            _ => self.shorten(step, shortest, longest),
        })
    }

    /// Ends a greedy run at the last position in `shortest..=longest` where the next step could
    /// match, and pushes a choice point for the shorter ends.
    #[inline]
    fn shorten(&mut self, step: usize, shortest: usize, longest: usize) -> Option<State> {
        let followers = &self.program.first_bytes[step + 1];
        let end = (shortest..longest + 1).rfind(|&end| followers.allow(self.text, end))?;
        if end > shortest {
            self.stack.push(StackEntry::Shorten { step: step as u32, shortest, longest: end - 1 });
        }
        Some((step + 1, end))
    }

    /// Extends a lazy run to the first position after `from` where the next step could match, and
    /// pushes a choice point for the longer ends. With `may_stay`, `from` itself is also
    /// considered.
    fn lengthen(
        &mut self,
        step: usize,
        from: usize,
        mut max_extra: usize,
        may_stay: bool,
    ) -> Outcome<State> {
        let Some(run) = self.program.run_at(step) else { return Ok(None) };
        let (mut end, known_failure) = (from, self.failed_range_ahead(step, from));
        while !((may_stay || end > from) && self.program.may_start(step + 1, self.text, end)) {
            match run.set.step(self.text, end) {
                Some(next) if max_extra > 0 && Some(next) != known_failure => {
                    (end, max_extra) = (next, max_extra - 1)
                }
                _ => return self.spend(end - from, end).map(|()| None),
            }
        }
        self.stack.push(StackEntry::Lengthen { step: step as u32, end, max_extra });
        self.spend(end - from, end).map(|()| Some((step + 1, end)))
    }

    /// Matches the text captured by `group` at position `at`, and returns the position after it.
    fn back_reference(&mut self, group: usize, case: Case, at: usize) -> Outcome<usize> {
        let Some(wanted) = self.groups.get(group).map(|it| &self.text[it]) else { return Ok(None) };
        let (length, is_whole) = case.common_prefix(wanted, &self.text[at..]);
        self.spend(length, at).map(|()| is_whole.then_some(at + length))
    }

    /// Matches an atomic group or a lookahead, and returns the position from which matching
    /// continues.
    fn nested(&mut self, kind: GroupKind, (step, at): State) -> Outcome<usize> {
        let negated = kind == GroupKind::Lookahead { negated: true };
        let end = self.match_atomically((step, at), None, negated)?;
        Ok(if kind == GroupKind::Atomic { end } else { (end.is_some() != negated).then_some(at) })
    }

    /// Whether a lookbehind holds, found by trying each start position that `reach` allows. As in
    /// Java, the nearest start is tried first.
    fn lookbehind(
        &mut self,
        reach: &Run,
        state: State,
        negated: bool,
    ) -> Result<bool, Box<Problem>> {
        let ((step, at), text) = (state, self.text);
        let earlier = text[..at].char_indices().rev().map(|(start, _)| start).take(reach.max_extra);
        let earlier = earlier.take_while(|&start| reach.set.step(text, start).is_some());
        for start in [at].into_iter().chain(earlier) {
            self.spend(1, at)?;
            if self.program.may_start(step, text, start)
                && self.match_atomically((step, start), Some(at), negated)?.is_some()
            {
                return Ok(!negated);
            }
        }
        Ok(negated)
    }

    /// Runs a subprogram to its first success, then discards its remaining choice points so that
    /// the matcher never backtracks into it. Groups that it captured stay set unless
    /// `undoes_groups`.
    fn match_atomically(
        &mut self,
        state: State,
        goal: Option<usize>,
        undoes_groups: bool,
    ) -> Outcome<usize> {
        let floor = self.stack.len();
        self.stack.push(StackEntry::Fail);
        let Some(end) = self.execute(state, goal)? else { return Ok(None) };
        self.stack
            .extract_if(floor.., |it| !matches!(it, StackEntry::Restore { .. }))
            .for_each(drop);
        if undoes_groups {
            self.stack.insert(floor, StackEntry::Fail);
            self.backtrack()?;
        }
        Ok(Some(end))
    }

    /// Returns false if the memo says that this state fails. Otherwise, if memoization is on and
    /// valid for the step, arranges to record the state should the matcher backtrack past it.
    #[inline]
    fn may_try(&mut self, (step, at): State) -> bool {
        match &self.memo {
            Some(memo) if memo.contains(step, at) => return false,
            Some(_) if self.program.is_memoizable[step] => {
                self.stack.push(StackEntry::Memoize((step, at)));
            }
            _ => {}
        }
        true
    }

    #[inline]
    fn failed_range_ahead(&self, step: usize, at: usize) -> Option<usize> {
        self.memo.as_ref()?.failed_range_ahead(step, at)
    }

    fn memoize(&mut self, (step, at): State) {
        let within = at..self.failed_range_ahead(step, at).unwrap_or(self.text.len());
        let Some(memo) = &mut self.memo else { return };
        memo.insert(step, at);
        if let Some(run) = self.program.run_at(step).filter(|run| run.is_unbounded()) {
            memo.insert_range(step, at, run.set.skip(self.text, within, usize::MAX));
        }
    }

    /// Adds to the count of work, and checks the limits when a check is due.
    #[inline]
    fn spend(&mut self, work: usize, at: usize) -> Result<(), Box<Problem>> {
        self.work = self.work.saturating_add(work);
        if self.work < self.next_check { Ok(()) } else { self.check(at).map_err(Box::new) }
    }

    /// Switches memoization on if the search is doing too much work, then enforces the limits.
    #[cold]
    fn check(&mut self, at: usize) -> Result<(), Problem> {
        self.furthest = self.furthest.max(at);
        let ordinary = (self.furthest - self.search_start).saturating_mul(ORDINARY_WORK_PER_BYTE);
        if self.work > ordinary {
            self.memo.get_or_insert_default();
        }
        let since_last_check = self.work - self.next_check + WORK_PER_CHECK;
        self.next_check = self.work.saturating_add(WORK_PER_CHECK);
        let without_progress = (self.work - self.work_at_progress).saturating_sub(ordinary);
        if !(self.keep_going)(since_last_check) {
            Err(Problem::Stopped)
        } else if without_progress / WORK_PER_CHOICE > MAX_BACKTRACKING {
            Err(Problem::TooMuchBacktracking)
        } else if self.stack.len() > MAX_BACKTRACK_STACK {
            Err(Problem::BacktrackStackFull)
        } else {
            Ok(())
        }
    }
}

/// Matches the literal `wanted` at `at`, and returns the position after it. A byte loop beats a
/// call to `memcmp` here, because literals are short and usually differ at the first byte.
#[inline]
fn match_literal(wanted: &[u8], text: &str, at: usize) -> Option<usize> {
    wanted.iter().try_fold(at, |at, byte| (text.as_bytes().get(at)? == byte).then_some(at + 1))
}
