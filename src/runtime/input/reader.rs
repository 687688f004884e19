//! A buffered reader of one file or pipe, which splits the text into lines as it arrives.

use std::io::{ErrorKind, Read};
use std::mem;
use std::ops::Range;

use memchr::{memchr, memchr2};

use super::decoding::{BLOCK_SIZE, Blocks, Decoding};
use super::edit::{Draft, Edit};
use super::position::{Position, Progress, mention_file};
use crate::java::text::{Str, surrogate};
use crate::language::diagnostic::io_error_text;
use crate::runtime::value::limits::{check_size, count_work};
use crate::runtime::value::{Error, Fault, Result};

/// A callback that runs before each read that might block. It flushes the script's output and
/// checks its limits.
pub type BeforeWaiting<'a> = &'a mut dyn FnMut() -> Result<()>;

pub struct Reader {
    name: String,
    /// The source of more text, or `None` once the end has been reached.
    blocks: Option<Blocks>,
    /// Tells whether the next read might wait for another process. If not, the script's output
    /// need not be flushed first.
    pub may_block: fn() -> bool,
    /// The buffer of decoded text. Lines are sliced from it without being validated again.
    text: Str,
    /// Where the unread part of `text` starts.
    start: usize,
    progress: Progress,
    /// The line on which the latest record starts, or 0 before the first.
    line: u64,
    /// The newline that was read most recently: LF, CRLF or CR.
    line_end: &'static str,
    /// Whether the line last read ended at the end of the file, with no newline.
    is_line_open: bool,
    /// Whether the buffer ended in a CR that was consumed. An LF that arrives next completes a CRLF.
    awaits_line_feed: bool,
    /// Whether to read past a CR at the end of the buffer, to tell CR from CRLF. If false, the line
    /// is returned without waiting, as an interactive pipe needs.
    pub needs_exact_line_ends: bool,
    /// Reading stops partway through a line of more bytes than this. A format that refuses such
    /// lines sets the limit, so that it need not buffer them first.
    pub longest_line: usize,
    edit: Option<Edit>,
}

impl Reader {
    pub fn new(name: &str, bytes: Box<dyn Read>, decoding: Decoding) -> Self {
        Self {
            name: name.to_owned(),
            blocks: Some(Blocks::new(bytes, decoding)),
            ..Self::of_text("".into())
        }
    }

    /// A reader of a string in memory, for `fromCsv()` and `fromJson()`.
    pub fn of_text(text: Str) -> Self {
        Self {
            name: String::new(),
            blocks: None,
            may_block: || true,
            text,
            start: 0,
            progress: Progress::default(),
            line: 0,
            line_end: "\n",
            is_line_open: false,
            awaits_line_feed: false,
            needs_exact_line_ends: false,
            longest_line: usize::MAX,
            edit: None,
        }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether the source is a file or a pipe, and not a string in memory.
    pub fn is_file(&self) -> bool {
        !self.name.is_empty()
    }

    /// Where the latest record starts, if there has been one.
    pub fn position(&self) -> Option<Position<'_>> {
        (self.line > 0).then_some(Position { file: &self.name, line: self.line })
    }

    /// The line on which the latest record starts.
    pub fn line(&self) -> u64 {
        self.line
    }

