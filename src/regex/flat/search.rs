//! The search for a flat pattern.

use std::ops::Range;

use regex_automata::util::primitives::NonMaxUsize;

use super::{ByteSet, Edge, Flat, Run, Start, Step, without_marks};
use crate::regex::groups::Slot;
use crate::regex::tree::Greed;

/// How much one search may do, in steps and in bytes of runs: a few microseconds' worth.
const BUDGET: usize = 4096;

/// The search ran out of budget, and says nothing about the text.
pub struct GaveUp;

impl Flat {
    /// The first match from `from` on, with its groups in any of the `slots` after the first two.
    /// The text is ASCII, and if the pattern has `$`, does not end in a line end.
    #[inline(always)]
    pub fn find(
        &self,
        text: &[u8],
        mut from: usize,
        slots: &mut [Slot],
    ) -> Result<Option<Range<usize>>, GaveUp> {
        let mut attempt = Attempt { steps: &self.steps, text, slots, budget: BUDGET };
        while let Some(start) = self.next_start(text, from) {
            if let Some(end) = attempt.go_on(0, start)? {
                return Ok(Some(start..end));
            }
            if matches!(self.start, Start::Anchored) {
                break;
            }
            from = self.last_hopeless_start(text, start) + 1;
        }
        Ok(None)
    }

    #[inline(always)]
    fn next_start(&self, text: &[u8], from: usize) -> Option<usize> {
        let rest = text.get(from..)?;
        let offset = match &self.start {
            Start::Anchored => (from == 0).then_some(0),
            Start::AtText(finder) => finder.find(rest),
            Start::AtOneOf(set) => rest.iter().position(|&byte| set[usize::from(byte)]),
            Start::Anywhere => Some(0),
        };
        Some(from + offset?)
    }

    /// If `\w+@` fails at the start of a word, it would fail further into that word too.
    #[inline(never)]
    fn last_hopeless_start(&self, text: &[u8], failed: usize) -> usize {
        match without_marks(&self.steps).next() {
            Some(Step::Run(run @ Run { max: usize::MAX, .. })) => {
                failed + length_within(&run.set, &text[failed..])
            }
            _ => failed,
        }
    }
}

#[inline(always)]
fn length_within(set: &ByteSet, text: &[u8]) -> usize {
    text.iter().position(|&byte| !set[usize::from(byte)]).unwrap_or(text.len())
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
    fn go_on(&mut self, mut index: usize, mut at: usize) -> End {
        while let Some(step) = self.steps.get(index) {
            index += 1;
            match step {
                Step::Text(text) if self.has_at(at, text) => at += text.len(),
                Step::Edge(edge) if self.is_at(*edge, at) => {}
                Step::Text(_) | Step::Edge(_) => return self.spend(1).map(|()| None),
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
                    let end = self.go_on(index, at);
                    if !matches!(end, Ok(Some(_))) {
                        self.slots[*slot] = None;
                    }
                    return end;
                }
                Step::Mark(_) => {}
                Step::Fork(other) => match self.go_on(index, at)? {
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
        let length = length_within(&run.set, &rest[..rest.len().min(run.max).min(BUDGET)]);
        self.spend(1 + length).map(|()| length)
    }

    /// Tries the run at each length from the longest, and then the steps from `next` on.
    fn shorten(&mut self, run: &Run, next: usize, at: usize) -> End {
        for length in (run.min..self.longest(run, at)? + 1).rev() {
            if let end @ Some(_) = self.go_on_after(run, next, at + length)? {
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
                && let end @ Some(_) = self.go_on_after(run, next, at + length)?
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
    fn go_on_after(&mut self, run: &Run, next: usize, at: usize) -> End {
        let can_follow = run.followers.as_deref().is_none_or(|set| self.is_one_of(set, at));
        if can_follow { self.go_on(next, at) } else { Ok(None) }
    }

    #[inline(always)]
    fn is_one_of(&self, set: &ByteSet, at: usize) -> bool {
        self.text.get(at).is_some_and(|&byte| set[usize::from(byte)])
    }

    #[inline(always)]
    fn spend(&mut self, work: usize) -> Result<(), GaveUp> {
        self.budget = self.budget.checked_sub(work).ok_or(GaveUp)?;
        Ok(())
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
