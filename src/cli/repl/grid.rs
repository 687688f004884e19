//! Shows a grid of characters as a picture, and a list of records as a table.

use crate::java::text::Str;
use crate::runtime::preview::children;
use crate::runtime::table::Table;
use crate::runtime::value::display::{Shown, beginning};
use crate::runtime::value::{Map, Result, Runtime, Value};

const MOST_ROWS: usize = 50;
const MOST_RECORDS: usize = 20;
/// A longer row is not taken for part of a grid.
const MOST_COLUMNS: usize = 10_000;

/// The picture of two or more equally long rows, each a list of single characters. A row may also
/// be a string, if the value would not fit on one line: `['cat', 'dog']` is no grid.
pub fn picture(value: &Value, width: usize) -> Option<String> {
    let (height, rows) = children(value, 0)?;
    let mut lines = Vec::new();
    let mut columns = None;
    // Only the rows that are shown are checked, so that a huge value takes no longer.
    for (key, row) in rows.take(MOST_ROWS) {
        let (length, line) = row_text(&row, width).filter(|_| key.is_none())?;
        let is_short_list_of_words = row.as_string().is_some() && height * (length + 4) <= width;
        if *columns.get_or_insert(length) != length || is_short_list_of_words {
            return None;
        }
        lines.push(line);
    }
    let columns = columns.filter(|&columns| height > 1 && columns > 1)?;
    let cut = if height > MOST_ROWS || columns > width { ", shown in part" } else { "" };
    Some(format!("{}\n({height} rows of {columns}{cut})", lines.join("\n")))
}

/// The table of two or more records, which are maps with the same names as keys, or instances of
/// one class. Returns `None` if that would be wider than the screen.
pub fn table(runtime: &mut dyn Runtime, value: &Value, width: usize) -> Result<Option<String>> {
    let Some((count @ 2.., rows)) = children(value, 0).filter(|_| value.as_map().is_none()) else {
        return Ok(None);
    };
    let (mut table, mut header) = (Table::default(), None);
    for (key, row) in rows.take(MOST_RECORDS) {
        let Some(names) = field_names(&row, width).filter(|_| key.is_none()) else {
            return Ok(None);
        };
        let has_own_text = row.as_instance().map(|it| runtime.call_to_string(it)).transpose()?;
        if *header.get_or_insert_with(|| names.clone()) != names || has_own_text.flatten().is_some()
        {
            return Ok(None);
        }
        // A cell may be vast, so the table gets only the start of its text.
        let cells = Map::default();
        for (name, (_, cell)) in
            names.into_iter().zip(children(&row, 0).into_iter().flat_map(|it| it.1))
        {
            let (text, _) = beginning(runtime, &cell, Shown::Alone, width)?;
            cells.insert(name.into(), text.chars().take(width + 1).collect::<String>().into())?;
        }
        table.push(runtime, &cells.into())?;
    }
    let text = table.draw()?;
    let cut = if count > MOST_RECORDS { ", shown in part" } else { "" };
    let fits = text.lines().all(|line| line.chars().count() <= width);
    Ok(fits.then(|| format!("{text}({count} records{cut})")))
}

/// The keys of a map or the fields of an instance, if there are at most `most` and all are strings.
fn field_names(record: &Value, most: usize) -> Option<Vec<Str>> {
    let (_, fields) = children(record, 0).filter(|(count, _)| (1..=most).contains(count))?;
    fields.map(|(key, _)| key?.into_string()).collect()
}

/// The length of a row, and as many of its characters as fit.
fn row_text(row: &Value, width: usize) -> Option<(usize, String)> {
    let characters: Vec<char> = match row.as_string() {
        Some(text) => text.chars().take(MOST_COLUMNS + 1).collect(),
        None => children(row, 0)?
            .1
            .take(MOST_COLUMNS + 1)
            .map(|(key, cell)| only_character(&cell).filter(|_| key.is_none()))
            .collect::<Option<_>>()?,
    };
    let is_printable =
        characters.len() <= MOST_COLUMNS && !characters.iter().any(|it| it.is_control());
    is_printable.then(|| (characters.len(), characters.iter().take(width).collect()))
}

fn only_character(cell: &Value) -> Option<char> {
    let mut characters = cell.as_string()?.chars();
    characters.next().filter(|_| characters.next().is_none())
}
