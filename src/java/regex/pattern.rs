//! A compiled pattern, its search methods, and the heuristic that chooses an engine for it.

use std::cell::RefCell;
use std::ops::Range;

use memchr::memmem::Finder;

use super::automaton::Automaton;
use super::backtrack::{Backtracker, SearchInput};
use super::error::{Problem, RegexError};
use super::groups::Groups;
use super::tree::{Anchor, Term, Tree};
use super::{Flags, KeepGoing, parse};
use crate::java::text::Str;

/// The most terms that a pattern may have and still count as flat (see `is_flat`).
const MAX_FLAT_TERMS: usize = 100;
/// Texts shorter than this many bytes are too cheap to scan to be worth reporting as work.
const LONG_TEXT: usize = 1 << 10;

/// A compiled Java-style regular expression. All positions are byte offsets.
pub struct Pattern {
    source: Box<str>,
    flags: Flags,
    pub(super) tree: Tree,
    accelerator: Accelerator,
    backtracker: Backtracker,
    pub(super) keep_going: KeepGoing,
    /// Scratch space for the backtracker, used when the caller does not ask for capture groups.
    scratch_groups: RefCell<Groups>,
}

/// A faster way than the backtracker to locate a match, chosen when the pattern is compiled.
enum Accelerator {
    /// The whole pattern is one literal, so a substring search is enough.
    Text(Box<Finder<'static>>),
    Automaton(Box<Automaton>),
    None,
}

impl Accelerator {
    fn choose(tree: &Tree) -> Self {
        match &tree.root {
            Term::Text(text) => Self::Text(Box::new(Finder::new(text).into_owned())),
            root if is_flat(root) && is_cheap_to_reject(root) => Self::None,
            _ => Automaton::new(tree).map_or(Self::None, |it| Self::Automaton(Box::new(it))),
        }
    }
}

/// Whether the pattern is small and repeats only single characters, as `(\d+)-(\w+)` does and
/// `(ab)+` does not. The backtracker is usually faster on such patterns, because it has no
/// automaton to build and finds the capture groups in the same pass.
fn is_flat(root: &Term) -> bool {
    let loops_over_more = |term: &Term| match term {
        Term::Repeat(repeat, body) => repeat.loops() && body.as_class().is_none(),
        _ => false,
    };
    root.all_terms().count() <= MAX_FLAT_TERMS && !root.all_terms().any(loops_over_more)
}

/// Whether the backtracker can cheaply skip text that does not match. It can if the pattern is
/// anchored at the start, contains a required literal other than a space (`\w+@\w+`), or consumes
/// just one class or repetition (`\b\d+\b`).
///
/// An automaton does better on `cat|dog` (it searches for all the words at once), on `\w+ \d`
/// (which nearly matches at every word) and on ` (\d+)$` (which it matches backwards from the end).
fn is_cheap_to_reject(root: &Term) -> bool {
    let is_distinctive_literal = |term: &&Term| term.as_text().is_some_and(|text| text != " ");
    let mut spine = root.spine();
    match spine[..] {
        [Term::Anchor(Anchor::TextStart), ..] => true,
        [.., Term::Anchor(Anchor::TextEnd | Anchor::LastLineEnd(_))] => false,
        _ => {
            spine.retain(|term| term.always_consumes());
            spine.iter().any(is_distinctive_literal)
                || matches!(spine[..], [Term::Class(_) | Term::Repeat(..)])
        }
    }
}

impl Pattern {
    pub fn compile(source: &str, flags: Flags) -> Result<Self, RegexError> {
        let in_pattern = |problem| RegexError::in_pattern(source, problem);
        let tree = parse::parse(source, flags).map_err(in_pattern)?;
        Ok(Self {
            source: source.into(),
            flags,
            backtracker: Backtracker::new(&tree).map_err(in_pattern)?,
            accelerator: Accelerator::choose(&tree),
            tree,
            keep_going: |_| true,
            scratch_groups: RefCell::default(),
        })
    }

    pub fn source(&self) -> &str {
        &self.source
    }

    pub fn flags(&self) -> Flags {
        self.flags
    }

    /// If the whole pattern is a single literal ASCII character, returns that character.
    pub fn as_byte(&self) -> Option<u8> {
        match &self.tree.root {
            Term::Text(text) if text.len() == 1 => text.bytes().next(),
            _ => None,
        }
    }

    pub fn is_match(&self, text: &Str) -> Result<bool, RegexError> {
        if let Accelerator::Automaton(automaton) = &self.accelerator
            && let Some(search) = automaton.search(text, 0)
        {
            self.report_scan(text)?;
            return Ok(search.succeeds());
        }
        Ok(self.find(text, None)?.is_some())
    }

    /// Finds the next match after the match `previous`, or the first match if that is `None`.
    pub fn find(
        &self,
        text: &Str,
        previous: Option<Range<usize>>,
    ) -> Result<Option<Range<usize>>, RegexError> {
        let Some(search) = self.search_after(previous, text)? else { return Ok(None) };
        match self.find_accelerated(text, search.start) {
            Some(found) => Ok(found),
            None => self.backtrack(search, &mut self.scratch_groups.borrow_mut()),
        }
    }

    /// Like [`Pattern::find`], but stores the match and its capture groups in `groups`, and returns
    /// whether there was a match. `groups` is overwritten either way.
    pub fn captures(
        &self,
        text: &Str,
        previous: Option<Range<usize>>,
        groups: &mut Groups,
    ) -> Result<bool, RegexError> {
        groups.reset(0, 0);
        let Some(mut search) = self.search_after(previous, text)? else { return Ok(false) };
        match self.find_accelerated(text, search.start) {
            Some(None) => return Ok(false),
            Some(Some(whole)) if self.tree.group_count == 1 => {
                groups.reset(1, 2);
                groups.set_whole(whole);
                return Ok(true);
            }
            Some(Some(whole)) => search.start = whole.start,
            None => {}
        }
        Ok(self.backtrack(search, groups)?.is_some())
    }

    #[inline]
    fn search_after<'a>(
        &self,
        previous: Option<Range<usize>>,
        text: &'a str,
    ) -> Result<Option<SearchInput<'a>>, RegexError> {
        if previous.is_none() {
            self.report_scan(text)?;
        }
        Ok(SearchInput::after(previous, text))
    }

    /// Reports a long text as work before it is scanned. Substring and automaton searches cannot be
    /// interrupted, so this is the only chance for a timeout to stop them.
    #[inline]
    fn report_scan(&self, text: &str) -> Result<(), RegexError> {
        if text.len() < LONG_TEXT || (self.keep_going)(text.len()) {
            return Ok(());
        }
        Err(RegexError::in_pattern(&self.source, Problem::Stopped))
    }

    /// Searches with the pattern's accelerator. The outer `None` means that no accelerator applies
    /// to this text, and the inner `None` that there is no match.
    #[inline]
    fn find_accelerated(&self, text: &Str, start: usize) -> Option<Option<Range<usize>>> {
        match &self.accelerator {
            Accelerator::Text(finder) => {
                let found = finder.find(&text.as_bytes()[start..]).map(|offset| start + offset);
                Some(found.map(|at| at..at + finder.needle().len()))
            }
            Accelerator::Automaton(automaton) => Some(automaton.search(text, start)?.find()),
            Accelerator::None => None,
        }
    }

    pub(super) fn backtrack(
        &self,
        search: SearchInput<'_>,
        groups: &mut Groups,
    ) -> Result<Option<Range<usize>>, RegexError> {
        let found = self.backtracker.find(search, groups, self.keep_going);
        found.map_err(|problem| RegexError::in_pattern(&self.source, *problem))
    }
}
