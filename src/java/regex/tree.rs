//! A parsed pattern. The flags are gone: each node says exactly what it matches.

use regex_syntax::hir::ClassUnicode;

use super::case::Case;

pub struct Tree {
    pub root: Node,
    /// How deep its groups and classes nest.
    pub depth: usize,
    /// Counts group 0, the whole match.
    pub group_count: usize,
    pub group_names: foldhash::HashMap<String, usize>,
    /// How the back references that ignore case do so. The engine has one setting for them all.
    pub back_reference_case: Case,
}

pub enum Node {
    Literal(char),
    Class(ClassUnicode),
    /// `\R`
    LineBreak,
    Anchor(Anchor),
    BackReference {
        group: usize,
        ignore_case: bool,
    },
    Sequence(Vec<Node>),
    Alternatives(Vec<Node>),
    Group(GroupKind, Box<Node>),
    Repeat(Repeat, Box<Node>),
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
pub enum LineEnds {
    /// `\n`, `\r`, `\r\n`, U+0085, U+2028 and U+2029.
    All,
    /// `\n` alone, under `(?d)`.
    Unix,
}

#[derive(Clone, Copy, PartialEq)]
pub enum GroupKind {
    Capturing,
    Plain,
    Atomic,
    Ahead,
    NotAhead,
    Behind,
    NotBehind,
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
    pub fn looks_around(self) -> bool {
        matches!(self, Self::Ahead | Self::NotAhead | Self::Behind | Self::NotBehind)
    }
}

impl Node {
    fn children(&self) -> &[Node] {
        match self {
            Self::Sequence(nodes) | Self::Alternatives(nodes) => nodes,
            Self::Group(_, body) | Self::Repeat(_, body) => std::slice::from_ref(body),
            _ => &[],
        }
    }

    /// Whether this node or one inside it passes the test.
    pub fn contains(&self, test: &impl Fn(&Node) -> bool) -> bool {
        test(self) || self.children().iter().any(|child| child.contains(test))
    }

    /// Whether every match takes at least one character.
    pub fn always_advances(&self) -> bool {
        match self {
            Self::Literal(_) | Self::Class(_) | Self::LineBreak => true,
            Self::Anchor(_) | Self::BackReference { .. } => false,
            Self::Sequence(nodes) => nodes.iter().any(Self::always_advances),
            Self::Alternatives(nodes) => nodes.iter().all(Self::always_advances),
            Self::Group(kind, body) => !kind.looks_around() && body.always_advances(),
            Self::Repeat(repeat, body) => repeat.min > 0 && body.always_advances(),
        }
    }

    /// Whether every match is empty.
    pub fn never_advances(&self) -> bool {
        match self {
            Self::Literal(_) | Self::Class(_) | Self::LineBreak | Self::BackReference { .. } => {
                false
            }
            Self::Group(kind, _) if kind.looks_around() => true,
            _ => self.children().iter().all(Self::never_advances),
        }
    }

    /// Whether this is a loop like `(a|)*`, whose body may match nothing on some round. Java leaves
    /// the loop at that round, but the linear engine drops the round and tries another way.
    pub fn may_loop_on_nothing(&self) -> bool {
        matches!(self, Self::Repeat(Repeat { max: None | Some(2..), .. }, body)
            if !body.always_advances() && !body.never_advances())
    }

    /// The text of a pattern that is nothing but text.
    pub fn as_literal(&self) -> Option<String> {
        match self {
            Self::Literal(character) => Some(character.to_string()),
            Self::Sequence(nodes) => nodes.iter().map(Self::as_literal).collect(),
            _ => None,
        }
    }
}
