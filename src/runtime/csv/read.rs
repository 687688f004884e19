//! The rows of a CSV file as values: maps under a header, and lists without one.

use super::cells::{Splitter, USUAL_SEPARATORS, is_blank};
use crate::java::text::Str;
use crate::runtime::input::{BeforeWaiting, Reader};
use crate::runtime::value::display::abbreviate;
use crate::runtime::value::limits::count_work;
use crate::runtime::value::{Error, Map, Result, Value};

pub struct Rows {
    splitter: Splitter,
    /// `None` if the file has no header.
    names: Option<Vec<Str>>,
    /// Has the names as its keys. Each row starts as a copy of it.
    blank_row: Map,
}

impl Rows {
    /// Reads the header, if the file is to have one.
    pub fn open(
        reader: &mut Reader,
        wait: BeforeWaiting,
        separator: Option<u8>,
        has_header: bool,
    ) -> Result<Self> {
        let mut splitter = Splitter::new(separator);
        if !has_header {
            return Ok(Self { splitter, names: None, blank_row: Map::default() });
        }
        let mut names: Vec<Str> = match splitter.next_row(reader, wait)? {
            true => splitter.cells.iter().map(|name| name.trim().into()).collect(),
            false => Vec::new(),
        };
        // A spreadsheet pads every row to the width of the widest.
        while names.pop_if(|name| name.is_empty()).is_some() {}
        check_distinct(&names, reader)?;
        let blank_row = Map::with_capacity(names.len());
        names.iter().try_for_each(|name| blank_row.insert(name.clone().into(), Value::NULL))?;
        Ok(Self { splitter, names: Some(names), blank_row })
    }

    pub fn separator(&self) -> u8 {
        self.splitter.separator.unwrap_or(b',')
    }

    /// Those of the header.
    pub fn names(&self) -> &[Str] {
        self.names.as_deref().unwrap_or_default()
    }

    /// Those of the latest row, as they were read.
    pub fn cells(&self) -> &[Str] {
        &self.splitter.cells
    }

    pub fn next(&mut self, reader: &mut Reader, wait: BeforeWaiting) -> Result<Option<Value>> {
        if !self.splitter.next_row(reader, wait)? {
            return Ok(None);
        }
        let mut cells = self.cells().iter().cloned();
        let Some(names) = &self.names else {
            return Ok(Some(cells.map(Value::from).collect::<Vec<_>>().into()));
        };
        count_work(names.len())?;
        let row = self.blank_row.with_values(names.iter().map(|_| cells.next().into()).collect());
        match cells.rposition(|cell| !is_blank(&cell)) {
            Some(last) => Err(too_many_cells(names.len() + last + 1, names, reader)),
            None => Ok(Some(row.into())),
        }
    }

    /// Whether the latest row has a space after each separator, as in `1, Oslo, 2.50`.
    pub fn has_spaced_cells(&self) -> bool {
        self.cells().len() > 1 && self.cells()[1..].iter().all(|cell| cell.starts_with(' '))
    }

    /// Whether the latest row would have several cells by another separator, though the header has
    /// one name. So it is when a title stands above a table with semicolons.
    pub fn suggests_another_separator(&self) -> bool {
        let is_another = |byte| USUAL_SEPARATORS.contains(&byte) && byte != self.separator();
        self.names().len() == 1 && self.cells().iter().any(|cell| cell.bytes().any(is_another))
    }
}

fn check_distinct(names: &[Str], reader: &Reader) -> Result<()> {
    let mut seen = foldhash::HashSet::default();
    let Some(name) = names.iter().find(|name| !seen.insert(name.as_str())) else { return Ok(()) };
    let (line, fault) = match name.as_str() {
        "" => (reader.line(), "more than one column without a name".into()),
        name => (reader.line(), format!("the name `{}` twice", abbreviate(name))),
    };
    let hint = match reader.is_file() {
        true => format!("if it is no header, give --no-header, or pass over it with --skip {line}"),
        false => "if it is no header, use `fromCsv(header: false)`".into(),
    };
    Err(Error::new(format!("the header on line {line} has {fault}")).with_hints([hint]))
}

#[cold]
fn too_many_cells(cells: usize, header: &[Str], reader: &Reader) -> Error {
    let (line, names) = (reader.line(), header.len());
    // Headings over groups of columns leave gaps. A first column of row labels often has no name.
    let has_gap = header.iter().skip(1).any(|name| name.is_empty());
    let hint = if names * 2 > cells && !has_gap {
        "a cell that holds the separator needs quotes around it".into()
    } else if reader.is_file() {
        format!("the first row looks like a title: pass over it with --skip {}", line - 1)
    } else {
        "the first row looks like a title, which must be cut off first".into()
    };
    Error::new(format!("the row on line {line} has {cells} cells, but the header has {names}"))
        .with_hints([hint])
}
