//! Values as rows of CSV or TSV.
//!
//! When the rows come from a file, the writer is given that file's reader as the `source`. A cell
//! that the script left unchanged is then written as it was read, with or without quotes.

use super::cells::RawRow;
use super::dialect::{Dialect, is_blank, looks_like_formula};
use super::read::Rows;
use crate::java::text::{CellKind, Str};
use crate::runtime::table::{Columns, cell_text, named_row};
use crate::runtime::value::display::{abbreviate, describe};
use crate::runtime::value::limits::check_size;
use crate::runtime::value::prefetch::prefetched;
use crate::runtime::value::{Error, Map, Result, Runtime, Sequence, Value, View, fail};

pub struct Writer {
    dialect: Dialect,
    /// If false, text such as `=1+1` is written with a `'` before it, so that a spreadsheet shows
    /// it and does not evaluate it. A cell that was read from CSV or TSV is exempt.
    allows_formulas: bool,
    /// `None` until the first row that has names.
    columns: Option<Columns>,
    /// The cells of the row being written.
    cells: Vec<Value>,
}

impl Writer {
    pub fn new(dialect: Dialect, allows_formulas: bool) -> Self {
        Self { dialect, allows_formulas, columns: None, cells: Vec::new() }
    }

    /// All the rows, under a header made from the keys of all of them.
    pub fn write_all(mut self, runtime: &mut dyn Runtime, rows: &[Value]) -> Result<String> {
        let (mut columns, mut text) = (Columns::default(), String::new());
        for row in prefetched(rows) {
            named_row(row)?.iter().try_for_each(|row| columns.add_keys_of(runtime, row))?;
        }
        if !columns.names().is_empty() {
            self.columns = Some(columns.without_placeholders());
            text = self.header(None)? + "\n";
        }
        for row in prefetched(rows) {
            self.take_row(runtime, row, None)?;
            self.append_row(runtime, None, &mut text)?;
            text.push('\n');
        }
        Ok(text)
    }

    /// Makes `row` the row being written. Returns true if it is the first that has names: its keys
    /// then become the columns, and the header is due.
    pub fn take_row(
        &mut self,
        runtime: &mut dyn Runtime,
        row: &Value,
        source: Option<&Rows>,
    ) -> Result<bool> {
        let Some(entries) = named_row(row)? else {
            if !matches!(row.view(), View::List(_) | View::Array(_)) {
                fail!("a row of CSV or TSV must be a Map or a List, not {}", describe(row));
            }
            self.cells = Sequence::over(row)?.collect(runtime)?;
            return Ok(false);
        };
        let is_first = self.columns.is_none();
        let columns = match &mut self.columns {
            Some(columns) => columns,
            none => none.insert(columns_of(runtime, &entries, source)?),
        };
        columns.arrange(runtime, &entries, &mut self.cells)?;
        Ok(is_first)
    }

    /// The header of `source` in this writer's dialect, for output that has no rows.
    pub fn header_of(&mut self, source: &Rows) -> Result<String> {
        let columns = self.columns.insert(Columns::default());
        source.keys().iter().for_each(|key| _ = columns.add(key));
        self.header(Some(source))
    }

    /// The header line, without a newline. A column of the source keeps its original name.
    pub fn header(&self, source: Option<&Rows>) -> Result<String> {
        let (mut line, header) = (String::new(), source.and_then(Rows::header));
        let has_same_dialect = source.is_some_and(|it| it.dialect() == self.dialect);
        for (index, name) in self.names().iter().enumerate() {
            self.separate(index, &mut line);
            let original = header.and_then(|it| Some((&it.row, it.position(name, index)?)));
            match original {
                Some((row, at)) if has_same_dialect => line.extend(row.cell_as_written(at)),
                Some((row, at)) => {
                    self.push(row.text(at).unwrap_or_default().trim(), false, &mut line)?
                }
                None => self.push(name, self.needs_guard(name), &mut line)?,
            }
        }
        Ok(line)
    }

