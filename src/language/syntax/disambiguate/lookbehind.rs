//! Queries about the tokens that the pass has already emitted.
//!
//! Each scans back over at most one type or dotted path, and is made only at the end of one, so the
//! pass stays linear in the length of the script.

use super::Disambiguator;
use crate::language::source::Span;
use crate::language::syntax::naming::is_class_path;
use crate::language::syntax::token::{Kind, Token};

impl Disambiguator<'_> {
    pub(super) fn last_kind(&self) -> Option<Kind> {
        self.kind_before(self.tokens.len())
    }

    /// The empty span just after the last token.
    pub(super) fn end_of_last(&self) -> Span {
        let end = self.tokens.last().map_or(0, |last| last.span.end());
        Span::new(end, end)
    }

    pub(super) fn is_after_dot(&self) -> bool {
        matches!(self.last_kind(), Some(Kind::Dot | Kind::SafeDot))
    }

    /// Whether the last token is a keyword directly after an opening bracket or a comma, where it
    /// could be a map key or an argument's name.
    pub(super) fn is_after_lone_keyword(&self) -> bool {
        use Kind::*;
        let [.., before, last] = self.tokens[..] else { return false };
        matches!(before.kind, OpenParen | OpenSquare | OpenBrace | Comma)
            && last.is_keyword(self.text)
    }

    /// Whether the innermost open bracket is a `{` not yet retagged as a map, closure or `switch`
    /// body.
    pub(super) fn is_in_plain_braces(&self) -> bool {
        self.kind_before(self.level.start) == Some(Kind::OpenBrace)
    }

    pub(super) fn is_first_statement_in_braces(&self) -> bool {
        self.is_in_plain_braces() && self.level.statement_start == self.level.start
    }

    /// Whether the brackets that the last token closed contain only a type, as a cast does.
    pub(super) fn has_closed_a_type(&self) -> bool {
        let inside = self.tokens.split_last().map_or(&[][..], |(_, inside)| inside);
        type_start(inside, self.text) == Some(self.level.start)
    }

    /// If the tokens so far end with a type, returns the index of its first token.
    pub(super) fn type_start(&self) -> Option<usize> {
        type_start(&self.tokens, self.text)
    }

    pub(super) fn word_before_type(&self) -> Option<Kind> {
        self.kind_before(self.type_start()?)
    }

    pub(super) fn word_before_path(&self) -> Option<Kind> {
        self.kind_before(path_start(&self.tokens)?)
    }

    fn kind_before(&self, index: usize) -> Option<Kind> {
        Some(self.tokens[..index].last()?.kind)
    }
}

/// If `tokens` end with a type (a keyword or `pkg.Outer.Inner`, then any `[]`), returns the index
/// of its first token.
fn type_start(mut tokens: &[Token], text: &str) -> Option<usize> {
    while let [element @ .., open, close] = tokens
        && (open.kind, close.kind) == (Kind::OpenSquare, Kind::CloseSquare)
    {
        tokens = element;
    }
    if matches!(tokens.last()?.kind, Kind::Type(_) | Kind::Def) {
        return Some(tokens.len() - 1);
    }
    let start = path_start(tokens)?;
    is_class_path(tokens[start..].iter().step_by(2).map(|name| name.text(text))).then_some(start)
}

/// If `tokens` end with a dotted path such as `a.b.c`, returns the index of its first name.
fn path_start(tokens: &[Token]) -> Option<usize> {
    let mut start = (tokens.last()?.kind == Kind::Name).then(|| tokens.len() - 1)?;
    while let [.., name, dot] = tokens[..start]
        && (name.kind, dot.kind) == (Kind::Name, Kind::Dot)
    {
        start -= 2;
    }
    Some(start)
}
