//! Script text, and positions in it.

use std::ops::Range;
use std::sync::Arc;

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
}

impl Source {
    pub fn new(name: &str, text: &str) -> Arc<Self> {
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        Arc::new(Self { name: name.to_owned(), text: text.to_owned() })
    }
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
        let before = &self.source.text[..self.span.start()];
        let lone_returns = before.split("\r\n").map(|part| part.matches('\r').count());
        1 + before.matches('\n').count() + lone_returns.sum::<usize>()
    }

    /// The character of its line at which the span starts, counted from 1.
    pub fn column(&self) -> usize {
        1 + self.source.text[self.line_range().start..self.span.start()].chars().count()
    }

    /// The bytes of the line on which the span starts, without its line end.
    pub fn line_range(&self) -> Range<usize> {
        let (before, after) = self.source.text.split_at(self.span.start());
        let start = before.rfind(['\n', '\r']).map_or(0, |index| index + 1);
        start..before.len() + after.find(['\n', '\r']).unwrap_or(after.len())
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
    fn byte_order_mark_is_skipped() {
        assert_eq!(Source::new("test", "\u{feff}1").text, "1");
    }
}
