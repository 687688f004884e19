//! Sorts the tokens of a text into the classes that a highlighter colours.

use super::disambiguate::tokenize;
use super::patch::Patches;
use super::token::{Kind, Token};
use crate::language::source::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenClass {
    Keyword,
    /// A built-in type, `def` or `var`.
    Type,
    /// A name, or a variable with its `$`.
    Name,
    Number,
    /// The quotes or the plain text of a string, each on its own.
    String,
    /// As `String`, for a regex or substitution.
    Regex,
    Comment,
    /// An operator, or punctuation.
    Operator,
    OpeningBracket,
    ClosingBracket,
}

/// The tokens and comments of any text, in order. Spaces and stray characters are left out.
pub fn classify(text: &str) -> Vec<(Span, TokenClass)> {
    let tokenized = tokenize(text, &Patches::default());
    let written = tokenized.tokens.into_iter().filter(|token| !token.span.range().is_empty());
    let mut classes: Vec<_> = written.map(|token| (token.span, class_of(token, text))).collect();
    classes.extend(tokenized.comments.into_iter().map(|span| (span, TokenClass::Comment)));
    classes.sort_by_key(|(span, _)| span.start());
    classes
}

fn class_of(token: Token, text: &str) -> TokenClass {
    use Kind::*;
    match token.kind {
        Type(_) | Def | Var => TokenClass::Type,
        Name | TypeName | Underscore | DollarName | Capture => TokenClass::Name,
        Number => TokenClass::Number,
        OpenQuote(quote) | Text(quote) | CloseQuote(quote) if !quote.is_regex() => {
            TokenClass::String
        }
        OpenQuote(_) | Text(_) | Replacement | CloseQuote(_) => TokenClass::Regex,
        NotIn | NotInstanceOf => TokenClass::Keyword,
        kind if kind.opens_bracket() => TokenClass::OpeningBracket,
        kind if kind.closes_bracket() => TokenClass::ClosingBracket,
        _ if token.is_keyword(text) => TokenClass::Keyword,
        _ => TokenClass::Operator,
    }
}
