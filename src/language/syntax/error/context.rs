//! Queries about the tokens around a syntax error, used to choose a hint.

use crate::language::source::Span;
use crate::language::syntax::token::{Kind, Token};

/// The tokens around a syntax error. Methods take an offset from the offending token: 0 is that
/// token, and -1 the one before it.
pub struct ErrorContext<'a> {
    text: &'a str,
    tokens: &'a [Token],
    index: usize,
}

impl<'a> ErrorContext<'a> {
    pub fn around(error: Span, text: &'a str, tokens: &'a [Token]) -> Self {
        let index = tokens.partition_point(|token| token.span.start() < error.start());
        Self { text, tokens, index }
    }

    fn token(&self, offset: isize) -> Option<Token> {
        self.tokens.get(self.index.checked_add_signed(offset)?).copied()
    }

    pub fn kind(&self, offset: isize) -> Option<Kind> {
        self.token(offset).map(|token| token.kind)
    }

    pub fn word(&self, offset: isize) -> &'a str {
        self.token(offset).map_or("", |token| token.text(self.text))
    }

    /// Whether the token at `offset` directly follows the previous token, with no whitespace.
    pub fn is_joined(&self, offset: isize) -> bool {
        let pair = self.token(offset - 1).zip(self.token(offset));
        pair.is_some_and(|(before, token)| before.span.end() == token.span.start())
    }

    pub fn is_keyword(&self, offset: isize) -> bool {
        self.token(offset).is_some_and(|token| token.is_keyword(self.text))
    }

    pub fn is_type(&self, offset: isize) -> bool {
        matches!(self.kind(offset), Some(Kind::Type(_) | Kind::Def | Kind::Var))
    }

    /// Iterates backwards over the tokens before the error, skipping the contents of closed
    /// brackets.
    fn earlier(&self) -> impl Iterator<Item = Token> {
        let mut depth = 0_usize;
        self.tokens[..self.index].iter().rev().copied().filter(move |token| {
            if token.kind.opens_bracket() {
                depth = depth.saturating_sub(1);
            }
            let is_outside = depth == 0;
            depth += usize::from(token.kind.closes_bracket());
            is_outside
        })
    }

    /// The kind of the innermost bracket that is open at the error.
    pub fn enclosing(&self) -> Option<Kind> {
        let mut is_closed = false;
        self.earlier().map(|token| token.kind).find(|kind| {
            let was_closed = std::mem::replace(&mut is_closed, kind.closes_bracket());
            kind.opens_bracket() && !was_closed
        })
    }

    /// If the error is in a `for` header before its `in` or `:`, returns the source text of that
    /// part.
    pub fn loop_variables(&self) -> Option<&'a str> {
        let opener = self.earlier().find(|token| token.kind == Kind::OpenForIn)?;
        let later = self.tokens[self.index..].iter().copied();
        let end = later
            .take_while(is_within_statement)
            .find(|it| matches!(it.kind, Kind::In | Kind::Colon))?;
        let is_there = self.enclosing() == Some(Kind::OpenForIn) && !self.follows("in");
        self.text.get(opener.span.end()..end.span.start()).filter(|_| is_there).map(str::trim)
    }

    pub fn is_in_switch(&self) -> bool {
        self.enclosing() == Some(Kind::OpenCases)
    }

    /// Iterates backwards over the text of the current statement's tokens before the error.
    pub fn earlier_words(&self) -> impl Iterator<Item = &'a str> {
        self.earlier().take_while(is_within_statement).map(|token| token.text(self.text))
    }

    pub fn first_word(&self) -> &'a str {
        self.earlier_words().last().unwrap_or_default()
    }

    /// Whether `word` occurs before the error in the same statement.
    pub fn follows(&self, word: &str) -> bool {
        self.earlier_words().any(|earlier| earlier == word)
    }

    /// Whether `word` occurs at or after the error in the same statement.
    pub fn precedes(&self, word: &str) -> bool {
        let later = self.tokens[self.index..].iter().copied();
        later.take_while(is_within_statement).any(|token| token.text(self.text) == word)
    }

    /// Whether the token at `offset` looks like a Java constructor: the name of a class declared in
    /// this script, followed by `(` and not preceded by `new`.
    pub fn is_constructor(&self, offset: isize) -> bool {
        let declares_it = |pair: &[Token]| {
            pair[0].kind == Kind::Class && pair[1].text(self.text) == self.word(offset)
        };
        self.word(offset - 1) != "new"
            && self.word(offset + 1) == "("
            && self.tokens.windows(2).any(declares_it)
    }

    /// Whether a type keyword at the error, or just before it, is followed by `symbol`, as in
    /// `int(`.
    pub fn has_type_before(&self, symbol: &str) -> bool {
        (-1..=0)
            .any(|at| matches!(self.kind(at), Some(Kind::Type(_))) && self.word(at + 1) == symbol)
    }

    pub fn is_after_operator(&self) -> bool {
        self.word(-1).ends_with(['=', '?', ':', '&', '|', '+', '-'])
    }

    pub fn is_after_class_cast(&self) -> bool {
        let before_closer = self.earlier().nth(1).map(|opener| opener.kind);
        self.kind(-2) == Some(Kind::Name) && before_closer == Some(Kind::OpenCast)
    }
}

fn is_within_statement(token: &Token) -> bool {
    !token.kind.ends_statement()
}
