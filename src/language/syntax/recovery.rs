//! Syntax error recovery: chooses the [`Patch`] that lets the parser continue past an error.
//!
//! A patch preserves as much of the statement as it can, because completion and hover are needed in
//! exactly the statement that is half typed. `words.` is parsed as `words.‹error›`, and `f(1,` as
//! `f(1, ‹error›)`. As a last resort the whole statement becomes one error token.

use std::ops::Range;

use super::disambiguate::can_start_statement;
use super::error::{GrammarError, Problem, SyntaxError};
use super::patch::Patch;
use super::token::{Kind, Quote, Token};
use crate::language::source::Span;

/// Chooses patches for a text that failed to parse. `tokens` includes the patches applied so far.
pub struct Recovery<'a> {
    pub text: &'a str,
    pub tokens: &'a [Token],
}

impl Recovery<'_> {
    /// The index of the token at the start of `span`, or of the next token if there is none there.
    fn index_of(&self, span: Span) -> usize {
        self.tokens.partition_point(|token| token.span.end() <= span.start())
    }

    // Strings and brackets

    /// Handles an error from tokenizing, such as an unclosed string or bracket. Returns the error
    /// to report, which may be a more precise one, and the patch if recovery is possible.
    pub fn repair_tokens(&self, error: SyntaxError) -> (SyntaxError, Option<Patch>) {
        let (span, opener) = (error.span, error.opener());
        let to_end = Span::new(span.start(), self.text.len());
        let patch = match error.problem {
            Problem::StrayCharacter(_) | Problem::NothingToClose(_) => Some(Patch::skip(span)),
            Problem::LoneDollar => Some(Patch { span, kind: Kind::Text(Quote::Slash) }),
            Problem::UnknownRegexFlag(_) => self
                .tokens
                .get(self.index_of(span))
                .map(|&Token { span, kind }| Patch { span, kind }),
            Problem::LineEndsInString => Some(Patch::skip(opener.to(span))),
            Problem::UnclosedString(quote) if quote.is_regex() => {
                let line = self.text[to_end.range()].lines().next().unwrap_or_default();
                Some(Patch::skip(Span::new(span.start(), span.start() + line.len())))
            }
            Problem::UnclosedString(_) | Problem::UnclosedComment => Some(Patch::skip(to_end)),
            Problem::WrongCloser { .. } => self.repair_wrong_closer(opener, span),
            Problem::UnclosedBracket { expected } => {
                if let Some((opener, patch)) = self.outdented_bracket(opener, self.tokens.len()) {
                    return (Problem::NeverClosed { expected }.at(opener), Some(patch));
                }
                self.close(opener, self.tokens.len())
            }
            _ => None,
        };
        (error, patch)
    }

    /// Repairs mismatched brackets such as `f(a]`. If the script has more `]` than `[`, the `]` is
    /// skipped. Otherwise the missing `)` is inserted.
    fn repair_wrong_closer(&self, opener: Span, closer: Span) -> Option<Patch> {
        let index = self.index_of(closer);
        let kind = self.kind(index)?;
        let openers = self.tokens.iter().filter(|token| token.kind.closer() == Some(kind));
        if self.tokens.iter().filter(|token| token.kind == kind).count() > openers.count() {
            return Some(Patch::skip(closer));
        }
        let outdented = self.outdented_bracket(opener, index);
        outdented.map(|(_, patch)| patch).or_else(|| self.close(opener, index))
    }

    /// Uses indentation to guess which bracket is really unclosed, given that `opener` is still
    /// open at token `end`. Returns that bracket and a patch that closes it.
    ///
    /// If a function's `{` is unclosed, the missing `}` often belongs to an inner `if`, which was
    /// matched with the function's `}` instead.
    fn outdented_bracket(&self, opener: Span, end: usize) -> Option<(Span, Patch)> {
        let first = self.index_of(opener);
        let closer = self.kind(first)?.closer()?;
        let mut indentation = self.indentation(first);
        let mut open: Vec<(Token, usize)> = Vec::new();
        for (index, &token) in (first..).zip(self.tokens.get(first..end)?) {
            if index > first && self.starts_line(index) {
                indentation = self.indentation(index);
                let &(innermost, outer) = open.last()?;
                let is_outside =
                    indentation < outer || indentation == outer && !token.kind.closes_bracket();
                if is_outside && innermost.kind.closer() == Some(closer) {
                    return Some((innermost.span, self.insert(closer, index)));
                }
            }
            if token.kind.opens_bracket() {
                open.push((token, indentation));
            } else if token.kind.closes_bracket() {
                open.pop();
            }
        }
        None
    }

    /// A patch that inserts the closing bracket for `opener` just before token `end`.
    fn close(&self, opener: Span, end: usize) -> Option<Patch> {
        Some(self.insert(self.kind(self.index_of(opener))?.closer()?, end))
    }

    // Statements

    /// The index of the token at which parsing failed.
    pub fn error_index(&self, grammar_error: &GrammarError) -> usize {
        match grammar_error {
            GrammarError::User { error } => self.index_of(error.span),
            GrammarError::UnrecognizedToken { token: (index, ..), .. } => *index,
            _ => self.tokens.len(),
        }
    }

    pub fn repair_statement(&self, grammar_error: &GrammarError, fault: usize) -> Option<Patch> {
        match grammar_error {
            GrammarError::User { error }
                if matches!(error.problem, Problem::TooManyLevels { .. }) =>
            {
                None
            }
            GrammarError::UnrecognizedToken { expected, .. }
            | GrammarError::UnrecognizedEof { expected, .. }
                if expected.iter().any(|terminal| terminal == r#""error""#) =>
            {
                self.fill_gap(fault).or_else(|| self.skip(fault))
            }
            _ => self.skip(fault),
        }
    }

    /// If an unfinished line has swallowed the next statement, as `words.` does before `def n = 1`,
    /// returns a patch that inserts a separator between them. The retry then reports the error on
    /// the unfinished line.
    pub fn end_unfinished_line(&self, fault: usize) -> Option<Patch> {
        let statement = self.statement(fault);
        let line = (statement.start + 1..(fault + 1).min(statement.end))
            .rfind(|&index| self.starts_line(index))?;
        let has_run_on = is_unfinished(self.tokens[line - 1].kind)
            && can_start_statement(self.tokens[line].kind)
            && self.indentation(line) <= self.indentation(statement.start)
            && self.enclosed(line, |_| false).start <= statement.start;
        has_run_on.then(|| self.insert(Kind::Separator, line))
    }

    /// A patch that inserts an error token in place of a missing operand, as in `a + ` or `f(1, )`.
    fn fill_gap(&self, fault: usize) -> Option<Patch> {
        let is_error = |index| self.kind(index) == Some(Kind::Error);
        (fault > self.statement(fault).start && !is_error(fault - 1) && !is_error(fault))
            .then(|| self.insert(Kind::Error, fault))
    }

    /// A patch that skips the contents of the brackets around the offending token, or failing that
    /// its whole statement.
    fn skip(&self, fault: usize) -> Option<Patch> {
        let (statement, inside) = (self.statement(fault), self.enclosed(fault, |_| false));
        let is_in_brackets = inside.start > statement.start;
        let narrow = is_in_brackets.then(|| self.replace(inside)).flatten();
        narrow.or_else(|| self.replace(statement))
    }

    /// The range of tokens of the innermost statement, or `switch` case, that contains token
    /// `index`.
    fn statement(&self, mut index: usize) -> Range<usize> {
        loop {
            let opener = self.enclosed(index, |_| false).start.checked_sub(1);
            match opener {
                Some(opener) if !self.tokens[opener].kind.opens_statements() => index = opener,
                _ => return self.enclosed(index, Kind::ends_statement),
            }
        }
    }

    /// The range of tokens around `index`, extending each way to the enclosing bracket or to a
    /// token for which `is_limit` is true. Nested brackets are included whole.
    fn enclosed(&self, index: usize, is_limit: fn(Kind) -> bool) -> Range<usize> {
        let (before, after) = self.tokens.split_at(index);
        let (opens, closes) = (Kind::opens_bracket, Kind::closes_bracket);
        index - count_within_level(before.iter().rev(), closes, opens, is_limit)
            ..index + count_within_level(after.iter(), opens, closes, is_limit)
    }

    /// The index of the first token of the top-level statement that contains token `index`.
    pub fn top_level_start(&self, mut index: usize) -> usize {
        while let Some(opener) = self.enclosed(index, |_| false).start.checked_sub(1) {
            index = opener;
        }
        self.statement(index).start
    }

    // Patches

    fn insert(&self, kind: Kind, before: usize) -> Patch {
        let offset = self.tokens[..before].last().map_or(0, |last| last.span.end());
        Patch { span: Span::new(offset, offset), kind }
    }

    /// A patch that replaces a range of tokens with one error token. Returns `None` if they are all
    /// error tokens already, since that would make no progress.
    fn replace(&self, range: Range<usize>) -> Option<Patch> {
        let tokens = &self.tokens[range];
        let span = tokens.first()?.span.to(tokens.last()?.span);
        tokens.iter().any(|token| token.kind != Kind::Error).then_some(Patch::skip(span))
    }

    // Lines

    fn kind(&self, index: usize) -> Option<Kind> {
        self.tokens.get(index).map(|token| token.kind)
    }

    fn starts_line(&self, index: usize) -> bool {
        let gap = self.tokens[index - 1].span.end()..self.tokens[index].span.start();
        self.text.get(gap).is_some_and(|gap| gap.contains(['\n', '\r']))
    }

    /// The number of spaces and tabs at the start of the line that contains token `index`.
    fn indentation(&self, index: usize) -> usize {
        let before = &self.text[..self.tokens[index].span.start()];
        let line = before.rsplit(['\n', '\r']).next().unwrap_or_default();
        line.len() - line.trim_start_matches([' ', '\t']).len()
    }
}

/// Whether a line that ends with this token, such as `.` or `=`, may simply be half typed.
fn is_unfinished(last: Kind) -> bool {
    use Kind::*;
    matches!(last, Dot | SafeDot | Equals | Update(_) | Question | Elvis | Matches | Def | Var)
        || matches!(last, Plus | Minus | Star | Division(_) | Equality(_) | Comparison(_))
        || matches!(last, Shift(_) | DoublePipe | DoubleAmpersand | And | Or | New)
}

/// Counts tokens up to the first that closes the current bracket (`leaves`) or satisfies
/// `is_limit`, passing over nested brackets. Swap `enters` and `leaves` to scan backwards.
fn count_within_level<'a>(
    tokens: impl Iterator<Item = &'a Token>,
    enters: fn(Kind) -> bool,
    leaves: fn(Kind) -> bool,
    is_limit: fn(Kind) -> bool,
) -> usize {
    let mut depth = 0;
    let is_within = |token: &&Token| {
        let is_beyond = depth == 0 && (leaves(token.kind) || is_limit(token.kind));
        depth += isize::from(enters(token.kind)) - isize::from(leaves(token.kind));
        !is_beyond
    };
    tokens.take_while(is_within).count()
}
