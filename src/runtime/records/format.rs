//! What a format of records must provide.

use crate::java::text::Str;
use crate::runtime::input::{BeforeWaiting, Reader};
use crate::runtime::value::{Result, Runtime, Value};

/// A reader and a writer of records.
///
/// In a file that is edited in place, `Reader::write_back` keeps text that belongs to no record,
/// and a printed line ends as the line last read did.
pub trait Format {
    /// Whether every record is a string.
    fn gives_text(&self) -> bool {
        true
    }

    /// Hears which names the script reads from a record, as in `it.price`, and whether it
    /// also uses the record as a whole.
    fn expect_names(&mut self, _names: Vec<Str>, _is_whole: bool) {}

    fn begin_file(&mut self, _: &mut Reader, _: BeforeWaiting) -> Result<()> {
        Ok(())
    }

    /// The next record of this file.
    fn read(&mut self, reader: &mut Reader, wait: BeforeWaiting) -> Result<Option<Value>>;

    /// Prints what the script left in `it`, as `-p` does.
    fn write(&mut self, runtime: &mut dyn Runtime, record: &Value) -> Result<()>;
}
