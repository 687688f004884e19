//! Replaces a file atomically. Every file that the executable rewrites goes through here.
//!
//! The new contents go to a temporary file in the same directory, which gets the old file's owner
//! and permissions, is synced, and is renamed over the old file. A failure at any step leaves the
//! old file as it was, and removes the temporary one.
//!
//! Start at [`write`]. `destination` decides whether a path may be replaced at all, `temporary`
//! creates the new file, and `attributes` copies the owner and permissions.

mod attributes;
mod destination;
mod temporary;

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

pub use self::destination::{Destination, StandardStream, directory_of, entry_of};
use self::temporary::Temporary;

/// Makes `bytes` the whole contents of a file. A stream or a device is written to, not replaced.
pub fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    match Destination::of(path)? {
        Destination::File(path) => {
            let mut replacement = Replacement::begin(&path)?;
            replacement.write_all(bytes)?;
            replacement.commit()
        }
        Destination::Standard(stream) => stream.write(bytes),
        Destination::Stream => File::options().append(true).open(path)?.write_all(bytes),
    }
}

/// A new version of a file. Dropping it without a commit leaves no trace.
pub struct Replacement {
    target: PathBuf,
    /// The file whose owner and permissions the new one gets. A brand-new file has none.
    model: Option<PathBuf>,
    temporary: Temporary,
}

impl Replacement {
    /// Starts a new version of the regular file at `path`, which need not exist yet.
    /// `path` must come from [`Destination::File`], so that it is not a symbolic link.
    pub fn begin(path: &Path) -> io::Result<Self> {
        Self::new(path, is_writable_file(path)?.then_some(path))
    }

    /// Starts a backup of `original`. A symbolic link at `path` is itself replaced, since its target
    /// may be any file.
    pub fn begin_backup(path: &Path, original: &Path) -> io::Result<Self> {
        is_writable_file(path)?;
        Self::new(path, Some(original))
    }

    fn new(target: &Path, model: Option<&Path>) -> io::Result<Self> {
        injected_failure()?;
        let temporary = Temporary::create(directory_of(target), model.is_some())?;
        Ok(Self { target: target.to_owned(), model: model.map(Path::to_owned), temporary })
    }

    /// Abandons the replacement, and reports whether a commit would have been refused.
    pub fn dry_run(self) -> io::Result<()> {
        self.copy_attributes()
    }

    /// Does every step of the commit that can fail for lack of space or permission.
    pub fn prepare(self) -> io::Result<Prepared> {
        // This comes after the last write, because a write clears the setuid and setgid bits.
        self.copy_attributes()?;
        injected_failure()?;
        self.temporary.file().sync_all()?;
        Ok(Prepared(self))
    }

    pub fn commit(self) -> io::Result<()> {
        self.prepare()?.commit()
    }

    fn copy_attributes(&self) -> io::Result<()> {
        injected_failure()?;
        self.model.iter().try_for_each(|model| attributes::copy(model, self.temporary.file()))
    }
}

impl Write for Replacement {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        injected_failure()?;
        self.temporary.file().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// A replacement that is complete on the disk, and only has to be renamed.
pub struct Prepared(Replacement);

impl Prepared {
    pub fn commit(self) -> io::Result<()> {
        let Replacement { target, temporary, .. } = self.0;
        injected_failure()?;
        let temporary = temporary.into_path(directory_of(&target))?;
        injected_failure()?;
        temporary.persist(&target)?;
        // The file is new now, so an error would mislead. Some systems cannot sync a directory.
        let _ = File::open(directory_of(&target)).and_then(|directory| directory.sync_all());
        Ok(())
    }
}

/// Returns whether `path` is a regular file, and fails if the user may not write to what is there.
/// A rename needs only the directory's permission, so it would replace a read-only file.
fn is_writable_file(path: &Path) -> io::Result<bool> {
    match fs::symlink_metadata(path) {
        Ok(entry) if entry.is_file() => File::options().write(true).open(path).map(|_| true),
        Ok(entry) if entry.is_symlink() => Ok(false),
        Ok(_) => Err(io::Error::other(format!("{} is not a regular file", path.display()))),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(false),
        Err(error) => Err(error),
    }
}

#[cfg(test)]
thread_local! {
    /// A test sets this to make a later step fail. It is `None` again once that step has failed.
    pub static STEPS_UNTIL_FAILURE: std::cell::Cell<Option<u32>> = Default::default();
}

/// Marks a step at which a test can simulate a full disk.
fn injected_failure() -> io::Result<()> {
    #[cfg(test)]
    if let Some(steps) = STEPS_UNTIL_FAILURE.take() {
        STEPS_UNTIL_FAILURE.set(Some(steps.checked_sub(1).ok_or(ErrorKind::StorageFull)?));
    }
    Ok(())
}
