//! The rows of a CSV or TSV file as values: maps under a header, and lists without one.

use std::mem;
use std::rc::Rc;

use super::cells::{RawRow, Splitter};
use super::dialect::{Dialect, is_blank};
use super::guess;
use super::header::Header;
use super::sharing::CellSharing;
use crate::java::text::{CellKind, Origin, Str};
use crate::runtime::input::{BeforeWaiting, Reader};
use crate::runtime::value::limits::count_work;
use crate::runtime::value::{Columns, Error, Map, RecordUses, Result, Value};

/// How many rows are checked for being the real header, below a title.
const TITLE_ROWS: u64 = 5;

pub struct Rows {
    splitter: Splitter,
    /// `None` under `--no-header`, and for an empty file.
    header: Option<Header>,
    /// The columns of an ordinary row, and of a row that fills the header's trailing unnamed columns.
    shapes: [Shape; 2],
    sharing: CellSharing,
    rows_read: u64,
    /// Whether the latest row is one cell, which another separator would have split.
    has_unused_separator: bool,
}

/// The columns that a row's map has.
#[derive(Default)]
struct Shape {
    /// A template map. Every row shares its keys.
    keys: Map,
    positions: Vec<usize>,
}

impl Shape {
    fn new(keys: &[Str], is_wanted: impl Fn(&Str) -> bool) -> Result<Self> {
        let positions: Vec<usize> = (0..keys.len()).filter(|&it| is_wanted(&keys[it])).collect();
        let map = Map::with_capacity(positions.len());
        positions.iter().try_for_each(|&it| map.insert(keys[it].clone().into(), Value::NULL))?;
        Ok(Self { keys: map, positions })
    }
}

impl Rows {
    /// Reads the header, if the file is to have one. Without a dialect, the first rows decide it.
    pub fn open(
        reader: &mut Reader,
        wait: BeforeWaiting,
        dialect: Option<Dialect>,
        has_header: bool,
    ) -> Result<Self> {
        let splitter = Splitter::new(dialect, has_header);
        let (header, shapes, sharing, rows_read, has_unused_separator) = Default::default();
        let mut rows = Self { splitter, header, shapes, sharing, rows_read, has_unused_separator };
        if has_header && rows.splitter.next_row(reader, wait)? {
            rows.header = Some(Header::new(rows.row().clone(), rows.origin(reader)));
            rows.select_columns(|_| true)?;
        }
        Ok(rows)
    }

    /// Leaves the other columns out of later rows, to save making cells that nothing reads.
    pub fn select_columns(&mut self, is_wanted: impl Fn(&Str) -> bool) -> Result<()> {
        if let Some(Header { keys, width, .. }) = &self.header {
            self.shapes = [Shape::new(&keys[..*width], &is_wanted)?, Shape::new(keys, &is_wanted)?];
        }
        Ok(())
    }

    /// Lets later rows find a column in any letter case, and report one that does not exist.
    /// Fails if the header lacks a column that the script requires.
    pub fn set_columns(&self, file: &str, uses: &RecordUses) -> Result<()> {
        if let Some(Header { keys, width, .. }) = &self.header {
            let columns = Rc::new(Columns::new(file, keys, *width, uses)?);
            self.shapes.iter().for_each(|shape| shape.keys.set_columns(Rc::clone(&columns)));
        }
        Ok(())
    }

    pub fn dialect(&self) -> Dialect {
        self.splitter.dialect()
    }

    /// The keys of all columns, or none if there is no header.
    pub fn keys(&self) -> &[Str] {
        self.header.as_ref().map_or(&[], |header| &header.keys)
    }

    /// The keys up to the last column that has a name.
    pub fn named_keys(&self) -> &[Str] {
        self.header.as_ref().map_or(&[], |header| &header.keys[..header.width])
    }

    pub(super) fn header(&self) -> Option<&Header> {
        self.header.as_ref()
    }

    /// The latest row.
    pub(super) fn row(&self) -> &RawRow {
        &self.splitter.row
    }

    /// In a file that is edited in place, the text that belongs to no row, since the last call.
    pub fn take_skipped(&mut self) -> String {
        mem::take(&mut self.splitter.skipped)
    }

