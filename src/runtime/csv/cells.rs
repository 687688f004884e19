//! Cutting the lines of a CSV file into the cells of each row.

use csv_core::{ReadFieldResult, ReaderBuilder};
use memchr::{memchr, memchr_iter};

use crate::java::text::Str;
use crate::runtime::input::{BeforeWaiting, Reader};
use crate::runtime::value::limits::check_size;
use crate::runtime::value::{Error, Result, Value};

/// An unclosed quote makes one row of the rest of the file, which is refused at this size.
const MAX_ROW_BYTES: usize = 64 << 20;

/// In order of preference.
pub const USUAL_SEPARATORS: [u8; 3] = *b",;\t";

pub struct Splitter {
    /// Unless it is given, the first row decides it.
    pub separator: Option<u8>,
    /// Built for the first row that has a quote.
    parser: Option<Box<csv_core::Reader>>,
    /// Those of the latest row.
    pub cells: Vec<Str>,
}

impl Splitter {
    pub fn new(separator: Option<u8>) -> Self {
        Self { separator, parser: None, cells: Vec::new() }
    }

    /// Moves on to the next row that is not blank. Gives false at the end of the file.
    pub fn next_row(&mut self, reader: &mut Reader, wait: BeforeWaiting) -> Result<bool> {
        (reader.needs_exact_line_ends, reader.longest_line) = (true, MAX_ROW_BYTES);
        while let Some(line) = reader.read_line(wait)? {
            check_row_size(line.len(), reader)?;
            self.cells.clear();
            match self.separator {
                None if line.trim().is_empty() => {}
                // Excel reads such a first line as the name of the separator.
                None if let [b's', b'e', b'p', b'=', separator] = *line.as_bytes() => {
                    self.separator = Some(separator);
                    reader.write_back(&line, true)?;
                }
                Some(separator) if memchr(b'"', line.as_bytes()).is_none() => {
                    self.split_unquoted(&line, separator)?;
                }
                _ => self.split(RowText::new(&line, reader), reader, wait)?,
            }
            if !self.cells.iter().all(|cell| is_blank(cell)) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Most lines have no quote, and their cells need no copying byte by byte.
    fn split_unquoted(&mut self, line: &Str, separator: u8) -> Result<()> {
        let mut start = 0;
        for end in memchr_iter(separator, line.as_bytes()).chain([line.len()]) {
            check_size::<Value>(self.cells.len() + 1)?;
            self.cells.push(line.slice(start..end));
            start = end + 1;
        }
        Ok(())
    }

    fn split(&mut self, mut row: RowText, reader: &mut Reader, wait: BeforeWaiting) -> Result<()> {
        let separator = match self.separator {
            Some(separator) => separator,
            None => *self.separator.insert(row.commonest_separator(reader, wait)?),
        };
        let parser = (self.parser)
            .get_or_insert_with(|| Box::new(ReaderBuilder::new().delimiter(separator).build()));
        let (mut cell, mut cell_length, mut start, mut end) = (Vec::new(), 0, 0, 0);
        loop {
            cell.resize(row.0.len(), 0);
            let (outcome, read, written) =
                parser.read_field(&row.0.as_bytes()[end..], &mut cell[cell_length..]);
            (end, cell_length) = (end + read, cell_length + written);
            let ReadFieldResult::Field { record_end } = outcome else {
                row.add_line(reader, wait)?;
                continue;
            };
            let as_written = &row.0[start..end - 1];
            check_size::<Value>(self.cells.len() + 1)?;
            self.cells.push(if !as_written.starts_with('"') {
                as_written.into()
            } else if is_well_quoted(as_written) {
                String::from_utf8_lossy(&cell[..cell_length]).as_ref().into()
            } else if as_written.contains(['\n', '\r']) {
                // The quote that seems to close this cell opens another, some rows below.
                return Err(unclosed_quote(reader));
            } else {
                // As in `"Big" Joe`, the quotes are part of the text.
                as_written.into()
            });
            if record_end {
                return Ok(());
            }
            (start, cell_length) = (end, 0);
        }
    }
}

#[inline]
pub fn is_blank(cell: &str) -> bool {
    cell.chars().all(char::is_whitespace)
}

/// Whether a cell ends with a quote, but for spaces, and the quotes within it come in pairs.
fn is_well_quoted(cell: &str) -> bool {
    let Some(inside) = cell[1..].trim_end_matches(' ').strip_suffix('"') else { return false };
    !inside.contains('"') || inside.split("\"\"").all(|part| !part.contains('"'))
}

/// The lines of a row so far, each with a line end.
struct RowText(String);

impl RowText {
    fn new(first_line: &str, reader: &Reader) -> Self {
        let mut row = Self(String::with_capacity(first_line.len() + 2));
        row.push(first_line, reader);
        row
    }

    fn push(&mut self, line: &str, reader: &Reader) {
        self.0.extend([line, if reader.line_end().is_empty() { "\n" } else { reader.line_end() }]);
    }

    /// For a row that is inside quotes at the end of its line.
    fn add_line(&mut self, reader: &mut Reader, wait: BeforeWaiting) -> Result<()> {
        let line = reader.continue_record(wait)?.ok_or_else(|| unclosed_quote(reader))?;
        check_row_size(self.0.len() + line.len(), reader)?;
        self.push(&line, reader);
        Ok(())
    }

    /// The usual separator that the row has most of outside quotes, or a comma in a tie.
    fn commonest_separator(&mut self, reader: &mut Reader, wait: BeforeWaiting) -> Result<u8> {
        let (mut counts, mut is_quoted, mut may_open, mut at) = ([0; 3], false, true, 0);
        while at < self.0.len() {
            let byte = self.0.as_bytes()[at];
            let separator = USUAL_SEPARATORS.iter().position(|it| *it == byte && !is_quoted);
            let is_quote = byte == b'"' && (is_quoted || may_open);
            separator.into_iter().for_each(|index| counts[index] += 1);
            (is_quoted, may_open, at) =
                (is_quoted != is_quote, is_quote || separator.is_some(), at + 1);
            if is_quoted && at == self.0.len() {
                self.add_line(reader, wait)?;
            }
        }
        Ok(match counts {
            [commas, semicolons, tabs] if semicolons > commas.max(tabs) => b';',
            [commas, semicolons, tabs] if tabs > commas.max(semicolons) => b'\t',
            _ => b',',
        })
    }
}

#[inline]
fn check_row_size(bytes: usize, reader: &Reader) -> Result<()> {
    if bytes <= MAX_ROW_BYTES {
        return check_size::<u8>(bytes);
    }
    let (line, limit) = (reader.line(), MAX_ROW_BYTES >> 20);
    let message = format!("the row on line {line} is over the limit of {limit} MiB");
    Err(Error::new(message).with_hints(["it may have a quote that is never closed".into()]))
}

fn unclosed_quote(reader: &Reader) -> Error {
    Error::new(format!("the row on line {} has a quote that is never closed", reader.line()))
        .with_hints([r#"a quote inside a cell is doubled, as in "5"" disk""#.into()])
}
