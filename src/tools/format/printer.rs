//! Copies the source's tokens ("words") and comments, in order, into a document for the `pretty`
//! crate, which then chooses the line breaks.

use std::{fmt, mem};

use pretty::{Arena, Doc, DocAllocator, DocBuilder};

use super::words::{Word, Words};
use crate::language::source::Span;
use crate::language::syntax::is_name_character;
use crate::language::syntax::token::Kind;

pub const WIDTH: usize = 100;
const INDENT: isize = 2;

type Layout<'a> = DocBuilder<'a, Arena<'a>>;

/// The whitespace that a layout rule requests between two tokens. A comment between them can
/// override it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Gap {
    None,
    Space,
    Newline,
    /// A newline if the source has one here, and otherwise a space.
    AsWritten,
    /// A newline if the source has one here or the line is full, and otherwise a space.
    Fill,
    /// A space if the enclosing group fits on one line, and otherwise a newline.
    SpaceIfFits,
    /// Nothing if the enclosing group fits on one line, and otherwise a newline.
    NoneIfFits,
}

/// The kind of thing that the printer emitted most recently.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Last {
    Nothing,
    Word,
    Comment { starts_line: bool },
    Gap,
}

pub struct Printer<'a> {
    arena: &'a Arena<'a>,
    layout: Layout<'a>,
    pub original: &'a Words<'a>,
    /// The tokens, and (next field) the comments, that have not been printed yet.
    words: &'a [Word],
    comments: &'a [Span],
    last: Last,
    last_word: Option<Word>,
    /// Whether the last token is a dot that follows a number. A number after it needs a space, or
    /// the field access `3. 4` would become the literal `3.4`.
    is_after_number_and_dot: bool,
    /// The offset in the source at which the last printed token or comment ends.
    end: usize,
}

impl<'a> Printer<'a> {
    pub fn new(arena: &'a Arena<'a>, original: &'a Words<'a>) -> Self {
        Self {
            arena,
            layout: arena.nil(),
            original,
            words: &original.words,
            comments: &original.comments,
            last: Last::Nothing,
            last_word: None,
            is_after_number_and_dot: false,
            end: 0,
        }
    }

    pub fn render(mut self, newline: &str) -> String {
        self.comments();
        if self.last != Last::Nothing {
            self.append(self.arena.hardline());
        }
        let mut output = Output { text: String::new(), newline };
        // Writing to a string cannot fail, and the output is verified against the source anyway.
        let _ = self.layout.render_fmt(WIDTH, &mut output);
        output.text
    }

    // Inspecting the tokens

    pub fn next(&self) -> Option<Word> {
        self.words.first().copied()
    }

    pub fn is_at(&self, kind: Kind) -> bool {
        self.next().is_some_and(|word| word.kind == kind)
    }

    /// Whether the next token is a closing bracket, or there are no tokens left.
    pub fn is_at_end(&self) -> bool {
        self.next().is_none_or(|word| word.kind.closes_bracket())
    }

    pub fn is_at_line_start(&self) -> bool {
        self.next().is_some_and(|word| word.starts_line)
    }

    pub fn last_kind(&self) -> Option<Kind> {
        self.last_word.map(|word| word.kind)
    }

    /// The source text of the last printed token and of the next token.
    pub fn neighbours(&self) -> (&'a str, &'a str) {
        let text = |word: Option<Word>| word.map_or("", |it| &self.original.text[it.span.range()]);
        (text(self.last_word), text(self.next()))
    }

    /// Whether the next token directly follows the last printed one in the source, with no
    /// whitespace.
    pub fn touches_next_word(&self) -> bool {
        self.next().is_some_and(|word| word.span.start() == self.end)
    }

    // Printing tokens

    /// Prints the next token from the source.
    pub fn word(&mut self) {
        self.gap(Gap::None);
        let Some(&word) = self.words.split_off_first() else { return };
        let text = &self.original.text[word.span.range()];
        match text.split_once(['\n', '\r']) {
            Some((first_line, _)) => self.append(self.measured(text, first_line.chars().count())),
            None => self.append(self.arena.text(text)),
        }
        self.is_after_number_and_dot = text == "." && is_number(self.neighbours().0);
        (self.last, self.last_word, self.end) = (Last::Word, Some(word), word.span.end());
    }

    /// Prints all tokens up to the end of `last`, with simple default spacing. It is for stretches
    /// that contain no expression, such as `static int[] f`, `import a.b.*` or the pattern
    /// `[x, Point(y: 0)]`.
    pub fn words_through(&mut self, last: Span) {
        while self.next().is_some_and(|word| word.span.start() < last.end()) {
            let (before, after) = self.neighbours();
            let ends_like_name = before.ends_with(|it| is_name_character(it) || it == ']');
            self.gap(match before {
                "," => Gap::AsWritten,
                ":" if !self.is_at_end() => Gap::Space,
                _ if ends_like_name && after.starts_with(is_name_character) => Gap::Space,
                _ => Gap::None,
            });
            self.word();
        }
    }

    /// Drops any semicolons that come next, and returns whether there were any.
    pub fn skip_semicolons(&mut self) -> bool {
        let count = self.words.iter().take_while(|word| word.kind == Kind::Semicolon).count();
        self.words = &self.words[count..];
        count > 0
    }

    pub fn semicolon(&mut self) {
        self.append(self.arena.text(";"));
    }

    pub fn semicolon_if_fits(&mut self) {
        self.append(self.arena.nil().flat_alt(";"));
    }

    // Gaps and comments

