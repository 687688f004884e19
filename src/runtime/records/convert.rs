//! `--to`: records that are read in one format and written in another.

use std::mem;
use std::str::FromStr;

use super::format::{Format, Source};
use crate::runtime::csv::{Dialect, Writer};
use crate::runtime::input::{BeforeWaiting, Reader};
use crate::runtime::json::{self, Style};
use crate::runtime::table::{Table, named_row};
use crate::runtime::value::{Error, RecordUses, Result, Runtime, Value};

/// The value of `--to`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OutputFormat {
    Csv,
    Tsv,
    Json,
    Table,
}

impl FromStr for OutputFormat {
    type Err = &'static str;

    fn from_str(name: &str) -> std::result::Result<Self, Self::Err> {
        match name {
            "csv" => Ok(Self::Csv),
            "tsv" => Ok(Self::Tsv),
            "json" => Ok(Self::Json),
            "table" => Ok(Self::Table),
            _ => Err("expected csv, tsv, json or table"),
        }
    }
}

/// Wraps a format, and replaces its writer.
pub struct Converted {
    input: Box<dyn Format>,
    output: Output,
    has_written: bool,
}

enum Output {
    Delimited(Writer),
    Json,
    Table(Table),
}

impl Converted {
    pub fn new(input: Box<dyn Format>, format: OutputFormat, allows_formulas: bool) -> Self {
        let output = match format {
            OutputFormat::Csv => Output::Delimited(Writer::new(Dialect::CSV, allows_formulas)),
            OutputFormat::Tsv => Output::Delimited(Writer::new(Dialect::TSV, allows_formulas)),
            OutputFormat::Json => Output::Json,
            OutputFormat::Table => Output::Table(Table::default()),
        };
        Self { input, output, has_written: false }
    }
}

impl Format for Converted {
    fn gives_text(&self) -> bool {
        self.input.gives_text()
    }

    fn prepare(&mut self, uses: RecordUses) {
        self.input.prepare(uses);
    }

    fn begin_file(&mut self, reader: &mut Reader, wait: BeforeWaiting) -> Result<()> {
        if reader.is_edited() {
            let hint = "leave out --in-place, and redirect the output to a new file";
            return Err(Error::new(
                "--in-place keeps a file's format, so --to cannot be used with it",
            )
            .with_hints([hint.into()]));
        }
        self.input.begin_file(reader, wait)
    }

    fn read(&mut self, reader: &mut Reader, wait: BeforeWaiting) -> Result<Option<Value>> {
        self.input.read(reader, wait)
    }

    fn write(&mut self, runtime: &mut dyn Runtime, record: &Value) -> Result<()> {
        let source = self.input.source();
        self.has_written = true;
        let line = match &mut self.output {
            Output::Json => json_line(record, source)?,
            _ if is_array_of_records(record, source) => {
                return Err(Error::new("this record is a list of maps, which cannot be one row")
                    .with_hints(["--items makes each item of a JSON array a record".into()]));
            }
            Output::Table(table) => return table.push(runtime, record),
            Output::Delimited(writer) => {
                let mut text = String::with_capacity(128);
                if writer.take_row(runtime, record, source.rows())? {
                    text = writer.header(source.rows())? + "\n";
                }
                writer.append_row(runtime, source.rows(), &mut text)?;
                text
            }
        };
        runtime.print(&line.into(), true)
    }

    fn finish(&mut self) -> Result<String> {
        let is_empty = !mem::replace(&mut self.has_written, true);
        let unused_header =
            self.input.source().rows().filter(|it| is_empty && !it.keys().is_empty());
        match (&mut self.output, unused_header) {
            (Output::Delimited(writer), Some(rows)) => Ok(writer.header_of(rows)? + "\n"),
            (Output::Table(table), rows) => {
                table.add_columns(rows.map_or(&[], |rows| rows.named_keys()));
                mem::take(table).draw()
            }
            _ => Ok(String::new()),
        }
    }
}

fn json_line(record: &Value, source: Source) -> Result<String> {
    match source {
        Source::Json { spellings, .. } => {
            json::write(record, Style { spellings: Some(spellings), ..Style::ONE_LINE })
        }
        // The pairs that `filter` or `map` made of a row are still a row.
        Source::Rows(rows) if !rows.keys().is_empty() && record.as_list().is_some() => json::write(
            &named_row(record)?.map_or_else(|| record.clone(), Value::from),
            Style::ONE_LINE,
        ),
        _ => json::write(record, Style::ONE_LINE),
    }
}

/// Whether the user has most likely forgotten `--items`.
fn is_array_of_records(record: &Value, source: Source) -> bool {
    let is_map = |item: &Value| item.as_map().is_some();
    matches!(source, Source::Json { is_item: false, .. })
        && record.as_list().is_some_and(|it| !it.is_empty() && it.items().iter().all(is_map))
}
