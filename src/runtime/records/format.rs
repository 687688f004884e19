//! The interface that each record format implements.

use crate::runtime::csv::Rows;
use crate::runtime::input::{BeforeWaiting, Reader};
use crate::runtime::json::Spellings;
use crate::runtime::value::{RecordUses, Result, Runtime, Value};

/// A reader and a writer of records.
///
/// In a file that is edited in place, `Reader::write_back` keeps text that belongs to no record,
/// and a printed line gets the same newline as the line last read.
pub trait Format {
    /// Whether every record is a string.
    fn gives_text(&self) -> bool {
        true
    }

    /// Is told what the script does with a record, before the first one is read.
    fn prepare(&mut self, _: RecordUses) {}

    fn begin_file(&mut self, _: &mut Reader, _: BeforeWaiting) -> Result<()> {
        Ok(())
    }

    /// The next record of this file.
    fn read(&mut self, reader: &mut Reader, wait: BeforeWaiting) -> Result<Option<Value>>;

    /// Prints what the script left in `it`, as `-p` does.
    fn write(&mut self, runtime: &mut dyn Runtime, record: &Value) -> Result<()>;

    /// The output that is still due when the loop ends, such as the header of a table with no rows.
    fn finish(&mut self) -> Result<String> {
        Ok(String::new())
    }

    /// Lets the writer of another format see how the latest record was written.
    fn source(&self) -> Source<'_> {
        Source::Text
    }
}

/// What a format remembers of the text that it has read.
#[derive(Clone, Copy)]
pub enum Source<'a> {
    Text,
    Rows(&'a Rows),
    /// `is_item` is true under `--items`.
    Json {
        spellings: &'a Spellings,
        is_item: bool,
    },
}

impl<'a> Source<'a> {
    pub fn rows(self) -> Option<&'a Rows> {
        if let Self::Rows(rows) = self { Some(rows) } else { None }
    }
}
