//! The parser's driver: tokenizes and parses, and after each error patches the tokens and retries
//! until it has a tree.

use super::ast::{Block, Script};
use super::disambiguate::{Tokenized, tokenize};
use super::error::{self, GrammarError, Problem, SyntaxError};
use super::grammar::ScriptParser;
use super::patch::{Patch, Patches, are_on_same_line};
use super::recovery::Recovery;
use super::token::Token;
use crate::language::source::Span;

/// Limits on error recovery. Each retry tokenizes the whole text again, so without them a large
/// file that is not Jactl at all would take quadratic time.
const MAX_ATTEMPTS: usize = 200;
const MAX_REPARSED_BYTES: usize = 32 << 20;

/// The result of parsing: a best-effort tree, and any syntax errors.
#[derive(Debug)]
pub struct Parsed {
    /// The tree, with an [`Error`](super::ast::ExprKind::Error) node wherever parsing failed.
    pub script: Script,
    /// The tokens that the tree was built from.
    pub tokens: Vec<Token>,
    pub comments: Vec<Span>,
    /// The syntax errors in source order, without follow-on errors: at most one per line or
    /// `;`-separated statement.
    pub errors: Vec<SyntaxError>,
    pub patches: Patches,
    /// Whether the first error is just that the text ends too soon. The REPL then reads another
    /// line.
    pub is_incomplete: bool,
}

impl Parsed {
    /// Records an error, unless it is probably a consequence of an earlier one nearby.
    fn report(&mut self, error: SyntaxError, recovery: &Recovery) {
        let Recovery { text, tokens } = *recovery;
        let is_follow_on = self.patches.have_repaired(error.extent(), text)
            || self
                .errors
                .iter()
                .any(|earlier| are_on_same_line(earlier.extent(), error.extent(), text));
        if !is_follow_on {
            self.is_incomplete |= self.errors.is_empty() && error.is_incomplete();
            self.errors.push(error.with_advice(text, tokens));
            self.errors.sort_by_cached_key(|error| error.span.start());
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
    // The index of the token from which to look for the next error. Earlier statements have parsed.
    let mut resume = 0;
    for _ in 0..(MAX_REPARSED_BYTES / text.len().max(1)).clamp(2, MAX_ATTEMPTS) {
        let Tokenized { tokens, comments, error } = tokenize(text, &parsed.patches);
        parsed.comments = comments;
        let recovery = Recovery { text, tokens: &tokens };
        let (error, patch) = match error {
            // Fix token errors before parsing: an unclosed bracket may not have been retagged yet,
            // and would cause a misleading grammar error.
            Some(error) => recovery.repair_tokens(error),
            None => match parse_tokens(text, &tokens, resume) {
                Ok(script) => return Parsed { script, tokens, ..parsed },
                Err(grammar_error) => {
                    let fault = recovery.error_index(&grammar_error);
                    resume = recovery.top_level_start(fault);
                    let patch = recovery.repair_statement(&grammar_error, fault);
                    let error = error::explain(grammar_error, text, &tokens);
                    // The real mistake may be an unfinished earlier line. Do not assume so if the
                    // text simply ends too soon, since the REPL needs to see that as incomplete
                    // input.
                    if !error.is_incomplete()
                        && let Some(patch) = recovery.end_unfinished_line(fault)
                    {
                        parsed.patches.add(patch);
                        continue;
                    }
                    (error, patch)
                }
            },
        };
        parsed.report(error, &recovery);
        let Some(patch) = patch else { break };
        parsed.patches.add(patch);
    }
    parsed.patches.add(Patch::skip(Span::new(0, text.len())));
    parsed
}

/// Parses the tokens. To save time on retries, it first parses only from index `resume` to find the
/// next error, and parses from the start once there is none.
fn parse_tokens(text: &str, tokens: &[Token], resume: usize) -> Result<Script, GrammarError> {
    let parse_from = |start: usize| {
        let numbered = tokens.iter().zip(0..).skip(start);
        ScriptParser::new().parse(text, numbered.map(|(it, at)| (at, (it.kind, it.span), at)))
    };
    if resume > 0 {
        parse_from(resume)?;
    }
    parse_from(0)
}
