//! Rows of CSV as records.

use std::mem;

use super::format::Format;
use crate::java::text::Str;
use crate::language::diagnostic::{Diagnostic, did_you_mean};
use crate::runtime::csv::{Formulas, Rows, Writer};
use crate::runtime::input::{BeforeWaiting, Reader, mention_file};
use crate::runtime::value::display::abbreviate;
use crate::runtime::value::{Result, Runtime, Value};

pub struct CsvOptions {
    /// Without one, the first row of each file decides.
    pub separator: Option<u8>,
    pub has_header: bool,
    pub allows_formulas: bool,
    /// Whether each row is written back, as under `-p`.
    pub is_printed: bool,
    pub warn: Box<dyn Fn(Diagnostic)>,
}

pub struct Csv {
    options: CsvOptions,
    /// The names that the script reads, until a header lacks them.
    expected_columns: Vec<Str>,
    /// Those of the current file.
    rows: Option<Rows>,
    is_at_first_row: bool,
    header_line_end: &'static str,
    /// Made for the first row that is written. A file that is edited in place has its own.
    writer: Option<Writer>,
}

impl Csv {
    pub fn new(options: CsvOptions) -> Self {
        Self {
            options,
            expected_columns: Vec::new(),
            rows: None,
            is_at_first_row: false,
            header_line_end: "\n",
            writer: None,
        }
    }
}

impl Format for Csv {
    fn gives_text(&self) -> bool {
        false
    }

    fn expect_names(&mut self, names: Vec<Str>, _: bool) {
        self.expected_columns = names;
    }

    fn begin_file(&mut self, reader: &mut Reader, wait: BeforeWaiting) -> Result<()> {
        let rows = Rows::open(reader, wait, self.options.separator, self.options.has_header)?;
        let is_missing = |it: &mut Str| !rows.names().is_empty() && !rows.names().contains(it);
        for name in self.expected_columns.extract_if(.., is_missing) {
            (self.options.warn)(missing_column(&name, rows.names(), reader));
        }
        if reader.is_edited() {
            (self.writer, self.header_line_end) = (None, reader.line_end());
        }
        (self.rows, self.is_at_first_row) = (Some(rows), true);
        Ok(())
    }

    fn read(&mut self, reader: &mut Reader, wait: BeforeWaiting) -> Result<Option<Value>> {
        let Some(rows) = &mut self.rows else { return Ok(None) };
        let row = rows.next(reader, wait)?;
        if row.is_none() {
            // An edited file that loses all its rows, or never had any, still keeps its header.
            if self.options.is_printed && self.writer.is_none() && !rows.names().is_empty() {
                let header = Writer::new(rows.separator()).header_of(rows);
                reader.write_back(&(header + self.header_line_end), false)?;
            }
        } else if mem::take(&mut self.is_at_first_row) {
            if self.options.separator.is_none() && rows.suggests_another_separator() {
                (self.options.warn)(one_column(reader));
            } else if rows.has_spaced_cells() {
                (self.options.warn)(spaced_cells(reader));
            }
        }
        Ok(row)
    }

    fn write(&mut self, runtime: &mut dyn Runtime, record: &Value) -> Result<()> {
        let Some(rows) = &self.rows else { return Ok(()) };
        let writer = self.writer.get_or_insert_with(|| Writer::new(rows.separator()));
        let formulas =
            if self.options.allows_formulas { Formulas::Any } else { Formulas::AsRead(rows) };
        let header = writer.header_for(runtime, record, formulas)?;
        if let Some(header) = header.filter(|_| self.options.has_header) {
            runtime.print(&(header + self.header_line_end).into(), false)?;
        }
        let row = writer.row(runtime, record, formulas)?;
        runtime.print(&row.into(), true)
    }
}

const OTHER_LAYOUTS: &str = "--skip N passes over a title of N lines, and -F names the separator";

fn missing_column(name: &str, names: &[Str], reader: &Reader) -> Diagnostic {
    const MOST_SHOWN: usize = 12;
    let hint = did_you_mean(name, names.iter().map(Str::as_str)).unwrap_or_else(|| match names {
        [only] => format!("its only column is `{}`: {OTHER_LAYOUTS}", abbreviate(only)),
        _ => {
            let shown = names.iter().take(MOST_SHOWN).map(|it| format!("`{}`", abbreviate(it)));
            let more = if names.len() > MOST_SHOWN { ", …" } else { "" };
            format!("its columns are {}{more}", shown.collect::<Vec<_>>().join(", "))
        }
    });
    warning(format!("{} has no column `{name}`", mention_file(reader.name())), hint)
}

fn one_column(reader: &Reader) -> Diagnostic {
    let (file, line) = (mention_file(reader.name()), reader.line());
    let message = format!("{file} is read as one column, but line {line} seems to have several");
    warning(message, OTHER_LAYOUTS.into())
}

fn spaced_cells(reader: &Reader) -> Diagnostic {
    let (file, line) = (mention_file(reader.name()), reader.line());
    let message = format!("line {line} of {file} has a space after each separator");
    warning(message, "it is part of the cell, until `trim()` drops it".into())
}

fn warning(message: String, hint: String) -> Diagnostic {
    Diagnostic::warning(message, hint)
}
