//! Cuts text into tokens.
//!
//! The lexer remembers only its position. What a `/` or a quote means there depends on the tokens
//! before it, so the caller names the [`Mode`] for each token.

use logos::Logos;

use super::error::{Problem, SyntaxError};
use super::naming::{is_name_character, name_length};
use super::token::{Kind, Quote, Token};
use crate::language::source::Span;

const REGEX_FLAGS: &str = "gsimrn";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// An operand is due, so `/` opens a regex.
    Operand,
    /// An operand has just ended, so `/` divides.
    Operator,
    /// After a dot, where `1.2` is two fields.
    Field,
    /// Inside a string, which may itself be inside a string that forbids line ends.
    Text { quote: Quote, is_one_line: bool },
}

/// The contents of a string, cut at everything that might end its text.
#[derive(Logos, Clone, Copy)]
enum Piece {
    #[regex(r#"[^\\$'"/\r\n]+"#)]
    #[regex(r"\\(\r\n|(?s:.))?")]
    Plain,
    #[regex(r#"['"/]"#)]
    Quote,
    #[token("$")]
    Dollar,
    #[regex("[\r\n]")]
    LineEnd,
}

pub struct Lexer<'t> {
    text: &'t str,
    position: usize,
}

type Lexed = Result<Token, SyntaxError>;

/// Whether `text` can name a variable.
pub fn is_identifier(text: &str) -> bool {
    let first = Lexer::new(text).next_token(Mode::Operand);
    matches!(first, Some(Ok(token)) if token.kind == Kind::Name && token.text(text) == text)
}

impl<'t> Lexer<'t> {
    pub fn new(text: &'t str) -> Self {
        Self { text, position: 0 }
    }

    /// The next token. An error also moves the lexer on, so a caller may carry on after one.
    pub fn next_token(&mut self, mode: Mode) -> Option<Lexed> {
        match mode {
            Mode::Text { .. } if self.rest().is_empty() => None,
            Mode::Text { quote, is_one_line } => self.string_token(quote, is_one_line),
            _ if self.position == 0 && self.text.starts_with("#!") => Some(self.line_comment()),
            _ => self.code_token(mode),
        }
    }

    /// Where the next token starts, outside a string.
    pub fn next_start(&self) -> usize {
        self.text.len() - self.rest().trim_start_matches([' ', '\t']).len()
    }

    pub fn skip_to(&mut self, position: usize) {
        self.position = self.position.max(position);
    }

    fn code_token(&mut self, mode: Mode) -> Option<Lexed> {
        let (kind, range) = Kind::lexer(self.rest()).spanned().next()?;
        self.position += range.start;
        let rest = self.rest();
        let name = name_length(rest);
        Some(match kind {
            Err(()) if name == 0 => self.stray_character(rest.chars().next()?),
            Ok(kind) if name <= range.len() => self.complete(kind, &rest[..range.len()], mode),
            _ => self.take(Kind::Name, name),
        })
    }

    /// Finishes the tokens that a regular expression cannot describe.
    fn complete(&mut self, kind: Kind, lexeme: &str, mode: Mode) -> Lexed {
        let after = &self.rest()[lexeme.len()..];
        match (kind, lexeme) {
            (_, "/" | "/=") if mode != Mode::Operator => {
                self.take(Kind::OpenQuote(Quote::Slash), 1)
            }
            (_, "//") => self.line_comment(),
            (_, "/*") => self.block_comment(),
            (Kind::DollarName, _) => match name_length(after) {
                0 => self.stray_character('$'),
                name => self.take(kind, 1 + name),
            },
            (Kind::Bang, _) => match &after[..name_length(after)] {
                "in" => self.take(Kind::NotIn, "!in".len()),
                "instanceof" => self.take(Kind::NotInstanceOf, "!instanceof".len()),
                _ => self.take(kind, 1),
            },
            (Kind::Number, _) if mode == Mode::Field => {
                self.take(kind, lexeme.find('.').unwrap_or(lexeme.len()))
            }
            _ => self.take(kind, lexeme.len()),
        }
    }

