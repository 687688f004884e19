//! The files that a script has yet to read to the end. Appending to one is refused, because the
//! script would read its own output, perhaps until the disk was full.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// How many readers each file has, by its canonical path.
fn reader_counts() -> MutexGuard<'static, BTreeMap<PathBuf, usize>> {
    static COUNTS: Mutex<BTreeMap<PathBuf, usize>> = Mutex::new(BTreeMap::new());
    COUNTS.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn is_being_read(canonical_path: &Path) -> bool {
    reader_counts().contains_key(canonical_path)
}

/// A reader whose file counts as being read until the reader is dropped.
pub struct OpenInput<R> {
    reader: R,
    canonical_path: PathBuf,
}

impl<R> OpenInput<R> {
    pub fn new(path: &Path, reader: R) -> Self {
        let canonical_path = fs::canonicalize(path).unwrap_or_else(|_| path.into());
        *reader_counts().entry(canonical_path.clone()).or_default() += 1;
        Self { reader, canonical_path }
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
        if let Some((path, count @ 2..)) = counts.remove_entry(&self.canonical_path) {
            counts.insert(path, count - 1);
        }
    }
}
