//! Regular expressions with the syntax and semantics of `java.util.regex`.
//!
//! [`parse`] turns a pattern into a syntax [`tree`]. There are two engines for it. [`backtrack`]
//! runs any pattern and defines the semantics. It is our own because a search in the regex crates
//! cannot be interrupted by a timeout or Ctrl-C. [`automaton`] wraps `regex-automata`, and is used
//! as an accelerator for the patterns that it supports.
//!
//! Start with `pattern.rs`: [`Pattern`] is the entry point, and chooses between the engines.

mod automaton;
mod backtrack;
mod cache;
mod case;
mod classes;
mod error;
mod groups;
mod parse;
mod pattern;
mod replacement;
mod tree;

pub use cache::Cache;
pub use error::RegexError;
pub use groups::Groups;
pub use pattern::Pattern;
pub use replacement::Provenance;

/// A callback that a long search calls periodically with the work done since the last call,
/// measured in bytes scanned. Returning `false` aborts the search, which is how timeouts and Ctrl-C
/// take effect.
pub type KeepGoing = fn(usize) -> bool;

/// How many times a search may backtrack without making progress before it fails with an error. An
/// allowance proportional to the length of the text comes on top.
pub const MAX_BACKTRACKING: usize = 40_000_000;
/// The limit on the size of the backtrack stack, in entries.
pub const MAX_BACKTRACK_STACK: usize = 10_000_000;
/// The limit on the nesting depth of groups and character classes, which are parsed recursively.
pub const MAX_NESTING: usize = 250;
/// The limit on the number of elements (characters, classes, groups) in a pattern, with counted
/// repetitions expanded: `x{3}` counts as three.
pub const MAX_ELEMENTS: usize = 1_000_000;
/// The limit on the size of a compiled pattern, in bytes.
pub const MAX_COMPILED_SIZE: usize = 64 << 20;

/// The modifiers that can follow a regex literal: `i`, `m` and `s`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Flags {
    pub ignore_case: bool,
    pub multi_line: bool,
    pub dot_all: bool,
}

impl Flags {
    /// Sets a flag for each of `i`, `m` and `s` in `letters`, and ignores any other letter.
    pub fn from_letters(letters: &str) -> Self {
        Self {
            ignore_case: letters.contains('i'),
            multi_line: letters.contains('m'),
            dot_all: letters.contains('s'),
        }
    }
}

#[cfg(test)]
mod tests;