    pub fn next(&mut self, reader: &mut Reader, wait: BeforeWaiting) -> Result<Option<Value>> {
        if !self.splitter.next_row(reader, wait)? {
            return Ok(None);
        }
        self.rows_read += 1;
        if self.rows_read <= TITLE_ROWS {
            self.refuse_title(reader, wait)?;
        }
        let (row, origin) = (&self.splitter.row, self.origin(reader));
        count_work(row.len())?;
        let Some(header) = &self.header else {
            return Ok(Some(self.sharing.cells(row, self.rows_read, 0..row.len(), origin).into()));
        };
        let is_filled = |position: &usize| row.text(*position).is_some_and(|it| !is_blank(&it));
        let shape = match (header.width..row.len()).rfind(is_filled) {
            None => &self.shapes[0],
            Some(last) if last < header.keys.len() => &self.shapes[1],
            Some(last) => return Err(self.too_many_cells(last + 1, header, false, reader)),
        };
        let cells =
            self.sharing.cells(row, self.rows_read, shape.positions.iter().copied(), origin);
        Ok(Some(shape.keys.with_values(cells).into()))
    }

    #[inline]
    fn origin(&self, reader: &Reader) -> Origin {
        let has_semicolons = self.dialect().separator == b';';
        Origin::new(
            if has_semicolons { CellKind::SemicolonCsv } else { CellKind::Csv },
            reader.line(),
        )
    }

    /// Fails if the latest row seems to be the real header.
    #[cold]
    fn refuse_title(&mut self, reader: &mut Reader, wait: BeforeWaiting) -> Result<()> {
        let (Some(header), row) = (&self.header, &self.splitter.row) else { return Ok(()) };
        if header.is_title_above(row) {
            let cells = row.texts().rposition(|text| !is_blank(&text)).map_or(0, |last| last + 1);
            return Err(self.too_many_cells(cells, header, true, reader));
        }
        self.has_unused_separator = self.splitter.is_guessed
            && row.len() == 1
            && guess::refuse_title(row.as_written(), self.dialect().separator, reader, wait)?;
        Ok(())
    }

    /// Whether the latest row has a space after each separator, as in `1, Oslo, 2.50`.
    pub fn has_spaced_cells(&self) -> bool {
        self.row().len() > 1 && self.row().texts().skip(1).all(|cell| cell.starts_with(' '))
    }

    /// Whether a file that is read as TSV seems to be CSV: every name is in quotes, or the only
    /// column has commas or semicolons in both the header and the latest row.
    pub fn suggests_csv(&self) -> bool {
        let Some(header) = self.header().filter(|_| !self.dialect().has_quotes) else {
            return false;
        };
        let is_in_both =
            |it: char| [&header.row, self.row()].iter().all(|row| row.as_written().contains(it));
        self.named_keys().iter().all(|name| name.starts_with('"') && name.ends_with('"'))
            || header.keys.len() == 1 && (is_in_both(',') || is_in_both(';'))
    }

    /// Whether the file is read as one column, although another separator would split the latest
    /// row.
    pub fn suggests_another_separator(&self) -> bool {
        self.keys().len() == 1 && self.has_unused_separator
    }

    #[cold]
    fn too_many_cells(
        &self,
        cells: usize,
        header: &Header,
        is_title: bool,
        reader: &Reader,
    ) -> Error {
        let (line, mut names) = (reader.line(), header.width);
        let hint = if is_title {
            names = header.row.texts().filter(|name| !is_blank(name)).count();
            format!("the first row looks like a title: {}", guess::skip_hint(line - 1, reader))
        } else if header.width * 2 <= cells {
            guess::skip_hint(line - 1, reader)
        } else if self.dialect().has_quotes {
            "a cell that holds the separator needs quotes around it".into()
        } else {
            "a cell of TSV cannot hold a tab; if the file puts such cells in quotes, use --csv"
                .into()
        };
        Error::new(format!(
            "the row on line {line} has {cells} cells, but the header names {names}"
        ))
        .with_hints([hint])
    }
}
