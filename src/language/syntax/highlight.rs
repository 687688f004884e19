//! Classifies the tokens of a script for syntax highlighting.

use super::disambiguate::tokenize;
use super::patch::Patches;
use super::token::{Kind, Token};
use crate::language::source::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenClass {
    Keyword,
    /// A built-in type, `def` or `var`.
    Type,
    /// An identifier, or an interpolated variable including its `$`.
    Name,
    Number,
    /// A quote of a string, or a run of its literal text. Each is a separate token.
    String,
    /// A delimiter of a regex or substitution, or a run of its literal text.
    Regex,
    Comment,
    /// An operator or other punctuation.
    Operator,
    OpeningBracket,
    ClosingBracket,
}

/// Classifies the tokens and comments of `text`, in source order, even if it has syntax errors.
/// Whitespace and invalid characters are omitted.
pub fn classify(text: &str) -> Vec<(Span, TokenClass)> {
    let tokenized = tokenize(text, &Patches::default());
    let written = tokenized.tokens.into_iter().filter(|token| !token.span.range().is_empty());
    let mut classes: Vec<_> = written.map(|token| (token.span, class_of(token, text))).collect();
    classes.extend(tokenized.comments.into_iter().map(|span| (span, TokenClass::Comment)));
    classes.sort_by_cached_key(|(span, _)| span.start());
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
