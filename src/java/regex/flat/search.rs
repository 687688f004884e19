//! The search for a flat pattern.

use std::ops::Range;

use regex_automata::util::primitives::NonMaxUsize;

use super::{ByteSet, Edge, Flat, Run, Start, Step, without_marks};
use crate::java::regex::groups::Slot;
use crate::java::regex::tree::Greed;

// Work is counted in steps taken and bytes looked at.

/// The most that one search may do: a few microseconds' worth.
const BUDGET: usize = 4096;
/// About what building an engine costs.
pub(super) const FULL_CREDIT: usize = 100_000;
/// About what an engine takes to start a search, and for each byte up to the end of a match.
const CREDIT_PER_SEARCH: usize = 32;
const CREDIT_PER_BYTE: usize = 4;

/// The search ran out of budget, and says nothing about the text.
pub struct GaveUp;

pub type Found = Result<Option<Range<usize>>, GaveUp>;

impl Flat {
    /// Whether its searches so far have been cheap enough that it should go first.
    #[inline]
    pub fn pays(&self) -> bool {
        self.credit.get() > 0
    }

    /// The first match from `from` on, with its groups in any of the `slots` after the first two.
    /// The text is ASCII, and if the pattern has `$`, does not end in a line end.
    #[inline(always)]
    pub fn find(&self, text: &[u8], from: usize, slots: &mut [Slot]) -> Found {
        let mut attempt = Attempt { steps: &self.steps, text, slots, budget: BUDGET };
        let found = self.try_starts(&mut attempt, from);
        if self.pays() {
            let covered = if let Ok(Some(found)) = &found { found.end - from } else { 0 };
            let earned = CREDIT_PER_SEARCH + CREDIT_PER_BYTE * covered;
            let credit = (self.credit.get() + earned).saturating_sub(BUDGET - attempt.budget);
            self.credit.set(credit.min(FULL_CREDIT));
        }
        found
    }

    #[inline(always)]
    fn try_starts(&self, attempt: &mut Attempt, mut from: usize) -> Found {
        while let Some(rest) = attempt.text.get(from..) {
            let offset = match &self.start {
                Start::Anchored => (from == 0).then_some(0),
                Start::AtText(finder) => finder.find(rest),
                Start::AtOneOf(set) => {
                    let length = attempt.span(rest, |byte| !set[usize::from(byte)])?;
                    (length < rest.len()).then_some(length)
                }
                Start::Anywhere => Some(0),
            };
            let Some(start) = offset.map(|offset| from + offset) else { break };
            match attempt.match_from(0, start)? {
                Some(end) => return Ok(Some(start..end)),
                None if matches!(self.start, Start::Anchored) => break,
                None => from = self.last_hopeless_start(attempt.text, start) + 1,
            }
        }
        Ok(None)
    }

    /// If `\w+@` fails at the start of a word, it would fail further into that word too.
    #[inline(never)]
    fn last_hopeless_start(&self, text: &[u8], failed: usize) -> usize {
        match without_marks(&self.steps).next() {
            Some(Step::Run(run @ Run { max: usize::MAX, .. })) => {
                failed + text[failed..].iter().take_while(|&&it| run.set[usize::from(it)]).count()
            }
            _ => failed,
        }
    }
}

struct Attempt<'a> {
    steps: &'a [Step],
    text: &'a [u8],
    slots: &'a mut [Slot],
    budget: usize,
}

/// The end of a match, if there is one.
type End = Result<Option<usize>, GaveUp>;

