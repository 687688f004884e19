//! The front end, which parses source text into an [`ast`]. Start with [`parse`].
//!
//! Jactl's syntax is not LR(1), but it becomes so after one pass over the tokens:
//!
//! 1. `lexer` splits the text into tokens.
//! 2. `disambiguate` matches brackets, inserts statement separators, and retags the tokens whose
//!    meaning depends on context.
//! 3. `grammar/jactl.lalrpop` parses those tokens without conflicts or backtracking.
//! 4. The grammar's `actions` build the tree, and call `checks` for the rules that the grammar does
//!    not enforce.
//!
//! Error recovery happens outside the grammar. After an error, `recovery` chooses a `patch` to the
//! token stream and `parser` parses again. Every text therefore yields a tree, and the grammar only
//! ever has to report its first error.

mod actions;
pub mod ast;
mod checks;
mod decoding;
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

pub use decoding::decode_script;
pub use error::foreign_keyword_hint;
pub use highlight::{TokenClass, classify};
pub use lexer::is_identifier;
pub use naming::{is_class_name, is_name_character};
pub use parser::{Parsed, parse};
pub use patch::Patches;
pub use token::KEYWORDS;
