//! The state of the loop that runs a script for each record of its input.
//!
//! A record is a line unless the command line chooses another [`Format`], which is a reader and a
//! writer for this one loop. The loop itself is ordinary resolved code, which `analysis/filter.rs`
//! puts around the script.

mod csv;
mod fields;
mod format;
mod json;
mod text;

use std::mem;

pub use self::csv::{Csv, CsvOptions};
use self::fields::Fields;
pub use self::fields::{FieldSet, Separator};
pub use self::format::{Format, RecordKind};
pub use self::json::Json;
pub use self::text::{Lines, NulTerminated, Paragraphs};
use crate::java::text::Str;
use crate::runtime::input::{BeforeWaiting, Input, Reader};
use crate::runtime::value::{List, Result, Value};

pub struct Records {
    format: Box<dyn Format>,
    fields: Option<Fields>,
    /// How many lines to pass over at the start of each file.
    skip: u64,
    /// The number of the file that the format is in.
    file: Option<u64>,
}

impl Records {
    /// With a separator, each record is also split into `fields`.
    pub fn new(format: Box<dyn Format>, separator: Option<Separator>, skip: u64) -> Self {
        Self { format, fields: separator.map(Fields::new), skip, file: None }
    }

    pub fn kind(&self) -> RecordKind {
        if self.fields.is_some() { RecordKind::SplitText } else { self.format.kind() }
    }

    pub fn begin(&mut self, wanted: FieldSet, columns: Vec<Str>) {
        self.fields.iter_mut().for_each(|fields| fields.wanted = wanted);
        self.format.expect_columns(columns);
        self.file = None;
    }

    #[inline]
    pub fn read(&mut self, input: &mut Input, wait: BeforeWaiting) -> Result<Option<Value>> {
        while let Some((file, reader)) = input.current() {
            if self.file.replace(file) != Some(file) {
                self.begin_file(reader, wait)?;
            }
            let Some(record) = self.format.read(reader, wait)? else {
                input.finish_file()?;
                continue;
            };
            if let (Some(fields), Some(text)) = (&mut self.fields, record.as_string()) {
                fields.split(text)?;
            }
            return Ok(Some(record));
        }
        Ok(None)
    }

    #[cold]
    fn begin_file(&mut self, reader: &mut Reader, wait: BeforeWaiting) -> Result<()> {
        reader.begin_edit();
        for _ in 0..self.skip {
            let Some(line) = reader.read_line(wait)? else { break };
            reader.write_back(&line, true)?;
        }
        self.format.begin_file(reader, wait)
    }

    pub fn fields(&self) -> List {
        self.fields.as_ref().map_or_else(List::default, Fields::list)
    }

    /// Lends the format out, because writing a record may run a script's own `toString()`.
    pub fn take_format(&mut self) -> Box<dyn Format> {
        mem::replace(&mut self.format, Box::new(Lines))
    }

    pub fn return_format(&mut self, format: Box<dyn Format>) {
        self.format = format;
    }
}

impl Default for Records {
    fn default() -> Self {
        Self::new(Box::new(Lines), None, 0)
    }
}
