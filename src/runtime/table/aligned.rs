//! Rows as aligned columns of text, for `--to table` and `toTable()`.

use std::iter::repeat_n;

use unicode_width::UnicodeWidthStr;

use super::columns::{Columns, cell_text, named_row};
use crate::java::number::Decimal;
use crate::java::text::Str;
use crate::runtime::value::limits::{check_size, check_whole};
use crate::runtime::value::{Map, Result, Runtime, Sequence, Value, View};

/// The spaces between two columns.
const GAP: usize = 2;

/// Collects rows as text, since no line can be drawn until every width is known.
#[derive(Default)]
pub struct Table {
    columns: Columns,
    rows: Vec<Vec<Str>>,
}

impl Table {
    /// A row for each entry, led by its key. If every value is a map, its keys become columns.
    pub fn of_map(runtime: &mut dyn Runtime, map: &Map) -> Result<Self> {
        let mut table = Self::default();
        let is_nested = !map.is_empty() && map.entries().all(|(_, it)| it.as_map().is_some());
        if is_nested {
            table.columns.add(&KEY_COLUMN.into());
        }
        for (key, value) in map.entries() {
            let key = printable(cell_text(runtime, &key)?);
            if is_nested {
                table.push(runtime, &value)?;
                table.rows.last_mut().into_iter().for_each(|row| row[0] = key.clone());
            } else {
                table.rows.push(vec![key, printable(cell_text(runtime, &value)?)]);
            }
        }
        Ok(table)
    }

    /// Gives the table a header, even if no row follows.
    pub fn add_columns(&mut self, names: &[Str]) {
        names.iter().for_each(|name| _ = self.columns.add(name));
    }

    /// Adds a map under its keys, a list as it is, and any other value as a row of one cell.
    pub fn push(&mut self, runtime: &mut dyn Runtime, row: &Value) -> Result<()> {
        let mut cells = Vec::new();
        match (named_row(row)?, row.view()) {
            (Some(row), _) => {
                self.columns.add_keys_of(runtime, &row)?;
                self.columns.arrange(runtime, &row, &mut cells)?;
            }
            (_, View::List(_) | View::Array(_)) => cells = Sequence::over(row)?.collect(runtime)?,
            _ => cells.push(row.clone()),
        }
        check_size::<Str>((self.rows.len() + 1).saturating_mul(cells.len()))?;
        let texts = cells.iter().map(|cell| cell_text(runtime, cell).map(printable));
        self.rows.push(texts.collect::<Result<_>>()?);
        Ok(())
    }

    /// The header, if the rows have names, and the rows. Each line ends with a newline.
    pub fn draw(&self) -> Result<String> {
        let heading =
            |name: &Str| if **name == *KEY_COLUMN { "".into() } else { printable(name.clone()) };
        let header: Vec<Str> = self.columns.names().iter().map(heading).collect();
        let count = self.rows.iter().map(Vec::len).fold(header.len(), usize::max);
        let mut layouts = vec![ColumnLayout { width: 0, is_numeric: true }; count];
        for row in &self.rows {
            for (layout, cell) in layouts.iter_mut().zip(row) {
                layout.width = layout.width.max(cell.width());
                layout.is_numeric &= cell.is_empty() || is_number(cell);
            }
        }
        layouts
            .iter_mut()
            .zip(&header)
            .for_each(|(it, name)| it.width = it.width.max(name.width()));
        let line_width: usize = layouts.iter().map(|layout| layout.width + GAP).sum();
        check_whole::<u8>(line_width.saturating_mul(self.rows.len() + 1))?;

        let is_shown =
            |column: usize| column >= header.len() || !self.columns.is_placeholder(column);
        let mut text = String::new();
        let header_line = (!header.is_empty()).then_some((&header, true));
        for (row, is_header) in
            header_line.into_iter().chain(self.rows.iter().map(|it| (it, false)))
        {
            // Spaces are written only before a cell, so that no line ends with any.
            let mut spaces = 0;
            for (column, cell) in row.iter().enumerate().filter(|(column, _)| is_shown(*column)) {
                let ColumnLayout { width, is_numeric } = layouts[column];
                let padding = width - cell.width();
                let is_right = is_numeric || !is_header && is_number(cell);
                spaces += if is_right { padding } else { 0 };
                if !cell.is_empty() {
                    text.extend(repeat_n(' ', std::mem::take(&mut spaces)));
                    text.push_str(cell);
                }
                spaces += GAP + if is_right { 0 } else { padding };
            }
            text.push('\n');
        }
        Ok(text)
    }
}

/// The name of the column that holds the keys of a map of maps. It is drawn as an empty heading.
const KEY_COLUMN: &str = "\0";

#[derive(Clone, Copy)]
struct ColumnLayout {
    width: usize,
    /// Whether every cell is a number or empty. The heading is then aligned right too.
    is_numeric: bool,
}

/// Also accepts the numbers that people format, such as `1,234.50` and `12%`.
fn is_number(text: &str) -> bool {
    let text = text.trim().trim_end_matches('%');
    Decimal::parse(text).or_else(|| Decimal::parse(&text.replace(',', ""))).is_some()
}

/// Escapes control characters, which would break the alignment or command the terminal.
pub(super) fn printable(text: Str) -> Str {
    if !text.contains(char::is_control) {
        return text;
    }
    let escaped =
        |it: char| if it.is_control() { it.escape_debug().to_string() } else { it.into() };
    text.chars().map(escaped).collect::<String>().into()
}
