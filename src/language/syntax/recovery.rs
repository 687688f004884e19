//! Chooses the [`Patch`] that gets the parser past an error.
//!
//! A patch keeps as much of the statement as it can, since an editor asks its questions in the
//! very statement that is half typed: `words.` is read as `words.‹error›`, and `f(1,` as
//! `f(1, ‹error›)`. At worst the whole statement becomes one error.

use std::ops::Range;

use super::disambiguate::can_start_statement;
use super::error::{Problem, Rejection, SyntaxError};
use super::patch::Patch;
use super::token::{Kind, Quote, Token};
use crate::language::source::Span;

/// The tokens of a text, as far as they have been patched.
pub struct Damaged<'a> {
    pub text: &'a str,
    pub tokens: &'a [Token],
}

impl Damaged<'_> {
    /// The index of the token that starts at `span`, or else of the next one.
    fn index_of(&self, span: Span) -> usize {
        self.tokens.partition_point(|token| token.span.end() <= span.start())
    }

    // Strings and brackets

    /// The patch for an error that was found before the grammar ran, and the error to report.
    pub fn mend_tokens(&self, error: SyntaxError) -> (SyntaxError, Option<Patch>) {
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
            Problem::WrongCloser { .. } => self.mend_wrong_closer(opener, span),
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

    /// In `f(a]`, either the `]` is one too many or a `)` is missing. Counting tells which.
    fn mend_wrong_closer(&self, opener: Span, closer: Span) -> Option<Patch> {
        let index = self.index_of(closer);
        let kind = self.kind(index)?;
        let openers = self.tokens.iter().filter(|token| token.kind.closer() == Some(kind));
        if self.tokens.iter().filter(|token| token.kind == kind).count() > openers.count() {
            return Some(Patch::skip(closer));
        }
        let outdented = self.outdented_bracket(opener, index);
        outdented.map(|(_, patch)| patch).or_else(|| self.close(opener, index))
    }

    /// The bracket that lacks its closer, going by the indentation, and the patch that closes it.
    ///
    /// A bracket is still open at the token `end`. If it is a function's, the `}` that is missing
    /// may well be that of an `if` inside, which has taken the function's for its own.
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

    /// Closes a bracket just before the token `end`.
    fn close(&self, opener: Span, end: usize) -> Option<Patch> {
        Some(self.insert(self.kind(self.index_of(opener))?.closer()?, end))
    }

    // Statements

    /// The index of the token at which the grammar gave up.
    pub fn fault_of(&self, rejection: &Rejection) -> usize {
        match rejection {
            Rejection::User { error } => self.index_of(error.span),
            Rejection::UnrecognizedToken { token: (index, ..), .. } => *index,
            _ => self.tokens.len(),
        }
    }

    pub fn mend_statement(&self, rejection: &Rejection, fault: usize) -> Option<Patch> {
        match rejection {
            Rejection::User { error } if matches!(error.problem, Problem::TooManyLevels { .. }) => {
                None
            }
            Rejection::UnrecognizedToken { expected, .. }
            | Rejection::UnrecognizedEof { expected, .. }
                if expected.iter().any(|terminal| terminal == r#""error""#) =>
            {
                self.fill_gap(fault).or_else(|| self.skip(fault))
            }
            _ => self.skip(fault),
        }
    }

    /// Ends a statement that has run on into the line of the fault, as `words.` does before
    /// `def n = 1`. The error then comes again, on the line that is really unfinished.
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

    /// Puts an error where the grammar wants an operand, as in `a + ` and `f(1, )`.
    fn fill_gap(&self, fault: usize) -> Option<Patch> {
        let is_error = |index| self.kind(index) == Some(Kind::Error);
        (fault > self.statement(fault).start && !is_error(fault - 1) && !is_error(fault))
            .then(|| self.insert(Kind::Error, fault))
    }

    /// Skips what is in the brackets around the fault, or else the whole statement.
    fn skip(&self, fault: usize) -> Option<Patch> {
        let (statement, inside) = (self.statement(fault), self.enclosed(fault, |_| false));
        let is_in_brackets = inside.start > statement.start;
        let narrow = is_in_brackets.then(|| self.replace(inside)).flatten();
        narrow.or_else(|| self.replace(statement))
    }

    /// The tokens of the innermost statement, or case of a switch, that holds the token `index`.
    fn statement(&self, mut index: usize) -> Range<usize> {
        loop {
            let opener = self.enclosed(index, |_| false).start.checked_sub(1);
            match opener {
                Some(opener) if !self.tokens[opener].kind.opens_statements() => index = opener,
                _ => return self.enclosed(index, Kind::ends_statement),
            }
        }
    }

    /// The tokens around `index`, as far as the enclosing brackets or a token that `is_limit`.
    fn enclosed(&self, index: usize, is_limit: fn(Kind) -> bool) -> Range<usize> {
        let (before, after) = self.tokens.split_at(index);
        let (opens, closes) = (Kind::opens_bracket, Kind::closes_bracket);
        index - reach(before.iter().rev(), closes, opens, is_limit)
            ..index + reach(after.iter(), opens, closes, is_limit)
    }

    /// Where the top-level statement that holds the token `index` starts.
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

    /// Makes one error of some tokens, unless that is all they are.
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

    /// The number of blanks at the start of the token's line.
    fn indentation(&self, index: usize) -> usize {
        let before = &self.text[..self.tokens[index].span.start()];
        let line = before.rsplit(['\n', '\r']).next().unwrap_or_default();
        line.len() - line.trim_start_matches([' ', '\t']).len()
    }
}

/// Whether a line that ends with this token is likely to be still in the typing.
fn is_unfinished(last: Kind) -> bool {
    use Kind::*;
    matches!(last, Dot | SafeDot | Equals | Update(_) | Question | Elvis | Matches | Def | Var)
        || matches!(last, Plus | Minus | Star | Division(_) | Equality(_) | Comparison(_))
        || matches!(last, Shift(_) | DoublePipe | DoubleAmpersand | And | Or | New)
}

/// How many tokens come before one that `leaves` the brackets that they start in, or `is_limit`.
fn reach<'a>(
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
