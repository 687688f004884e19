//! From text to a syntax tree.
//!
//! Jactl is not LR(1), but it becomes so after one pass over the tokens:
//!
//! 1. `lexer` cuts the text into tokens.
//! 2. `disambiguate` matches brackets, finds where statements end, and retags the tokens whose
//!    meaning depends on their surroundings.
//! 3. `grammar/jactl.lalrpop` parses those tokens without conflicts or backtracking.
//! 4. Its `actions` build the tree, and call `checks` to reject what the grammar lets through.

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
#[cfg(test)]
mod tests;
mod token;

lalrpop_util::lalrpop_mod!(
    #[allow(clippy::type_complexity, reason = "the generator spells out every type")]
    grammar,
    "/jactl.rs"
);

pub use error::{SyntaxError, foreign_keyword_hint};
pub use highlight::{TokenClass, classify};
pub use lexer::is_identifier;
pub use naming::is_name_character;
pub use token::KEYWORDS;

use crate::language::source::Span;
use error::Problem;

/// Parses a whole script, or says what is wrong with it first.
pub fn parse(text: &str) -> Result<ast::Script, SyntaxError> {
    if text.len() > Span::MAX_OFFSET {
        return Err(Problem::ScriptTooLong.at(Span::default()));
    }
    let disambiguate::Tokenized { tokens, error, .. } = disambiguate::tokenize(text);
    let parsed = match error {
        // An unclosed bracket may not have its final tag, which would mislead the grammar.
        Some(error) => Err(error),
        None => parse_tokens(text, &tokens),
    };
    parsed.map_err(|error| error.with_advice(text, &tokens))
}

fn parse_tokens(text: &str, tokens: &[token::Token]) -> Result<ast::Script, SyntaxError> {
    let terminals = tokens.iter().zip(0..).map(|(token, at)| (at, (token.kind, token.span), at));
    grammar::ScriptParser::new()
        .parse(text, terminals)
        .map_err(|rejection| error::explain(rejection, text, tokens))
}
