//! The state of the loop that runs a script for each record of its input.
//!
//! A record is a line, unless the options choose a [`Format`]: a reader and a writer for CSV, JSON
//! and so on. Start at `options.rs`, which builds [`Records`] from the options. `fields.rs` splits a
//! record for `-a` and `-F`, and `convert.rs` replaces a format's writer for `--to`. The loop itself
//! is ordinary resolved code, which `analysis/script` puts around the script.

mod convert;
mod csv;
mod fields;
mod format;
mod json;
mod options;
mod text;

pub use self::fields::FieldSet;
use self::fields::{Fields, Separator};
use self::format::Format;
pub use self::options::{Loop, RecordOptions};
use crate::java::text::Str;
use crate::runtime::input::{BeforeWaiting, Input, Reader};
use crate::runtime::value::{List, RecordUses, Result, Value};

/// What the analysis of a script needs to know about its records. The default is plain lines.
#[derive(Clone, Copy, Default)]
pub struct RecordKind {
    /// Whether `-p` writes a record through a [`Format`], instead of with `println`.
    pub has_format: bool,
    /// Whether a record can be something other than a string, as under `--csv` and `--json`.
    pub is_data: bool,
    pub has_fields: bool,
}

#[derive(Default)]
pub struct Records {
    /// `None` if each record is a line.
    pub format: Option<Box<dyn Format>>,
    /// Whether `--formulas` was given, which `toCsv()` obeys too.
    pub allows_formulas: bool,
    fields: Option<Fields>,
    /// How many lines to pass over at the start of each file.
    skip: u64,
    /// Whether the script uses `it`. If not, as in `println fields[1]`, the line is never copied.
    is_it_used: bool,
    /// The index of the file being read, which shows when the next file begins.
    file: Option<u64>,
}

impl Records {
    /// With a separator, each record is also split into `fields`.
    fn new(format: Option<Box<dyn Format>>, separator: Option<Separator>, skip: u64) -> Self {
        Self { format, fields: separator.map(Fields::new), skip, ..Self::default() }
    }

    pub fn kind(&self) -> RecordKind {
        RecordKind {
            has_format: self.format.is_some(),
            is_data: self.format.as_ref().is_some_and(|format| !format.gives_text()),
            has_fields: self.fields.is_some(),
        }
    }

    /// Prepares for a run of a script, so that only the parts that it uses are built.
    pub fn begin(&mut self, uses: RecordUses) {
        (self.is_it_used, self.file) = (uses.is_whole || !uses.names_read.is_empty(), None);
        if let Some(fields) = &mut self.fields {
            fields.wanted = FieldSet(uses.fields);
        }
        if let Some(format) = &mut self.format {
            format.prepare(uses);
        }
    }

    #[inline]
    pub fn read(&mut self, input: &mut Input, wait: BeforeWaiting) -> Result<Option<Value>> {
        while let Some((file, reader)) = input.current() {
            if self.file.replace(file) != Some(file) {
                self.begin_file(reader, wait)?;
            }
            match self.read_from(reader, wait)? {
                None => {
                    // Records that the script moved to another file must be saved before the
                    // edited file loses them.
                    if reader.is_edited() {
                        wait()?;
                    }
                    input.finish_file()?
                }
                record => return Ok(record),
            }
        }
        Ok(None)
    }

    #[inline]
    fn read_from(&mut self, reader: &mut Reader, wait: BeforeWaiting) -> Result<Option<Value>> {
        let Some(format) = &mut self.format else {
            let number = reader.line() + 1;
            let Some((block, line)) = reader.find_line(wait)? else { return Ok(None) };
            if let Some(fields) = &mut self.fields {
                fields.split(block, line.clone(), number)?;
            }
            return Ok(Some(self.is_it_used.then(|| block.slice(line)).into()));
        };
        let record = format.read(reader, wait)?;
        if let (Some(fields), Some(text)) =
            (&mut self.fields, record.as_ref().and_then(Value::as_string))
        {
            fields.split(text, 0..text.len(), reader.line())?;
        }
        Ok(record)
    }

    #[cold]
    fn begin_file(&mut self, reader: &mut Reader, wait: BeforeWaiting) -> Result<()> {
        reader.begin_edit();
        for _ in 0..self.skip {
            let Some(line) = reader.read_line(wait)? else { break };
            reader.write_back(&line, true)?;
        }
        self.format.as_mut().map_or(Ok(()), |format| format.begin_file(reader, wait))
    }

    pub fn replace_field(&mut self, line: &Str, index: i64, text: &str) -> Result<Str> {
        self.fields.as_mut().map_or(Ok(line.clone()), |fields| fields.replace(line, index, text))
    }

    /// The output that is still due when the loop ends, such as that of `--to table`.
    pub fn finish(&mut self) -> Result<Option<Str>> {
        let text = self.format.as_mut().map(|format| format.finish()).transpose()?;
        Ok(text.filter(|text| !text.is_empty()).map(Str::from))
    }

    pub fn fields(&self) -> List {
        self.fields.as_ref().map_or_else(List::default, Fields::list)
    }
}
