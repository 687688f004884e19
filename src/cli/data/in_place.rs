//! `--in-place`: the new version of a file, which replaces the old one whole or not at all.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, Write};
use std::path::{Path, PathBuf};

use encoding_rs::Encoding;

use crate::cli::replacement::{self, Replacement};
use crate::language::diagnostic::plain_words;
use crate::runtime::encoder::{Charset, Encoder, is_unicode};
use crate::runtime::input::Draft;
use crate::runtime::value::{Error, Fault, Result};

const BUFFER_SIZE: usize = 64 << 10;

/// The edit of one file. It opens nothing until that file's turn comes.
pub struct InPlace {
    path: PathBuf,
    /// Where to keep the old version.
    backup: Option<PathBuf>,
    encoding: &'static Encoding,
    encoder: Encoder,
    /// If not, a script that prints nothing has most likely been given no `-p` by mistake.
    may_empty: bool,
    has_text: bool,
    output: Option<BufWriter<NewVersion>>,
}

impl InPlace {
    pub fn new(path: &Path, suffix: &OsStr, encoding: &'static Encoding, may_empty: bool) -> Self {
        let backup =
            (!suffix.is_empty()).then(|| [path.as_os_str(), suffix].join("".as_ref()).into());
        let encoder = Encoder::new(Charset::unmarked(encoding));
        Self {
            path: path.to_owned(),
            backup,
            encoding,
            encoder,
            may_empty,
            has_text: false,
            output: None,
        }
    }

    /// Starts with the old file's byte-order mark, if it has one.
    fn start(&mut self) -> io::Result<BufWriter<NewVersion>> {
        let (mut old, mut head) = (File::open(&self.path)?, Vec::new());
        (&old).take(3).read_to_end(&mut head)?;
        old.rewind()?;
        let version =
            NewVersion { path: self.path.clone(), old, same_length: 0, replacement: None };
        let mut output = BufWriter::with_capacity(BUFFER_SIZE, version);
        if let Some((encoding, length)) =
            Encoding::for_bom(&head).filter(|_| is_unicode(self.encoding))
        {
            self.encoder = Encoder::new(Charset::unmarked(encoding));
            output.write_all(&head[..length])?;
        }
        Ok(output)
    }

    /// Writes the bytes that `produce` makes with the encoder.
    fn write_with(
        &mut self,
        produce: impl FnOnce(&mut Encoder, &mut Vec<u8>) -> io::Result<()>,
    ) -> io::Result<()> {
        if self.output.is_none() {
            self.output = Some(self.start()?);
        }
        let mut bytes = Vec::new();
        produce(&mut self.encoder, &mut bytes)?;
        self.has_text |= !bytes.is_empty();
        self.output.iter_mut().try_for_each(|output| output.write_all(&bytes))
    }

    /// Ends the encoded text so far, and writes bytes after it.
    fn write_bytes(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.write_with(|encoder, out| {
            encoder.finish(out);
            out.write_all(bytes)
        })
    }

    fn replace_file(&mut self) -> io::Result<()> {
        self.write_bytes(b"")?;
        let mut version = self.output.take().map_or_else(|| self.start(), Ok)?.into_inner()?;
        if version.is_same_as_old()? {
            return Ok(());
        }
        if !self.has_text && !self.may_empty {
            return Err(io::Error::other(
                "the script printed nothing: add -p to keep its records, or -n to empty it",
            ));
        }
        let replacement = version.take_replacement()?;
        if let Some(backup) = &self.backup {
            let mut copy = replacement::begin(backup)?;
            copy.set_permissions(version.old.metadata()?.permissions())?;
            version.old.rewind()?;
            io::copy(&mut version.old, copy.as_file_mut())?;
            copy.commit()?;
        }
        replacement.commit()
    }

    fn failure(&self, error: &io::Error) -> Error {
        Error::of(Fault::Io, format!("cannot edit {}: {}", self.path.display(), plain_words(error)))
    }
}

impl Draft for InPlace {
    fn write(&mut self, text: &str) -> Result<()> {
        self.write_with(|encoder, out| encoder.encode(text, out)).map_err(|it| self.failure(&it))
    }

    fn copy(&mut self, bytes: &[u8]) -> Result<()> {
        self.write_bytes(bytes).map_err(|error| self.failure(&error))
    }

    fn finish(mut self: Box<Self>) -> Result<()> {
        self.replace_file().map_err(|error| self.failure(&error))
    }
}

/// Writes nothing to the disk while the new bytes are the same as the old.
struct NewVersion {
    path: PathBuf,
    old: File,
    /// How many bytes were the same.
    same_length: u64,
    replacement: Option<Replacement>,
}

impl NewVersion {
    fn is_same_as_old(&self) -> io::Result<bool> {
        Ok(self.replacement.is_none() && self.same_length == self.old.metadata()?.len())
    }

    fn old_continues_with(&mut self, bytes: &[u8]) -> io::Result<bool> {
        let mut old = Vec::with_capacity(bytes.len());
        (&self.old).take(bytes.len() as u64).read_to_end(&mut old)?;
        Ok(old == bytes)
    }

    /// The replacement so far. A new one starts with the bytes that were the same.
    fn take_replacement(&mut self) -> io::Result<Replacement> {
        if let Some(replacement) = self.replacement.take() {
            return Ok(replacement);
        }
        let mut replacement = replacement::begin(&self.path)?;
        self.old.rewind()?;
        io::copy(&mut (&self.old).take(self.same_length), replacement.as_file_mut())?;
        Ok(replacement)
    }
}

impl Write for NewVersion {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.replacement.is_none() && self.old_continues_with(bytes)? {
            self.same_length += bytes.len() as u64;
            return Ok(bytes.len());
        }
        let replacement = self.take_replacement()?;
        self.replacement.insert(replacement).write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
