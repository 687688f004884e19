//! `--in-place`: collects the new contents of one file, and replaces the file and its backup at the
//! end.

use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, Write};
use std::path::PathBuf;
use std::rc::Rc;

use encoding_rs::Encoding;

use super::edits::PlannedEdit;
use crate::cli::replacement::Replacement;
use crate::cli::streams;
use crate::runtime::encoder::{Charset, Encoder, is_unicode};
use crate::runtime::input::Draft;
use crate::runtime::value::{Error, Fault, Result};

const BUFFER_SIZE: usize = 64 << 10;

/// Receives the script's output for one edited file. It opens the file only when the first output
/// arrives.
pub struct InPlace {
    edit: Rc<PlannedEdit>,
    encoding: &'static Encoding,
    encoder: Encoder,
    /// Whether empty output may empty the file. Without an explicit `-n` or `-p`, empty output most
    /// likely means that `-p` was forgotten.
    may_empty: bool,
    has_text: bool,
    output: Option<BufWriter<NewVersion>>,
}

impl InPlace {
    pub fn new(edit: Rc<PlannedEdit>, encoding: &'static Encoding, may_empty: bool) -> Self {
        let encoder = Encoder::new(Charset::unmarked(encoding));
        Self { edit, encoding, encoder, may_empty, has_text: false, output: None }
    }

    /// Opens the old file and starts the new version, with the same byte order mark if there is
    /// one.
    fn start(&mut self) -> io::Result<BufWriter<NewVersion>> {
        let (mut old, mut head) = (File::open(&self.edit.file)?, Vec::new());
        (&old).take(3).read_to_end(&mut head)?;
        old.rewind()?;
        let version =
            NewVersion { path: self.edit.file.clone(), old, same_length: 0, replacement: None };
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

    /// Writes bytes that are already encoded, after ending any shift state that the encoder is in.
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
        // After a warning or a failed write, records that the new version lacks might exist nowhere
        // else.
        if streams::has_warned() {
            return Err(io::Error::other("there was a warning; --no-warnings edits it anyway"));
        } else if streams::has_failed_write() {
            return Err(io::Error::other("an earlier write failed"));
        }
        // The old backup is overwritten only once nothing but a rename is left to fail.
        let replacement = version.take_replacement()?.prepare()?;
        if let Some(mut backup) = self.edit.begin_backup()? {
            version.old.rewind()?;
            io::copy(&mut version.old, &mut backup)?;
            backup.commit()?;
        }
        self.edit.check_unchanged()?;
        replacement.commit()
    }

    fn failure(&self, error: &io::Error) -> Error {
        Error::of(Fault::Io, self.edit.describe_failure(error))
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
        self.replace_file().map_err(|error| self.failure(&error))?;
        self.edit.is_done.set(true);
        Ok(())
    }
}

/// A writer for the new contents. It creates the temporary file only at the first byte that differs
/// from the old file, so an unchanged file is never touched.
struct NewVersion {
    path: PathBuf,
    old: File,
    /// The length of the prefix that the old and new contents have in common.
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

    /// Takes the temporary file, first creating it with the common prefix if it does not exist yet.
    fn take_replacement(&mut self) -> io::Result<Replacement> {
        if let Some(replacement) = self.replacement.take() {
            return Ok(replacement);
        }
        let mut replacement = Replacement::begin(&self.path)?;
        self.old.rewind()?;
        io::copy(&mut (&self.old).take(self.same_length), &mut replacement)?;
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
