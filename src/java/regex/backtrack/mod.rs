//! The backtracker, which runs any pattern and defines what it matches.
//!
//! A tree becomes a [`program`] of steps. An [`attempt`] follows them from one place in the text,
//! and at a dead end goes back to its latest choice. If it finds itself going over the same text
//! again and again, it starts to remember its [`dead_ends`], which keeps the time linear.

mod anchors;
mod attempt;
mod dead_ends;
mod program;
mod sets;
mod step;

use std::ops::Range;

use memchr::memmem::Finder;

pub use self::attempt::Search;
use self::attempt::{Attempt, Outcome};
use self::program::Program;
use self::sets::ByteTable;
use self::step::Step;
use super::Supervisor;
use super::error::Problem;
use super::groups::Groups;
use super::tree::{Anchor, Term, Tree};

pub struct Backtracker {
    program: Program,
    start: Start,
    /// Text that every match holds, such as the `@` of `\w+@\w+`. Without it no attempt is made.
    required: Option<Box<Finder<'static>>>,
    /// The step of a run with which every match begins, such as the `\w+` of `\w+@`. If an attempt
    /// fails at the start of a word, so would one further into that word.
    leading_run: Option<usize>,
}

/// Where a match may start.
enum Start {
    Anchored,
    AtText(Box<Finder<'static>>),
    AtOneOf(Box<ByteTable>),
}

impl Backtracker {
    pub fn new(tree: &Tree) -> Result<Self, Problem> {
        let program = Program::compile(tree)?;
        let finder = |text: &str| Box::new(Finder::new(text).into_owned());
        let spine = tree.root.spine();
        let is_word_boundary = |it: &Term| matches!(it, Term::Anchor(Anchor::WordBoundary { .. }));
        let start = match spine.iter().find(|term| !is_word_boundary(term)) {
            Some(Term::Anchor(Anchor::TextStart | Anchor::PreviousMatchEnd)) => Start::Anchored,
            Some(Term::Text(text)) => Start::AtText(finder(text)),
            _ => Start::AtOneOf(Box::new(program.first_bytes[0].to_table())),
        };
        let texts = spine.iter().filter_map(|term| term.as_text());
        let required = texts.max_by_key(|text| text.len());
        let required = required.filter(|_| matches!(start, Start::AtOneOf(_))).map(finder);
        let first = program.steps.iter().position(|step| !matches!(step, Step::Mark(_)));
        let leading_run = first.filter(|&step| {
            program.is_timeless[step] && program.run_at(step).is_some_and(|run| run.is_unbounded())
        });
        Ok(Self { program, start, required, leading_run })
    }

    /// The first match, whose groups are left in `groups`.
    pub fn find(
        &self,
        search: Search<'_>,
        groups: &mut Groups,
        supervisor: Supervisor,
    ) -> Outcome<Range<usize>> {
        let (text, mut from) = (search.text, search.start);
        if self.required.as_ref().is_some_and(|it| it.find(&text.as_bytes()[from..]).is_none()) {
            return Ok(None);
        }
        let mut attempt = Attempt::new(&self.program, search, groups, supervisor);
        while let Some(start) = self.next_start(text, from) {
            if let Some(end) = attempt.start_at(start)? {
                groups.set_whole(start..end);
                return Ok(Some(start..end));
            }
            if matches!(self.start, Start::Anchored) {
                break;
            }
            from = 1 + match self.leading_run.and_then(|step| self.program.run_at(step)) {
                Some(run) => run.set.skip(text, start..text.len(), usize::MAX),
                None => start,
            };
        }
        groups.reset(0, 0);
        Ok(None)
    }

    /// `from` may lie inside a character, but the result does not.
    #[inline]
    fn next_start(&self, text: &str, from: usize) -> Option<usize> {
        let rest = text.as_bytes().get(from..)?;
        let offset = match &self.start {
            Start::Anchored => 0,
            Start::AtText(finder) => finder.find(rest)?,
            Start::AtOneOf(table) => {
                let found = rest.iter().position(|&byte| table[usize::from(byte)]);
                found.or(self.program.may_start(0, text, text.len()).then_some(rest.len()))?
            }
        };
        Some(from + offset)
    }
}
