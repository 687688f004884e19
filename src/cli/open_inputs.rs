//! The files that a script has yet to read to the end. Appending to one is refused, because the
//! script would read its own output, perhaps until the disk was full.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Read};
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// What all the names of one file have in common.
#[cfg(unix)]
type Identity = (u64, u64);
#[cfg(not(unix))]
type Identity = std::path::PathBuf;

#[cfg(unix)]
fn identity(path: &Path) -> Option<Identity> {
    use std::os::unix::fs::MetadataExt;
    fs::metadata(path).ok().map(|file| (file.dev(), file.ino()))
}

#[cfg(not(unix))]
fn identity(path: &Path) -> Option<Identity> {
    fs::canonicalize(path).ok()
}

/// How many readers each file has.
fn reader_counts() -> MutexGuard<'static, BTreeMap<Identity, usize>> {
    static COUNTS: Mutex<BTreeMap<Identity, usize>> = Mutex::new(BTreeMap::new());
    COUNTS.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn is_being_read(path: &Path) -> bool {
    identity(path).is_some_and(|file| reader_counts().contains_key(&file))
}

/// A reader whose file counts as being read until the reader is dropped.
pub struct OpenInput<R> {
    reader: R,
    file: Option<Identity>,
}

impl<R> OpenInput<R> {
    pub fn new(path: &Path, reader: R) -> Self {
        let file = identity(path);
        if let Some(file) = &file {
            *reader_counts().entry(file.to_owned()).or_default() += 1;
        }
        Self { reader, file }
    }
}

impl<R: Read> Read for OpenInput<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.reader.read(buffer)
    }
}

impl<R> Drop for OpenInput<R> {
    fn drop(&mut self) {
        let mut counts = reader_counts();
        if let Some((file, count @ 2..)) = self.file.take().and_then(|it| counts.remove_entry(&it))
        {
            counts.insert(file, count - 1);
        }
    }
}