    /// Prints any comments before the next token, then the whitespace `gap`. Only the first call
    /// between two tokens has an effect.
    pub fn gap(&mut self, gap: Gap) {
        self.comments();
        let next = self.next_start();
        let is_line_ended = self.original.is_multiline(Span::new(self.end, next));
        let gap = match (self.last, gap) {
            (Last::Nothing | Last::Gap, _) => Gap::None,
            (Last::Comment { .. }, _) if is_line_ended => Gap::Newline,
            (Last::Comment { starts_line: true }, _) => Gap::Space,
            (Last::Comment { .. }, Gap::None | Gap::NoneIfFits)
                if !matches!(self.neighbours().1, ")" | "]" | "," | ";") =>
            {
                Gap::Space
            }
            (_, Gap::None) if self.is_after_number_and_dot && is_number(self.neighbours().1) => {
                Gap::Space
            }
            (_, Gap::AsWritten | Gap::Fill) if is_line_ended => Gap::Newline,
            _ => gap,
        };
        match gap {
            Gap::None => {}
            Gap::Space | Gap::AsWritten => self.append(self.arena.space()),
            Gap::Newline => self.newline((!self.is_at_end()).then_some(next)),
            Gap::Fill => self.append(self.arena.softline()),
            Gap::SpaceIfFits => self.append(self.arena.line()),
            Gap::NoneIfFits => self.append(self.arena.line_()),
        }
        self.last = Last::Gap;
    }

    /// Prints the comments that precede the next token. Each stays at the end of a line of code or
    /// on its own line, as in the source.
    pub fn comments(&mut self) {
        while let Some(&span) = self.comments.first().filter(|it| it.start() < self.next_start()) {
            self.comments = &self.comments[1..];
            let text = &self.original.text[span.range()];
            let is_first = self.last == Last::Nothing;
            let starts_line = self.original.is_multiline(Span::new(self.end, span.start()));
            let is_in_brackets =
                self.last == Last::Word && matches!(self.neighbours().0, "(" | "[");
            if starts_line && !is_first {
                self.newline(Some(span.start()));
            } else if !(is_first || is_in_brackets && text.starts_with("/*")) {
                self.append(self.measured(" ", 0));
            }
            self.comment(text);
            self.last = Last::Comment { starts_line: starts_line || is_first };
            self.end = span.end();
        }
    }

    /// Prints a comment with zero width, so that a long trailing comment does not make the code
    /// before it wrap.
    fn comment(&mut self, text: &'a str) {
        let mut lines = text.lines().map(str::trim);
        let first = lines.next().unwrap_or_default();
        // Reindent a block comment only if its continuation lines all start with `*`. Copy any
        // other as is.
        if !lines.clone().all(|line| line.starts_with('*')) {
            return self.append(self.measured(text, 0));
        }
        self.append(self.measured(first, 0));
        for line in lines {
            self.append(self.arena.hardline().append(" ").append(self.measured(line, 0)));
        }
    }

    /// Emits a newline, plus one blank line if the source has any between the last token and offset
    /// `next`.
    fn newline(&mut self, next: Option<usize>) {
        let between = &self.original.text[self.end..next.unwrap_or(self.end)];
        let has_blank = between.matches('\n').count().max(between.matches('\r').count()) > 1;
        let is_first = self.last == Last::Word
            && self.last_kind().is_some_and(|last| last.opens_bracket() || last == Kind::Arrow);
        if has_blank && !is_first {
            // Emit the blank line as raw text, because `pretty` would add trailing indentation to
            // it.
            self.append(self.measured("\n", 0));
        }
        self.append(self.arena.hardline());
    }

    fn next_start(&self) -> usize {
        self.next().map_or(self.original.text.len(), |word| word.span.start())
    }

    // Building the document

    /// Groups the output of `print`, so that its optional breaks, such as [`Gap::SpaceIfFits`], are
    /// taken only if the group does not fit on one line.
    pub fn group(&mut self, print: impl FnOnce(&mut Self)) {
        self.wrap(Layout::group, print);
    }

    /// Indents by one level any lines that `print` starts.
    pub fn indent(&mut self, print: impl FnOnce(&mut Self)) {
        self.indent_if(true, print);
    }

    pub fn indent_if(&mut self, condition: bool, print: impl FnOnce(&mut Self)) {
        self.wrap(|inner| inner.nest(if condition { INDENT } else { 0 }), print);
    }

    fn wrap(&mut self, wrap: impl FnOnce(Layout<'a>) -> Layout<'a>, print: impl FnOnce(&mut Self)) {
        let outer = mem::replace(&mut self.layout, self.arena.nil());
        print(self);
        let inner = mem::replace(&mut self.layout, outer);
        self.append(wrap(inner));
    }

    fn append(&mut self, more: Layout<'a>) {
        self.layout = mem::replace(&mut self.layout, self.arena.nil()).append(more);
    }

    /// A piece of text that counts as `width` columns when fitting lines, whatever its real length.
    fn measured(&self, text: &'a str, width: usize) -> Layout<'a> {
        let text = self.arena.alloc(Doc::BorrowedText(text));
        DocBuilder(self.arena, Doc::RenderLen(width, text).into())
    }
}

fn is_number(word: &str) -> bool {
    word.starts_with(|first: char| first.is_ascii_digit())
}

/// The output buffer, which translates newlines to the file's own style (LF, CRLF or CR).
struct Output<'a> {
    text: String,
    newline: &'a str,
}

impl fmt::Write for Output<'_> {
    /// `pretty` writes each newline of the layout as a separate piece, so only those are
    /// translated. A newline inside a string literal is part of a larger piece, and is left alone.
    fn write_str(&mut self, piece: &str) -> fmt::Result {
        self.text.push_str(if piece == "\n" { self.newline } else { piece });
        Ok(())
    }
}
