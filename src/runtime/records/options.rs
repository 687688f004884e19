//! The options that say what a record is, and how they choose the loop's reader and writer.
//!
//! The command line, a script's `// options:` line and the playground all fill [`RecordOptions`].

use std::rc::Rc;

use super::Records;
use super::convert::{Converted, OutputFormat};
use super::csv::{Csv, CsvOptions};
use super::fields::Separator;
use super::format::Format;
use super::json::Json;
use super::text::{Lines, NulTerminated, Paragraphs};
use crate::java::regex::{Flags, Pattern};
use crate::language::diagnostic::Diagnostic;
use crate::runtime::csv::Dialect;
use crate::runtime::value::{Result, fail};

/// One field for each command-line option. The default reads plain lines.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RecordOptions {
    /// `-a`
    pub splits: bool,
    /// `-F`
    pub separator: Option<String>,
    pub csv: bool,
    pub tsv: bool,
    pub no_header: bool,
    pub formulas: bool,
    pub json: bool,
    pub items: bool,
    pub paragraphs: bool,
    /// `-0`
    pub nul: bool,
    pub skip: Option<u64>,
    pub to: Option<OutputFormat>,
}

/// Whether the script runs once for each record, and whether the record is then written back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Loop {
    None,
    /// `-n`
    Silent,
    /// `-p`
    Printed,
}

/// Receives the warnings that a reader finds in its input.
pub type Warn = Rc<dyn Fn(Diagnostic)>;

impl RecordOptions {
    /// Whether an option implies `-n`.
    pub fn implies_loop(&self) -> bool {
        self.splits || self.separator.is_some() || self.formats().next().is_some()
    }

    /// Fails if the options contradict each other, or if one of them would have no effect.
    pub fn build(&self, each: Loop, warn: Warn) -> Result<Records> {
        self.check(each)?;
        let mut format: Option<Box<dyn Format>> = match self {
            _ if self.is_tabular() => Some(Box::new(self.csv(each, warn)?)),
            Self { json: true, .. } => Some(Box::new(Json::new(self.items, each == Loop::Printed))),
            Self { paragraphs: true, .. } => Some(Box::new(Paragraphs::default())),
            Self { nul: true, .. } => Some(Box::new(NulTerminated::default())),
            _ => None,
        };
        if let Some(to) = self.to {
            let input = format.unwrap_or_else(|| Box::new(Lines));
            format = Some(Box::new(Converted::new(input, to, self.formulas)));
        }
        let separator = match &self.separator {
            _ if self.csv => None,
            Some(text) => Some(field_separator(text)?),
            None => self.splits.then_some(Separator::WhiteSpace),
        };
        let records = Records::new(format, separator, self.skip.unwrap_or(0));
        Ok(Records { allows_formulas: self.formulas, ..records })
    }

    fn is_tabular(&self) -> bool {
        self.csv || self.tsv
    }

    /// The spelling of each record format that was chosen.
    fn formats(&self) -> impl Iterator<Item = &'static str> {
        let all = [
            ("--csv", self.csv),
            ("--tsv", self.tsv),
            ("--json", self.json),
            ("--paragraphs", self.paragraphs),
            ("-0", self.nul),
        ];
        all.into_iter().filter_map(|(name, is_chosen)| is_chosen.then_some(name))
    }

    fn check(&self, each: Loop) -> Result<()> {
        let mut formats = self.formats();
        let (first, second) = match (formats.next(), formats.next()) {
            (Some(first), Some(second)) => (first, second),
            (Some(format), _) if self.splits && (self.is_tabular() || self.json) => ("-a", format),
            (Some(format), _) if self.separator.is_some() && (self.tsv || self.json) => {
                ("-F", format)
            }
            _ if self.no_header && !self.is_tabular() => fail!("--no-header needs --csv or --tsv"),
            _ if self.items && !self.json => fail!("--items needs --json"),
            _ if self.skip.is_some() && each == Loop::None => fail!("--skip needs -n or -p"),
            _ => return Ok(()),
        };
        fail!("{first} cannot be used with {second}")
    }

    fn csv(&self, each: Loop, warn: Warn) -> Result<Csv> {
        let dialect_of = |text: &str| match field_separator(text) {
            Ok(Separator::Byte(byte)) => Dialect::separated_by(&char::from(byte).to_string()),
            _ => Dialect::separated_by(text),
        };
        let named = self.separator.as_deref().map(dialect_of).transpose()?;
        Ok(Csv::new(CsvOptions {
            dialect: named.or(self.tsv.then_some(Dialect::TSV)),
            has_header: !self.no_header,
            allows_formulas: self.formulas,
            is_printed: each == Loop::Printed,
            warn: Box::new(move |warning| warn(warning)),
        }))
    }
}

/// What `-F` means. One character stands for itself, as in `-F.`, and anything longer is a regex.
fn field_separator(text: &str) -> Result<Separator> {
    if let &[byte] = text.as_bytes() {
        return Ok(Separator::Byte(byte));
    }
    let pattern = match Pattern::compile(text, Flags::default()) {
        Ok(pattern) => pattern,
        Err(error) => fail!("the separator of -F is not valid: {error}"),
    };
    Ok(pattern.as_byte().map_or_else(|| Separator::Pattern(Box::new(pattern)), Separator::Byte))
}
