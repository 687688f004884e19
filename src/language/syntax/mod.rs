//! From text to a syntax tree.
//!
//! Jactl is not LR(1), but it becomes so after one pass over the tokens:
//!
//! 1. `lexer` cuts the text into tokens.
//! 2. `disambiguate` matches brackets, finds where statements end, and retags the tokens whose
//!    meaning depends on their surroundings.
//! 3. `grammar/jactl.lalrpop` parses those tokens without conflicts or backtracking.
//! 4. Its `actions` build the tree, and call `checks` to reject what the grammar lets through.
//!
//! After an error, `recovery` chooses a `patch` for the tokens, and `parser` tries again. So every
//! text has a tree, and the grammar and its actions only ever deal with the first error.

mod actions;
pub mod ast;
mod checks;
mod disambiguate;
mod error;
mod height;
mod highlight;
mod lexer;
mod literal;
mod naming;
pub mod operator;
mod parser;
mod patch;
mod recovery;
#[cfg(test)]
mod tests;
pub mod token;

lalrpop_util::lalrpop_mod!(
    #[allow(clippy::type_complexity, reason = "the generator spells out every type")]
    grammar,
    "/jactl.rs"
);

pub use error::foreign_keyword_hint;
pub use highlight::{TokenClass, classify};
pub use lexer::is_identifier;
pub use naming::{is_class_name, is_name_character};
pub use parser::{Parsed, parse};
pub use patch::Patches;
pub use token::KEYWORDS;
