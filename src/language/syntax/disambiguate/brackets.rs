//! Tracks the stack of open brackets and strings, and the syntactic role of each.

use super::{Disambiguator, Ended};
use crate::language::source::Span;
use crate::language::syntax::error::{Problem, SyntaxError};
use crate::language::syntax::token::{Kind, Quote, Token};

/// The limit on the nesting depth of brackets and strings.
const MAX_NESTING: usize = 1_000;

/// The syntactic role of a pair of brackets or quotes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Enclosure {
    /// Parentheses in operand position: a grouped expression, or possibly a cast.
    Group,
    /// Parentheses after an operand, which hold the arguments of a call.
    Call,
    /// The parentheses around the condition of an `if` or `while`.
    Header,
    ForHeader,
    SwitchSubject,
    /// Any other parentheses.
    Parens,
    Square,
    /// A sequence of statements: the top level, a block, a closure or `${…}`.
    Code,
    Map,
    /// The braces of a `switch`, while in a case's patterns (before its `->`).
    CasePatterns,
    /// The braces of a `switch`, while in a case's result (after its `->`).
    CaseResult,
    String(Quote),
}

impl Enclosure {
    fn closer(self) -> &'static str {
        use Enclosure::*;
        match self {
            Group | Call | Header | ForHeader | SwitchSubject | Parens => ")",
            Square => "]",
            Code | Map | CasePatterns | CaseResult => "}",
            String(quote) => quote.closer(),
        }
    }
}

/// One level of nesting: an open bracket or string, or the top level of the script.
#[derive(Clone, Copy, Debug)]
pub struct Level {
    pub enclosure: Enclosure,
    /// The index of the first token after the opening bracket.
    pub start: usize,
    /// The index of the first token of the current statement, after any modifiers.
    pub statement_start: usize,
    /// The number of tokens directly inside this level. A nested bracket or string counts as one.
    pub items: usize,
    /// Whether a newline can end a statement here, as it can in `{ … }` but not in `( … )`.
    pub newlines_matter: bool,
    /// Whether this level is a single-line string or is nested in one, so that a newline is an
    /// error.
    pub is_one_line: bool,
}

impl Level {
    pub fn script() -> Self {
        Self {
            enclosure: Enclosure::Code,
            start: 0,
            statement_start: 0,
            items: 0,
            newlines_matter: true,
            is_one_line: false,
        }
    }

    fn inner(self, enclosure: Enclosure, start: usize) -> Self {
        let mut inner = Self { start, statement_start: start, items: 0, ..self };
        inner.is_one_line |= matches!(enclosure, Enclosure::String(quote) if quote.is_one_line());
        inner.set_enclosure(enclosure);
        inner
    }

    pub fn set_enclosure(&mut self, enclosure: Enclosure) {
        self.enclosure = enclosure;
        self.newlines_matter = match enclosure {
            Enclosure::Code => true,
            // Newlines separate cases only if they are significant in the code around the `switch`.
            Enclosure::CasePatterns | Enclosure::CaseResult => self.newlines_matter,
            _ => false,
        };
    }

    /// The index of this level's opening token, or `None` at the top level.
    pub fn opener(&self) -> Option<usize> {
        self.start.checked_sub(1)
    }

    /// Updates this level for a token emitted directly inside it. `next` is the index that the
    /// following token will have.
    pub fn count(&mut self, kind: Kind, next: usize) {
        self.items += 1;
        match (kind, self.enclosure) {
            (Kind::Arrow | Kind::Error, Enclosure::CasePatterns) => {
                self.set_enclosure(Enclosure::CaseResult)
            }
            (Kind::Separator | Kind::Semicolon, Enclosure::CaseResult) => {
                self.set_enclosure(Enclosure::CasePatterns);
            }
            (Kind::Replacement, _) => self.set_enclosure(Enclosure::String(Quote::Slash)),
            (Kind::Separator | Kind::Semicolon | Kind::Arrow, Enclosure::Code)
            | (Kind::Static | Kind::Final | Kind::Const, _) => self.statement_start = next,
            _ => {}
        }
    }
}

