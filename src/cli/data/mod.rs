//! The options for data, turned into the engine's input and the format of its records.

mod in_place;
mod options;

use std::cell::Cell;
use std::ffi::OsStr;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use encoding_rs::{Encoding, UTF_8};

use self::in_place::InPlace;
pub use self::options::DataOptions;
use super::files::{self, STANDARD_INPUT};
use super::streams;
use crate::java::regex::{Flags, Pattern};
use crate::language::diagnostic::Diagnostic;
use crate::runtime::csv;
use crate::runtime::input::{Decoding, Position, Reader, mention_file};
use crate::runtime::records::{self, Csv, CsvOptions, Format, Records, Separator};
use crate::runtime::value::{self, Fault};
use crate::{Error, Input, Mode};

/// The options for data, with what the other options mean for them.
pub struct Data<'a> {
    pub options: &'a DataOptions,
    /// What `-n` or `-p` asks for.
    pub asked_mode: Mode,
    pub shows_warnings: bool,
}

impl Data<'_> {
    pub fn mode(&self) -> Mode {
        match self.asked_mode {
            Mode::Command if self.options.implies_loop() => Mode::EachLine,
            mode => mode,
        }
    }

    pub fn encoding(&self) -> &'static Encoding {
        self.options.encoding.unwrap_or(UTF_8)
    }

    pub fn records(&self) -> Result<Records, Error> {
        self.check_companions()?;
        let options = self.options;
        let format: Option<Box<dyn Format>> = match options {
            DataOptions { csv: true, .. } => Some(Box::new(self.csv()?)),
            DataOptions { json: true, .. } => Some(Box::new(records::Json::default())),
            DataOptions { paragraphs: true, .. } => Some(Box::new(records::Paragraphs::default())),
            DataOptions { nul: true, .. } => Some(Box::new(records::NulTerminated::default())),
            _ => None,
        };
        let separator = match &options.separator {
            _ if options.csv => None,
            Some(text) => Some(separator(text)?),
            None => options.splits.then_some(Separator::WhiteSpace),
        };
        Ok(Records::new(format, separator, options.skip.unwrap_or(0)))
    }

    fn check_companions(&self) -> Result<(), Error> {
        let (options, is_loop) = (self.options, self.mode() != Mode::Command);
        let problem = match options {
            DataOptions { no_header: true, csv: false, .. } => "--no-header needs --csv",
            DataOptions { formulas: true, csv: false, .. } => "--formulas needs --csv",
            DataOptions { skip: Some(_), .. } if !is_loop => "--skip needs -n or -p",
            DataOptions { in_place: Some(_), .. } if !is_loop => "--in-place needs -n or -p",
            _ => return Ok(()),
        };
        Err(Error::new(problem))
    }

    fn csv(&self) -> Result<Csv, Error> {
        let byte_of = |text: &str| match separator(text) {
            Ok(Separator::Byte(byte)) => csv::separator(&char::from(byte).to_string()),
            _ => csv::separator(text),
        };
        Ok(Csv::new(CsvOptions {
            separator: self.options.separator.as_deref().map(byte_of).transpose()?,
            has_header: !self.options.no_header,
            allows_formulas: self.options.formulas,
            is_printed: self.mode() == Mode::EachLinePrinted,
            warn: Box::new(self.warner()),
        }))
    }

    /// The files one after another. Each is checked now, and open only while it is being read.
    pub fn input(&self, paths: &[PathBuf]) -> Result<Input, Error> {
        let lenient = self.lenient_decoding();
        let mut input = Input::with_decoding(lenient.clone());
        for path in paths {
            let bytes = Box::new(files::open_later(path)?);
            let reader = |decoding: &Decoding| Reader::new(&files::name_of(path), bytes, decoding);
            input.push(match &self.options.in_place {
                Some(suffix) => {
                    reader(&self.strict_decoding()).edited_into(self.edit(path, suffix)?)
                }
                None if path == STANDARD_INPUT && self.is_plain_script_in_a_pipe() => {
                    reader(&Decoding { encoding: self.encoding(), on_invalid: None })
                }
                None => reader(&lenient),
            });
        }
        Ok(input)
    }

    /// Its caller may take anything on standard error for a failure, so it is not warned of what
    /// comes down the pipe.
    fn is_plain_script_in_a_pipe(&self) -> bool {
        self.mode() == Mode::Command && !io::stderr().is_terminal()
    }

    fn edit(&self, path: &Path, suffix: &OsStr) -> Result<Box<InPlace>, Error> {
        if path == STANDARD_INPUT || !path.is_file() {
            let name = files::name_of(path);
            let name = mention_file(&name);
            return Err(Error::new(format!("--in-place edits files, and {name} is not one")));
        }
        let may_empty = self.asked_mode != Mode::Command;
        Ok(Box::new(InPlace::new(path, suffix, self.encoding(), may_empty)))
    }

    /// Warns of the first invalid bytes of the run.
    fn lenient_decoding(&self) -> Decoding {
        let (warn, has_warned) = (self.warner(), Cell::new(false));
        let on_invalid = move |at: Position| {
            if !has_warned.replace(true) {
                let message =
                    format!("{at} has bytes that are not valid text, which are read as U+FFFD");
                warn(Diagnostic::warning(message, ENCODING_HINT));
            }
            Ok(())
        };
        Decoding { encoding: self.encoding(), on_invalid: Some(Rc::new(on_invalid)) }
    }

    /// Refuses invalid bytes, which could not be written back as they were.
    fn strict_decoding(&self) -> Decoding {
        let on_invalid = |at: Position| {
            let message =
                format!("{at} has bytes that are not valid text, so the file is left as it is");
            Err(value::Error::of(Fault::Io, message).with_hints([ENCODING_HINT.into()]))
        };
        Decoding { encoding: self.encoding(), on_invalid: Some(Rc::new(on_invalid)) }
    }

    fn warner(&self) -> impl Fn(Diagnostic) + use<> {
        let shows_warnings = self.shows_warnings;
        move |warning| {
            if shows_warnings {
                streams::report(&[warning], true);
            }
        }
    }
}

const ENCODING_HINT: &str = "name its encoding with --encoding; `latin1` lets every byte through";

/// What `-F` means. One character stands for itself, as in `-F.`, and anything longer is a regex.
fn separator(text: &str) -> Result<Separator, Error> {
    if let &[byte] = text.as_bytes() {
        return Ok(Separator::Byte(byte));
    }
    let pattern = Pattern::compile(text, Flags::default())
        .map_err(|error| Error::new(format!("the separator of -F is not valid: {error}")))?;
    Ok(pattern.as_byte().map_or_else(|| Separator::Pattern(Box::new(pattern)), Separator::Byte))
}
