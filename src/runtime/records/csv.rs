//! Rows of CSV or TSV as records.

use std::mem;

use super::format::{Format, Source};
use crate::language::diagnostic::Diagnostic;
use crate::runtime::csv::{Dialect, Rows, Writer};
use crate::runtime::input::{BeforeWaiting, Reader, mention_file};
use crate::runtime::value::{RecordUses, Result, Runtime, Value};

pub struct CsvOptions {
    /// If `None`, the first rows of each file decide.
    pub dialect: Option<Dialect>,
    pub has_header: bool,
    pub allows_formulas: bool,
    /// Whether each row is written back, as under `-p`.
    pub is_printed: bool,
    pub warn: Box<dyn Fn(Diagnostic)>,
}

pub struct Csv {
    options: CsvOptions,
    uses: RecordUses,
    /// The reader of the current file.
    rows: Option<Rows>,
    is_at_first_row: bool,
    /// The newline after the header of a file that is edited in place. `None` for any other file.
    edited_header_end: Option<&'static str>,
    /// `None` until a row has been written. Each file that is edited in place gets a new writer.
    writer: Option<Writer>,
}

impl Csv {
    pub fn new(options: CsvOptions) -> Self {
        Self {
            options,
            uses: RecordUses::default(),
            rows: None,
            is_at_first_row: false,
            edited_header_end: None,
            writer: None,
        }
    }

    /// The source's header, if no row has been written, since the output must still have one.
    fn missing_header(&mut self) -> Result<Option<String>> {
        let is_due = self.options.is_printed && self.writer.is_none();
        let Some(rows) = self.rows.as_ref().filter(|it| is_due && !it.keys().is_empty()) else {
            return Ok(None);
        };
        let header = self.writer.insert(Writer::new(rows.dialect(), true)).header_of(rows)?;
        Ok(Some(header + self.edited_header_end.unwrap_or("\n")))
    }
}

impl Format for Csv {
    fn gives_text(&self) -> bool {
        false
    }

    fn prepare(&mut self, uses: RecordUses) {
        self.uses = uses;
    }

    fn begin_file(&mut self, reader: &mut Reader, wait: BeforeWaiting) -> Result<()> {
        let mut rows = Rows::open(reader, wait, self.options.dialect, self.options.has_header)?;
        if !self.uses.is_whole {
            let wanted: Vec<String> =
                self.uses.names_read.iter().map(|name| name.to_lowercase()).collect();
            rows.select_columns(|key| wanted.contains(&key.to_lowercase()))?;
        }
        rows.set_columns(mention_file(reader.name()), &self.uses)?;
        if reader.is_edited() {
            (self.writer, self.edited_header_end) = (None, Some(reader.line_end()));
            reader.write_back(&rows.take_skipped(), false)?;
        } else if self.options.has_header && rows.keys().is_empty() && self.rows.is_some() {
            // An empty file must not hide the header of the file before it from `finish`.
            return Ok(());
        }
        (self.rows, self.is_at_first_row) = (Some(rows), true);
        Ok(())
    }

    fn read(&mut self, reader: &mut Reader, wait: BeforeWaiting) -> Result<Option<Value>> {
        let Some(rows) = &mut self.rows else { return Ok(None) };
        let row = rows.next(reader, wait)?;
        if row.is_none() && reader.is_edited() && self.options.is_printed {
            let blank_rows = rows.take_skipped();
            reader
                .write_back(&(self.missing_header()?.unwrap_or_default() + &blank_rows), false)?;
        } else if row.is_some() && mem::take(&mut self.is_at_first_row) {
            if rows.suggests_another_separator() {
                (self.options.warn)(one_column(reader));
            } else if rows.suggests_csv() {
                (self.options.warn)(not_tsv(reader));
            } else if rows.has_spaced_cells() {
                (self.options.warn)(spaced_cells(reader));
            }
        }
        Ok(row)
    }

    fn write(&mut self, runtime: &mut dyn Runtime, record: &Value) -> Result<()> {
        let Some(rows) = &mut self.rows else { return Ok(()) };
        let new_writer = || Writer::new(rows.dialect(), self.options.allows_formulas);
        let writer = self.writer.get_or_insert_with(new_writer);
        let mut text = String::new();
        if writer.take_row(runtime, record, Some(rows))? && self.options.has_header {
            text = writer.header(Some(rows))? + self.edited_header_end.unwrap_or("\n");
        }
        // Blank rows were held back until now, because they must come after the header.
        text += &rows.take_skipped();
        text.reserve(128);
        match self.edited_header_end.and_then(|_| writer.unchanged_row(rows)) {
            Some(row) => text += row,
            None => writer.append_row(runtime, Some(rows), &mut text)?,
        }
        runtime.print(&text.into(), true)
    }

    fn finish(&mut self) -> Result<String> {
        match self.edited_header_end {
            Some(_) => Ok(String::new()),
            None => Ok(self.missing_header()?.unwrap_or_default()),
        }
    }

    fn source(&self) -> Source<'_> {
        self.rows.as_ref().map_or(Source::Text, Source::Rows)
    }
}

const OTHER_LAYOUTS: &str = "--skip N passes over a title of N lines, and -F names the separator";

fn one_column(reader: &Reader) -> Diagnostic {
    let (file, line) = (mention_file(reader.name()), reader.line());
    let message = format!("{file} is read as one column, but line {line} seems to have several");
    Diagnostic::warning(message, OTHER_LAYOUTS)
}

fn not_tsv(reader: &Reader) -> Diagnostic {
    let message = format!("{} looks like CSV, but is read as TSV", mention_file(reader.name()));
    Diagnostic::warning(message, "--csv finds the separator, and removes the quotes around cells")
}

fn spaced_cells(reader: &Reader) -> Diagnostic {
    let (file, line) = (mention_file(reader.name()), reader.line());
    let message = format!("line {line} of {file} has a space after each separator");
    Diagnostic::warning(message, "the space is part of the cell; `trim()` removes it")
}
