//! The backtracking regex engine, which supports every pattern and defines the semantics.
//!
//! [`step`] compiles the syntax tree to instructions, called steps, and [`program`] analyses them.
//! The [`matcher`] executes them from one start position, using an explicit backtrack stack. If a
//! search does much more work than its text warrants, the matcher starts to record failed states in
//! a [`memo`], which prevents exponential backtracking in most patterns.
//!
//! This file picks the start positions to try. Read `step.rs` first, then `matcher.rs`.

mod anchors;
mod matcher;
mod memo;
mod program;
mod sets;
mod step;

use std::ops::Range;

use memchr::memmem::Finder;

pub use self::matcher::SearchInput;
use self::matcher::{Matcher, Outcome};
use self::program::Program;
use self::sets::ByteTable;
use self::step::Step;
use super::KeepGoing;
use super::error::Problem;
use super::groups::Groups;
use super::tree::{Anchor, Term, Tree};

pub struct Backtracker {
    program: Program,
    start: Start,
    /// A prefilter for a literal that every match contains, such as the `@` of `\w+@\w+`. If the
    /// text lacks the literal, the search fails at once.
    required: Option<Box<Finder<'static>>>,
    /// The index of the step that starts every match, if it is an unbounded repetition such as the
    /// `\w+` of `\w+@`. When a match fails at the start of a word it must also fail further into
    /// that word, so the search skips the whole word.
    leading_run: Option<usize>,
}

/// How to find the positions at which a match could start.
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
        let first = program.steps.iter().position(|step| !matches!(step, Step::Save(_)));
        let leading_run = first.filter(|&step| {
            program.is_memoizable[step]
                && program.run_at(step).is_some_and(|run| run.is_unbounded())
        });
        Ok(Self { program, start, required, leading_run })
    }

    /// Finds the first match, and stores its capture groups in `groups`.
    pub fn find(
        &self,
        search: SearchInput<'_>,
        groups: &mut Groups,
        keep_going: KeepGoing,
    ) -> Outcome<Range<usize>> {
        let (text, mut from) = (search.text, search.start);
        if self.required.as_ref().is_some_and(|it| it.find(&text.as_bytes()[from..]).is_none()) {
            return Ok(None);
        }
        let mut matcher = Matcher::new(&self.program, search, groups, keep_going);
        while let Some(start) = self.next_start(text, from) {
            if let Some(end) = matcher.start_at(start)? {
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

    /// The first position at or after `from` where a match could start. `from` may be in the middle
    /// of a UTF-8 character, but the result is always on a character boundary.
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
