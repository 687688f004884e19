//! The lines that `nextLine()` reads.

use std::collections::VecDeque;
use std::io::Read;

use crate::diagnostic::plain_words;
use crate::text::{Decoder, Str, surrogate};
use crate::value::limits::check_size;
use crate::value::{Error, Fault, Result};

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
    buffer: Vec<u8>,
    /// Where in the buffer the next line starts.
    start: usize,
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
            buffer: Vec::new(),
            start: 0,
            follows_return: false,
            lines_read: 0,
        });
        self
    }

    /// `before_waiting` is called before each read that might block.
    pub(super) fn read_line(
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
        let mut searched = 0;
        loop {
            if self.follows_return && self.start < self.buffer.len() {
                self.start += usize::from(self.buffer[self.start] == b'\n');
                self.follows_return = false;
            }
            let unread = &self.buffer[self.start..];
            if let Some(end) = memchr::memchr2(b'\n', b'\r', &unread[searched..]) {
                self.follows_return = unread[searched + end] == b'\r';
                return Ok(Some(self.take_line(searched + end, 1)));
            }
            searched = unread.len();
            if self.decoder.is_none() {
                return Ok((searched > 0).then(|| self.take_line(searched, 0)));
            }
            before_waiting()?;
            self.refill()?;
        }
    }

    fn take_line(&mut self, length: usize, end_length: usize) -> Str {
        let bytes = &self.buffer[self.start..][..length];
        self.start += length + end_length;
        self.lines_read += 1;
        match str::from_utf8(bytes) {
            Ok(text) if text.is_ascii() => text.into(),
            _ => (*surrogate::import(&String::from_utf8_lossy(bytes))).into(),
        }
    }

    fn refill(&mut self) -> Result<()> {
        self.buffer.drain(..std::mem::take(&mut self.start));
        check_size::<u8>(self.buffer.len())?;
        match self.decoder.as_mut().map(|decoder| decoder.read_into(&mut self.buffer)) {
            Some(Ok(true)) => {}
            Some(Err(error)) => {
                return Err(Error::of(
                    Fault::Io,
                    format!("cannot read {}: {}", self.name, plain_words(&error)),
                ));
            }
            _ => self.decoder = None,
        }
        Ok(())
    }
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
    fn a_line_ends_with_its_source() {
        let input = Input::new().then("one", "a".as_bytes()).then("two", "b".as_bytes());
        assert_eq!(lines(input), ["a", "b"]);
    }
}
