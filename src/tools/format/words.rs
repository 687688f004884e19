//! Splits a script into "words": the atomic tokens that the formatter copies unchanged, annotated
//! with the source's line breaks.

use crate::language::source::Span;
use crate::language::syntax::Parsed;
use crate::language::syntax::token::{Kind, Token};

/// An atomic token for the formatter. A whole string or regex, including its interpolations, is one
/// word.
#[derive(Clone, Copy)]
pub struct Word {
    pub kind: Kind,
    pub span: Span,
    /// Whether the source has a newline between the previous word and this one.
    pub starts_line: bool,
    /// For an opening bracket: whether its closing bracket is on a later line.
    pub spans_lines: bool,
    /// For an opening bracket: whether any of its comma-separated items, or its closing bracket,
    /// starts a line.
    pub has_rows: bool,
}

pub struct Words<'t> {
    pub text: &'t str,
    pub words: Vec<Word>,
    /// The comments between words. A comment inside `"${…}"` is part of that string's word instead.
    pub comments: Vec<Span>,
}

impl<'t> Words<'t> {
    pub fn new(text: &'t str, parsed: &Parsed) -> Self {
        let mut this = Self { text, words: Vec::new(), comments: Vec::new() };
        let mut comments = parsed.comments.iter().copied().peekable();
        let mut end = 0;
        for Token { kind, span } in with_whole_strings(&parsed.tokens) {
            let mut starts_line = false;
            while let Some(comment) = comments.next_if(|it| it.start() < span.start()) {
                starts_line |= this.is_multiline(Span::new(end, comment.start()));
                this.comments.push(comment);
                end = comment.end();
            }
            starts_line |= this.is_multiline(Span::new(end, span.start()));
            this.words.push(Word { kind, span, starts_line, spans_lines: false, has_rows: false });
            while comments.next_if(|it| it.start() < span.end()).is_some() {}
            end = span.end();
        }
        this.comments.extend(comments);
        this.describe_brackets();
        this
    }

    fn describe_brackets(&mut self) {
        let mut openers: Vec<usize> = Vec::new();
        for index in 0..self.words.len() {
            let word = self.words[index];
            if let Some(&opener) = openers.last() {
                let is_item = index == opener + 1 || self.words[index - 1].kind == Kind::Comma;
                self.words[opener].has_rows |=
                    word.starts_line && (is_item || word.kind.closes_bracket());
            }
            if word.kind.opens_bracket() {
                openers.push(index);
            } else if let Some(opener) = openers.pop_if(|_| word.kind.closes_bracket()) {
                let whole = self.words[opener].span.to(word.span);
                self.words[opener].spans_lines = self.is_multiline(whole);
            }
        }
    }

    pub fn is_multiline(&self, span: Span) -> bool {
        memchr::memchr2(b'\n', b'\r', self.text[span.range()].as_bytes()).is_some()
    }

    /// Whether the source has a newline on either side of the operator or dot that precedes
    /// `operand`.
    pub fn is_broken_before(&self, operand: Span) -> bool {
        let index = self.words.partition_point(|word| word.span.start() < operand.start());
        self.words.iter().skip(index.saturating_sub(1)).take(2).any(|word| word.starts_line)
    }
}

/// Drops synthetic separators, and merges the tokens of each string (or `${…}` in a pattern) into
/// one.
fn with_whole_strings(tokens: &[Token]) -> Vec<Token> {
    let mut joined: Vec<Token> = Vec::new();
    let mut open: Vec<Kind> = Vec::new();
    for &token in tokens.iter().filter(|token| token.kind != Kind::Separator) {
        match joined.last_mut() {
            Some(string) if !open.is_empty() => string.span = string.span.to(token.span),
            _ if token.kind == Kind::OpenDollarBrace => {
                joined.push(Token { kind: Kind::DollarName, ..token });
            }
            _ => joined.push(token),
        }
        match token.kind {
            Kind::OpenQuote(_) | Kind::OpenDollarBrace => open.push(token.kind),
            Kind::CloseQuote(_) | Kind::CloseBrace => drop(open.pop()),
            kind if kind.closer() == Some(Kind::CloseBrace) && !open.is_empty() => open.push(kind),
            _ => {}
        }
    }
    joined
}
