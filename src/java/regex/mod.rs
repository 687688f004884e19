//! Regular expressions in Java's dialect.
//!
//! [`parse`] reads a pattern into a [`tree`]. The search of [`backtrack`] can run any tree, and
//! unlike those of the regex crates it can be stopped. Where an [`automaton`] would find the match
//! sooner, a [`Pattern`] asks that first.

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

/// Is told now and then how many bytes' worth of work a long search has done, and says whether it
/// may go on.
pub type Supervisor = fn(usize) -> bool;

/// How often a search may backtrack from one start, beyond a few times for each byte of the text.
pub const MAX_BACKTRACKING: usize = 40_000_000;
/// How many choices and changes to groups a search may have to come back to.
pub const MAX_OPEN_CHOICES: usize = 10_000_000;
/// How deep groups and character classes may nest.
pub const MAX_NESTING: usize = 250;
/// How many elements a pattern may have, with `x{3}` counted as three.
pub const MAX_ELEMENTS: usize = 1_000_000;
/// How many bytes a compiled pattern may take.
pub const MAX_COMPILED_SIZE: usize = 64 << 20;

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
