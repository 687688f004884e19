//! What went wrong while parsing, where, and what to do about it.

mod advice;
mod problem;
mod scene;
mod unexpected;

use std::sync::Arc;

pub use advice::foreign_keyword_hint;
pub(super) use problem::Problem;
pub(super) use unexpected::explain;

use super::token::{Kind, Token};
use crate::language::diagnostic::Diagnostic;
use crate::language::source::{Source, Span};

/// Why the generated parser stopped. Its locations are indexes of tokens.
pub(super) type Rejection = lalrpop_util::ParseError<usize, (Kind, Span), SyntaxError>;

#[derive(Clone, Debug)]
pub struct SyntaxError {
    pub(super) problem: Problem,
    pub(super) span: Span,
    related: Option<(Span, &'static str)>,
    /// A hint that the tokens nearby suggest, in place of the problem's own.
    advice: Option<Box<str>>,
}

impl Problem {
    pub fn at(self, span: Span) -> SyntaxError {
        SyntaxError { problem: self, span, related: None, advice: None }
    }
}

impl SyntaxError {
    pub(super) fn is_incomplete(&self) -> bool {
        matches!(
            self.problem,
            Problem::EndsEarly { .. }
                | Problem::UnclosedBracket { .. }
                | Problem::NeverClosed { .. }
                | Problem::UnclosedString(_)
                | Problem::UnclosedComment
        )
    }

    pub fn into_diagnostic(self, source: &Arc<Source>) -> Diagnostic {
        let diagnostic = Diagnostic::error(self.problem.to_string())
            .at(source, self.span)
            .with_hints(self.advice.as_deref().or(self.problem.hint()).map(str::to_owned));
        match self.related {
            Some((span, label)) => diagnostic.with_related(span, label),
            None => diagnostic,
        }
    }

    pub(super) fn opened_at(self, opener: Span) -> Self {
        Self { related: Some((opener, "opened here")), ..self }
    }

    /// The start of the string or bracket that the error is about.
    pub(super) fn opener(&self) -> Span {
        self.related.map_or(self.span, |(opener, _)| opener)
    }

    /// The text in which any other error is likely to be the same mistake.
    pub(super) fn extent(&self) -> Span {
        match self.problem {
            // All that follows an unclosed `f(` is misread as its arguments.
            Problem::UnclosedBracket { expected } | Problem::WrongCloser { expected, .. }
                if expected != "}" =>
            {
                self.opener().to(self.span)
            }
            _ => self.span,
        }
    }

    pub(super) fn first_seen_at(self, first: Span) -> Self {
        Self { related: Some((first, "first written here")), ..self }
    }

    pub(super) fn with_advice(self, text: &str, tokens: &[Token]) -> Self {
        let advice = match self.problem {
            Problem::Unexpected { .. }
            | Problem::EndsEarly { .. }
            | Problem::UnclosedString(_)
            | Problem::NotAClass(_) => advice::near(self.span, text, tokens),
            Problem::Tuple => advice::for_tuple(self.span, text, tokens),
            _ => None,
        };
        let for_loop =
            advice.and_then(|_| advice::for_several_loop_variables(self.span, text, tokens));
        Self { advice: for_loop.as_deref().or(advice).map(Box::from), ..self }
    }
}
