//! The header of a CSV or TSV file: a distinct key for each column, and its original spelling.

use foldhash::HashMap;

use super::cells::RawRow;
use super::dialect::{is_blank, looks_like_formula};
use super::guess::is_number;
use crate::java::text::{Origin, Str};

pub struct Header {
    pub row: RawRow,
    /// One for each cell of `row`. A repeated name reads as `name_2`, and an empty one as
    /// `column_3`.
    pub keys: Vec<Str>,
    /// How many columns there are up to the last that has a name. Those after it are usually
    /// padding, since a spreadsheet writes every row as wide as the widest.
    pub width: usize,
    positions: HashMap<Box<str>, usize>,
}

impl Header {
    pub fn new(row: RawRow, origin: Origin) -> Self {
        let names: Vec<Box<str>> = row.texts().map(|name| name.trim().into()).collect();
        // Names that are spelled out claim their keys first, so that no made-up key takes one.
        let mut positions: HashMap<Box<str>, usize> = HashMap::default();
        for (position, name) in names.iter().enumerate().filter(|(_, name)| !name.is_empty()) {
            positions.entry(name.clone()).or_insert(position);
        }
        let mut last_suffixes: HashMap<String, usize> = HashMap::default();
        let mut key_of = |(position, name): (usize, &str)| {
            let stem =
                if name.is_empty() { format!("column_{}", position + 1) } else { name.to_string() };
            let mut key = stem.clone();
            while *positions.entry(key.as_str().into()).or_insert(position) != position {
                let suffix = last_suffixes.entry(stem.clone()).or_insert(1);
                *suffix += 1;
                key = format!("{stem}_{suffix}");
            }
            // The mark of a cell exempts a name such as `+/-` from the guard against formulas.
            if looks_like_formula(&key) { Str::cell(&key, origin) } else { key.into() }
        };
        let keys = names.iter().map(AsRef::as_ref).enumerate().map(&mut key_of).collect();
        let width = names.iter().rposition(|name| !name.is_empty()).map_or(1, |last| last + 1);
        Self { row, keys, width, positions }
    }

    /// The column that has this key. `likeliest` is tried first.
    #[inline]
    pub fn position(&self, key: &Str, likeliest: usize) -> Option<usize> {
        match self.keys.get(likeliest) == Some(key) {
            true => Some(likeliest),
            false => self.positions.get(key.as_str()).copied(),
        }
    }

    /// Whether this header looks like a title or a row of group headings, and `row` like the real
    /// header: it fills more columns, and has no numbers.
    pub fn is_title_above(&self, row: &RawRow) -> bool {
        let count = |row: &RawRow| row.texts().filter(|text| !is_blank(text)).count();
        let (names, cells) = (count(&self.row), count(row));
        let is_wider = row.texts().skip(self.width).any(|text| !is_blank(&text));
        // A first column of row labels often has no name, so a gap there means nothing.
        let has_gap = self.row.texts().take(self.width).skip(1).any(|name| is_blank(&name));
        if row.texts().any(|text| is_number(&text)) {
            return is_wider && self.width == 1;
        }
        is_wider && (has_gap || names * 2 <= cells) || names == 1 && cells > 2
    }
}
