//! A parsed pattern. The flags are gone: each term says exactly what it matches.

use std::iter;

use regex_syntax::hir::{ClassUnicode, ClassUnicodeRange};

use super::case::Case;
use super::classes::LineEnds;

pub struct Tree {
    pub root: Term,
    /// Counts group 0, the whole match.
    pub group_count: usize,
    pub group_names: foldhash::HashMap<String, usize>,
}

pub enum Term {
    /// Never empty.
    Text(String),
    Class(ClassUnicode),
    Anchor(Anchor),
    BackReference {
        group: usize,
        case: Case,
    },
    Sequence(Vec<Term>),
    Alternatives(Vec<Term>),
    Group(GroupKind, Box<Term>),
    Repeat(Repeat, Box<Term>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Anchor {
    TextStart,
    TextEnd,
    /// `\Z`, and `$` without the `m` flag: the end, or just before a final line end.
    LastLineEnd(LineEnds),
    LineStart(LineEnds),
    LineEnd(LineEnds),
    /// `\b` or `\B`. Words are made of letters, digits and `_`, or under `(?U)` of `\w`.
    WordBoundary {
        negated: bool,
        unicode_classes: bool,
    },
    /// `\G`
    PreviousMatchEnd,
}

#[derive(Clone, Copy, PartialEq)]
pub enum GroupKind {
    Capturing(usize),
    /// `(?:…)`
    Bare,
    Atomic,
    Ahead {
        negated: bool,
    },
    Behind {
        negated: bool,
    },
}

#[derive(Clone, Copy)]
pub struct Repeat {
    pub min: u32,
    pub max: Option<u32>,
    pub greed: Greed,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Greed {
    Greedy,
    Lazy,
    Possessive,
}

impl GroupKind {
    fn looks_around(self) -> bool {
        matches!(self, Self::Ahead { .. } | Self::Behind { .. })
    }
}

impl Repeat {
    pub const ONCE: Self = Self { min: 1, max: Some(1), greed: Greed::Possessive };

    /// Whether there can be a second round.
    pub fn loops(self) -> bool {
        self.max.is_none_or(|max| max > 1)
    }
}

impl Term {
    /// The terms one after another, with neighbouring texts joined.
    pub fn sequence(terms: impl IntoIterator<Item = Self>) -> Self {
        let mut joined: Vec<Self> = Vec::new();
        for term in terms {
            match (joined.last_mut(), term) {
                (Some(Self::Text(text)), Self::Text(more)) => *text += &more,
                (_, term) => joined.push(term),
            }
        }
        <[Self; 1]>::try_from(joined).map_or_else(Self::Sequence, |[only]| only)
    }

    pub fn children(&self) -> &[Self] {
        match self {
            Self::Sequence(terms) | Self::Alternatives(terms) => terms,
            Self::Group(_, body) | Self::Repeat(_, body) => std::slice::from_ref(body),
            _ => &[],
        }
    }

    /// This term and all those inside it.
    pub fn all_terms(&self) -> impl Iterator<Item = &Self> {
        let mut waiting = vec![self];
        iter::from_fn(move || waiting.pop().inspect(|term| waiting.extend(term.children())))
    }

    /// The terms that every match passes through in turn: for `(a\d+)b?`, `a`, `\d+` and `b?`.
    pub fn spine(&self) -> Vec<&Self> {
        match self {
            Self::Sequence(_) | Self::Group(GroupKind::Capturing(_) | GroupKind::Bare, _) => {
                self.children().iter().flat_map(Self::spine).collect()
            }
            _ => vec![self],
        }
    }

    /// Whether every match takes at least one character.
    pub fn always_advances(&self) -> bool {
        match self {
            Self::Text(_) | Self::Class(_) => true,
            Self::Anchor(_) | Self::BackReference { .. } => false,
            Self::Sequence(terms) => terms.iter().any(Self::always_advances),
            Self::Alternatives(terms) => terms.iter().all(Self::always_advances),
            Self::Group(kind, body) => !kind.looks_around() && body.always_advances(),
            Self::Repeat(repeat, body) => repeat.min > 0 && body.always_advances(),
        }
    }

    /// The most characters that a match can take, if there is a limit.
    pub fn longest(&self) -> Option<u32> {
        let mut inner = self.children().iter().map(Self::longest);
        match self {
            Self::Text(text) => text.chars().count().try_into().ok(),
            Self::Class(_) => Some(1),
            Self::BackReference { .. } => None,
            Self::Group(kind, _) if kind.looks_around() => Some(0),
            Self::Alternatives(_) => inner.try_fold(0, |most, next| Some(next?.max(most))),
            Self::Repeat(repeat, body) => match body.longest()? {
                0 => Some(0),
                each => each.checked_mul(repeat.max?),
            },
            _ => inner.try_fold(0, |total, next| next?.checked_add(total)),
        }
    }

    /// Every character that a match can hold.
    pub fn alphabet(&self) -> ClassUnicode {
        ClassUnicode::new(self.all_terms().flat_map(|term| match term {
            Self::Text(text) => text.chars().map(|it| ClassUnicodeRange::new(it, it)).collect(),
            Self::Class(class) => class.ranges().to_vec(),
            Self::BackReference { .. } => vec![ClassUnicodeRange::new('\0', char::MAX)],
            _ => Vec::new(),
        }))
    }

    pub fn as_text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// The characters that it matches, if it matches one character and does nothing else.
    pub fn as_class(&self) -> Option<ClassUnicode> {
        match self {
            Self::Text(_) | Self::Class(_) if self.longest() == Some(1) => Some(self.alphabet()),
            Self::Group(GroupKind::Bare, body) => body.as_class(),
            _ => None,
        }
    }
}
