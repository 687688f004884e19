//! Runs the grammar over a text, again after each error, until it has a tree.

use super::ast::{Block, Script};
use super::disambiguate::{Tokenized, tokenize};
use super::error::{self, Problem, Rejection, SyntaxError};
use super::grammar::ScriptParser;
use super::patch::{Patch, Patches, are_close};
use super::recovery::Damaged;
use super::token::Token;
use crate::language::source::Span;

/// Each attempt reads the whole text, so a text that is no script at all gets only so many.
const MAX_ATTEMPTS: usize = 200;
const MAX_BYTES_READ_AGAIN: usize = 32 << 20;

/// All that can be made of a text, whatever is wrong with it.
#[derive(Debug)]
pub struct Parsed {
    /// Where the text has an error, the tree has an [`Error`](super::ast::ExprKind::Error).
    pub script: Script,
    /// The tokens that the tree was built from.
    pub tokens: Vec<Token>,
    pub comments: Vec<Span>,
    /// In the order of the text, and at most one to a line.
    pub errors: Vec<SyntaxError>,
    pub patches: Patches,
    /// Whether the text merely stops too soon, so that another line could mend it.
    pub is_incomplete: bool,
}

impl Parsed {
    /// Keeps an error, unless it is likely to follow from an earlier one.
    fn report(&mut self, error: SyntaxError, damaged: &Damaged) {
        let Damaged { text, tokens } = *damaged;
        let is_echo = self.patches.have_mended(error.extent(), text)
            || self.errors.iter().any(|earlier| are_close(earlier.extent(), error.extent(), text));
        if !is_echo {
            self.is_incomplete |= self.errors.is_empty() && error.is_incomplete();
            self.errors.push(error.with_advice(text, tokens));
            self.errors.sort_by_key(|error| error.span.start());
        }
    }
}

pub fn parse(text: &str) -> Parsed {
    let body = Block { statements: Vec::new(), span: Span::default() };
    let script = Script { package: None, imports: Vec::new(), body };
    let (tokens, comments, errors, patches) = Default::default();
    let mut parsed = Parsed { script, tokens, comments, errors, patches, is_incomplete: false };
    if text.len() > Span::MAX_OFFSET {
        parsed.errors.push(Problem::ScriptTooLong.at(Span::default()));
        return parsed;
    }
    // The statements before this token are known to be sound.
    let mut resume = 0;
    for _ in 0..(MAX_BYTES_READ_AGAIN / text.len().max(1)).clamp(2, MAX_ATTEMPTS) {
        let Tokenized { tokens, comments, error } = tokenize(text, &parsed.patches);
        parsed.comments = comments;
        let damaged = Damaged { text, tokens: &tokens };
        let (error, patch) = match error {
            // An unclosed bracket may not have its final tag, which would mislead the grammar.
            Some(error) => damaged.mend_tokens(error),
            None => match parse_tokens(text, &tokens, resume) {
                Ok(script) => return Parsed { script, tokens, ..parsed },
                Err(rejection) => {
                    let fault = damaged.fault_of(&rejection);
                    resume = damaged.top_level_start(fault);
                    let patch = damaged.mend_statement(&rejection, fault);
                    let error = error::explain(rejection, text, &tokens);
                    // If the text merely stops too soon, its earlier lines have done no wrong.
                    if !error.is_incomplete()
                        && let Some(patch) = damaged.end_unfinished_line(fault)
                    {
                        parsed.patches.add(patch);
                        continue;
                    }
                    (error, patch)
                }
            },
        };
        parsed.report(error, &damaged);
        let Some(patch) = patch else { break };
        parsed.patches.add(patch);
    }
    parsed.patches.add(Patch::skip(Span::new(0, text.len())));
    parsed
}

/// Looks for an error from the token `resume` on, and only if there is none builds the whole tree.
fn parse_tokens(text: &str, tokens: &[Token], resume: usize) -> Result<Script, Rejection> {
    let parse_from = |start: usize| {
        let numbered = tokens.iter().zip(0..).skip(start);
        ScriptParser::new().parse(text, numbered.map(|(it, at)| (at, (it.kind, it.span), at)))
    };
    if resume > 0 {
        parse_from(resume)?;
    }
    parse_from(0)
}
