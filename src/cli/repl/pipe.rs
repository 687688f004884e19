//! Reads entries from a pipe or a file, with no prompt.

use std::io::Read;

use super::entry;
use crate::Error;
use crate::java::text::surrogate;
use crate::runtime::input::{Decoding, Reader, STANDARD_INPUT};

pub struct Pipe(Reader);

impl Pipe {
    pub fn new(stream: impl Read + 'static) -> Self {
        // Entries are source code, which is decoded as leniently as a script file.
        let decoding = Decoding { is_lossy: true, ..Decoding::default() };
        Self(Reader::new(STANDARD_INPUT, Box::new(stream), decoding))
    }

    /// Whether the next line belongs to this entry. It looks only at input that has already arrived,
    /// since the writer may be waiting for an answer before it sends more.
    fn continues(&self, entry: &str) -> bool {
        entry::is_unfinished(entry)
            || !entry::is_command(entry) && entry::is_continued_by(self.0.unread_text())
    }

    pub fn read_entry(&mut self) -> Result<Option<String>, Error> {
        let (mut entry, mut lines_before_next_parse) = (String::new(), 0);
        while let Some(line) = self.0.read_line(&mut || Ok(()))? {
            entry += &surrogate::export(&line);
            entry.extend((!self.0.line_end().is_empty()).then_some('\n'));
            if lines_before_next_parse > 0 && !entry::is_dropped(&entry) {
                lines_before_next_parse -= 1;
            } else if self.continues(&entry) {
                lines_before_next_parse =
                    entry::lines_that_cannot_finish(&entry, self.0.unread_text());
            } else {
                break;
            }
        }
        Ok((!entry.is_empty()).then_some(entry))
    }
}
