//! One pass over the tokens that settles every ambiguity, so that the grammar has none.
//!
//! Nothing here looks ahead. A token goes out with its most likely tag, and when the token that
//! decides arrives, such as the `->` of a closure, the earlier one is retagged in place.
//! The pass also drives the lexer, since only it knows whether an operand is due.

mod brackets;
mod lookbehind;
mod separators;

use super::error::SyntaxError;
use super::lexer::{self, Lexer, Mode};
use super::patch::Patches;
use super::token::{Kind, Token};
use crate::language::source::Span;
use brackets::{Enclosure, Level};
pub use separators::can_start_statement;

pub struct Tokenized {
    pub tokens: Vec<Token>,
    pub comments: Vec<Span>,
    /// The first error. The tokens go on past it, for highlighting and recovery.
    pub error: Option<SyntaxError>,
}

pub fn tokenize(text: &str, patches: &Patches) -> Tokenized {
    let mut lexer = Lexer::new(text);
    let mut pass = Pass::new(text);
    let mut comments = Vec::new();
    let mut first_error = None;
    let mut patches = patches.in_order().peekable();
    loop {
        while let Some(patch) = patches.next_if(|patch| patch.span.start() <= lexer.next_start()) {
            lexer.skip_to(patch.span.end());
            let outcome = pass.accept(Token { kind: patch.kind, span: patch.span });
            first_error = first_error.or(outcome.err());
        }
        let Some(lexed) = lexer.next_token(pass.mode()) else { break };
        let outcome = lexed.and_then(|token| {
            match token.kind {
                Kind::Comment => comments.push(token.span),
                Kind::LineEnd => pass.end_line(token.span)?,
                _ => pass.accept(token)?,
            }
            lexer::flaw(token, text).map_or(Ok(()), Err)
        });
        first_error = first_error.or(outcome.err());
    }
    let error = first_error.or_else(|| pass.unclosed());
    Tokenized { tokens: pass.tokens, comments, error }
}

/// What the last token was the end of. The next depends on it: `/` divides only after an operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Ended {
    Operand,
    /// An operand that a `{` on the next line continues: `f(1)`, or the header of a function.
    Call,
    /// `print`, `return` and the like, which may or may not have an argument.
    Command,
    /// `if (…)`, `while (…)`, `for (…)` or `else`, so a body is due.
    Header,
    /// `switch` or `switch (…)`, so a `{` opens its cases.
    SwitchHeader,
    /// A `+` or `-` where an operand was due.
    Sign,
    Nothing,
}

impl Ended {
    fn is_operand(self) -> bool {
        matches!(self, Self::Operand | Self::Call)
    }

    fn may_end_statement(self) -> bool {
        self.is_operand() || self == Self::Command
    }
}

struct Pass<'t> {
    text: &'t str,
    tokens: Vec<Token>,
    /// The innermost open bracket or string, or else the script itself.
    level: Level,
    outer_levels: Vec<Level>,
    ended: Ended,
    /// Whether a line end that counts has passed since the last token.
    is_on_new_line: bool,
}

impl<'t> Pass<'t> {
    fn new(text: &'t str) -> Self {
        Self {
            text,
            tokens: Vec::new(),
            level: Level::script(),
            outer_levels: Vec::new(),
            ended: Ended::Nothing,
            is_on_new_line: false,
        }
    }

    fn mode(&self) -> Mode {
        match self.level.enclosure {
            Enclosure::String(quote) => Mode::Text { quote, is_one_line: self.level.is_one_line },
            _ if self.is_after_dot() => Mode::Field,
            _ if self.ended.is_operand() && !self.is_on_new_line => Mode::Operator,
            _ => Mode::Operand,
        }
    }

    fn accept(&mut self, mut token: Token) -> Result<(), SyntaxError> {
        if self.is_after_dot() && token.is_keyword(self.text) {
            token.kind = Kind::Name;
        }
        self.separate_from(token.kind);
        if token.kind == Kind::If && self.ended.may_end_statement() {
            token.kind = Kind::PostfixIf;
        }
        self.revise_earlier_tokens(token.kind);

        let opened = self.enclosure_opened_by(token.kind);
        self.ended = self.ended_by(token.kind);
        self.push(token);
        match opened {
            Some(enclosure) => self.open(enclosure, token),
            None => self.close_if_closer(token),
        }
    }

    fn push(&mut self, token: Token) {
        self.tokens.push(token);
        self.is_on_new_line = false;
        self.level.count(token.kind, self.tokens.len());
    }

    /// Retags the tokens whose meaning the coming one settles, as `->` does for a `{`.
    fn revise_earlier_tokens(&mut self, coming: Kind) {
        match (coming, self.level.enclosure) {
            (Kind::Number, _) if self.ended == Ended::Sign => self.retag_last(Kind::Sign),
            (Kind::Name, Enclosure::Code | Enclosure::ForHeader) => self.mark_declared_class(),
            (Kind::Semicolon, Enclosure::ForHeader) => self.retag_opener(Kind::OpenParen),
            (Kind::Colon, _) => self.mark_key(),
            (Kind::Arrow, Enclosure::Code) if self.is_first_statement_in_braces() => {
                self.retag_opener(Kind::OpenParameters);
            }
            // `{ outer: for …` is a block with a labelled loop after all.
            (Kind::For | Kind::While | Kind::Do, Enclosure::Map) if self.level.items == 2 => {
                self.retag_opener(Kind::OpenBrace);
                self.level.become_a(Enclosure::Code);
            }
            _ => {}
        }
    }

    /// A statement that starts with a class and a name is a declaration: `a.b.C[] x`.
    fn mark_declared_class(&mut self) {
        let start = self.level.statement_start;
        if self.type_start() == Some(start) && self.tokens[start].kind == Kind::Name {
            self.tokens[start].kind = Kind::TypeName;
        }
    }

    /// A colon shows that the `if` of `[if: 1]` is a key, and that `{a: 1}` is a map.
    fn mark_key(&mut self) {
        if self.level.enclosure != Enclosure::ForHeader && self.is_after_lone_keyword() {
            self.retag_last(Kind::Name);
        }
        match self.level.enclosure {
            Enclosure::Code if self.level.items <= 1 && self.is_in_plain_braces() => {
                self.retag_opener(Kind::OpenMap);
                self.level.become_a(Enclosure::Map);
            }
            // Named arguments take no trailing closure.
            Enclosure::Call if self.level.items == 1 => self.level.become_a(Enclosure::Parens),
            _ => {}
        }
    }

    /// What a token is the end of. For a closing bracket, `close_if_closer` has the last word.
    fn ended_by(&self, kind: Kind) -> Ended {
        use Kind::*;
        match kind {
            Name | Underscore | DollarName | Capture | Number | True | False | Null => {
                Ended::Operand
            }
            Type(_) | Def | Error => Ended::Operand,
            Step(_) if self.ended.is_operand() => Ended::Operand,
            // The end of `import a.*`.
            Star if self.is_after_dot() => Ended::Operand,
            Print | Println | Die | Return | Break | Continue => Ended::Command,
            Else => Ended::Header,
            Switch => Ended::SwitchHeader,
            Plus | Minus if !self.ended.is_operand() => Ended::Sign,
            _ => Ended::Nothing,
        }
    }

    fn retag_last(&mut self, kind: Kind) {
        if let Some(last) = self.tokens.last_mut() {
            last.kind = kind;
        }
    }

    fn retag_opener(&mut self, kind: Kind) {
        if let Some(opener) = self.level.opener() {
            self.tokens[opener].kind = kind;
        }
    }
}