    /// The newline after the line last read. It is empty if the file ended without one.
    pub fn line_end(&self) -> &'static str {
        if self.is_line_open { "" } else { self.line_end }
    }

    /// The most recent newline of the file. Unlike [`line_end`](Self::line_end), it is never empty.
    pub fn usual_line_end(&self) -> &'static str {
        self.line_end
    }

    /// The next line, without its LF, CRLF or CR.
    #[inline]
    pub fn read_line(&mut self, wait: BeforeWaiting) -> Result<Option<Str>> {
        Ok(self.find_line(wait)?.map(|(block, line)| block.slice(line)))
    }

    /// Like `read_line`, but returns the buffer and the line's range in it, to avoid an allocation.
    #[inline]
    pub fn find_line(&mut self, wait: BeforeWaiting) -> Result<Option<(&Str, Range<usize>)>> {
        let previous = mem::replace(&mut self.line, self.progress.lines + 1);
        let line = self.pass_line(wait)?;
        if line.is_none() {
            self.line = previous;
        }
        Ok(line.map(|line| (&self.text, line)))
    }

    /// The next line, as a part of the same record: the position stays at the record's start.
    pub fn continue_record(&mut self, wait: BeforeWaiting) -> Result<Option<Str>> {
        Ok(self.pass_line(wait)?.map(|line| self.text.slice(line)))
    }

    #[inline]
    fn pass_line(&mut self, wait: BeforeWaiting) -> Result<Option<Range<usize>>> {
        let length = self.end_of_line(0, wait)?;
        match self.unread()[length..] {
            [b'\n', ..] => self.line_end = "\n",
            [b'\r', b'\n', ..] => self.line_end = "\r\n",
            [b'\r', ref rest @ ..] => {
                (self.line_end, self.awaits_line_feed) = ("\r", rest.is_empty())
            }
            _ if length == 0 => return Ok(None),
            _ => self.is_line_open = true,
        }
        let line = self.start..self.start + length;
        self.consume(length + self.line_end().len());
        self.progress = Progress { lines: self.progress.lines + 1, characters: 0 };
        Ok(Some(line))
    }

    /// The line that starts at `offset` in the unread text, which stays unread. Moves `offset` to
    /// the line after it.
    pub fn peek_line(&mut self, offset: &mut usize, wait: BeforeWaiting) -> Result<Option<Str>> {
        let line = *offset..self.end_of_line(*offset, wait)?;
        let rest = &self.unread()[line.end..];
        *offset = line.end + if rest.starts_with(b"\r\n") { 2 } else { rest.len().min(1) };
        Ok((*offset > line.start).then(|| self.slice(line)))
    }

    /// Reads until the line that starts at `offset` has arrived, and returns where it ends.
    #[inline]
    fn end_of_line(&mut self, offset: usize, wait: BeforeWaiting) -> Result<usize> {
        let end = self.search(offset, |bytes| memchr2(b'\n', b'\r', bytes), wait)?;
        while self.needs_exact_line_ends && self.unread()[end..] == *b"\r" && self.fill(wait)? {}
        Ok(end)
    }

    /// The text up to the next NUL, which counts as one line, and whether that NUL was there.
    pub fn read_to_nul(&mut self, wait: BeforeWaiting) -> Result<Option<(Str, bool)>> {
        let length = self.search(0, |bytes| memchr(0, bytes), wait)?;
        if self.unread().is_empty() {
            return Ok(None);
        }
        let (text, has_nul) = (self.slice(0..length), length < self.unread().len());
        self.consume(length + usize::from(has_nul));
        self.start_record();
        self.progress.lines += 1;
        Ok(Some((text, has_nul)))
    }

    #[inline]
    fn consume(&mut self, length: usize) {
        if let Some(Edit { original: Some(original), .. }) = &mut self.edit {
            original.consume(&surrogate::export(&self.text[self.start..][..length]));
        }
        self.start += length;
    }

    /// Reads until `find` succeeds on the unread text after the offset `searched`. Returns the
    /// offset of what it found, or of the end.
    #[inline]
    fn search(
        &mut self,
        mut searched: usize,
        find: impl Fn(&[u8]) -> Option<usize>,
        wait: BeforeWaiting,
    ) -> Result<usize> {
        loop {
            if let Some(offset) = find(&self.unread()[searched..]) {
                return Ok(searched + offset);
            }
            searched = self.unread().len();
            if searched > self.longest_line || !self.fill(wait)? {
                return Ok(searched);
            }
        }
    }
}

/// Direct access to the buffer, for formats such as JSON that are not made of lines. Offsets count
/// from the first unread byte.
impl Reader {
    /// The UTF-8 that has arrived and is yet to be read.
    #[inline]
    pub fn unread(&self) -> &[u8] {
        &self.text.as_bytes()[self.start..]
    }

    #[inline]
    pub fn unread_text(&self) -> &str {
        &self.text[self.start..]
    }

    #[inline]
    pub fn slice(&self, bytes: Range<usize>) -> Str {
        self.text.slice(self.start + bytes.start..self.start + bytes.end)
    }

    /// The number of lines and characters in the file before `offset`.
    pub fn progress_at(&self, offset: usize) -> Progress {
        self.progress.after(&self.unread_text()[..offset])
    }

    /// Consumes the text before `offset`.
    pub fn skip(&mut self, offset: usize) {
        self.awaits_line_feed |= offset == self.unread().len() && self.unread().ends_with(b"\r");
        self.progress = self.progress_at(offset);
        self.consume(offset);
    }

