//! Errors from compiling a regex, searching with it or expanding a replacement, and their messages.

use std::fmt;

use super::{MAX_BACKTRACK_STACK, MAX_BACKTRACKING, MAX_COMPILED_SIZE, MAX_ELEMENTS, MAX_NESTING};

/// A message quotes at most this many characters of a pattern or replacement.
const LONGEST_QUOTE: usize = 60;

/// A regex error: the problem, and a quotation of the pattern or replacement at fault. It is boxed
/// to keep the `Result` of a search small.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RegexError(Box<(Problem, String)>);

impl RegexError {
    /// Whether the search was aborted by its [`KeepGoing`](super::KeepGoing) callback.
    pub fn was_stopped(&self) -> bool {
        self.0.0 == Problem::Stopped
    }

    pub(super) fn in_pattern(pattern: &str, problem: Problem) -> Self {
        Self(Box::new((problem, format!("regex /{}/", shorten(pattern)))))
    }

    pub(super) fn in_replacement(replacement: &str, problem: Problem) -> Self {
        Self(Box::new((problem, format!("replacement '{}'", shorten(replacement)))))
    }
}

fn shorten(text: &str) -> String {
    match text.char_indices().nth(LONGEST_QUOTE) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.into(),
    }
}

impl fmt::Display for RegexError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (problem, subject) = &*self.0;
        write!(formatter, "{subject} {problem}")
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Problem {
    Unclosed(char),
    UnopenedGroup,
    NothingToRepeat(char),
    BadCount,
    BadRange,
    BadIntersection,
    FinalBackslash,
    UnknownEscape(char),
    /// A malformed escape: its letter, and a description of what must follow that letter.
    BadEscape(char, &'static str),
    EscapeInClass(char),
    UnknownFlag(char),
    UnknownProperty(String),
    BadGroupName,
    RepeatedGroupName(String),
    NoSuchGroup(String),
    BareDollar,
    /// A construct that Java accepts and this implementation does not.
    Unsupported(String),
    TooDeep,
    TooManyElements,
    TooLarge,
    TooMuchBacktracking,
    BacktrackStackFull,
    Stopped,
}

/// Writes the predicate of the error message. [`RegexError`] supplies the subject, such as "regex
/// /(a/".
impl fmt::Display for Problem {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unclosed(bracket) => write!(out, "has a '{bracket}' that is never closed"),
            Self::UnopenedGroup => write!(out, "has an unmatched ')'"),
            Self::NothingToRepeat(sign) => write!(out, "has a '{sign}' with nothing to repeat"),
            Self::BadCount => {
                write!(
                    out,
                    "has a '{{' that is not a repetition count such as {{2}}, {{2,}} or {{2,5}}"
                )
            }
            Self::BadRange => {
                write!(out, "has an invalid character range; it must go from low to high")
            }
            Self::BadIntersection => write!(out, "needs characters or a class after '&&'"),
            Self::FinalBackslash => write!(out, "ends in a backslash that escapes nothing"),
            Self::UnknownEscape(letter) => write!(out, "has the unknown escape \\{letter}"),
            Self::BadEscape(letter, wanted) => write!(out, "needs {wanted} after \\{letter}"),
            Self::EscapeInClass(letter) => write!(out, "cannot use \\{letter} inside [...]"),
            Self::UnknownFlag(flag) => write!(out, "has the unknown flag '{flag}' after '(?'"),
            Self::UnknownProperty(name) => write!(out, "has the unknown property \\p{{{name}}}"),
            Self::BadGroupName => {
                write!(out, "needs a group name in brackets: a letter, then letters or digits")
            }
            Self::RepeatedGroupName(name) => write!(out, "has two groups named '{name}'"),
            Self::NoSuchGroup(group) => {
                write!(out, "refers to group {group}, which does not exist")
            }
            Self::BareDollar => write!(out, "has a '$' with no group number or {{name}} after it"),
            Self::Unsupported(construct) => write!(out, "uses {construct}, which is not supported"),
            Self::TooDeep => write!(out, "nests deeper than the limit of {MAX_NESTING} levels"),
            Self::TooManyElements => write!(out, "is over the limit of {MAX_ELEMENTS} elements"),
            Self::TooLarge => {
                write!(out, "compiles to more than the limit of {} MiB", MAX_COMPILED_SIZE >> 20)
            }
            Self::TooMuchBacktracking => {
                write!(out, "backtracks more than the limit of {MAX_BACKTRACKING} times")
            }
            Self::BacktrackStackFull => {
                write!(out, "is over the limit of {MAX_BACKTRACK_STACK} places to backtrack to")
            }
            Self::Stopped => write!(out, "was stopped"),
        }
    }
}
