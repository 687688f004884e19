//! Values as rows of CSV.

use super::read::Rows;
use crate::java::number::Decimal;
use crate::runtime::value::display::{abbreviate, describe, to_text};
use crate::runtime::value::limits::check_size;
use crate::runtime::value::{Error, Map, Result, Runtime, Sequence, Value, View, fail};

/// Which cells may look like a formula. Any other that does, such as `=1+1`, is written with a `'`
/// before it, so that a spreadsheet shows it and does not run it.
#[derive(Clone, Copy)]
pub enum Formulas<'a> {
    Any,
    None,
    /// Those that came so from the header or the latest row.
    AsRead(&'a Rows),
}

pub struct Writer {
    separator: u8,
    /// The keys of the first map written, each with its position.
    columns: Option<Map>,
}

impl Writer {
    pub fn new(separator: u8) -> Self {
        Self { separator, columns: None }
    }

    /// The line to write before a row, if that is the first with names.
    pub fn header_for(
        &mut self,
        runtime: &mut dyn Runtime,
        row: &Value,
        formulas: Formulas,
    ) -> Result<Option<String>> {
        let Some(entries) = self.columns.is_none().then(|| entries_of(row)).flatten() else {
            return Ok(None);
        };
        let names: Vec<Value> = entries.into_iter().map(|(name, _)| name).collect();
        let columns = self.columns.insert(Map::default());
        for (name, position) in names.iter().zip(0_i32..) {
            columns.insert(name.clone(), position.into())?;
        }
        self.line_of(runtime, &names, formulas).map(Some)
    }

    /// The line of a header as it was read.
    pub fn header_of(&self, rows: &Rows) -> String {
        let mut line = String::new();
        for (position, name) in rows.names().iter().enumerate() {
            line.extend((position > 0).then_some(char::from(self.separator)));
            self.push_cell(&mut line, "", name, false);
        }
        line
    }

    /// The text of a row, without a line end. A map's cells go under the header's names.
    pub fn row(
        &self,
        runtime: &mut dyn Runtime,
        row: &Value,
        formulas: Formulas,
    ) -> Result<String> {
        let cells = match (entries_of(row), &self.columns, row.view()) {
            (Some(entries), Some(columns), _) => in_columns(runtime, entries, columns)?,
            (.., View::List(_) | View::Array(_)) => Sequence::over(row)?.collect(runtime)?,
            _ => fail!("a row of CSV must be a Map or a List, not {}", describe(row)),
        };
        self.line_of(runtime, &cells, formulas)
    }

    fn line_of(
        &self,
        runtime: &mut dyn Runtime,
        cells: &[Value],
        formulas: Formulas,
    ) -> Result<String> {
        let mut line = String::new();
        for (position, cell) in cells.iter().enumerate() {
            line.extend((position > 0).then_some(char::from(self.separator)));
            let text = if cell.is_null() { "".into() } else { to_text(runtime, cell)? };
            check_size::<u8>(line.len() + text.len())?;
            let is_guarded = cell.as_number().is_none()
                && looks_like_formula(&text)
                && !formulas.allow(&text, position);
            // A row of one empty cell has quotes, or it would be a blank line.
            let is_quoted = text.is_empty() && cells.len() == 1;
            self.push_cell(&mut line, if is_guarded { "'" } else { "" }, &text, is_quoted);
        }
        Ok(line)
    }

    fn push_cell(&self, line: &mut String, guard: &str, text: &str, is_quoted: bool) {
        let is_special = |byte| byte == self.separator || matches!(byte, b'"' | b'\n' | b'\r');
        if is_quoted || text.bytes().chain(guard.bytes()).any(is_special) {
            line.extend(["\"", guard, &text.replace('"', "\"\""), "\""]);
        } else {
            line.extend([guard, text]);
        }
    }
}

impl Formulas<'_> {
    fn allow(self, text: &str, position: usize) -> bool {
        match self {
            Self::Any => true,
            Self::None => false,
            Self::AsRead(rows) => {
                // It is most likely still in its column, which saves a search of a wide row.
                let likeliest = rows.cells().get(position).into_iter();
                likeliest.chain(rows.cells()).chain(rows.names()).any(|it| it.as_str() == text)
            }
        }
    }
}

fn looks_like_formula(text: &str) -> bool {
    text.starts_with(['=', '+', '-', '@', '\t', '\r']) && Decimal::parse(text).is_none()
}

/// The names and cells of a row that has names.
fn entries_of(row: &Value) -> Option<Vec<(Value, Value)>> {
    match row.view() {
        View::Map(map) => Some(map.entries().collect()),
        View::Instance(it) => {
            Some(it.entries().map(|(name, it)| (name.clone().into(), it)).collect())
        }
        _ => None,
    }
}

fn in_columns(
    runtime: &mut dyn Runtime,
    entries: Vec<(Value, Value)>,
    columns: &Map,
) -> Result<Vec<Value>> {
    let mut cells = vec![Value::NULL; columns.len()];
    for (name, cell) in entries {
        let Some(position) = columns.get(&name)?.and_then(|it| it.as_int()) else {
            let name = abbreviate(&to_text(runtime, &name)?);
            let hint =
                "the header is the keys of the first row written: give that row this key too";
            return Err(Error::new(format!("the header that was written has no column `{name}`"))
                .with_hints([hint.into()]));
        };
        cells[position as usize] = cell;
    }
    Ok(cells)
}
