//! A compiled pattern, the searches that it offers, and the rule that chooses how they are made.

use std::cell::RefCell;
use std::ops::Range;

use memchr::memmem::Finder;

use super::automaton::Automaton;
use super::backtrack::{Backtracker, Search};
use super::error::{Problem, RegexError};
use super::groups::Groups;
use super::tree::{Anchor, Term, Tree};
use super::{Flags, Supervisor, parse};
use crate::java::text::Str;

/// A pattern with more terms than this is not flat, however simple they are.
const MAX_FLAT_TERMS: usize = 100;
/// In bytes. A pass over less is too short for the supervisor to hear of.
const LONG_TEXT: usize = 1 << 10;

/// A regular expression in Java's dialect. All positions are byte offsets.
pub struct Pattern {
    source: Box<str>,
    flags: Flags,
    pub(super) tree: Tree,
    shortcut: Shortcut,
    backtracker: Backtracker,
    pub(super) supervisor: Supervisor,
    /// For the searches whose caller wants no groups.
    spare_groups: RefCell<Groups>,
}

/// How to find a match faster than the backtracker would.
enum Shortcut {
    /// The pattern is nothing but this text.
    Text(Box<Finder<'static>>),
    Automaton(Box<Automaton>),
    None,
}

impl Shortcut {
    fn choose(tree: &Tree) -> Self {
        match &tree.root {
            Term::Text(text) => Self::Text(Box::new(Finder::new(text).into_owned())),
            root if is_flat(root) && is_easy_to_place(root) => Self::None,
            _ => Automaton::new(tree).map_or(Self::None, |it| Self::Automaton(Box::new(it))),
        }
    }
}

/// Whether nothing but single characters repeats, as in most of what scripts match. There the
/// backtracker is the quicker, since it needs nothing built and finds the groups as it goes.
fn is_flat(root: &Term) -> bool {
    let loops_over_more = |term: &Term| match term {
        Term::Repeat(repeat, body) => repeat.loops() && body.as_class().is_none(),
        _ => false,
    };
    root.all_terms().count() <= MAX_FLAT_TERMS && !root.all_terms().any(loops_over_more)
}

/// Whether the backtracker wastes little on text that does not match, as with `^…`, `\w+@\w+` and
/// `\b\d+\b`. It would on `cat|dog`, whose words an automaton seeks all at once, on `\w+ \d`, which
/// nearly matches at each word, and on ` (\d+)$`, which an automaton matches backwards.
fn is_easy_to_place(root: &Term) -> bool {
    let is_landmark = |term: &&Term| term.as_text().is_some_and(|text| text != " ");
    let mut spine = root.spine();
    match spine[..] {
        [Term::Anchor(Anchor::TextStart), ..] => true,
        [.., Term::Anchor(Anchor::TextEnd | Anchor::LastLineEnd(_))] => false,
        _ => {
            spine.retain(|term| term.always_advances());
            spine.iter().any(is_landmark)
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
            shortcut: Shortcut::choose(&tree),
            tree,
            supervisor: |_| true,
            spare_groups: RefCell::default(),
        })
    }

    pub fn source(&self) -> &str {
        &self.source
    }

    pub fn flags(&self) -> Flags {
        self.flags
    }

    /// The ASCII character that the pattern matches, if it matches nothing else.
    pub fn as_byte(&self) -> Option<u8> {
        match &self.tree.root {
            Term::Text(text) if text.len() == 1 => text.bytes().next(),
            _ => None,
        }
    }

    pub fn is_match(&self, text: &Str) -> Result<bool, RegexError> {
        if let Shortcut::Automaton(automaton) = &self.shortcut
            && let Some(search) = automaton.search(text, 0)
        {
            self.announce(text)?;
            return Ok(search.succeeds());
        }
        Ok(self.find(text, None)?.is_some())
    }

    /// The match after `previous`, or the first one.
    pub fn find(
        &self,
        text: &Str,
        previous: Option<Range<usize>>,
    ) -> Result<Option<Range<usize>>, RegexError> {
        let Some(search) = self.search_after(previous, text)? else { return Ok(None) };
        match self.by_shortcut(text, search.start) {
            Some(found) => Ok(found),
            None => self.backtrack(search, &mut self.spare_groups.borrow_mut()),
        }
    }

    /// Like [`Pattern::find`], but puts the match and its groups in `groups`, replacing whatever
    /// was there even if nothing matches.
    pub fn captures(
        &self,
        text: &Str,
        previous: Option<Range<usize>>,
        groups: &mut Groups,
    ) -> Result<bool, RegexError> {
        groups.reset(0, 0);
        let Some(mut search) = self.search_after(previous, text)? else { return Ok(false) };
        match self.by_shortcut(text, search.start) {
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
    ) -> Result<Option<Search<'a>>, RegexError> {
        if previous.is_none() {
            self.announce(text)?;
        }
        Ok(Search::after(previous, text))
    }

    /// A pass over a text cannot be stopped, so the supervisor hears of a long one beforehand.
    #[inline]
    fn announce(&self, text: &str) -> Result<(), RegexError> {
        if text.len() < LONG_TEXT || (self.supervisor)(text.len()) {
            return Ok(());
        }
        Err(RegexError::in_pattern(&self.source, Problem::Stopped))
    }

    /// The result of the search, if a shortcut serves for this text.
    #[inline]
    fn by_shortcut(&self, text: &Str, start: usize) -> Option<Option<Range<usize>>> {
        match &self.shortcut {
            Shortcut::Text(finder) => {
                let found = finder.find(&text.as_bytes()[start..]).map(|offset| start + offset);
                Some(found.map(|at| at..at + finder.needle().len()))
            }
            Shortcut::Automaton(automaton) => Some(automaton.search(text, start)?.find()),
            Shortcut::None => None,
        }
    }

    pub(super) fn backtrack(
        &self,
        search: Search<'_>,
        groups: &mut Groups,
    ) -> Result<Option<Range<usize>>, RegexError> {
        let found = self.backtracker.find(search, groups, self.supervisor);
        found.map_err(|problem| RegexError::in_pattern(&self.source, *problem))
    }
}
