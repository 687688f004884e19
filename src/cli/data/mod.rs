//! Turns the input files, and the options for decoding and editing them, into the engine's input.

mod in_place;
mod options;
pub mod progress;

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use self::in_place::InPlace;
pub use self::options::DataOptions;
use super::files::{self, STANDARD_INPUT};
use super::streams;
use crate::runtime::encoder::Charset;
use crate::runtime::input::{Decoding, Reader, mention_file};
use crate::{Error, Input, Mode, ScriptOptions};

/// The options for data, with what the other options mean for them.
pub struct Data<'a> {
    pub options: &'a DataOptions,
    pub script_options: &'a ScriptOptions,
}

impl Data<'_> {
    pub fn charset(&self) -> Charset {
        self.options.encoding.unwrap_or(Charset::UTF_8)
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
        let decoding = Decoding { encoding: self.charset().encoding, is_lossy: self.options.lossy };
        let mut input = Input::with_decoding(decoding);
        for path in paths {
            let bytes = files::decompressed(path, progress::Counted(files::open_later(path)?));
            let mut reader = Reader::new(&files::name_of(path), bytes, decoding);
            reader.may_block = !files::on_disk(path).unwrap_or("/dev/stdin".as_ref()).is_file();
            input.push(match &self.options.in_place {
                Some(suffix) => reader.edited_into(self.edit(path, suffix)?),
                None => reader,
            });
        }
        Ok(input)
    }

    fn edit(&self, path: &Path, suffix: &OsStr) -> Result<Box<InPlace>, Error> {
        if path == STANDARD_INPUT || !path.is_file() {
            let name = files::name_of(path);
            let name = mention_file(&name);
            return Err(Error::new(format!("--in-place edits files, and {name} is not one")));
        }
        if files::is_compressed(path) {
            let message = format!("--in-place cannot edit {}, which is compressed", path.display());
            let hint = "decompress it first, or pipe the output through gzip to a new file";
            return Err(Error::new(message).with_hints([hint.into()]));
        }
        let may_empty = self.script_options.has("-n") || self.script_options.has("-p");
        Ok(Box::new(InPlace::new(path, suffix, self.charset().encoding, may_empty)))
    }
}
