//! Replacing a file whole or not at all.
//!
//! The new file is written beside the old, with its owner and permissions, then synced and renamed
//! over it. On Linux it has no name until then, so not even a kill leaves anything behind.

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

pub use atomic_write_file::AtomicWriteFile as Replacement;

/// Starts a file that takes the place of `path` on `commit`, and vanishes if it is dropped.
pub fn begin(path: &Path) -> io::Result<Replacement> {
    Replacement::open(target_of(path)?)
}

/// Makes `bytes` the whole of a file.
pub fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // A pipe or a device, such as /dev/null, can be written to but must not be replaced.
    if fs::metadata(path).is_ok_and(|it| !it.is_file()) {
        return fs::write(path, bytes);
    }
    let mut replacement = begin(path)?;
    replacement.write_all(bytes)?;
    replacement.commit()
}

/// The file that a path leads to, so that a link stays a link. That file need not exist yet.
fn target_of(path: &Path) -> io::Result<PathBuf> {
    match fs::canonicalize(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => match fs::read_link(path) {
            Ok(target) => target_of(&path.with_file_name(target)),
            Err(_) => Ok(path.to_owned()),
        },
        target => target,
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::{PermissionsExt, symlink};

    use super::*;

    #[test]
    fn a_link_stays_a_link_and_its_target_keeps_its_permissions() {
        let folder = tempfile::tempdir().unwrap();
        let (link, file) = (folder.path().join("link"), folder.path().join("file"));
        symlink("file", &link).unwrap();
        write(&link, b"old").unwrap();
        fs::set_permissions(&file, fs::Permissions::from_mode(0o750)).unwrap();
        write(&link, b"new").unwrap();
        assert!(link.is_symlink());
        assert_eq!(fs::read(&file).unwrap(), b"new");
        assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o750);
    }

    #[test]
    fn an_unfinished_replacement_leaves_only_the_old_file() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("file");
        write(&file, b"old").unwrap();
        begin(&file).unwrap().write_all(b"half").unwrap();
        assert_eq!(fs::read(&file).unwrap(), b"old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
