//! Script text, and positions in it.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use line_index::{LineIndex, TextSize, WideEncoding, WideLineCol};

/// A range of bytes in one [`Source`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    start: u32,
    end: u32,
}

impl Span {
    /// The longest source that spans can address.
    pub const MAX_OFFSET: usize = u32::MAX as usize;

    pub fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32 }
    }

    pub fn start(self) -> usize {
        self.start as usize
    }

    pub fn end(self) -> usize {
        self.end as usize
    }

    pub fn range(self) -> Range<usize> {
        self.start()..self.end()
    }

    /// The smallest span that covers both.
    pub fn to(self, other: Self) -> Self {
        Self { start: self.start.min(other.start), end: self.end.max(other.end) }
    }
}

/// The text of a script, and the name that messages call it by.
#[derive(Debug)]
pub struct Source {
    pub name: String,
    pub text: String,
    lines: OnceLock<LineIndex>,
}

impl Source {
    pub fn new(name: &str, text: &str) -> Arc<Self> {
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        Arc::new(Self { name: name.to_owned(), text: text.to_owned(), lines: OnceLock::new() })
    }

    /// Where the lines start. It is built on first use, since most runs never ask for a line.
    fn lines(&self) -> &LineIndex {
        self.lines.get_or_init(|| LineIndex::new(&without_lone_returns(&self.text)))
    }

    /// The line and column of a byte, both counted from 0, with columns in units of `encoding`.
    fn line_and_column(&self, offset: usize, encoding: WideEncoding) -> WideLineCol {
        let offset = TextSize::new(self.text.floor_char_boundary(offset) as u32);
        let narrow = self.lines().line_col(offset);
        let as_bytes = WideLineCol { line: narrow.line, col: narrow.col };
        self.lines().to_wide(encoding, narrow).unwrap_or(as_bytes)
    }

    /// A byte's line and UTF-16 column, both counted from 0, as an editor names it.
    pub fn editor_position(&self, offset: usize) -> (u32, u32) {
        let WideLineCol { line, col } = self.line_and_column(offset, WideEncoding::Utf16);
        (line, col)
    }

    /// The byte that an editor means. A position beyond its line or the text is at the end of it.
    pub fn editor_offset(&self, line: u32, column: u32) -> usize {
        let range = self.line_range(line);
        let wide = WideLineCol { line, col: column.min(range.len() as u32) };
        let bytes = self.lines().to_utf8(WideEncoding::Utf16, wide).map_or(0, |it| it.col as usize);
        self.text.floor_char_boundary(range.end.min(range.start + bytes))
    }

    /// The bytes of a line, counted from 0, without its line end.
    fn line_range(&self, line: u32) -> Range<usize> {
        let end = self.text.len();
        let range = self.lines().line(line).map_or(end..end, Range::from);
        range.start..range.start + self.text[range].trim_end_matches(['\n', '\r']).len()
    }
}

/// The text with every byte in its place, and `\n` for each `\r` that ends a line by itself.
pub fn without_lone_returns(text: &str) -> String {
    let parts: Vec<String> = text.split("\r\n").map(|part| part.replace('\r', "\n")).collect();
    parts.join("\r\n")
}

/// A span together with its source.
#[derive(Clone, Debug)]
pub struct Location {
    pub source: Arc<Source>,
    pub span: Span,
}

impl PartialEq for Location {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.source, &other.source) && self.span == other.span
    }
}

impl Location {
    pub fn new(source: &Arc<Source>, span: Span) -> Self {
        Self { source: Arc::clone(source), span }
    }

    /// The line on which the span starts, counted from 1.
    pub fn line(&self) -> usize {
        1 + self.start().line as usize
    }

    /// The character of its line at which the span starts, counted from 1.
    pub fn column(&self) -> usize {
        1 + self.start().col as usize
    }

    /// The bytes of the line on which the span starts, without its line end.
    pub fn line_range(&self) -> Range<usize> {
        self.source.line_range(self.start().line)
    }

    fn start(&self) -> WideLineCol {
        self.source.line_and_column(self.span.start(), WideEncoding::Utf32)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_of_line_end_counts_once() {
        let source = Source::new("test", "a\nb\r\nc\rdé!");
        let location = Location::new(&source, Span::new(10, 11));
        assert_eq!((location.line(), location.column()), (4, 3));
        assert_eq!(&source.text[location.line_range()], "dé!");
    }

    #[test]
    fn an_editor_counts_utf16_units_and_a_message_counts_characters() {
        let source = Source::new("test", "a\r\n😀é!\r\n");
        assert_eq!(source.editor_position(9), (1, 3));
        assert_eq!(source.editor_offset(1, 3), 9);
        assert_eq!(Location::new(&source, Span::new(9, 10)).column(), 3);
    }

    #[test]
    fn a_position_out_of_range_moves_to_the_nearest_character() {
        let source = Source::new("test", "a\r\n😀\r\n");
        let offsets = [(0, u32::MAX), (1, 1), (2, 5), (u32::MAX, 0)];
        assert_eq!(offsets.map(|(line, column)| source.editor_offset(line, column)), [1, 3, 9, 9]);
    }

    #[test]
    fn byte_order_mark_is_skipped() {
        assert_eq!(Source::new("test", "\u{feff}1").text, "1");
    }
}
