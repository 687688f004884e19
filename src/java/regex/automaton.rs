//! Searching with a finite automaton, which passes over text far faster than a backtracker can.
//!
//! It runs only patterns that need no backtracking, and says only where a match lies.

use std::cell::OnceCell;
use std::ops::Range;

use regex_automata::nfa::thompson::WhichCaptures;
use regex_automata::{Input, meta};
use regex_syntax::hir::{Class, Hir, Look, Repetition};

use super::MAX_COMPILED_SIZE;
use super::classes::LineEnds;
use super::tree::{Anchor, Greed, GroupKind, Term, Tree};
use crate::java::text::Str;

/// A search cannot be stopped, so it may take only this many steps at worst: about a second.
const MAX_STEPS: usize = 1 << 28;

pub struct Automaton {
    expression: Hir,
    /// Built for the first search. `None` inside if it is too large.
    regex: OnceCell<Option<meta::Regex>>,
    longest_text: usize,
    /// Java's `\b`, `(?m)^` and `(?m)$` differ from the automaton's beside some rare characters.
    needs_ascii: bool,
    /// Java's `$` also matches before a final line end, and its `(?m)^` never at the very end.
    needs_unfinished_line: bool,
}

impl Automaton {
    /// `None` if the pattern needs backtracking.
    pub fn new(tree: &Tree) -> Option<Self> {
        let has = |test: fn(&Anchor) -> bool| {
            tree.root.all_terms().any(|term| matches!(term, Term::Anchor(anchor) if test(anchor)))
        };
        Some(Self {
            expression: translate(&tree.root)?,
            regex: OnceCell::new(),
            longest_text: MAX_STEPS / states_at_once(&tree.root).max(1),
            needs_ascii: has(|anchor| {
                !matches!(anchor, Anchor::TextStart | Anchor::TextEnd | Anchor::LastLineEnd(_))
            }),
            needs_unfinished_line: has(|anchor| {
                matches!(anchor, Anchor::LastLineEnd(_) | Anchor::LineStart(_))
            }),
        })
    }

    /// The search from `start` on, if the automaton gives Java's answer on this text.
    pub fn search<'a>(&'a self, text: &'a Str, start: usize) -> Option<AutomatonSearch<'a>> {
        let ends_line = || text.chars().next_back().is_none_or(|last| LineEnds::All.contain(last));
        if text.len() > self.longest_text
            || (self.needs_ascii && !text.is_ascii())
            || (self.needs_unfinished_line && ends_line())
        {
            return None;
        }
        let regex = self.regex.get_or_init(|| self.build()).as_ref()?;
        Some(AutomatonSearch(regex, Input::new(text.as_str()).range(start..)))
    }

    fn build(&self) -> Option<meta::Regex> {
        let config = meta::Config::new()
            .which_captures(WhichCaptures::Implicit)
            .nfa_size_limit(Some(MAX_COMPILED_SIZE))
            .pool_capacity(1);
        meta::Builder::new().configure(config).build_from_hir(&self.expression).ok()
    }
}

pub struct AutomatonSearch<'a>(&'a meta::Regex, Input<'a>);

impl AutomatonSearch<'_> {
    pub fn succeeds(self) -> bool {
        self.0.is_match(self.1)
    }

    pub fn find(self) -> Option<Range<usize>> {
        self.0.search(&self.1).map(|found| found.range())
    }
}

fn translate(term: &Term) -> Option<Hir> {
    let each = |terms: &[Term]| terms.iter().map(translate).collect::<Option<Vec<_>>>();
    Some(match term {
        Term::Text(text) => Hir::literal(text.as_bytes()),
        Term::Class(class) => Hir::class(Class::Unicode(class.clone())),
        Term::Anchor(anchor) => Hir::look(match anchor {
            Anchor::TextStart => Look::Start,
            Anchor::TextEnd | Anchor::LastLineEnd(_) => Look::End,
            Anchor::LineStart(LineEnds::Unix) => Look::StartLF,
            Anchor::LineStart(LineEnds::All) => Look::StartCRLF,
            Anchor::LineEnd(LineEnds::Unix) => Look::EndLF,
            Anchor::LineEnd(LineEnds::All) => Look::EndCRLF,
            Anchor::WordBoundary { negated: false, .. } => Look::WordAscii,
            Anchor::WordBoundary { negated: true, .. } => Look::WordAsciiNegate,
            Anchor::PreviousMatchEnd => return None,
        }),
        Term::Sequence(terms) => Hir::concat(each(terms)?),
        Term::Alternatives(terms) => Hir::alternation(each(terms)?),
        Term::Group(GroupKind::Capturing(_) | GroupKind::Bare, body) => translate(body)?,
        // In `(a|)*` Java leaves the loop at a round that matches nothing, and the crate does not.
        Term::Repeat(repeat, body)
            if repeat.greed != Greed::Possessive && (body.always_advances() || !repeat.loops()) =>
        {
            let (greedy, sub) = (repeat.greed == Greed::Greedy, Box::new(translate(body)?));
            Hir::repetition(Repetition { min: repeat.min, max: repeat.max, greedy, sub })
        }
        Term::Repeat(..) | Term::Group(..) | Term::BackReference { .. } => return None,
    })
}

/// About how many places in the pattern one character of the text may have to be tried at.
fn states_at_once(term: &Term) -> usize {
    let inner = term.children().iter().map(states_at_once).fold(0, usize::saturating_add);
    match term {
        Term::Class(_) | Term::Text(_) => 1,
        // The automaton merges a list of words, and follows only those that still fit.
        Term::Alternatives(terms) if terms.iter().all(|it| matches!(it, Term::Text(_))) => 1,
        Term::Repeat(repeat, _) => {
            inner.saturating_mul(repeat.max.unwrap_or(repeat.min).max(1) as usize)
        }
        _ => inner,
    }
}
