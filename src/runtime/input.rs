//! The lines that `nextLine()` reads.

use std::collections::VecDeque;
use std::io::Read;

use memchr::{memchr2, memrchr2};

use crate::java::text::{Decoder, Str, surrogate};
use crate::language::diagnostic::plain_words;
use crate::runtime::value::limits::check_size;
use crate::runtime::value::{Error, Fault, Result};

/// The text that a script reads with `nextLine()`: any number of named sources, one after another.
///
/// Each is UTF-8, or UTF-16 with a byte-order mark. A line ends at LF, CRLF or CR, and where its
/// source ends.
///
/// ```
/// let mut engine = jactl::Engine::new();
/// engine.set_input(jactl::Input::new().then("prices", "3\n4\n".as_bytes()));
/// assert_eq!(engine.eval("stream(nextLine).map{ it as int }.sum()")?, 7.into());
/// # Ok::<(), jactl::Error>(())
/// ```
#[derive(Default)]
pub struct Input {
    sources: VecDeque<Source>,
}

struct Source {
    name: String,
    /// `None` once it has given its last byte.
    decoder: Option<Decoder<Box<dyn Read>>>,
    /// Whole lines, made into text in one go, which costs far less than each by itself.
    lines: Str,
    /// Where in those the next one starts.
    start: usize,
    /// The bytes that have been read after them.
    rest: Vec<u8>,
    /// The last line ended in CR, and an LF that follows belongs to it.
    follows_return: bool,
    lines_read: u64,
}

impl Input {
    /// An input with no lines.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a source after those so far. It needs no buffer of its own.
    pub fn then(mut self, name: &str, reader: impl Read + 'static) -> Self {
        self.sources.push_back(Source {
            name: name.to_owned(),
            decoder: Some(Decoder::new(Box::new(reader))),
            lines: "".into(),
            start: 0,
            rest: Vec::new(),
            follows_return: false,
            lines_read: 0,
        });
        self
    }

    /// `before_waiting` is called before each read that might block.
    pub(crate) fn read_line(
        &mut self,
        mut before_waiting: impl FnMut() -> Result<()>,
    ) -> Result<Option<Str>> {
        while let Some(source) = self.sources.front_mut() {
            if let Some(line) = source.read_line(&mut before_waiting)? {
                return Ok(Some(line));
            }
            self.sources.pop_front();
        }
        Ok(None)
    }

    /// The name of the source and the number of the line last read, while there is one.
    pub(crate) fn position(&self) -> Option<(&str, u64)> {
        let source = self.sources.front().filter(|source| source.lines_read > 0)?;
        Some((&source.name, source.lines_read))
    }
}

impl Source {
    fn read_line(
        &mut self,
        before_waiting: &mut impl FnMut() -> Result<()>,
    ) -> Result<Option<Str>> {
        loop {
            if let Some(line) = self.take_line() {
                return Ok(Some(line));
            }
            if self.decoder.is_none() {
                return Ok(None);
            }
            before_waiting()?;
            self.refill()?;
        }
    }

    #[inline]
    fn take_line(&mut self) -> Option<Str> {
        let bytes = self.lines.as_bytes();
        if self.follows_return {
            self.start += usize::from(*bytes.get(self.start)? == b'\n');
            self.follows_return = false;
        }
        let unread = bytes.get(self.start..).filter(|unread| !unread.is_empty())?;
        let length = memchr2(b'\n', b'\r', unread).unwrap_or(unread.len());
        let line = self.lines.slice(self.start..self.start + length);
        self.follows_return = unread.get(length) == Some(&b'\r');
        self.start += length + 1;
        self.lines_read += 1;
        Some(line)
    }

    /// Reads once, and puts the lines which that completes in the place of those used up.
    #[inline(never)]
    fn refill(&mut self) -> Result<()> {
        let Some(decoder) = &mut self.decoder else { return Ok(()) };
        let old = self.rest.len();
        check_size::<u8>(old)?;
        let has_more = decoder.read_into(&mut self.rest).map_err(|error| {
            Error::of(Fault::Io, format!("cannot read {}: {}", self.name, plain_words(&error)))
        })?;
        let end = if has_more {
            memrchr2(b'\n', b'\r', &self.rest[old..]).map_or(0, |last| old + last + 1)
        } else {
            self.decoder = None;
            self.rest.len()
        };
        if end > 0 {
            (self.lines, self.start) = (to_text(&self.rest[..end]), 0);
            // A new buffer, since one long line may have made this one huge.
            self.rest = self.rest[end..].to_vec();
        }
        Ok(())
    }
}

fn to_text(bytes: &[u8]) -> Str {
    // The lossy conversion is much the slower, even where nothing is lost.
    let text = str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Into::into);
    (*surrogate::import(&text)).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines(mut input: Input) -> Vec<String> {
        std::iter::from_fn(|| Some(input.read_line(|| Ok(())).unwrap()?.to_string())).collect()
    }

    #[test]
    fn every_kind_of_line_end_ends_one_line() {
        let input = Input::new().then("text", "a\nb\r\n\r\nc\rd".as_bytes());
        assert_eq!(lines(input), ["a", "b", "", "c", "d"]);
    }

    #[test]
    fn a_crlf_that_is_split_between_reads_is_one_line_end() {
        let input = Input::new().then("text", b"a\r".chain(&b"\nb"[..]));
        assert_eq!(lines(input), ["a", "b"]);
    }

    #[test]
    fn a_character_that_is_split_between_reads_stays_whole() {
        let input = Input::new().then("text", b"a\n\xC3".chain(&b"\xA9\n\xC3"[..]));
        assert_eq!(lines(input), ["a", "é", "\u{FFFD}"]);
    }

    #[test]
    fn a_line_may_take_several_reads() {
        let input = Input::new().then("text", b"a\r".chain(&b"b"[..]).chain(&b"c\nd"[..]));
        assert_eq!(lines(input), ["a", "bc", "d"]);
    }

    #[test]
    fn a_line_ends_with_its_source() {
        let input = Input::new().then("one", "a".as_bytes()).then("two", "b".as_bytes());
        assert_eq!(lines(input), ["a", "b"]);
    }
}
