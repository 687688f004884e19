//! The columns of a table, and how a row's values are placed under them.
//!
//! A nested map is flattened: `[user: [id: 1]]` has the column `user.id`.

use foldhash::{HashMap, HashSet};

use crate::java::text::Str;
use crate::runtime::json::{self, Style};
use crate::runtime::value::display::{abbreviate, to_text};
use crate::runtime::value::limits::{Depth, check_size};
use crate::runtime::value::{Error, Map, Result, Runtime, Value, View, fail};

#[derive(Default)]
pub struct Columns {
    names: Vec<Str>,
    positions: HashMap<Box<str>, usize>,
    /// For each column, whether some row has had a value in it other than null or an empty map.
    has_values: Vec<bool>,
    /// The names of the maps that were flattened, such as `user` for `user.id`.
    parents: HashSet<Box<str>>,
}

/// The names and cells of a row, if it has names: a map, an instance, or the list of `[key, value]`
/// pairs that `filter` or `map` makes of a map.
pub fn named_row(row: &Value) -> Result<Option<Map>> {
    let pair = |item: &Value| {
        let pair = item.as_list().filter(|pair| pair.len() == 2)?;
        pair.get(0).filter(|key| key.as_string().is_some()).zip(pair.get(1))
    };
    let entries: Option<Vec<(Value, Value)>> = match row.view() {
        View::Map(map) => return Ok(Some(map.clone())),
        View::Instance(it) => {
            Some(it.entries().map(|(name, it)| (name.clone().into(), it)).collect())
        }
        View::List(list) if !list.is_empty() => list.items().iter().map(pair).collect(),
        _ => None,
    };
    let Some(entries) = entries else { return Ok(None) };
    let (map, count) = (Map::default(), entries.len());
    entries.into_iter().try_for_each(|(name, cell)| map.insert_while_new(name, cell))?;
    // Pairs with a repeated key cannot have come from a map.
    Ok((map.len() == count).then_some(map))
}

/// The text of a cell. Null is empty, and a collection is JSON.
#[inline]
pub fn cell_text(runtime: &mut dyn Runtime, cell: &Value) -> Result<Str> {
    match cell.view() {
        View::String(text) => Ok(text.clone()),
        View::Null => Ok("".into()),
        View::List(_) | View::Array(_) | View::Map(_) => {
            Ok(json::write(cell, Style::ONE_LINE)?.into())
        }
        _ => to_text(runtime, cell),
    }
}

impl Columns {
    pub fn names(&self) -> &[Str] {
        &self.names
    }

    /// Adds a column at the end, unless it exists. Returns its position.
    pub fn add(&mut self, name: &Str) -> usize {
        *self.positions.entry(name.as_str().into()).or_insert_with(|| {
            self.names.push(name.clone());
            self.has_values.push(false);
            self.names.len() - 1
        })
    }

    /// Adds the columns of `row` that are new.
    pub fn add_keys_of(&mut self, runtime: &mut dyn Runtime, row: &Map) -> Result<()> {
        self.add_keys(runtime, row, None, Depth::default())
    }

    fn add_keys(
        &mut self,
        runtime: &mut dyn Runtime,
        map: &Map,
        parent: Option<&Str>,
        depth: Depth,
    ) -> Result<()> {
        check_size::<Str>(self.names.len() + map.len())?;
        for (index, (key, value)) in map.entries().enumerate() {
            let name = column_name(runtime, parent, key)?;
            match value.as_map() {
                Some(nested) if !nested.is_empty() => {
                    self.parents.insert(name.as_str().into());
                    self.add_keys(runtime, nested, Some(&name), depth.deeper()?)?;
                }
                empty_map => {
                    let position = self.position(&name, index).unwrap_or_else(|| self.add(&name));
                    self.has_values[position] |= empty_map.is_none() && !value.is_null();
                }
            }
        }
        Ok(())
    }

    /// Whether the column exists only because some row had null where others have a nested map.
    pub fn is_placeholder(&self, position: usize) -> bool {
        !self.has_values[position] && self.parents.contains(self.names[position].as_str())
    }

    pub fn without_placeholders(self) -> Self {
        let mut kept = Self::default();
        for position in (0..self.names.len()).filter(|&it| !self.is_placeholder(it)) {
            kept.add(&self.names[position]);
        }
        Self { parents: self.parents, ..kept }
    }

    /// Fills `cells` with one value for each column, and null where `row` has none.
    pub fn arrange(
        &self,
        runtime: &mut dyn Runtime,
        row: &Map,
        cells: &mut Vec<Value>,
    ) -> Result<()> {
        cells.clear();
        cells.resize(self.names.len(), Value::NULL);
        self.place(runtime, row, None, Depth::default(), cells)
    }

    fn place(
        &self,
        runtime: &mut dyn Runtime,
        map: &Map,
        parent: Option<&Str>,
        depth: Depth,
        cells: &mut [Value],
    ) -> Result<()> {
        for (index, (key, value)) in map.entries().enumerate() {
            let name = column_name(runtime, parent, key)?;
            match (value.as_map(), self.position(&name, index)) {
                (Some(nested), position)
                    if position.is_none() || self.parents.contains(name.as_str()) =>
                {
                    self.place(runtime, nested, Some(&name), depth.deeper()?, cells)?;
                }
                _ if value.is_null() => {}
                (_, Some(position)) if cells[position].is_null() => cells[position] = value,
                (_, Some(_)) => {
                    fail!("a row has two values for the column `{}`", abbreviate(&name))
                }
                (_, None) => return Err(unknown_column(&name)),
            }
        }
        Ok(())
    }

    /// Tries `likeliest` first, since most rows have their keys in the order of the columns.
    #[inline]
    fn position(&self, name: &Str, likeliest: usize) -> Option<usize> {
        match self.names.get(likeliest) == Some(name) {
            true => Some(likeliest),
            false => self.positions.get(name.as_str()).copied(),
        }
    }
}

#[inline]
fn column_name(runtime: &mut dyn Runtime, parent: Option<&Str>, key: Value) -> Result<Str> {
    let name = to_text(runtime, &key)?;
    Ok(parent.map(|parent| format!("{parent}.{name}").into()).unwrap_or(name))
}

#[cold]
fn unknown_column(name: &str) -> Error {
    let hint = "the header comes from the first row written: give that row this key too, or use \
                `rows <<= it; END { print rows.toCsv() }`, which takes the keys of all rows";
    Error::new(format!("the header that was written has no column `{}`", abbreviate(name)))
        .with_hints([hint.into()])
}
