//! Source text, spans within it, and the conversion of byte offsets to lines and columns.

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
    /// The largest byte offset that a span can hold, which limits the length of a script.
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

    /// The smallest span that covers both `self` and `other`.
    pub fn to(self, other: Self) -> Self {
        Self { start: self.start.min(other.start), end: self.end.max(other.end) }
    }
}

/// The text of a script, and its name (usually a file path) for diagnostics.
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

    /// The index of line starts. It is built lazily, because most runs never need a line number.
    fn lines(&self) -> &LineIndex {
        self.lines.get_or_init(|| LineIndex::new(&replace_lone_crs(&self.text)))
    }

    /// The 0-based line and column of a byte offset, with the column in code units of `encoding`.
    fn line_and_column(&self, offset: usize, encoding: WideEncoding) -> WideLineCol {
        let offset = TextSize::new(self.text.floor_char_boundary(offset) as u32);
        let narrow = self.lines().line_col(offset);
        let as_bytes = WideLineCol { line: narrow.line, col: narrow.col };
        self.lines().to_wide(encoding, narrow).unwrap_or(as_bytes)
    }

    /// Converts a byte offset to a position in the Language Server Protocol: a 0-based line and a
    /// 0-based UTF-16 column.
    pub fn editor_position(&self, offset: usize) -> (u32, u32) {
        let WideLineCol { line, col } = self.line_and_column(offset, WideEncoding::Utf16);
        (line, col)
    }

    /// Converts a 0-based line and UTF-16 column from an editor to a byte offset. A position out of
    /// range is clamped to the end of its line, or of the text.
    pub fn editor_offset(&self, line: u32, column: u32) -> usize {
        let range = self.line_range(line);
        let wide = WideLineCol { line, col: column.min(range.len() as u32) };
        let bytes = self.lines().to_utf8(WideEncoding::Utf16, wide).map_or(0, |it| it.col as usize);
        self.text.floor_char_boundary(range.end.min(range.start + bytes))
    }

    /// The byte range of a 0-based line, excluding its newline.
    fn line_range(&self, line: u32) -> Range<usize> {
        let end = self.text.len();
        let range = self.lines().line(line).map_or(end..end, Range::from);
        range.start..range.start + self.text[range].trim_end_matches(['\n', '\r']).len()
    }
}

/// Replaces each lone `\r` (an old Mac newline) with `\n`, for libraries that do not recognise it.
/// Byte offsets are unchanged.
pub fn replace_lone_crs(text: &str) -> String {
    let parts: Vec<String> = text.split("\r\n").map(|part| part.replace('\r', "\n")).collect();
    parts.join("\r\n")
}

/// A span together with the source that it refers to.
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

    /// The 1-based line on which the span starts.
    pub fn line(&self) -> usize {
        1 + self.start().line as usize
    }

    /// The 1-based column, in characters, at which the span starts.
    pub fn column(&self) -> usize {
        1 + self.start().col as usize
    }

    /// The byte range of the line on which the span starts, excluding its newline.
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
