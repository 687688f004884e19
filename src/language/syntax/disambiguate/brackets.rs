//! Keeps track of open brackets and strings, and of what each one is for.

use super::{Ended, Pass};
use crate::language::source::Span;
use crate::language::syntax::error::{Problem, SyntaxError};
use crate::language::syntax::token::{Kind, Quote, Token};

/// How deep brackets and strings may nest.
const MAX_NESTING: usize = 1_000;

/// What a pair of brackets or quotes is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Enclosure {
    /// Parentheses where an operand was due, which may turn out to be a cast.
    Group,
    /// Parentheses after an operand.
    Call,
    /// The parentheses of `if` and `while`.
    Header,
    ForHeader,
    SwitchSubject,
    /// Any other parentheses.
    Parens,
    Square,
    /// The script, a block, a closure, or `${…}`.
    Code,
    Map,
    /// The body of a switch, before a case's `->`.
    CasePatterns,
    /// The body of a switch, after a case's `->`.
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

/// One level of nesting: a bracket or string that is still open, or the script itself.
#[derive(Clone, Copy, Debug)]
pub struct Level {
    pub enclosure: Enclosure,
    /// The index of the first token inside.
    pub start: usize,
    /// The index at which the current statement began, after any modifiers.
    pub statement_start: usize,
    /// How many tokens lie directly inside, where a nested bracket or string is one.
    pub items: usize,
    /// Whether a line end can end a statement here, as it can in `{ … }` but not in `( … )`.
    pub line_ends_count: bool,
    /// Whether this is, or is inside, a string that must end on the line where it began.
    pub is_one_line: bool,
}

impl Level {
    pub fn script() -> Self {
        Self {
            enclosure: Enclosure::Code,
            start: 0,
            statement_start: 0,
            items: 0,
            line_ends_count: true,
            is_one_line: false,
        }
    }

    fn inner(self, enclosure: Enclosure, start: usize) -> Self {
        let mut inner = Self { start, statement_start: start, items: 0, ..self };
        inner.is_one_line |= matches!(enclosure, Enclosure::String(quote) if quote.is_one_line());
        inner.become_a(enclosure);
        inner
    }

    pub fn become_a(&mut self, enclosure: Enclosure) {
        self.enclosure = enclosure;
        self.line_ends_count = match enclosure {
            Enclosure::Code => true,
            // Line ends count between cases only if they count around the switch.
            Enclosure::CasePatterns | Enclosure::CaseResult => self.line_ends_count,
            _ => false,
        };
    }

    /// The index of the opening token, which the script itself lacks.
    pub fn opener(&self) -> Option<usize> {
        self.start.checked_sub(1)
    }

    /// Takes note of a token directly inside, after which the next will have the index `next`.
    pub fn count(&mut self, kind: Kind, next: usize) {
        self.items += 1;
        match (kind, self.enclosure) {
            (Kind::Arrow | Kind::Error, Enclosure::CasePatterns) => {
                self.become_a(Enclosure::CaseResult)
            }
            (Kind::Separator | Kind::Semicolon, Enclosure::CaseResult) => {
                self.become_a(Enclosure::CasePatterns);
            }
            (Kind::Replacement, _) => self.become_a(Enclosure::String(Quote::Slash)),
            (Kind::Separator | Kind::Semicolon | Kind::Arrow, Enclosure::Code)
            | (Kind::Static | Kind::Final | Kind::Const, _) => self.statement_start = next,
            _ => {}
        }
    }
}

impl Pass<'_> {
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
            // It is taken for `for (x in xs)`, until a `;` shows that it has three parts.
            Enclosure::ForHeader => self.retag_opener(Kind::OpenForIn),
            Enclosure::CasePatterns => self.retag_opener(Kind::OpenCases),
            _ => {}
        }
        Ok(())
    }

    /// Leaves the innermost bracket or string, if `token`, the last one, is a closer.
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
        self.is_on_new_line |= self.level.line_ends_count;
        error.map_or(Ok(()), Err)
    }

    /// The error for a text that ends inside a bracket or string.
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

    /// Gives up on a string whose line ended first, and on everything open inside it.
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