    fn line_comment(&mut self) -> Lexed {
        let rest = self.rest();
        self.take(Kind::Comment, rest.find(['\r', '\n']).unwrap_or(rest.len()))
    }

    /// A comment that is never closed runs to the end, and [`flaw`] reports it.
    fn block_comment(&mut self) -> Lexed {
        let rest = self.rest();
        self.take(Kind::Comment, rest[2..].find("*/").map_or(rest.len(), |inside| inside + 4))
    }

    fn string_token(&mut self, quote: Quote, is_one_line: bool) -> Option<Lexed> {
        let rest = self.rest();
        match text_length(rest, quote, is_one_line) {
            0 if rest.starts_with(quote.closer()) => Some(self.close_quote(quote)),
            0 if rest.starts_with('$') && !starts_interpolation(rest) => {
                Some(Err(Problem::LoneDollar.at(self.advance(1))))
            }
            // `$name`, `$1`, `${` and line ends are spelled as in code.
            0 => self.code_token(Mode::Operand),
            length => Some(self.take(Kind::Text(quote), length)),
        }
    }

    fn close_quote(&mut self, quote: Quote) -> Lexed {
        match quote {
            Quote::Substitution => self.take(Kind::Replacement, 1),
            Quote::Slash => {
                let after = &self.rest()[1..];
                let flags = after.len() - after.trim_start_matches(char::is_alphabetic).len();
                self.take(Kind::CloseQuote(quote), 1 + flags)
            }
            _ => self.take(Kind::CloseQuote(quote), quote.closer().len()),
        }
    }

    fn stray_character(&mut self, character: char) -> Lexed {
        Err(Problem::StrayCharacter(character).at(self.advance(character.len_utf8())))
    }

    fn take(&mut self, kind: Kind, length: usize) -> Lexed {
        Ok(Token { kind, span: self.advance(length) })
    }

    fn advance(&mut self, length: usize) -> Span {
        self.position += length;
        Span::new(self.position - length, self.position)
    }

    fn rest(&self) -> &'t str {
        &self.text[self.position..]
    }
}

/// The error in an unclosed comment, or in `/a/x`. Each is still a token, so that it has a colour.
pub fn flaw(token: Token, text: &str) -> Option<SyntaxError> {
    let (lexeme, start) = (token.text(text), token.span.start());
    match token.kind {
        Kind::Comment => {
            let is_unclosed = !lexeme.strip_prefix("/*")?.ends_with("*/");
            is_unclosed.then(|| Problem::UnclosedComment.at(Span::new(start, start + 2)))
        }
        Kind::CloseQuote(Quote::Slash) => {
            let mut flags = lexeme.char_indices().skip(1);
            let (offset, flag) = flags.find(|&(_, flag)| !REGEX_FLAGS.contains(flag))?;
            let span = Span::new(start + offset, start + offset + flag.len_utf8());
            Some(Problem::UnknownRegexFlag(flag).at(span))
        }
        _ => None,
    }
}

/// The length of the plain text at the start of `rest`, which is inside a string.
fn text_length(rest: &str, quote: Quote, is_one_line: bool) -> usize {
    let ends_text = |piece: Piece, from_piece: &str| match (piece, quote) {
        (Piece::Plain, _) | (Piece::Dollar, Quote::Single(_)) => false,
        (Piece::Dollar, Quote::Double(_)) => true,
        (Piece::Dollar, Quote::Slash | Quote::Substitution) => starts_interpolation(from_piece),
        (Piece::Quote, _) => from_piece.starts_with(quote.closer()),
        (Piece::LineEnd, _) => is_one_line,
    };
    Piece::lexer(rest)
        .spanned()
        .find(|(piece, range)| piece.is_ok_and(|piece| ends_text(piece, &rest[range.start..])))
        .map_or(rest.len(), |(_, range)| range.start)
}

fn starts_interpolation(from_dollar: &str) -> bool {
    from_dollar[1..].starts_with(|next| next == '{' || is_name_character(next))
}
