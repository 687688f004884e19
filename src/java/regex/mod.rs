//! Regular expressions in Java's dialect, run by the Rust engines.
//!
//! [`parse`] reads a pattern into a [`tree`], and [`translate`] writes the tree out again for an
//! [`engine`]. The best translation depends on the [`shape`] of the text, so a [`Pattern`] compiles
//! one for each shape that it meets. A [`flat`] pattern is first tried without any of them.

mod cache;
mod case;
mod classes;
mod engine;
mod error;
mod flat;
mod groups;
mod parse;
mod pattern;
mod replacement;
mod shape;
mod translate;
mod tree;

pub use cache::Cache;
pub use error::RegexError;
pub use groups::Groups;
pub use pattern::Pattern;

/// How often one search may backtrack.
pub const MAX_BACKTRACKING: usize = 40_000_000;
/// How deep groups and character classes may nest.
pub const MAX_NESTING: usize = 250;
/// How many elements a pattern may have, with `x{3}` counted as three.
pub const MAX_ELEMENTS: usize = 1_000_000;
/// How many bytes a compiled pattern may take.
pub const MAX_COMPILED_SIZE: usize = 64 << 20;
/// How many bytes the text that a substitution builds may take, as for any string.
pub const MAX_SUBSTITUTED: usize = i32::MAX as usize;

/// The modifiers `i`, `m` and `s`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Flags {
    pub ignore_case: bool,
    pub multi_line: bool,
    pub dot_all: bool,
}

impl Flags {
    /// The flags that the letters `i`, `m` and `s` among these turn on.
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
