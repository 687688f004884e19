//! The lexer, which splits text into tokens.
//!
//! Its only state is its position. The meaning of a `/` or a quote depends on the preceding tokens,
//! so the caller (`disambiguate`) passes a [`Mode`] with each request for a token.

use logos::Logos;

use super::error::{Problem, SyntaxError};
use super::naming::{is_name_character, name_length};
use super::token::{Kind, Quote, Token};
use crate::language::source::Span;

const REGEX_FLAGS: &str = "gsimrn";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// An operand is expected, so `/` starts a regex.
    Operand,
    /// An operand has just ended, so `/` is division.
    Operator,
    /// After a dot, where `1.2` is two field names (as in `m.1.2`) and not a number.
    Field,
    /// Inside a string. `is_one_line` is set if this string, or one that it is interpolated into,
    /// may not contain a newline.
    Text { quote: Quote, is_one_line: bool },
}

/// The sub-lexer for the contents of a string. It splits at every character that could end a run of
/// literal text.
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

/// Whether `text` is a valid variable name: a single identifier that is not a keyword.
pub fn is_identifier(text: &str) -> bool {
    let first = Lexer::new(text).next_token(Mode::Operand);
    matches!(first, Some(Ok(token)) if token.kind == Kind::Name && token.text(text) == text)
}

impl<'t> Lexer<'t> {
    pub fn new(text: &'t str) -> Self {
        Self { text, position: 0 }
    }

    /// Returns the next token, or `None` at the end of the text. The lexer also advances past an
    /// error, so the caller can continue after one.
    pub fn next_token(&mut self, mode: Mode) -> Option<Lexed> {
        match mode {
            Mode::Text { .. } if self.rest().is_empty() => None,
            Mode::Text { quote, is_one_line } => self.string_token(quote, is_one_line),
            _ if self.position == 0 && self.text.starts_with("#!") => Some(self.line_comment()),
            _ => self.code_token(mode),
        }
    }

    /// The offset at which the next token starts, skipping spaces and tabs. Valid outside strings.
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

    /// Finishes a token that logos has only partly recognised, because it depends on `mode` or on
    /// the text that follows (a comment's body, a Unicode name).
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

    /// Lexes `/* … */`. An unclosed comment extends to the end of the text, and [`token_error`]
    /// reports it.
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
            // Interpolations (`$name`, `$1`, `${`) and newlines are lexed as they are outside a
            // string.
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

/// Returns the error in a malformed token: an unclosed comment, or an unknown regex flag as in
/// `/a/x`. These are lexed as ordinary tokens so that they are still highlighted.
pub fn token_error(token: Token, text: &str) -> Option<SyntaxError> {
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

/// The length of the literal text at the start of `rest`, up to the string's closing quote, an
/// interpolation or a forbidden newline.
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
