//! Copies words and comments, in their order, into a layout that `pretty` fits to the page.

use std::{fmt, mem};

use pretty::{Arena, Doc, DocAllocator, DocBuilder};

use super::words::{Word, Words};
use crate::language::source::Span;
use crate::language::syntax::is_name_character;
use crate::language::syntax::token::Kind;

pub const WIDTH: usize = 100;
const INDENT: isize = 2;

type Layout<'a> = DocBuilder<'a, Arena<'a>>;

/// What goes between two words. A comment there brings its own spaces and line ends.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Gap {
    None,
    Space,
    LineEnd,
    /// A line end if the author has one here, and otherwise a space.
    AsWritten,
    /// As `AsWritten`, and also a line end if the line is full.
    Fill,
    /// A space if the enclosing group fits on its line, and otherwise a line end.
    SpaceIfFits,
    /// Nothing if the enclosing group fits on its line, and otherwise a line end.
    NoneIfFits,
}

/// What was printed last.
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
    /// The words and comments that are yet to be printed.
    words: &'a [Word],
    comments: &'a [Span],
    last: Last,
    last_word: Option<Word>,
    /// Whether that is a dot after a number. With a digit next, `3. 4` must not become `3.4`.
    is_after_number_and_dot: bool,
    /// Where the last word or comment ends in the original.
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

    pub fn render(mut self, line_end: &str) -> String {
        self.comments();
        if self.last != Last::Nothing {
            self.append(self.arena.hardline());
        }
        let mut page = Page { text: String::new(), line_end };
        // Nothing here can fail. If it did, the check of the result would catch it.
        let _ = self.layout.render_fmt(WIDTH, &mut page);
        page.text
    }

    // Looking around

    pub fn next(&self) -> Option<Word> {
        self.words.first().copied()
    }

    pub fn is_at(&self, kind: Kind) -> bool {
        self.next().is_some_and(|word| word.kind == kind)
    }

    /// Whether nothing is left in the innermost brackets, or in the script.
    pub fn is_at_end(&self) -> bool {
        self.next().is_none_or(|word| word.kind.closes_bracket())
    }

    pub fn is_at_line_start(&self) -> bool {
        self.next().is_some_and(|word| word.starts_line)
    }

    pub fn last_kind(&self) -> Option<Kind> {
        self.last_word.map(|word| word.kind)
    }

    /// The text of the last word and of the next.
    pub fn neighbours(&self) -> (&'a str, &'a str) {
        let text = |word: Option<Word>| word.map_or("", |it| &self.original.text[it.span.range()]);
        (text(self.last_word), text(self.next()))
    }

    /// Whether the author left nothing between what was printed last and the next word.
    pub fn touches_next_word(&self) -> bool {
        self.next().is_some_and(|word| word.span.start() == self.end)
    }

    // Words

    /// Prints the next word.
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

    /// Prints the words up to the end of `last`, which hold no expression: `static int[] f`,
    /// `import a.b.*` or the pattern `[x, Point(y: 0)]`.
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

    /// Passes over any semicolons, and says whether there were some.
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

    /// Prints what goes before the next word. The first call between two words decides.
    pub fn gap(&mut self, gap: Gap) {
        self.comments();
        let next = self.next_start();
        let is_line_ended = self.original.is_multiline(Span::new(self.end, next));
        let gap = match (self.last, gap) {
            (Last::Nothing | Last::Gap, _) => Gap::None,
            (Last::Comment { .. }, _) if is_line_ended => Gap::LineEnd,
            (Last::Comment { starts_line: true }, _) => Gap::Space,
            (Last::Comment { .. }, Gap::None | Gap::NoneIfFits)
                if !matches!(self.neighbours().1, ")" | "]" | "," | ";") =>
            {
                Gap::Space
            }
            (_, Gap::None) if self.is_after_number_and_dot && is_number(self.neighbours().1) => {
                Gap::Space
            }
            (_, Gap::AsWritten | Gap::Fill) if is_line_ended => Gap::LineEnd,
            _ => gap,
        };
        match gap {
            Gap::None => {}
            Gap::Space | Gap::AsWritten => self.append(self.arena.space()),
            Gap::LineEnd => self.line_end((!self.is_at_end()).then_some(next)),
            Gap::Fill => self.append(self.arena.softline()),
            Gap::SpaceIfFits => self.append(self.arena.line()),
            Gap::NoneIfFits => self.append(self.arena.line_()),
        }
        self.last = Last::Gap;
    }

    /// Prints the comments before the next word, each after code or on its own line as it was.
    pub fn comments(&mut self) {
        while let Some(&span) = self.comments.first().filter(|it| it.start() < self.next_start()) {
            self.comments = &self.comments[1..];
            let text = &self.original.text[span.range()];
            let is_first = self.last == Last::Nothing;
            let starts_line = self.original.is_multiline(Span::new(self.end, span.start()));
            let is_in_brackets =
                self.last == Last::Word && matches!(self.neighbours().0, "(" | "[");
            if starts_line && !is_first {
                self.line_end(Some(span.start()));
            } else if !(is_first || is_in_brackets && text.starts_with("/*")) {
                self.append(self.measured(" ", 0));
            }
            self.comment(text);
            self.last = Last::Comment { starts_line: starts_line || is_first };
            self.end = span.end();
        }
    }

    /// A comment takes no room, so that a long one does not break up the code before it.
    fn comment(&mut self, text: &'a str) {
        let mut lines = text.lines().map(str::trim);
        let first = lines.next().unwrap_or_default();
        // A column of stars moves with the code. Any other layout is the author's own.
        if !lines.clone().all(|line| line.starts_with('*')) {
            return self.append(self.measured(text, 0));
        }
        self.append(self.measured(first, 0));
        for line in lines {
            self.append(self.arena.hardline().append(" ").append(self.measured(line, 0)));
        }
    }

    /// Ends the line, and keeps one blank line if the original has any before the offset `next`.
    fn line_end(&mut self, next: Option<usize>) {
        let between = &self.original.text[self.end..next.unwrap_or(self.end)];
        let has_blank = between.matches('\n').count().max(between.matches('\r').count()) > 1;
        let is_first = self.last == Last::Word
            && self.last_kind().is_some_and(|last| last.opens_bracket() || last == Kind::Arrow);
        if has_blank && !is_first {
            // As text, since `pretty` would indent the blank line.
            self.append(self.measured("\n", 0));
        }
        self.append(self.arena.hardline());
    }

    fn next_start(&self) -> usize {
        self.next().map_or(self.original.text.len(), |word| word.span.start())
    }

    // The layout

    /// What `print` prints is on one line if it fits there. See [`Gap::SpaceIfFits`].
    pub fn group(&mut self, print: impl FnOnce(&mut Self)) {
        self.wrap(Layout::group, print);
    }

    /// The lines that `print` starts are one step further in.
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

    /// Text that counts as `width` columns.
    fn measured(&self, text: &'a str, width: usize) -> Layout<'a> {
        let text = self.arena.alloc(Doc::BorrowedText(text));
        DocBuilder(self.arena, Doc::RenderLen(width, text).into())
    }
}

fn is_number(word: &str) -> bool {
    word.starts_with(|first: char| first.is_ascii_digit())
}

/// The output, with the file's own line ends.
struct Page<'a> {
    text: String,
    line_end: &'a str,
}

impl fmt::Write for Page<'_> {
    /// A line end of the layout comes by itself, and one in a string comes with its quotes.
    fn write_str(&mut self, piece: &str) -> fmt::Result {
        self.text.push_str(if piece == "\n" { self.line_end } else { piece });
        Ok(())
    }
}
