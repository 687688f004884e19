//! Follows the steps of a program through a text, going back to the latest choice at a dead end.

use std::ops::Range;

use super::anchors;
use super::dead_ends::DeadEnds;
use super::program::Program;
use super::step::{Run, Step};
use crate::java::regex::case::Case;
use crate::java::regex::error::Problem;
use crate::java::regex::groups::Groups;
use crate::java::regex::tree::{Greed, GroupKind};
use crate::java::regex::{MAX_BACKTRACKING, MAX_OPEN_CHOICES, Supervisor};

// Work is counted in bytes scanned.
const WORK_PER_CHOICE: usize = 8;
const WORK_PER_CHECK: usize = 1 << 14;
/// A search that works harder than this for each byte of text is going over the same ground.
const ORDINARY_WORK_PER_BYTE: usize = 64;

/// A success, a failure to match, or a reason to give up, which is boxed to keep this small.
pub type Outcome<T> = Result<Option<T>, Box<Problem>>;

/// A step, and the position in the text at which to take it.
type Place = (usize, usize);

/// A text, and where in it to start looking.
#[derive(Clone, Copy)]
pub struct Search<'a> {
    pub(super) text: &'a str,
    pub start: usize,
    previous_end: usize,
}

impl<'a> Search<'a> {
    /// The search for the match after `previous`, if any text is left for one.
    #[inline]
    pub fn after(previous: Option<Range<usize>>, text: &'a str) -> Option<Self> {
        let previous_end = previous.as_ref().map_or(0, |previous| previous.end);
        let rest = text.get(previous_end..)?;
        // An empty match may follow a match, but only a step further on can it follow itself.
        let was_empty = previous.is_some_and(|previous| previous.is_empty());
        let step = if was_empty { rest.chars().next()?.len_utf8() } else { 0 };
        Some(Self { text, start: previous_end + step, previous_end })
    }
}

/// What to do on coming back from a dead end.
enum Retreat {
    /// Takes the other way of a fork.
    Resume(Place),
    /// Ends the greedy run of this step at `longest` or before.
    Shorten {
        step: u32,
        shortest: usize,
        longest: usize,
    },
    /// Ends the lazy run of this step beyond `end`.
    Lengthen {
        step: u32,
        end: usize,
        spare: usize,
    },
    Restore {
        mark: usize,
        position: usize,
    },
    /// Notes that every way on from here has failed.
    Remember(Place),
    /// Fails the steps that are being matched on their own.
    Fail,
}

/// Tries one start after another, and carries over what it has learnt and the work it has done.
pub struct Attempt<'a> {
    program: &'a Program,
    text: &'a str,
    search_start: usize,
    previous_end: usize,
    groups: &'a mut Groups,
    trail: Vec<Retreat>,
    /// Whether a mark was set with no choice to go back to, so that nothing will restore it.
    has_stale_marks: bool,
    /// Kept only once the search has proved hard.
    dead_ends: Option<Box<DeadEnds>>,
    supervisor: Supervisor,
    work: usize,
    next_check: usize,
    /// The work done when the search last made progress that it can never lose.
    work_at_progress: usize,
    furthest: usize,
}

impl<'a> Attempt<'a> {
    #[inline]
    pub fn new(
        program: &'a Program,
        Search { text, start: search_start, previous_end }: Search<'a>,
        groups: &'a mut Groups,
        supervisor: Supervisor,
    ) -> Self {
        Self {
            program,
            text,
            search_start,
            previous_end,
            groups,
            trail: Vec::new(),
            has_stale_marks: true,
            dead_ends: None,
            supervisor,
            work: 0,
            next_check: WORK_PER_CHECK,
            work_at_progress: 0,
            furthest: search_start,
        }
    }

    /// The end of the match that starts here.
    #[inline]
    pub fn start_at(&mut self, start: usize) -> Outcome<usize> {
        if std::mem::take(&mut self.has_stale_marks) {
            self.groups.reset(self.program.group_count, self.program.mark_count);
        }
        self.work_at_progress = self.work;
        self.spend(WORK_PER_CHOICE, start)?;
        self.follow((0, start), None)
    }

