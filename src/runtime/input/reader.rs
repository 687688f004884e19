//! One file or pipe, decoded as it arrives and cut into lines.

use std::io::{ErrorKind, Read};
use std::rc::Rc;

use encoding_rs::{Decoder, Encoding, UTF_8};
use memchr::{memchr2, memchr2_iter};

use crate::java::text::{Str, surrogate};
use crate::language::diagnostic::plain_words;
use crate::runtime::value::limits::check_size;
use crate::runtime::value::{Error, Fault, Result};

/// The name of standard input, on the command line and for `fileName()`.
pub const STANDARD_INPUT: &str = "-";

const BLOCK_SIZE: usize = 32 << 10;

/// Called before each read that might block, so that the script's output can be sent on first and
/// its limits checked.
pub type BeforeWaiting<'a> = &'a mut dyn FnMut() -> Result<()>;

/// How bytes become text.
#[derive(Clone)]
pub struct Decoding {
    pub encoding: &'static Encoding,
    /// Hears where bytes that the encoding does not allow became U+FFFD, and may refuse them.
    pub on_invalid: Option<Rc<OnInvalid>>,
}

pub type OnInvalid = dyn Fn(Position) -> Result<()>;

impl Default for Decoding {
    fn default() -> Self {
        Self { encoding: UTF_8, on_invalid: None }
    }
}

/// A line of a file. It displays as "line 3 of a.txt".
#[derive(Clone, Copy)]
pub struct Position<'a> {
    pub file: &'a str,
    pub line: u64,
}

impl std::fmt::Display for Position<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "line {} of {}", self.line, mention_file(self.file))
    }
}

/// A file as a message speaks of it.
pub fn mention_file(name: &str) -> &str {
    if name == STANDARD_INPUT { "standard input" } else { name }
}

pub struct Reader {
    name: String,
    /// `None` once they have all been read.
    bytes: Option<Box<dyn Read>>,
    decoder: Decoder,
    on_invalid: Option<Rc<OnInvalid>>,
    /// A block of text at a time, from which lines are cut without being checked again.
    text: Str,
    /// Where the unread part of `text` starts.
    start: usize,
    /// The last line ended in a CR that was the last byte to arrive, so an LF may be on its way.
    awaits_line_feed: bool,
    lines_read: u64,
}

impl Reader {
    pub fn new(name: &str, bytes: Box<dyn Read>, decoding: &Decoding) -> Self {
        // A byte-order mark chooses among the forms of Unicode. In Latin-1 it is three letters.
        let decoder = match decoding.encoding {
            unicode if unicode.output_encoding() == UTF_8 => unicode.new_decoder(),
            other => other.new_decoder_without_bom_handling(),
        };
        Self {
            name: name.to_owned(),
            bytes: Some(bytes),
            decoder,
            on_invalid: decoding.on_invalid.clone(),
            text: "".into(),
            start: 0,
            awaits_line_feed: false,
            lines_read: 0,
        }
    }

    /// The line last read, if there has been one.
    pub fn position(&self) -> Option<Position<'_>> {
        (self.lines_read > 0).then_some(Position { file: &self.name, line: self.lines_read })
    }

    /// The text that has arrived and is yet to be read.
    #[inline]
    pub fn unread(&self) -> &str {
        &self.text[self.start..]
    }

    /// Whether the line last read had a line end, as the last of a file may not.
    pub fn has_ended_line(&self) -> bool {
        self.text[..self.start].ends_with(['\n', '\r'])
    }

    /// The next line, without its LF, CRLF or CR.
    #[inline]
    pub fn read_line(&mut self, before_waiting: BeforeWaiting) -> Result<Option<Str>> {
        let mut searched = 0;
        let length = loop {
            let unread = &self.text.as_bytes()[self.start..];
            if let Some(offset) = memchr2(b'\n', b'\r', &unread[searched..]) {
                break searched + offset;
            }
            searched = unread.len();
            if !self.fill(before_waiting)? {
                break searched;
            }
        };
        let end = self.start + length;
        let line_end = match self.text.as_bytes()[end..] {
            [] if length == 0 => return Ok(None),
            [] => 0,
            [b'\r', b'\n', ..] => 2,
            [b'\r'] => {
                self.awaits_line_feed = true;
                1
            }
            _ => 1,
        };
        let line = self.text.slice(self.start..end);
        self.start = end + line_end;
        self.lines_read += 1;
        Ok(Some(line))
    }

    /// Adds what one read gives to the unread text. Gives false if there is no more to read.
    #[inline(never)]
    fn fill(&mut self, before_waiting: BeforeWaiting) -> Result<bool> {
        let Some(bytes) = &mut self.bytes else { return Ok(false) };
        before_waiting()?;
        let mut block = [0; BLOCK_SIZE];
        let count = match bytes.read(&mut block) {
            Ok(count) => count,
            Err(error) if error.kind() == ErrorKind::Interrupted => return Ok(true),
            Err(error) => {
                let (name, reason) = (mention_file(&self.name), plain_words(&error));
                return Err(Error::of(Fault::Io, format!("cannot read {name}: {reason}")));
            }
        };
        if count == 0 {
            self.bytes = None;
        }
        let room = self.decoder.max_utf8_buffer_length(count).unwrap_or_default();
        let mut arrived = String::with_capacity(room);
        let (_, _, has_invalid) =
            self.decoder.decode_to_string(&block[..count], &mut arrived, count == 0);
        self.append(&arrived, has_invalid).map(|()| true)
    }

    fn append(&mut self, mut arrived: &str, has_invalid: bool) -> Result<()> {
        if self.awaits_line_feed && !arrived.is_empty() {
            self.awaits_line_feed = false;
            arrived = arrived.strip_prefix('\n').unwrap_or(arrived);
        }
        if let Some(on_invalid) = self.on_invalid.as_ref().filter(|_| has_invalid) {
            let valid = arrived.split(char::REPLACEMENT_CHARACTER).next().unwrap_or_default();
            let line = self.lines_read + 1 + count_line_ends(valid);
            on_invalid(Position { file: &self.name, line })?;
        }
        if self.start > 0 {
            (self.text, self.start) = (self.unread().into(), 0);
        }
        check_size::<u8>(self.text.len() + arrived.len())?;
        self.text.append(&surrogate::import(arrived));
        Ok(())
    }
}

/// A CRLF counts once.
fn count_line_ends(text: &str) -> u64 {
    let bytes = text.as_bytes();
    memchr2_iter(b'\n', b'\r', bytes).filter(|&at| !bytes[at..].starts_with(b"\r\n")).count() as u64
}
