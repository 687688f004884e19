//! Turns the input files, and the options for decoding and editing them, into the engine's input.

mod edits;
mod in_place;
mod options;
pub mod progress;

use std::path::{Path, PathBuf};
use std::rc::Rc;

pub use self::edits::Edits;
use self::in_place::InPlace;
pub use self::options::DataOptions;
use super::{files, streams};
use crate::runtime::encoder::Charset;
use crate::runtime::input::{Decoding, Reader};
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

    /// The files one after another. Each is checked now, and is open only while it is being read.
    pub fn input(&self, paths: &[PathBuf]) -> Result<Input, Error> {
        self.input_of(paths.iter().map(|path| self.reader(path)))
    }

    /// Like [`input`](Self::input), but under `--in-place` each file also receives the script's
    /// output. `scripts` are the other files that the command uses.
    pub fn input_and_edits(
        &self,
        paths: &[PathBuf],
        scripts: &[&Path],
    ) -> Result<(Input, Edits), Error> {
        let Some(suffix) = &self.options.in_place else {
            return Ok((self.input(paths)?, Edits::default()));
        };
        if self.script_options.mode() == Mode::Command {
            return Err(Error::new("--in-place needs -n or -p"));
        }
        let edits = Edits::plan(paths, suffix, scripts)?;
        let may_empty = self.script_options.has("-n") || self.script_options.has("-p");
        let input = self.input_of(edits.0.iter().map(|edit| {
            let draft = InPlace::new(Rc::clone(edit), self.charset().encoding, may_empty);
            Ok(self.reader(&edit.name)?.edited_into(Box::new(draft)))
        }))?;
        Ok((input, edits))
    }

    fn input_of(
        &self,
        readers: impl Iterator<Item = Result<Reader, Error>>,
    ) -> Result<Input, Error> {
        let mut input = Input::with_decoding(self.decoding());
        for reader in readers {
            input.push(reader?);
        }
        Ok(input)
    }

    fn reader(&self, path: &Path) -> Result<Reader, Error> {
        let bytes = files::decompressed(path, progress::Counted(files::open_later(path)?));
        let mut reader = Reader::new(&files::name_of(path), bytes, self.decoding());
        match files::on_disk(path) {
            Some(path) if path.is_file() => reader.may_block = || false,
            #[cfg(unix)]
            None => reader.may_block = is_stdin_empty,
            _ => {}
        }
        Ok(reader)
    }

    fn decoding(&self) -> Decoding {
        Decoding { encoding: self.charset().encoding, is_lossy: self.options.lossy }
    }
}

/// Whether reading standard input now would have to wait.
#[cfg(unix)]
fn is_stdin_empty() -> bool {
    use std::os::fd::AsFd;

    use nix::poll::{PollFd, PollFlags, PollTimeout, poll};

    let stdin = std::io::stdin();
    let mut descriptors = [PollFd::new(stdin.as_fd(), PollFlags::POLLIN)];
    // macOS cannot poll a terminal, and then reports another event.
    poll(&mut descriptors, PollTimeout::ZERO) != Ok(1)
        || descriptors[0].revents().is_none_or(|events| !events.contains(PollFlags::POLLIN))
}