    /// Goes on until a step accepts, at `goal` if there is one, and gives the position.
    fn follow(&mut self, (mut step, mut at): Place, goal: Option<usize>) -> Outcome<usize> {
        let (program, text) = (self.program, self.text);
        loop {
            let onward = |at| (step + 1, at);
            let jump = |offset| (step.wrapping_add_signed(offset), at);
            let next = match program.steps[step] {
                Step::Text(ref wanted) => after_text(wanted, text, at).map(onward),
                Step::Run(ref run) => self.run(run, step, at)?,
                Step::Anchor(anchor) => {
                    anchors::holds(anchor, text, at, self.previous_end).then_some(onward(at))
                }
                Step::BackReference { group, case } => {
                    self.back_reference(group, case, at)?.map(onward)
                }
                Step::Mark(mark) => {
                    self.set_mark(mark, at);
                    Some(onward(at))
                }
                Step::Capture { group, mark } => {
                    self.set_mark(2 * group, self.groups.marks[mark]);
                    self.set_mark(2 * group + 1, at);
                    Some(onward(at))
                }
                Step::Fork { first, second } => self.fork((step, at), jump(first), jump(second))?,
                Step::Jump(offset) => Some(jump(offset)),
                Step::LeaveIfEmpty { mark, exit } => {
                    Some(if self.groups.marks[mark] == at { jump(exit) } else { onward(at) })
                }
                Step::Nested { kind, length } => {
                    self.nested(kind, onward(at))?.map(|end| (step + 1 + length, end))
                }
                Step::Behind { negated, length, ref reach } => {
                    let holds = self.behind(reach, onward(at), negated)?;
                    holds.then_some((step + 1 + length, at))
                }
                Step::Accept if goal.is_none_or(|goal| goal == at) => return Ok(Some(at)),
                Step::Accept => None,
            };
            (step, at) = match next {
                Some(place) => place,
                None => match self.retreat()? {
                    Some(place) => place,
                    None => return Ok(None),
                },
            };
        }
    }

    /// Undoes what has happened since the latest choice that has another way to go.
    fn retreat(&mut self) -> Outcome<Place> {
        while let Some(retreat) = self.trail.pop() {
            let next = match retreat {
                Retreat::Resume(place) => Some(place),
                Retreat::Shorten { step, shortest, longest } => {
                    self.shorten(step as usize, shortest, longest)
                }
                Retreat::Lengthen { step, end, spare } => {
                    self.lengthen(step as usize, end, spare, false)?
                }
                Retreat::Restore { mark, position } => {
                    self.groups.marks[mark] = position;
                    None
                }
                Retreat::Remember(place) => {
                    self.remember(place);
                    None
                }
                Retreat::Fail => break,
            };
            if let Some((step, at)) = next {
                if step <= self.program.timeless_steps {
                    self.work_at_progress = self.work;
                }
                return self.spend(WORK_PER_CHOICE, at).map(|()| next);
            }
        }
        Ok(None)
    }

    #[inline]
    fn set_mark(&mut self, mark: usize, position: usize) {
        let position = std::mem::replace(&mut self.groups.marks[mark], position);
        if self.trail.is_empty() {
            self.has_stale_marks = true;
        } else {
            self.trail.push(Retreat::Restore { mark, position });
        }
    }

    /// The next byte often rules out one of the ways, and then there is no choice to keep.
    #[inline]
    fn fork(&mut self, here: Place, first: Place, second: Place) -> Outcome<Place> {
        self.spend(WORK_PER_CHOICE, here.1)?;
        if !self.may_try(here) {
            return Ok(None);
        }
        let is_open = |(step, at)| self.program.may_start(step, self.text, at);
        let (first_is_open, second_is_open) = (is_open(first), is_open(second));
        if first_is_open && second_is_open {
            self.trail.push(Retreat::Resume(second));
        }
        Ok(first_is_open.then_some(first).or(second_is_open.then_some(second)))
    }

    #[inline]
    fn run(&mut self, run: &Run, step: usize, start: usize) -> Outcome<Place> {
        let mut shortest = start;
        for _ in 0..run.min {
            let Some(next) = run.set.step(self.text, shortest) else {
                return self.spend(shortest - start, start).map(|()| None);
            };
            shortest = next;
        }
        self.work += run.min;
        if run.spare == 0 {
            return Ok(Some((step + 1, shortest)));
        }
        if !self.may_try((step, shortest)) {
            return Ok(None);
        }
        if run.greed == Greed::Lazy {
            return self.lengthen(step, shortest, run.spare, true);
        }
        let hopeless = self.stretch_ahead(step, shortest);
        let within = shortest..hopeless.unwrap_or(self.text.len());
        let longest = run.set.skip(self.text, within, run.spare);
        self.spend(longest - shortest, longest)?;
        Ok(match run.greed {
            Greed::Possessive => (Some(longest) != hopeless).then_some((step + 1, longest)),
            _ => self.shorten(step, shortest, longest),
        })
    }

    /// Ends a greedy run at the last place up to `longest` where the next step may start.
    #[inline]
    fn shorten(&mut self, step: usize, shortest: usize, longest: usize) -> Option<Place> {
        let followers = &self.program.first_bytes[step + 1];
        let end = (shortest..longest + 1).rfind(|&end| followers.allow(self.text, end))?;
        if end > shortest {
            self.trail.push(Retreat::Shorten { step: step as u32, shortest, longest: end - 1 });
        }
        Some((step + 1, end))
    }

    /// Ends a lazy run at the first such place after `from`, or at `from` itself if `may_stay`.
    fn lengthen(
        &mut self,
        step: usize,
        from: usize,
        mut spare: usize,
        may_stay: bool,
    ) -> Outcome<Place> {
        let Some(run) = self.program.run_at(step) else { return Ok(None) };
        let (mut end, hopeless) = (from, self.stretch_ahead(step, from));
        while !((may_stay || end > from) && self.program.may_start(step + 1, self.text, end)) {
            match run.set.step(self.text, end) {
                Some(next) if spare > 0 && Some(next) != hopeless => {
                    (end, spare) = (next, spare - 1)
                }
                _ => return self.spend(end - from, end).map(|()| None),
            }
        }
        self.trail.push(Retreat::Lengthen { step: step as u32, end, spare });
        self.spend(end - from, end).map(|()| Some((step + 1, end)))
    }

