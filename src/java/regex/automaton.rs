//! Searching with `regex-automata`, which scans text much faster than the backtracker.
//!
//! It supports only patterns without backreferences, lookaround or atomic groups, and reports only
//! the range of the whole match. Capture groups are left to the backtracker.

use std::cell::OnceCell;
use std::ops::Range;

use regex_automata::nfa::thompson::WhichCaptures;
use regex_automata::{Input, meta};
use regex_syntax::hir::{Class, Hir, Look, Repetition};

use super::MAX_COMPILED_SIZE;
use super::classes::LineEnds;
use super::tree::{Anchor, Greediness, GroupKind, Term, Tree};
use crate::java::text::Str;

/// An automaton search cannot be interrupted, so it is used only if its worst case is within this
/// many steps (about a second).
const MAX_STEPS: usize = 1 << 28;

pub struct Automaton {
    expression: Hir,
    /// Built lazily by the first search. Holds `None` if the automaton exceeds the size limit.
    regex: OnceCell<Option<meta::Regex>>,
    /// The longest text, in bytes, that can be searched within `MAX_STEPS`.
    max_text_len: usize,
    /// Whether the automaton is valid only on ASCII text. That is so for patterns with `\b`,
    /// `(?m)^` or `(?m)$`, which Java treats differently next to some non-ASCII characters.
    needs_ascii: bool,
    /// Whether the automaton is invalid on text that is empty or ends in a line terminator. There
    /// Java's `$` also matches before the terminator, and its `(?m)^` does not match at the end.
    rejects_final_newline: bool,
}

impl Automaton {
    /// Returns `None` if the pattern uses a feature that only the backtracker supports.
    pub fn new(tree: &Tree) -> Option<Self> {
        let has = |test: fn(&Anchor) -> bool| {
            tree.root.all_terms().any(|term| matches!(term, Term::Anchor(anchor) if test(anchor)))
        };
        Some(Self {
            expression: translate(&tree.root)?,
            regex: OnceCell::new(),
            max_text_len: MAX_STEPS / active_states(&tree.root).max(1),
            needs_ascii: has(|anchor| {
                !matches!(anchor, Anchor::TextStart | Anchor::TextEnd | Anchor::LastLineEnd(_))
            }),
            rejects_final_newline: has(|anchor| {
                matches!(anchor, Anchor::LastLineEnd(_) | Anchor::LineStart(_))
            }),
        })
    }

    /// Prepares a search from byte `start`. Returns `None` if the backtracker must be used instead,
    /// because the text is too long or the automaton could disagree with Java on it.
    pub fn search<'a>(&'a self, text: &'a Str, start: usize) -> Option<AutomatonSearch<'a>> {
        let ends_line = || text.chars().next_back().is_none_or(|last| LineEnds::All.contain(last));
        if text.len() > self.max_text_len
            || (self.needs_ascii && !text.is_ascii())
            || (self.rejects_final_newline && ends_line())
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

/// Converts a term to the syntax tree of `regex-automata`, or returns `None` if it has no
/// equivalent.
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
        Term::Group(GroupKind::Capturing(_) | GroupKind::NonCapturing, body) => translate(body)?,
        // A loop whose body can match the empty string, such as `(a|)*`, is not translated: Java
        // exits the loop after an empty iteration, and `regex-automata` does not.
        Term::Repeat(repeat, body)
            if repeat.greed != Greediness::Possessive
                && (body.always_consumes() || !repeat.loops()) =>
        {
            let (greedy, sub) = (repeat.greed == Greediness::Greedy, Box::new(translate(body)?));
            Hir::repetition(Repetition { min: repeat.min, max: repeat.max, greedy, sub })
        }
        Term::Repeat(..) | Term::Group(..) | Term::BackReference { .. } => return None,
    })
}

/// Estimates how many NFA states can be active at once, which is the worst-case work per character
/// of text.
fn active_states(term: &Term) -> usize {
    let inner = term.children().iter().map(active_states).fold(0, usize::saturating_add);
    match term {
        Term::Class(_) | Term::Text(_) => 1,
        // An alternation of literals is compiled to a trie, so it counts as a single state.
        Term::Alternatives(terms) if terms.iter().all(|it| matches!(it, Term::Text(_))) => 1,
        Term::Repeat(repeat, _) => {
            inner.saturating_mul(repeat.max.unwrap_or(repeat.min).max(1) as usize)
        }
        _ => inner,
    }
}
