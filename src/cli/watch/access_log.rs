//! Tells the watcher which files a run reads and writes, through a temporary file.
//!
//! Only the run knows its class files and the paths that it gives to `readFile`. Each record is a
//! tag byte, an absolute path and a NUL.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{self, Path, PathBuf};
use std::sync::OnceLock;

use tempfile::NamedTempFile;

#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
pub enum Access {
    Read = b'r',
    Write = b'w',
}

/// Open only in a process that is a run of `--watch`.
static LOG: OnceLock<File> = OnceLock::new();

pub fn open(path: &Path) {
    if let Ok(file) = File::options().append(true).open(path) {
        LOG.get_or_init(|| file);
    }
}

/// Call it before the access, so that the watcher knows of a write by the time it sees the change.
pub fn record(access: Access, path: &Path) {
    if let Some(mut log) = LOG.get()
        && let Ok(path) = path::absolute(path)
    {
        // A lost record costs only a rerun, so it must not fail the script.
        let _ =
            log.write_all(format!("{}{}\0", char::from(access as u8), path.display()).as_bytes());
    }
}

/// The watcher's end of the log.
pub struct AccessLog {
    file: NamedTempFile,
    /// The start of a record whose end has not been written yet.
    unread: Vec<u8>,
}

impl AccessLog {
    pub fn create() -> io::Result<Self> {
        Ok(Self { file: NamedTempFile::new()?, unread: Vec::new() })
    }

    pub fn path(&self) -> &Path {
        self.file.path()
    }

    /// The records that were added since the last call.
    pub fn new_records(&mut self) -> io::Result<Vec<(Access, PathBuf)>> {
        self.file.read_to_end(&mut self.unread)?;
        let end = self.unread.iter().rposition(|&byte| byte == 0).map_or(0, |last| last + 1);
        let complete: Vec<u8> = self.unread.drain(..end).collect();
        let parse = |record: &[u8]| {
            let (&tag, path) = record.split_first()?;
            let access = if tag == Access::Write as u8 { Access::Write } else { Access::Read };
            Some((access, String::from_utf8_lossy(path).into_owned().into()))
        };
        Ok(complete.split(|&byte| byte == 0).filter_map(parse).collect())
    }
}
