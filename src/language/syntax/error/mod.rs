//! Syntax errors, with their messages and hints.
//!
//! Start with `problem.rs`, which lists every error and its message. `unexpected.rs` turns
//! LALRPOP's list of expected tokens into a readable message. `advice.rs` adds hints for common
//! mistakes, by examining the nearby tokens through `context.rs`.

mod advice;
mod context;
mod problem;
mod unexpected;

use std::sync::Arc;

pub use advice::foreign_keyword_hint;
pub(super) use problem::Problem;
pub(super) use unexpected::explain;

use super::token::{Kind, Token};
use crate::language::diagnostic::Diagnostic;
use crate::language::source::{Source, Span};

/// An error from the generated parser. Its locations are token indexes, not byte offsets.
pub(super) type GrammarError = lalrpop_util::ParseError<usize, (Kind, Span), SyntaxError>;

#[derive(Clone, Debug)]
pub struct SyntaxError {
    pub(super) problem: Problem,
    pub(super) span: Span,
    related: Option<(Span, &'static str)>,
    /// A hint derived from the surrounding tokens, which replaces the problem's default hint.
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

    /// The span of the opening quote or bracket that this error concerns.
    pub(super) fn opener(&self) -> Span {
        self.related.map_or(self.span, |(opener, _)| opener)
    }

    /// The region of text within which another error is probably a consequence of this one.
    pub(super) fn extent(&self) -> Span {
        match self.problem {
            // Everything after an unclosed `f(` is misparsed as its arguments.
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
