//! The files that a script has yet to read to the end. Appending to one is refused, because the
//! script would read its own output, perhaps until the disk was full.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// A way to recognise a file. A path still finds it after `writeFile` has replaced it, and an inode
/// finds it under another hard link.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Key {
    Path(PathBuf),
    #[cfg(unix)]
    Inode {
        device: u64,
        number: u64,
    },
}

fn keys(canonical_path: &Path) -> Vec<Key> {
    [Key::Path(canonical_path.into())].into_iter().chain(shared_inode(canonical_path)).collect()
}

/// The inode of a file that has several links. That of any other file may be freed and reused.
#[cfg(unix)]
fn shared_inode(path: &Path) -> Option<Key> {
    use std::os::unix::fs::MetadataExt;
    let file = fs::metadata(path).ok().filter(|file| file.nlink() > 1)?;
    Some(Key::Inode { device: file.dev(), number: file.ino() })
}

#[cfg(not(unix))]
fn shared_inode(_: &Path) -> Option<Key> {
    None
}

/// How many readers each file has.
fn reader_counts() -> MutexGuard<'static, BTreeMap<Key, usize>> {
    static COUNTS: Mutex<BTreeMap<Key, usize>> = Mutex::new(BTreeMap::new());
    COUNTS.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn is_being_read(canonical_path: &Path) -> bool {
    keys(canonical_path).iter().any(|key| reader_counts().contains_key(key))
}

/// A reader whose file counts as being read until the reader is dropped.
pub struct OpenInput<R> {
    reader: R,
    keys: Vec<Key>,
}

impl<R> OpenInput<R> {
    pub fn new(path: &Path, reader: R) -> Self {
        let keys = keys(&fs::canonicalize(path).unwrap_or_else(|_| path.into()));
        for key in &keys {
            *reader_counts().entry(key.clone()).or_default() += 1;
        }
        Self { reader, keys }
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
        for key in &self.keys {
            if let Some((key, count @ 2..)) = counts.remove_entry(key) {
                counts.insert(key, count - 1);
            }
        }
    }
}