    /// Appends the row being written, without a newline.
    pub fn append_row(
        &self,
        runtime: &mut dyn Runtime,
        source: Option<&Rows>,
        out: &mut String,
    ) -> Result<()> {
        let (start, source) = (out.len(), source.filter(|it| it.dialect() == self.dialect));
        for (index, cell) in self.cells.iter().enumerate() {
            self.separate(index, out);
            let text = cell_text(runtime, cell)?;
            check_size::<u8>(out.len() + text.len())?;
            match source.and_then(|source| self.original_cell(source, index)) {
                Some((row, at)) if row.text(at).is_some_and(|it| *it == *text) => {
                    out.extend(row.cell_as_written(at));
                }
                _ => {
                    self.push(&text, cell.as_number().is_none() && self.needs_guard(&text), out)?
                }
            }
        }
        // Without quotes, a row of one blank cell would be a blank line, which readers skip.
        if self.cells.len() == 1 && self.dialect.has_quotes && is_blank(&out[start..]) {
            out.insert(start, '"');
            out.push('"');
        }
        Ok(())
    }

    /// The source's latest row as it was read, if the row being written is the same in every cell.
    pub fn unchanged_row<'a>(&self, source: &'a Rows) -> Option<&'a str> {
        let row = source.row();
        let width = source.header().map_or(row.len(), |header| header.keys.len());
        let is_same = |(index, cell): (usize, &Value)| match (cell.as_string(), row.text(index)) {
            (Some(text), Some(original)) => **text == *original,
            // The row is short, or this is padding that its map left out.
            (_, None) => cell.is_null(),
            (_, Some(text)) => {
                cell.is_null() && index >= source.named_keys().len() && is_blank(&text)
            }
        };
        let has_same_columns = self.names() == source.keys() && self.cells.len() == width;
        (has_same_columns && self.cells.iter().enumerate().all(is_same)).then(|| row.as_written())
    }

    fn names(&self) -> &[Str] {
        self.columns.as_ref().map_or(&[], Columns::names)
    }

    /// Where the source's latest row has the cell for the column at `index`.
    #[inline]
    fn original_cell<'a>(&self, source: &'a Rows, index: usize) -> Option<(&'a RawRow, usize)> {
        match source.header().zip(self.names().get(index)) {
            Some((header, name)) => Some((source.row(), header.position(name, index)?)),
            None => Some((source.row(), index)),
        }
    }

    #[inline]
    fn needs_guard(&self, text: &Str) -> bool {
        looks_like_formula(text)
            && !self.allows_formulas
            && text.origin().is_none_or(|origin| origin.kind() == CellKind::Field)
    }

    #[inline]
    fn separate(&self, index: usize, out: &mut String) {
        if index > 0 {
            out.push(self.dialect.separator.into());
        }
    }

    #[inline]
    fn push(&self, text: &str, is_guarded: bool, out: &mut String) -> Result<()> {
        let Dialect { separator, has_quotes } = self.dialect;
        let guard = if is_guarded { "'" } else { "" };
        let is_special = |byte: u8| {
            byte == separator || byte == b'\n' || byte == b'\r' || byte == b'"' && has_quotes
        };
        if !text.bytes().any(is_special) && !guard.bytes().any(is_special) {
            out.push_str(guard);
            out.push_str(text);
        } else if has_quotes {
            out.extend(["\"", guard, &text.replace('"', "\"\""), "\""]);
        } else {
            return Err(unfit_for_tsv(text));
        }
        Ok(())
    }
}

/// The columns for a stream whose first row is `row`. If the row has all the named columns of the
/// source, the source's padding is kept too, since a later row may have cells there.
fn columns_of(runtime: &mut dyn Runtime, row: &Map, source: Option<&Rows>) -> Result<Columns> {
    let mut columns = Columns::default();
    columns.add_keys_of(runtime, row)?;
    if let Some(source) = source.filter(|it| columns.names().starts_with(it.named_keys())) {
        columns = Columns::default();
        source.keys().iter().for_each(|key| _ = columns.add(key));
        columns.add_keys_of(runtime, row)?;
    }
    Ok(columns)
}

#[cold]
fn unfit_for_tsv(text: &str) -> Error {
    let text = abbreviate(text);
    Error::new(format!("a cell of TSV cannot hold a tab or a newline: `{}`", text.escape_debug()))
        .with_hints(["replace it in the script, or write CSV, which quotes it: --to csv".into()])
}