impl Disambiguator<'_> {
    pub(super) fn enclosure_opened_by(&self, kind: Kind) -> Option<Enclosure> {
        Some(match kind {
            Kind::OpenParen => match self.last_kind() {
                Some(Kind::If | Kind::While) => Enclosure::Header,
                Some(Kind::For) => Enclosure::ForHeader,
                Some(Kind::Switch) => Enclosure::SwitchSubject,
                Some(Kind::Until | Kind::Eval | Kind::Def) => Enclosure::Parens,
                _ if self.is_after_dot() => Enclosure::Parens,
                _ if self.ended.is_operand() => Enclosure::Call,
                _ => Enclosure::Group,
            },
            Kind::OpenSquare | Kind::OpenSafeSquare => Enclosure::Square,
            Kind::OpenBrace if self.ended == Ended::SwitchHeader => Enclosure::CasePatterns,
            Kind::OpenBrace | Kind::OpenDollarBrace => Enclosure::Code,
            Kind::OpenQuote(quote) => Enclosure::String(quote),
            _ => return None,
        })
    }

    pub(super) fn open(&mut self, enclosure: Enclosure, opener: Token) -> Result<(), SyntaxError> {
        if self.outer_levels.len() == MAX_NESTING {
            return Err(Problem::NestedTooDeeply { limit: MAX_NESTING }.at(opener.span));
        }
        self.outer_levels.push(self.level);
        self.level = self.level.inner(enclosure, self.tokens.len());
        match enclosure {
            // Assume `for (x in xs)`. A later `;` retags it as a three-part `for`.
            Enclosure::ForHeader => self.retag_opener(Kind::OpenForIn),
            Enclosure::CasePatterns => self.retag_opener(Kind::OpenCases),
            _ => {}
        }
        Ok(())
    }

    /// If `token`, which was just emitted, is a closing bracket or quote, pops the innermost level.
    pub(super) fn close_if_closer(&mut self, token: Token) -> Result<(), SyntaxError> {
        match token.kind {
            Kind::CloseQuote(_) => {}
            kind if kind.closes_bracket() => self.match_opener(token)?,
            _ => return Ok(()),
        }
        self.ended = match self.level.enclosure {
            Enclosure::Group if self.has_closed_a_type() => {
                self.retag_opener(Kind::OpenCast);
                Ended::Nothing
            }
            Enclosure::Call => Ended::Call,
            Enclosure::Header | Enclosure::ForHeader => Ended::Header,
            Enclosure::SwitchSubject => Ended::SwitchHeader,
            _ => Ended::Operand,
        };
        self.leave_level();
        Ok(())
    }

    fn match_opener(&self, closer: Token) -> Result<(), SyntaxError> {
        let (expected, found) = (self.level.enclosure.closer(), closer.text(self.text));
        match self.opener_span() {
            Some(_) if self.opener().and_then(|it| it.kind.closer()) == Some(closer.kind) => Ok(()),
            Some(opener) => {
                let found = found.into();
                Err(Problem::WrongCloser { expected, found }.at(closer.span).opened_at(opener))
            }
            None => Err(Problem::NothingToClose(found.into()).at(closer.span)),
        }
    }

    pub(super) fn end_line(&mut self, line_end: Span) -> Result<(), SyntaxError> {
        let error = self.level.is_one_line.then(|| self.leave_one_line_string(line_end.start()));
        self.is_on_new_line |= self.level.newlines_matter;
        error.map_or(Ok(()), Err)
    }

    /// Called at the end of the text. Returns an error if a bracket or string is still open.
    pub(super) fn unclosed(&mut self) -> Option<SyntaxError> {
        let opener = self.opener_span()?;
        Some(match self.level.enclosure {
            _ if self.level.is_one_line => self.leave_one_line_string(self.text.len()),
            Enclosure::String(quote) => Problem::UnclosedString(quote).at(opener),
            enclosure => {
                let expected = enclosure.closer();
                Problem::UnclosedBracket { expected }.at(self.end_of_last()).opened_at(opener)
            }
        })
    }

    /// Handles a newline in a single-line string: pops that string and every level nested in it,
    /// and returns the error.
    fn leave_one_line_string(&mut self, line_end: usize) -> SyntaxError {
        let mut opener = Span::default();
        while self.level.is_one_line {
            opener = self.opener_span().unwrap_or_default();
            self.leave_level();
        }
        Problem::LineEndsInString.at(Span::new(line_end, line_end)).opened_at(opener)
    }

    fn leave_level(&mut self) {
        self.level = self.outer_levels.pop().unwrap_or_else(Level::script);
    }

    fn opener(&self) -> Option<Token> {
        Some(self.tokens[self.level.opener()?])
    }

    fn opener_span(&self) -> Option<Span> {
        Some(self.opener()?.span)
    }
}
