//! The syntax tree of a regex. The parser has already applied the flags (`(?i)a` becomes the class
//! `[Aa]`), so a term's meaning does not depend on its context.

use std::iter;

use regex_syntax::hir::{ClassUnicode, ClassUnicodeRange};

use super::case::Case;
use super::classes::LineEnds;

pub struct Tree {
    pub root: Term,
    /// The number of capture groups, including group 0 (the whole match).
    pub group_count: usize,
    pub group_names: foldhash::HashMap<String, usize>,
}

pub enum Term {
    /// A non-empty literal.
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
    /// `\Z`, or `$` without the `m` flag: matches at the end of the text, or just before a final
    /// line terminator.
    LastLineEnd(LineEnds),
    LineStart(LineEnds),
    LineEnd(LineEnds),
    /// `\b`, or `\B` if negated. Word characters are letters, digits and `_`, or with
    /// `unicode_classes` (the `(?U)` flag) Unicode's `\w`.
    WordBoundary {
        negated: bool,
        unicode_classes: bool,
    },
    /// `\G`: matches where the previous match ended.
    PreviousMatchEnd,
}

#[derive(Clone, Copy, PartialEq)]
pub enum GroupKind {
    Capturing(usize),
    /// `(?:…)`
    NonCapturing,
    Atomic,
    Lookahead {
        negated: bool,
    },
    Lookbehind {
        negated: bool,
    },
}

#[derive(Clone, Copy)]
pub struct Repeat {
    pub min: u32,
    pub max: Option<u32>,
    pub greed: Greediness,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Greediness {
    Greedy,
    Lazy,
    Possessive,
}

impl GroupKind {
    fn looks_around(self) -> bool {
        matches!(self, Self::Lookahead { .. } | Self::Lookbehind { .. })
    }
}

impl Repeat {
    pub const ONCE: Self = Self { min: 1, max: Some(1), greed: Greediness::Possessive };

    /// Whether the body can match more than once, which is false for `x?`.
    pub fn loops(self) -> bool {
        self.max.is_none_or(|max| max > 1)
    }
}

impl Term {
    /// Concatenates terms, merging adjacent literals. A single term is returned unwrapped.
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

    /// Iterates over this term and all of its descendants.
    pub fn all_terms(&self) -> impl Iterator<Item = &Self> {
        let mut waiting = vec![self];
        iter::from_fn(move || waiting.pop().inspect(|term| waiting.extend(term.children())))
    }

    /// Flattens sequences and plain groups into the list of terms that every match must pass
    /// through, in order. For `(a\d+)b?` that is `a`, `\d+` and `b?`.
    pub fn spine(&self) -> Vec<&Self> {
        match self {
            Self::Sequence(_)
            | Self::Group(GroupKind::Capturing(_) | GroupKind::NonCapturing, _) => {
                self.children().iter().flat_map(Self::spine).collect()
            }
            _ => vec![self],
        }
    }

    /// Whether every match of this term consumes at least one character.
    pub fn always_consumes(&self) -> bool {
        match self {
            Self::Text(_) | Self::Class(_) => true,
            Self::Anchor(_) | Self::BackReference { .. } => false,
            Self::Sequence(terms) => terms.iter().any(Self::always_consumes),
            Self::Alternatives(terms) => terms.iter().all(Self::always_consumes),
            Self::Group(kind, body) => !kind.looks_around() && body.always_consumes(),
            Self::Repeat(repeat, body) => repeat.min > 0 && body.always_consumes(),
        }
    }

    /// The maximum length of a match in characters, or `None` if it is unbounded.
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

    /// A class that contains every character that a match of this term can consume.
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

    /// If this term matches exactly one character and captures nothing, returns it as a class.
    pub fn as_class(&self) -> Option<ClassUnicode> {
        match self {
            Self::Text(_) | Self::Class(_) if self.longest() == Some(1) => Some(self.alphabet()),
            Self::Group(GroupKind::NonCapturing, body) => body.as_class(),
            _ => None,
        }
    }
}
