//! Works out what a path refers to, which decides whether writing to it may replace it.

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf, is_separator};

use same_file::Handle;

/// The number of symbolic links that Linux follows before it reports a loop.
const MOST_LINKS: usize = 40;

pub enum Destination {
    /// A regular file, which need not exist yet. The path is absolute and has no symbolic links.
    File(PathBuf),
    /// The process's own output, whether it is named `/dev/stdout` or is the `log` of `>> log`.
    Standard(StandardStream),
    /// A device, a FIFO, or an inherited file descriptor such as `/dev/fd/3`.
    Stream,
}

impl Destination {
    pub fn of(path: &Path) -> io::Result<Self> {
        if let Some(stream) = StandardStream::at(path) {
            return Ok(Self::Standard(stream));
        }
        match fs::metadata(path) {
            Ok(file) if file.is_dir() => return Err(ErrorKind::IsADirectory.into()),
            Ok(file) if !file.is_file() => return Ok(Self::Stream),
            Err(error) if error.kind() != ErrorKind::NotFound => return Err(error),
            _ => {}
        }
        // `canonicalize` would fail on a dangling link, and would hide a file descriptor.
        let mut entry = entry_of(path)?;
        for _ in 0..MOST_LINKS {
            if is_file_descriptor(&entry) {
                return Ok(Self::Stream);
            }
            match fs::read_link(&entry) {
                Ok(target) => entry = entry_of(&directory_of(&entry).join(target))?,
                Err(_) => return Ok(Self::File(fs::canonicalize(&entry).unwrap_or(entry))),
            }
        }
        Err(io::Error::other("too many levels of symbolic links"))
    }
}

/// The absolute path of a directory entry. A symbolic link in the last component is not followed.
pub fn entry_of(path: &Path) -> io::Result<PathBuf> {
    // `Path` ignores a trailing `/` or `/.`, with which only a directory can be meant.
    let text = path.to_string_lossy();
    if text.strip_suffix('.').unwrap_or(&text).ends_with(is_separator) {
        return Err(ErrorKind::IsADirectory.into());
    }
    let name = path.file_name().ok_or(ErrorKind::InvalidFilename)?;
    Ok(fs::canonicalize(directory_of(path))?.join(name))
}

/// The directory that holds a file, which is `.` for a bare name.
pub fn directory_of(file: &Path) -> &Path {
    file.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn is_file_descriptor(entry: &Path) -> bool {
    let directory = directory_of(entry);
    directory == Path::new("/dev/fd") || directory.starts_with("/proc") && directory.ends_with("fd")
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum StandardStream {
    Output,
    Error,
}

impl StandardStream {
    /// The stream that writes to the file at `path`, if either does.
    pub fn at(path: &Path) -> Option<Self> {
        let is_at_path = |handle: io::Result<Handle>| handle.is_ok_and(|it| is_open_at(&it, path));
        if is_at_path(Handle::stdout()) {
            return Some(Self::Output);
        }
        is_at_path(Handle::stderr()).then_some(Self::Error)
    }

    pub fn write(self, bytes: &[u8]) -> io::Result<()> {
        match self {
            Self::Output => io::stdout().write_all(bytes).and_then(|()| io::stdout().flush()),
            Self::Error => io::stderr().write_all(bytes),
        }
    }
}

/// Compares without opening `path`, since opening a FIFO would block or disturb its other end.
#[cfg(unix)]
fn is_open_at(handle: &Handle, path: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    fs::metadata(path).is_ok_and(|file| (file.dev(), file.ino()) == (handle.dev(), handle.ino()))
}

#[cfg(not(unix))]
fn is_open_at(handle: &Handle, path: &Path) -> bool {
    path.is_file() && Handle::from_path(path).is_ok_and(|other| other == *handle)
}
