//! The options that say what a record is, and how files are decoded and edited.

use std::ffi::OsString;

use clap::{ArgGroup, Args};
use encoding_rs::Encoding;

use crate::runtime::records::RecordOptions;

#[derive(Args)]
#[group(skip)]
#[command(group = ArgGroup::new("records").conflicts_with("interactive"))]
pub struct DataOptions {
    /// As -n, with words in `fields`; -F REGEX splits them
    #[arg(short = 'a', overrides_with = "splits")]
    #[arg(conflicts_with_all = ["csv", "json", "interactive"])]
    pub splits: bool,

    /// As -a, but split at REGEX, or at one character
    #[arg(short = 'F', value_name = "REGEX", allow_hyphen_values = true)]
    #[arg(conflicts_with_all = ["json", "interactive"], hide_short_help = true)]
    pub separator: Option<String>,

    /// As -n, for each row of CSV, which is a map
    #[arg(long, group = "records")]
    pub csv: bool,

    /// With --csv: there is no header, and a row is a list
    #[arg(long, hide_short_help = true)]
    pub no_header: bool,

    /// With --csv: write a cell such as =A1 as it is, with no ' before it
    #[arg(long, hide_short_help = true)]
    pub formulas: bool,

    /// As -n, for each JSON value
    #[arg(long, group = "records")]
    pub json: bool,

    /// As -n, for each run of lines up to a blank one
    #[arg(long, group = "records", hide_short_help = true)]
    pub paragraphs: bool,

    /// As -n, for each text that a NUL ends, as from find -print0
    #[arg(short = '0', group = "records", hide_short_help = true)]
    pub nul: bool,

    /// Pass over the first N lines of each input
    #[arg(long, value_name = "N", hide_short_help = true)]
    pub skip: Option<u64>,

    /// Edit each file; with SUFFIX, keep the old one too
    #[arg(long, value_name = "SUFFIX", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "")]
    pub in_place: Option<OsString>,

    /// Read and write in this encoding, such as latin1, and not UTF-8
    #[arg(long, value_name = "LABEL", value_parser = encoding, hide_short_help = true)]
    pub encoding: Option<&'static Encoding>,
}

impl DataOptions {
    pub fn records(&self) -> RecordOptions {
        let Self { splits, csv, no_header, formulas, json, paragraphs, nul, skip, .. } = *self;
        let separator = self.separator.clone();
        RecordOptions { splits, separator, csv, no_header, formulas, json, paragraphs, nul, skip }
    }

    /// Clap takes the `=` of `-F=` for punctuation, though here it is the separator.
    pub fn restore_equals_sign(&mut self, mut arguments: impl Iterator<Item = OsString>) {
        let Some(separator) = &mut self.separator else { return };
        let is_as_typed = |argument: &str| match argument.split_once("F=") {
            Some((flags, value)) => flags.starts_with('-') && value == separator,
            None => false,
        };
        if arguments.any(|argument| argument.to_str().is_some_and(is_as_typed)) {
            separator.insert(0, '=');
        }
    }
}

fn encoding(label: &str) -> Result<&'static Encoding, &'static str> {
    Encoding::for_label_no_replacement(label.as_bytes())
        .ok_or("expected a label such as latin1, windows-1251, shift_jis or utf-16le")
}