impl Attempt<'_> {
    /// Matches the steps from `index` on, at this position. If it fails the slots are as they were.
    fn match_from(&mut self, mut index: usize, mut at: usize) -> End {
        while let Some(step) = self.steps.get(index) {
            self.spend(1)?;
            index += 1;
            match step {
                Step::Text(text) if self.has_at(at, text) => at += text.len(),
                Step::Edge(edge) if self.is_at(*edge, at) => {}
                Step::Text(_) | Step::Edge(_) => return Ok(None),
                Step::Run(run) => match run.greed {
                    Greed::Possessive => match self.longest(run, at)? {
                        length if length >= run.min => at += length,
                        _ => return Ok(None),
                    },
                    Greed::Greedy => return self.shorten(run, index, at),
                    Greed::Lazy => return self.lengthen(run, index, at),
                },
                Step::Mark(slot) if *slot < self.slots.len() => {
                    self.slots[*slot] = NonMaxUsize::new(at);
                    let end = self.match_from(index, at);
                    if !matches!(end, Ok(Some(_))) {
                        self.slots[*slot] = None;
                    }
                    return end;
                }
                Step::Mark(_) => {}
                Step::Fork(other) => match self.match_from(index, at)? {
                    None => index = *other,
                    end => return Ok(end),
                },
                Step::Jump(target) => index = *target,
            }
        }
        Ok(Some(at))
    }

    #[inline(always)]
    fn longest(&mut self, run: &Run, at: usize) -> Result<usize, GaveUp> {
        let rest = &self.text[at..];
        self.span(&rest[..rest.len().min(run.max)], |byte| run.set[usize::from(byte)])
    }

    /// How many bytes at the start of `text` pass the test.
    #[inline(always)]
    fn span(&mut self, text: &[u8], test: impl Fn(u8) -> bool) -> Result<usize, GaveUp> {
        let text = &text[..text.len().min(BUDGET + 1)];
        let length = text.iter().position(|&byte| !test(byte)).unwrap_or(text.len());
        self.spend(length).map(|()| length)
    }

    /// Tries the run at each length from the longest, and then the steps from `next` on.
    fn shorten(&mut self, run: &Run, next: usize, at: usize) -> End {
        for length in (run.min..self.longest(run, at)? + 1).rev() {
            if let end @ Some(_) = self.match_after(run, next, at + length)? {
                return Ok(end);
            }
        }
        Ok(None)
    }

    /// Likewise, from the shortest.
    fn lengthen(&mut self, run: &Run, next: usize, at: usize) -> End {
        for length in 0.. {
            self.spend(1)?;
            if length >= run.min
                && let end @ Some(_) = self.match_after(run, next, at + length)?
            {
                return Ok(end);
            }
            if length == run.max || !self.is_one_of(&run.set, at + length) {
                break;
            }
        }
        Ok(None)
    }

    #[inline(always)]
    fn match_after(&mut self, run: &Run, next: usize, at: usize) -> End {
        let can_follow = run.followers.as_deref().is_none_or(|set| self.is_one_of(set, at));
        if can_follow { self.match_from(next, at) } else { Ok(None) }
    }

    #[inline(always)]
    fn is_one_of(&self, set: &ByteSet, at: usize) -> bool {
        self.text.get(at).is_some_and(|&byte| set[usize::from(byte)])
    }

    #[inline(always)]
    fn spend(&mut self, work: usize) -> Result<(), GaveUp> {
        let is_enough = work <= self.budget;
        self.budget = self.budget.saturating_sub(work);
        if is_enough { Ok(()) } else { Err(GaveUp) }
    }

    /// Byte by byte, since the text is short and mostly differs at once.
    #[inline(always)]
    fn has_at(&self, at: usize, wanted: &[u8]) -> bool {
        let found = self.text.get(at..at + wanted.len());
        found.is_some_and(|found| found.iter().zip(wanted).all(|(a, b)| a == b))
    }

    fn is_at(&self, edge: Edge, at: usize) -> bool {
        let is_word =
            |byte: Option<&u8>| byte.is_some_and(|&it| it.is_ascii_alphanumeric() || it == b'_');
        match edge {
            Edge::Start => at == 0,
            Edge::End => at == self.text.len(),
            Edge::Word { negated } => {
                (is_word(self.text[..at].last()) != is_word(self.text.get(at))) != negated
            }
        }
    }
}
