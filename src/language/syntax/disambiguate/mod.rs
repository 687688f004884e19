//! A single pass between the lexer and the grammar that resolves Jactl's ambiguities, so that the
//! grammar can be LR(1).
//!
//! The pass uses no lookahead. It emits each token with its most likely kind, and retags it in
//! place when a later token decides the matter, as `->` shows that a `{` opened a closure. It also
//! drives the lexer, because only this pass knows whether an operand is expected next.
//!
//! Start at [`Disambiguator::accept`]. `brackets.rs` tracks nesting, `separators.rs` decides where
//! statements end, and `lookbehind.rs` inspects the tokens already emitted.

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
    /// The first error, if any. Tokenizing continues past it, for highlighting and error recovery.
    pub error: Option<SyntaxError>,
}

pub fn tokenize(text: &str, patches: &Patches) -> Tokenized {
    let mut lexer = Lexer::new(text);
    let mut pass = Disambiguator::new(text);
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
            lexer::token_error(token, text).map_or(Ok(()), Err)
        });
        first_error = first_error.or(outcome.err());
    }
    let error = first_error.or_else(|| pass.unclosed());
    Tokenized { tokens: pass.tokens, comments, error }
}

/// The construct that the previous token completed, which decides how the next token is read. For
/// example, `/` is division only after an operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Ended {
    Operand,
    /// A call such as `f(1)`, or a function's header. Unlike other operands, it is continued by a
    /// `{` on the next line.
    Call,
    /// `print`, `return` or a similar keyword, whose argument is optional.
    Command,
    /// `if (…)`, `while (…)`, `for (…)` or `else`, after which a body is expected.
    Header,
    /// `switch` or `switch (…)`, after which a `{` opens the list of cases.
    SwitchHeader,
    /// A `+` or `-` in prefix position, which may be the sign of a number.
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

/// The state of the pass: the tokens emitted so far, and the context for reading the next.
struct Disambiguator<'t> {
    text: &'t str,
    tokens: Vec<Token>,
    /// The innermost open bracket or string, or the top level if there is none.
    level: Level,
    outer_levels: Vec<Level>,
    ended: Ended,
    /// Whether there has been a significant newline (one that can end a statement) since the last
    /// token.
    is_on_new_line: bool,
}

impl<'t> Disambiguator<'t> {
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

    /// Processes one token from the lexer: inserts any separator before it, retags it and earlier
    /// tokens as needed, emits it, and updates the bracket nesting.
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

    /// Retags earlier tokens whose meaning is decided by the `coming` token, as `->` decides a `{`.
    fn revise_earlier_tokens(&mut self, coming: Kind) {
        match (coming, self.level.enclosure) {
            (Kind::Number, _) if self.ended == Ended::Sign => self.retag_last(Kind::Sign),
            (Kind::Name, Enclosure::Code | Enclosure::ForHeader) => self.mark_declared_class(),
            (Kind::Semicolon, Enclosure::ForHeader) => self.retag_opener(Kind::OpenParen),
            (Kind::Colon, _) => self.mark_key(),
            (Kind::Arrow, Enclosure::Code) if self.is_first_statement_in_braces() => {
                self.retag_opener(Kind::OpenParameters);
            }
            // `{ outer:` looked like a map, but a following loop shows that it is a block with a
            // label.
            (Kind::For | Kind::While | Kind::Do, Enclosure::Map) if self.level.items == 2 => {
                self.retag_opener(Kind::OpenBrace);
                self.level.set_enclosure(Enclosure::Code);
            }
            _ => {}
        }
    }

    /// Called when a name is coming. If the statement so far is a class type, as in `a.b.C[] x`, it
    /// is a declaration, so its first token is retagged as `TypeName`.
    fn mark_declared_class(&mut self) {
        let start = self.level.statement_start;
        if self.type_start() == Some(start) && self.tokens[start].kind == Kind::Name {
            self.tokens[start].kind = Kind::TypeName;
        }
    }

    /// Called when a colon is coming. Retags a keyword used as a key (`[if: 1]`) as a name, and the
    /// `{` of `{a: 1}` as the start of a map.
    fn mark_key(&mut self) {
        if self.level.enclosure != Enclosure::ForHeader && self.is_after_lone_keyword() {
            self.retag_last(Kind::Name);
        }
        match self.level.enclosure {
            Enclosure::Code if self.level.items <= 1 && self.is_in_plain_braces() => {
                self.retag_opener(Kind::OpenMap);
                self.level.set_enclosure(Enclosure::Map);
            }
            // A call with named arguments does not take a trailing closure, so stop treating it as
            // one.
            Enclosure::Call if self.level.items == 1 => self.level.set_enclosure(Enclosure::Parens),
            _ => {}
        }
    }

    /// The construct that a token of this kind completes. For a closing bracket, `close_if_closer`
    /// overrides the result.
    fn ended_by(&self, kind: Kind) -> Ended {
        use Kind::*;
        match kind {
            Name | Underscore | DollarName | Capture | Number | True | False | Null => {
                Ended::Operand
            }
            Type(_) | Def | Error => Ended::Operand,
            Step(_) if self.ended.is_operand() => Ended::Operand,
            // The `*` of `import a.*` ends the statement as an operand would.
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
