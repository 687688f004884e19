//! Reading entries from a pipe or a file, with no prompt.

use std::io::{self, Stdin};

use super::{Console, entry};
use crate::Error;
use crate::java::text::Decoder;
use crate::language::diagnostic::plain_words;

pub struct Pipe {
    decoder: Option<Decoder<Stdin>>,
    /// All that has arrived. It may end in part of a line, or even of a character.
    arrived: Vec<u8>,
    /// How much of that has been taken.
    taken: usize,
}

impl Pipe {
    pub fn open() -> Self {
        Self { decoder: Some(Decoder::new(io::stdin())), arrived: Vec::new(), taken: 0 }
    }

    fn read_line(&mut self) -> io::Result<Option<String>> {
        loop {
            let rest = &self.arrived[self.taken..];
            let last = (self.decoder.is_none() && !rest.is_empty()).then_some(rest.len());
            if let Some(length) = memchr::memchr(b'\n', rest).map(|end| end + 1).or(last) {
                self.taken += length;
                return Ok(Some(String::from_utf8_lossy(&rest[..length]).into_owned()));
            }
            let Some(decoder) = &mut self.decoder else { return Ok(None) };
            self.arrived.drain(..std::mem::take(&mut self.taken));
            if !decoder.read_into(&mut self.arrived)? {
                self.decoder = None;
            }
        }
    }

    /// Only what has already arrived counts, since the writer may be waiting for an answer.
    fn continues(&self, entry: &str) -> bool {
        let following = self.arrived[self.taken..].utf8_chunks().next().map_or("", |it| it.valid());
        entry::is_unfinished(entry)
            || !entry::is_command(entry) && entry::is_continued_by(following)
    }
}

impl Console for Pipe {
    fn read_entry(&mut self) -> Result<Option<String>, Error> {
        let failed =
            |error| Error::new(format!("cannot read standard input: {}", plain_words(&error)));
        let mut entry = String::new();
        while let Some(line) = self.read_line().map_err(failed)? {
            entry += &line;
            if !self.continues(&entry) {
                break;
            }
        }
        Ok((!entry.is_empty()).then_some(entry))
    }
}
