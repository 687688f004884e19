//! Semantic highlighting, from the lexer's tokens and from what each name resolves to.

use std::ops::Range;

use super::document::{Document, NameKind};
use crate::language::source::Span;
use crate::language::syntax::{TokenClass, classify};

/// The highlighting class of a range of text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Colour {
    Word(NameKind),
    BuiltinType,
    Number,
    String,
    Regex,
    Comment,
}

impl Document<'_> {
    /// The ranges that have a colour, in order. A string or comment may span several lines.
    pub fn colours(&self) -> Vec<(Range<usize>, Colour)> {
        let colour = |(span, class): (Span, TokenClass)| {
            let colour = match class {
                TokenClass::Name => Colour::Word(self.kind_of_name(span)?),
                // A keyword can be the name of a member, as in `options.default`.
                TokenClass::Keyword => {
                    Colour::Word(self.kind_of_name(span).unwrap_or(NameKind::Keyword))
                }
                TokenClass::Type => Colour::BuiltinType,
                TokenClass::Number => Colour::Number,
                TokenClass::String => Colour::String,
                TokenClass::Regex => Colour::Regex,
                TokenClass::Comment => Colour::Comment,
                TokenClass::Operator | TokenClass::OpeningBracket | TokenClass::ClosingBracket => {
                    return None;
                }
            };
            Some((span.range(), colour))
        };
        classify(&self.source.text).into_iter().filter_map(colour).collect()
    }

    fn kind_of_name(&self, token: Span) -> Option<NameKind> {
        let occurrence = self.analysis().occurrence_at(token.end() - 1);
        let occurrence = occurrence.filter(|it| it.at.span.end() == token.end())?;
        Some(self.candidates(occurrence).first().map_or(NameKind::Field, NameKind::of))
    }
}
