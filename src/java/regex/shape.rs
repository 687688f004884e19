//! The facts about a text that allow a faster translation of a pattern.
//!
//! Java's `$`, `^` and `\b` need look-around in general, and so the backtracking engine. On nearly
//! all real text they mean the same as anchors that the linear engine has.

use std::cell::RefCell;
use std::ops::Range;
use std::sync::LazyLock;

use regex_syntax::hir::ClassUnicode;

use super::classes;
use super::tree::{Anchor, LineEnds, Node};
use crate::java::text::Str;

const RARE_LINE_ENDS: [char; 3] = ['\u{85}', '\u{2028}', '\u{2029}'];

/// The characters that belong to a word for Rust's `\b`, but not or not always for Java's.
static DISPUTED_WORD_CHARACTERS: LazyLock<ClassUnicode> =
    LazyLock::new(|| classes::from_rust_syntax(r"\w--\p{L}\d_"));

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Alphabet {
    /// Classes can be cut down to ASCII, which makes them far quicker to compile.
    #[default]
    Ascii,
    /// Nothing on which the pattern's anchors differ from Rust's.
    Ordinary,
    Unrestricted,
}

#[derive(Clone, Copy)]
pub struct Shape {
    pub alphabet: Alphabet,
    /// Whether the text may be empty or end in a line end.
    pub last_line_is_empty: bool,
    /// Whether the pattern has `\G`, and the previous match was empty. The search must then start
    /// at that match, to put `\G` there, and the translation must refuse to match there again.
    pub refuses_start: bool,
}

impl Shape {
    pub const COUNT: usize = 12;

    pub fn index(self) -> usize {
        self.alphabet as usize * 4
            + usize::from(self.last_line_is_empty) * 2
            + usize::from(self.refuses_start)
    }
}

/// Finds the shape of texts, looking only for what one pattern cares about.
pub struct Classifier {
    minds_last_line: bool,
    minds_line_ends: bool,
    minds_words: bool,
    minds_previous_match: bool,
    /// The last text that was scanned, so that a `/g` loop scans it once.
    scanned: RefCell<Option<(Str, Alphabet)>>,
}

impl Classifier {
    pub fn new(root: &Node) -> Self {
        let has = |test: fn(Anchor) -> bool| {
            root.contains(&|node| matches!(node, Node::Anchor(anchor) if test(*anchor)))
        };
        Self {
            minds_last_line: has(|anchor| {
                matches!(anchor, Anchor::LastLineEnd(_) | Anchor::LineStart(_))
            }),
            minds_line_ends: has(|anchor| {
                matches!(anchor, Anchor::LineStart(LineEnds::All) | Anchor::LineEnd(LineEnds::All))
            }),
            minds_words: has(|anchor| matches!(anchor, Anchor::WordBoundary { .. })),
            minds_previous_match: has(|anchor| anchor == Anchor::PreviousMatchEnd),
            scanned: RefCell::default(),
        }
    }

    /// `previous` is the match in the same text that the search goes on from.
    #[inline(always)]
    pub fn classify(&self, text: &Str, previous: Option<&Range<usize>>) -> Shape {
        let alphabet = if text.is_ascii() {
            Alphabet::Ascii
        } else if self.minds_line_ends || self.minds_words {
            self.scan_once(text)
        } else {
            Alphabet::Ordinary
        };
        let ends_line = |last| matches!(last, '\n' | '\r') || RARE_LINE_ENDS.contains(&last);
        let last_line_is_empty =
            self.minds_last_line && text.chars().next_back().is_none_or(ends_line);
        let refuses_start = self.minds_previous_match && previous.is_some_and(Range::is_empty);
        Shape { alphabet, last_line_is_empty, refuses_start }
    }

    fn scan_once(&self, text: &Str) -> Alphabet {
        match &mut *self.scanned.borrow_mut() {
            Some((last, alphabet)) if last.is_same(text) => *alphabet,
            last => last.insert((text.clone(), self.scan(text))).1,
        }
    }

    fn scan(&self, text: &str) -> Alphabet {
        let is_disputed =
            |next: char| !next.is_ascii() && classes::contains(&DISPUTED_WORD_CHARACTERS, next);
        if (self.minds_line_ends && text.contains(RARE_LINE_ENDS))
            || (self.minds_words && text.contains(is_disputed))
        {
            Alphabet::Unrestricted
        } else {
            Alphabet::Ordinary
        }
    }
}