    /// Notes that a record starts at the first unread character, for messages and `lineNumber()`.
    pub fn start_record(&mut self) {
        self.line = self.progress.lines + 1;
    }

    /// If only spaces are left on the current line, consumes the line and returns the spaces.
    pub fn finish_line(&mut self, wait: BeforeWaiting) -> Result<Option<Str>> {
        let spaces = self.search(0, |it| it.iter().position(|it| !b" \t".contains(it)), wait)?;
        if !matches!(self.unread().get(spaces), None | Some(b'\n' | b'\r')) {
            return Ok(None);
        }
        self.is_line_open = spaces == self.unread().len();
        Ok(Some(self.continue_record(wait)?.unwrap_or_else(|| "".into())))
    }

    /// Reads once and appends the text to the buffer. Returns false if the source has ended.
    #[inline(never)]
    pub fn fill(&mut self, wait: BeforeWaiting) -> Result<bool> {
        let Some(blocks) = &mut self.blocks else { return Ok(false) };
        if blocks.has_failed {
            let encoding = blocks.encoding().name();
            return Err(self.invalid_bytes(encoding));
        }
        if (self.may_block)() { wait() } else { count_work(BLOCK_SIZE) }?;
        match blocks.read(&mut [0; BLOCK_SIZE]) {
            Ok((bytes, text)) => {
                self.blocks.take_if(|blocks| bytes.is_empty() && !blocks.has_failed);
                if let Some(Edit { original: Some(original), .. }) = &mut self.edit {
                    original.add_unread(bytes);
                }
                self.append(&text)?;
            }
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) => {
                let (name, reason) = (mention_file(&self.name), io_error_text(&error));
                return Err(Error::of(Fault::Io, format!("cannot read {name}: {reason}")));
            }
        }
        Ok(true)
    }

    fn append(&mut self, text: &str) -> Result<()> {
        let mut arrived = &*surrogate::import(text);
        if !arrived.is_empty() && mem::take(&mut self.awaits_line_feed) {
            arrived = arrived.strip_prefix('\n').unwrap_or(arrived);
        }
        if self.start > 0 {
            (self.text, self.start) = (self.unread_text().into(), 0);
        }
        check_size::<u8>(self.text.len() + arrived.len())?;
        self.text.append(arrived);
        Ok(())
    }

    /// The error for the invalid bytes that follow the text which has arrived.
    #[cold]
    fn invalid_bytes(&mut self, encoding: &str) -> Error {
        self.line = self.progress_at(self.unread().len()).lines + 1;
        let at = Position { file: &self.name, line: self.line };
        let lossy = if self.is_edited() { "" } else { ", or read them as U+FFFD with --lossy" };
        Error::of(Fault::Io, format!("{at} has bytes that are not valid {encoding}"))
            .with_hints([format!("name the encoding, as in `--encoding latin1`{lossy}")])
    }
}

/// Editing in place.
impl Reader {
    pub fn edited_into(self, draft: Box<dyn Draft>) -> Self {
        let edit = self.blocks.as_ref().map(|blocks| Edit::new(draft, blocks.encoding()));
        Self { edit, needs_exact_line_ends: true, ..self }
    }

    pub fn is_edited(&self) -> bool {
        self.edit.is_some()
    }

    /// Under `--in-place`, sends the script's output to this file from now on.
    pub fn begin_edit(&mut self) {
        self.edit.iter_mut().for_each(|edit| edit.has_begun = true);
    }

    #[inline]
    pub fn takes_output(&self) -> bool {
        self.edit.as_ref().is_some_and(|edit| edit.has_begun)
    }

    /// Under `--in-place`, writes to the file's new version. With `ends_line`, it adds the same
    /// newline as the line last read had.
    pub fn write_back(&mut self, text: &str, ends_line: bool) -> Result<()> {
        let Some(edit) = self.edit.as_mut().filter(|_| ends_line || !text.is_empty()) else {
            return Ok(());
        };
        edit.write(text)?;
        match (ends_line, self.is_line_open) {
            (true, true) => edit.hold_line_end(self.line_end),
            (true, false) => edit.write(self.line_end)?,
            (false, _) => {}
        }
        Ok(())
    }

    pub(super) fn take_edit(&mut self) -> Option<Edit> {
        self.edit.take()
    }
}
