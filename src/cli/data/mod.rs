//! Turns the input files, and the options for decoding and editing them, into the engine's input.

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
use crate::language::diagnostic::Diagnostic;
use crate::runtime::input::{Decoding, Position, Reader, mention_file};
use crate::runtime::value::{self, Fault};
use crate::{Error, Input, Mode, ScriptOptions};

/// The options for data, with what the other options mean for them.
pub struct Data<'a> {
    pub options: &'a DataOptions,
    pub script_options: &'a ScriptOptions,
}

impl Data<'_> {
    pub fn encoding(&self) -> &'static Encoding {
        self.options.encoding.unwrap_or(UTF_8)
    }

    /// A warning often means that the script will write the wrong thing, and an edit is permanent.
    pub fn refuse_edit_after_warning(&self) -> Result<(), Error> {
        if self.options.in_place.is_some() && streams::has_warned() {
            let hint = "fix what it warns of, or add --no-warnings to edit anyway";
            return Err(Error::new("--in-place stops at a warning").with_hints([hint.into()]));
        }
        Ok(())
    }

    /// The files one after another. Each is checked now, and open only while it is being read.
    pub fn input(&self, paths: &[PathBuf]) -> Result<Input, Error> {
        if self.options.in_place.is_some() && self.script_options.mode() == Mode::Command {
            return Err(Error::new("--in-place needs -n or -p"));
        }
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
        self.script_options.mode() == Mode::Command && !io::stderr().is_terminal()
    }

    fn edit(&self, path: &Path, suffix: &OsStr) -> Result<Box<InPlace>, Error> {
        if path == STANDARD_INPUT || !path.is_file() {
            let name = files::name_of(path);
            let name = mention_file(&name);
            return Err(Error::new(format!("--in-place edits files, and {name} is not one")));
        }
        let may_empty = self.script_options.has("-n") || self.script_options.has("-p");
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
        let shows_warnings = !self.script_options.hides_warnings();
        move |warning| {
            if shows_warnings {
                streams::warn(&[warning]);
            }
        }
    }
}

const ENCODING_HINT: &str = "name its encoding with --encoding; `latin1` lets every byte through";
