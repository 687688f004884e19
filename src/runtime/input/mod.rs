//! The text that a script reads: files and pipes, one after another.
//!
//! [`Input`] is a queue of sources. Start at `reader.rs`, which buffers one source and splits it
//! into lines, on top of `decoding.rs`. Under `--in-place` a reader also owns the file's new
//! version (`edit.rs`), so that output goes to the file that its record came from.

mod decoding;
mod edit;
mod original_bytes;
mod position;
mod reader;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;
use std::io::Read;

pub use self::decoding::Decoding;
pub use self::edit::Draft;
use self::edit::Edit;
pub use self::position::{Position, STANDARD_INPUT, mention_file};
pub use self::reader::{BeforeWaiting, Reader};
use crate::java::text::Str;
use crate::runtime::value::Result;
use crate::runtime::value::limits::check_size;

/// The text that a script reads with `nextLine()`: any number of named sources, one after another.
///
/// Each is UTF-8, or UTF-16 with a byte order mark. A line ends at LF, CRLF or CR, and where its
/// source ends. Invalid bytes are an error that names the source and the line.
///
/// ```
/// let mut engine = jactl::Engine::new();
/// engine.set_input(jactl::Input::new().then("prices", "3\n4\n".as_bytes()));
/// assert_eq!(engine.eval("stream(nextLine).map{ it as int }.sum()")?, 7.into());
/// # Ok::<(), jactl::Error>(())
/// ```
#[derive(Default)]
pub struct Input {
    /// The sources that remain. The one at the front is being read.
    readers: VecDeque<Reader>,
    /// The name and last line number of the latest source to end, for `lineNumber()` in `END`.
    finished: Option<(String, u64)>,
    finished_count: u64,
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

    /// Adds a source at the end. The reader need not be buffered.
    pub fn then(mut self, name: &str, reader: impl Read + 'static) -> Self {
        self.readers.push_back(Reader::new(name, Box::new(reader), self.decoding));
        self
    }

    pub(crate) fn push(&mut self, reader: Reader) {
        self.readers.push_back(reader);
    }

    /// A separate input for one file, with this input's decoding. `readFile` and `readLines` use it.
    pub(crate) fn sibling(&self, name: &str, reader: impl Read + 'static) -> Self {
        Self::with_decoding(self.decoding).then(name, reader)
    }

    /// The next line of any source. `before_waiting` is called before each read that might block.
    ///
    /// At the end of a file that is edited in place this returns `None`, and only the loop over
    /// records moves on. That keeps a line of one file from being written to another.
    pub(crate) fn read_line(
        &mut self,
        mut before_waiting: impl FnMut() -> Result<()>,
    ) -> Result<Option<Str>> {
        while let Some(reader) = self.readers.front_mut() {
            let line = reader.read_line(&mut before_waiting)?;
            if let Some(line) = line.as_ref().filter(|_| !reader.takes_output()) {
                // `BEGIN` cannot print to an edited file, so the lines that it reads stay there.
                reader.write_back(line, true)?;
            }
            if line.is_some() || reader.is_edited() {
                return Ok(line);
            }
            self.finish_file()?;
        }
        Ok(None)
    }

    /// All the remaining text, with every newline as LF, and an LF between two files.
    pub(crate) fn read_rest(
        &mut self,
        mut before_waiting: impl FnMut() -> Result<()>,
    ) -> Result<Str> {
        let (mut rest, mut is_line_open) = (String::new(), false);
        while let Some(line) = self.read_line(&mut before_waiting)? {
            check_size::<u8>(rest.len() + line.len())?;
            rest.extend([if is_line_open { "\n" } else { "" }, &line]);
            is_line_open = self.readers.front().is_some_and(|it| it.line_end().is_empty());
            rest.push_str(if is_line_open { "" } else { "\n" });
        }
        Ok(rest.into())
    }

    /// The file being read, and how many came before it.
    #[inline]
    pub(crate) fn current(&mut self) -> Option<(u64, &mut Reader)> {
        Some((self.finished_count, self.readers.front_mut()?))
    }

    /// Moves on from a file that has been read to its end. Under `--in-place`, this replaces it.
    pub(crate) fn finish_file(&mut self) -> Result<()> {
        let Some(mut reader) = self.readers.pop_front() else { return Ok(()) };
        if let Some(Position { file, line }) = reader.position() {
            self.finished = Some((file.to_owned(), line));
        }
        self.finished_count += 1;
        reader.take_edit().map_or(Ok(()), Edit::finish)
    }

    /// The file to which the script's output goes, if one is being edited.
    #[inline]
    pub(crate) fn edited_file(&mut self) -> Option<&mut Reader> {
        self.readers.front_mut().filter(|reader| reader.takes_output())
    }

    /// Discards the new versions of the files that were not read to the end, so they stay unchanged.
    pub(crate) fn abandon_edits(&mut self) {
        self.readers.iter_mut().for_each(|reader| drop(reader.take_edit()));
    }

    /// The position of the line last read, or `None` once its file has ended.
    pub(crate) fn position(&self) -> Option<Position<'_>> {
        self.readers.front()?.position()
    }

    /// The name of the file, if the input was one file and it has been read to its end.
    pub(crate) fn only_finished_file(&self) -> Option<&str> {
        let (file, _) = self.finished.as_ref()?;
        (self.finished_count == 1 && self.readers.is_empty()).then_some(file)
    }

    /// The position of the line last read, even if its file has ended.
    pub(crate) fn last_read(&self) -> Option<Position<'_>> {
        let finished = self.finished.as_ref().map(|(file, line)| Position { file, line: *line });
        self.position().or(finished)
    }
}
