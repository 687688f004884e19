//! The options that say what a script means, one row each.
//!
//! The command line, its help, a script's options line and the playground all read this table. An
//! option that grants a script something, such as `--in-place` or `-g`, must not be in it.

use std::path::PathBuf;

use crate::runtime::records::RecordOptions;

/// The combined effect of the options that were given.
#[derive(Clone, Default)]
pub struct Settings {
    pub loops: bool,
    pub prints: bool,
    pub records: RecordOptions,
    /// `None` leaves the engine's setting as it is.
    pub wraps: Option<bool>,
    pub is_portable: bool,
    pub hides_warnings: bool,
    /// Each is `NAME=VALUE` or `NAME`.
    pub variables: Vec<String>,
    pub roots: Vec<PathBuf>,
    pub package: Option<String>,
}

/// One option.
pub struct Row {
    /// `-n` or `--csv`
    pub spelling: &'static str,
    /// What the help calls the option's value, if it takes one.
    pub value_name: Option<&'static str>,
    pub topic: Topic,
    /// Whether `-h` lists it. `--help` lists every option.
    pub is_common: bool,
    pub help: &'static str,
    pub set: Setter,
}

/// Applies an option, given its value. The error says what kind of value was expected.
type Setter = fn(&mut Settings, &str) -> Result<(), String>;

/// What an option is about, which decides what the command line overrides in an options line.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Topic {
    /// `-n` and `-p`
    Loop,
    /// How records are read and written.
    Records,
    Language,
}

impl Row {
    const fn new(topic: Topic, spelling: &'static str, help: &'static str, set: Setter) -> Self {
        Self { spelling, value_name: None, topic, is_common: false, help, set }
    }

    const fn taking(self, value_name: &'static str) -> Self {
        Self { value_name: Some(value_name), ..self }
    }

    const fn common(self) -> Self {
        Self { is_common: true, ..self }
    }

    pub fn spelled(spelling: &str) -> Option<&'static Self> {
        ROWS.iter().find(|row| row.spelling == spelling)
    }
}

use Topic::{Language, Loop, Records};

#[rustfmt::skip] // Three lines to an option read as a table.
pub static ROWS: &[Row] = &[
    Row::new(Loop, "-n",
        "Run once for each line of input, which is `it`",
        |it, _| set(&mut it.loops, true)).common(),
    Row::new(Loop, "-p",
        "Like -n, and print `it` after each line",
        |it, _| set(&mut it.prints, true)).common(),

    Row::new(Records, "-a",
        "Like -n, and split each line into `fields`",
        |it, _| set(&mut it.records.splits, true)).common(),
    Row::new(Records, "-F",
        "Like -a, with this field separator (delimiter): one character or, except for CSV, a regex",
        |it, text| set(&mut it.records.separator, Some(text.into()))).taking("REGEX"),
    Row::new(Records, "--csv",
        "Like -n, for each row of CSV, which is a map",
        |it, _| set(&mut it.records.csv, true)).common(),
    Row::new(Records, "--tsv",
        "Like --csv, for tab-separated values, in which quotes are ordinary text",
        |it, _| set(&mut it.records.tsv, true)),
    Row::new(Records, "--no-header",
        "With --csv or --tsv: the first row is not a header, and each row is a list",
        |it, _| set(&mut it.records.no_header, true)),
    Row::new(Records, "--formulas",
        "Write a cell such as =A1 unchanged, without the apostrophe that stops spreadsheet formulas",
        |it, _| set(&mut it.records.formulas, true)),
    Row::new(Records, "--json",
        "Like -n, for each JSON value, as in JSON Lines",
        |it, _| set(&mut it.records.json, true)).common(),
    Row::new(Records, "--items",
        "With --json: each item of a top-level array is a record",
        |it, _| set(&mut it.records.items, true)),
    Row::new(Records, "--to",
        "Like -p, and write as csv, tsv, json or table",
        |it, text| set(&mut it.records.to, Some(text.parse()?))).taking("FORMAT").common(),
    Row::new(Records, "--paragraphs",
        "Like -n, for each group of lines between blank lines",
        |it, _| set(&mut it.records.paragraphs, true)),
    Row::new(Records, "-0",
        "Like -n, for NUL-terminated records, as from find -print0",
        |it, _| set(&mut it.records.nul, true)),
    Row::new(Records, "--skip",
        "Skip the first N lines of each input file",
        |it, text| set(&mut it.records.skip, Some(count(text)?))).taking("N"),

    Row::new(Language, "-V",
        "Set a variable to a string (NAME alone: true)",
        |it, text| add(&mut it.variables, [text])).taking("NAME=VALUE").common(),
    Row::new(Language, "-P",
        "Load classes from these directories (the class path)",
        |it, text| add(&mut it.roots, text.split(','))).taking("DIR,..."),
    Row::new(Language, "-k",
        "Put the script in this package",
        |it, text| set(&mut it.package, Some(text.into()))).taking("PACKAGE"),
    Row::new(Language, "--wrap",
        "Let an int or long wrap around on overflow, as in Java, for hashes and random numbers",
        |it, _| set(&mut it.wraps, Some(true))),
    Row::new(Language, "--trap-overflow",
        "Make integer overflow an error. This is the default, and it overrides an earlier --wrap",
        |it, _| set(&mut it.wraps, Some(false))),
    Row::new(Language, "--portable",
        "Reject built-ins and class files that Jactl on the JVM would not find",
        |it, _| set(&mut it.is_portable, true)),
    Row::new(Language, "--no-warnings",
        "Show no warnings, and let --in-place go ahead despite them",
        |it, _| set(&mut it.hides_warnings, true)),
];

fn set<T>(setting: &mut T, value: T) -> Result<(), String> {
    *setting = value;
    Ok(())
}

fn add<'a, T: From<&'a str>>(
    setting: &mut Vec<T>,
    values: impl IntoIterator<Item = &'a str>,
) -> Result<(), String> {
    setting.extend(values.into_iter().map(T::from));
    Ok(())
}

fn count(text: &str) -> Result<u64, &'static str> {
    text.parse().map_err(|_| "expected a whole number, such as 2")
}
