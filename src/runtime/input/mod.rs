//! The text that a script reads: files and pipes, one after another.

mod reader;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;
use std::io::Read;

pub use self::reader::{Decoding, Position, Reader, STANDARD_INPUT, mention_file};
use crate::java::text::Str;
use crate::runtime::value::Result;
use crate::runtime::value::limits::check_size;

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
    /// The first is being read.
    readers: VecDeque<Reader>,
    /// The name and last line of the latest one to end, for `lineNumber()` in an `END` block.
    finished: Option<(String, u64)>,
    decoding: Decoding,
}

impl Input {
    /// An input with no lines.
    pub fn new() -> Self {
        Self::default()
    }

    pub(crate) fn with_decoding(decoding: Decoding) -> Self {
        Self { decoding, ..Self::default() }
    }

    /// Adds a source after those so far. It needs no buffer of its own.
    pub fn then(mut self, name: &str, reader: impl Read + 'static) -> Self {
        self.readers.push_back(Reader::new(name, Box::new(reader), &self.decoding));
        self
    }

    /// The input of one other file, which is decoded as this one is.
    pub(crate) fn sibling(&self, name: &str, reader: impl Read + 'static) -> Self {
        Self::with_decoding(self.decoding.clone()).then(name, reader)
    }

    /// `before_waiting` is called before each read that might block.
    pub(crate) fn read_line(
        &mut self,
        mut before_waiting: impl FnMut() -> Result<()>,
    ) -> Result<Option<Str>> {
        while let Some(reader) = self.readers.front_mut() {
            if let Some(line) = reader.read_line(&mut before_waiting)? {
                return Ok(Some(line));
            }
            self.next_file();
        }
        Ok(None)
    }

    /// All that is left, with an LF for each line end and between two files.
    pub(crate) fn read_rest(
        &mut self,
        mut before_waiting: impl FnMut() -> Result<()>,
    ) -> Result<Str> {
        let (mut rest, mut is_line_open) = (String::new(), false);
        while let Some(line) = self.read_line(&mut before_waiting)? {
            check_size::<u8>(rest.len() + line.len())?;
            rest.extend([if is_line_open { "\n" } else { "" }, &line]);
            is_line_open = !self.readers.front().is_some_and(Reader::has_ended_line);
            rest.push_str(if is_line_open { "" } else { "\n" });
        }
        Ok(rest.into())
    }

    fn next_file(&mut self) {
        if let Some(Position { file, line }) = self.readers.front().and_then(Reader::position) {
            self.finished = Some((file.to_owned(), line));
        }
        self.readers.pop_front();
    }

    /// The line last read, until its file has ended.
    pub(crate) fn position(&self) -> Option<(&str, u64)> {
        self.readers.front()?.position().map(|at| (mention_file(at.file), at.line))
    }

    /// The line last read, even if its file has ended.
    pub(crate) fn last_read(&self) -> Option<Position<'_>> {
        let finished = self.finished.as_ref().map(|(file, line)| Position { file, line: *line });
        self.readers.front().and_then(Reader::position).or(finished)
    }
}
