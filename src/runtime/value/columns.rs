//! The column names of a CSV or TSV file, which its rows consult when a key is not found.

use super::Error;
use super::display::abbreviate;
use crate::java::text::Str;
use crate::language::diagnostic::did_you_mean;

/// How a script uses its input records, as far as static analysis can tell. Readers use it to build
/// only what is needed.
#[derive(Clone, Default)]
pub struct RecordUses {
    /// Whether the script does more with `it` than read the entries in `names_read`.
    pub is_whole: bool,
    /// Which items of `fields` the script reads, as the bits of a `FieldSet`.
    pub fields: i64,
    pub names_read: Vec<Str>,
    /// The columns that the script needs. A header that lacks one is an error.
    pub required: Vec<Str>,
    /// Column names that raise an error when read from a row that the script has kept, if the row
    /// lacks them.
    pub required_of_stored_rows: Vec<Str>,
    /// The names that the script spells in more than one letter case.
    pub case_sensitive: Vec<Str>,
}

pub struct Columns {
    /// The name of the file, for error messages.
    file: String,
    names: Vec<Str>,
    named: usize,
    /// The names that can be found in any letter case.
    caseless: Vec<Str>,
    required_of_stored_rows: Vec<Str>,
}

impl Columns {
    /// Fails if the script requires a column that is not among `names`. Only the first `named` of
    /// those are suggested in the error, since the rest were generated for empty header cells.
    pub fn new(file: &str, names: &[Str], named: usize, uses: &RecordUses) -> Result<Self, Error> {
        let mut spellings = foldhash::HashMap::<String, u32>::default();
        for name in names.iter().chain(&uses.case_sensitive) {
            *spellings.entry(name.to_lowercase()).or_default() += 1;
        }
        let caseless = names.iter().filter(|name| spellings[&name.to_lowercase()] == 1);
        let columns = Self {
            file: file.to_owned(),
            names: names.to_vec(),
            named,
            caseless: caseless.cloned().collect(),
            required_of_stored_rows: uses.required_of_stored_rows.clone(),
        };
        let is_missing =
            |name: &&Str| !names.contains(name) && columns.own_spelling(name).is_none();
        match uses.required.iter().find(is_missing) {
            Some(name) => Err(columns.unknown_column(name)),
            None => Ok(columns),
        }
    }

    /// The column whose name differs from `name` only in letter case.
    pub fn own_spelling(&self, name: &Str) -> Option<&Str> {
        self.caseless.iter().find(|own| match own.is_ascii() && name.is_ascii() {
            true => own.eq_ignore_ascii_case(name),
            false => own.size() == name.size() && own.to_lowercase() == name.to_lowercase(),
        })
    }

    /// The error for reading `name` from a row that lacks it, unless the script allows for that.
    pub fn error_for_reading(&self, name: &Str) -> Option<Error> {
        let is_column = || self.names.contains(name) || self.own_spelling(name).is_some();
        (self.required_of_stored_rows.contains(name) && !is_column())
            .then(|| self.unknown_column(name))
    }

    #[cold]
    fn unknown_column(&self, name: &str) -> Error {
        const MOST_SHOWN: usize = 12;
        let quoted = |name: &Str| format!("`{}`", abbreviate(name));
        let listing = || match &self.names[..self.named] {
            [only] => format!(
                "its only column is {}: --skip N skips a title of N lines, and -F sets the separator",
                quoted(only)
            ),
            names => {
                let shown: Vec<String> = names.iter().take(MOST_SHOWN).map(quoted).collect();
                let more = if names.len() > MOST_SHOWN { ", …" } else { "" };
                format!("its columns are {}{more}", shown.join(", "))
            }
        };
        let nearest = did_you_mean(name, self.names.iter().map(Str::as_str));
        let optional = "if the column is optional, give it a default with `?:`".to_owned();
        Error::new(format!("{} has no column `{name}`", self.file))
            .with_hints([nearest.unwrap_or_else(listing), optional])
    }
}