    /// The position after another copy of a group's text.
    fn back_reference(&mut self, group: usize, case: Case, at: usize) -> Outcome<usize> {
        let Some(wanted) = self.groups.get(group).map(|it| &self.text[it]) else { return Ok(None) };
        let (length, is_whole) = case.common_prefix(wanted, &self.text[at..]);
        self.spend(length, at).map(|()| is_whole.then_some(at + length))
    }

    /// Where the match goes on after an atomic group or a look-ahead.
    fn nested(&mut self, kind: GroupKind, (step, at): Place) -> Outcome<usize> {
        let negated = kind == GroupKind::Ahead { negated: true };
        let end = self.on_their_own((step, at), None, negated)?;
        Ok(if kind == GroupKind::Atomic { end } else { (end.is_some() != negated).then_some(at) })
    }

    /// Whether a look-behind holds. As in Java, the nearest start is tried first.
    fn behind(&mut self, reach: &Run, place: Place, negated: bool) -> Result<bool, Box<Problem>> {
        let ((step, at), text) = (place, self.text);
        let earlier = text[..at].char_indices().rev().map(|(start, _)| start).take(reach.spare);
        let earlier = earlier.take_while(|&start| reach.set.step(text, start).is_some());
        for start in [at].into_iter().chain(earlier) {
            self.spend(1, at)?;
            if self.program.may_start(step, text, start)
                && self.on_their_own((step, start), Some(at), negated)?.is_some()
            {
                return Ok(!negated);
            }
        }
        Ok(negated)
    }

    /// Follows some steps to their first success, and drops the choices that they still had.
    /// Their groups stay set unless `undoes_groups`.
    fn on_their_own(
        &mut self,
        place: Place,
        goal: Option<usize>,
        undoes_groups: bool,
    ) -> Outcome<usize> {
        let floor = self.trail.len();
        self.trail.push(Retreat::Fail);
        let Some(end) = self.follow(place, goal)? else { return Ok(None) };
        self.trail.extract_if(floor.., |it| !matches!(it, Retreat::Restore { .. })).for_each(drop);
        if undoes_groups {
            self.trail.insert(floor, Retreat::Fail);
            self.retreat()?;
        }
        Ok(Some(end))
    }

    /// False for a known dead end. Any other place will become one if the search comes back.
    #[inline]
    fn may_try(&mut self, (step, at): Place) -> bool {
        match &self.dead_ends {
            Some(dead_ends) if dead_ends.contains(step, at) => return false,
            Some(_) if self.program.is_timeless[step] => {
                self.trail.push(Retreat::Remember((step, at)));
            }
            _ => {}
        }
        true
    }

    #[inline]
    fn stretch_ahead(&self, step: usize, at: usize) -> Option<usize> {
        self.dead_ends.as_ref()?.stretch_ahead(step, at)
    }

    fn remember(&mut self, (step, at): Place) {
        let within = at..self.stretch_ahead(step, at).unwrap_or(self.text.len());
        let Some(dead_ends) = &mut self.dead_ends else { return };
        dead_ends.insert(step, at);
        if let Some(run) = self.program.run_at(step).filter(|run| run.is_unbounded()) {
            dead_ends.insert_stretch(step, at, run.set.skip(self.text, within, usize::MAX));
        }
    }

    #[inline]
    fn spend(&mut self, work: usize, at: usize) -> Result<(), Box<Problem>> {
        self.work = self.work.saturating_add(work);
        if self.work < self.next_check { Ok(()) } else { self.check(at).map_err(Box::new) }
    }

    #[cold]
    fn check(&mut self, at: usize) -> Result<(), Problem> {
        self.furthest = self.furthest.max(at);
        let ordinary = (self.furthest - self.search_start).saturating_mul(ORDINARY_WORK_PER_BYTE);
        if self.work > ordinary {
            self.dead_ends.get_or_insert_default();
        }
        let since_last_check = self.work - self.next_check + WORK_PER_CHECK;
        self.next_check = self.work.saturating_add(WORK_PER_CHECK);
        let without_progress = (self.work - self.work_at_progress).saturating_sub(ordinary);
        if !(self.supervisor)(since_last_check) {
            Err(Problem::Stopped)
        } else if without_progress / WORK_PER_CHOICE > MAX_BACKTRACKING {
            Err(Problem::TooMuchBacktracking)
        } else if self.trail.len() > MAX_OPEN_CHOICES {
            Err(Problem::TooManyOpenChoices)
        } else {
            Ok(())
        }
    }
}

/// Compares byte by byte, since the text is short and mostly differs at once.
#[inline]
fn after_text(wanted: &[u8], text: &str, at: usize) -> Option<usize> {
    wanted.iter().try_fold(at, |at, byte| (text.as_bytes().get(at)? == byte).then_some(at + 1))
}
