//! The temporary file that holds a new version until it is complete.

use std::fs::File;
use std::io;
use std::path::Path;

use tempfile::{Builder, NamedTempFile, TempPath};

/// The name is independent of the target's, which may already be as long as a name can be.
const PREFIX: &str = ".jactl-";

pub enum Temporary {
    /// On Linux the file has no name while it is written, so not even a kill leaves it behind.
    #[cfg(target_os = "linux")]
    Unnamed(File),
    Named(NamedTempFile),
}

impl Temporary {
    /// A private file can be read only by its owner. Any other gets the default permissions.
    pub fn create(directory: &Path, is_private: bool) -> io::Result<Self> {
        let mut options = File::options();
        options.write(true);
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(
            &mut options,
            if is_private { 0o600 } else { 0o666 },
        );
        #[cfg(not(unix))]
        let _ = is_private;
        #[cfg(target_os = "linux")]
        if let Some(file) = linux::create(directory, options.clone()) {
            return Ok(Self::Unnamed(file));
        }
        let create = |path: &Path| options.create_new(true).open(path);
        Builder::new().prefix(PREFIX).make_in(directory, create).map(Self::Named)
    }

    pub fn file(&self) -> &File {
        match self {
            #[cfg(target_os = "linux")]
            Self::Unnamed(file) => file,
            Self::Named(file) => file.as_file(),
        }
    }

    /// Closes the file, and gives it a name in `directory` if it has none.
    #[cfg_attr(not(target_os = "linux"), expect(unused_variables))]
    pub fn into_path(self, directory: &Path) -> io::Result<TempPath> {
        match self {
            #[cfg(target_os = "linux")]
            Self::Unnamed(file) => {
                let link = |path: &Path| linux::link(&file, path);
                Ok(Builder::new().prefix(PREFIX).make_in(directory, link)?.into_temp_path())
            }
            Self::Named(file) => Ok(file.into_temp_path()),
        }
    }
}

#[cfg(target_os = "linux")]
mod linux {
    use std::fs::{File, OpenOptions};
    use std::io;
    use std::os::fd::AsRawFd;
    use std::os::unix::fs::OpenOptionsExt;
    use std::path::{Path, PathBuf};

    use nix::fcntl::{AT_FDCWD, AtFlags, OFlag};
    use nix::unistd::linkat;

    /// `None` if the file system has no unnamed files, or there is no `/proc` to link one from.
    pub fn create(directory: &Path, mut options: OpenOptions) -> Option<File> {
        let file = options.custom_flags(OFlag::O_TMPFILE.bits()).open(directory).ok()?;
        path_of(&file).exists().then_some(file)
    }

    pub fn link(file: &File, path: &Path) -> io::Result<()> {
        Ok(linkat(AT_FDCWD, &path_of(file), AT_FDCWD, path, AtFlags::AT_SYMLINK_FOLLOW)?)
    }

    fn path_of(file: &File) -> PathBuf {
        format!("/proc/self/fd/{}", file.as_raw_fd()).into()
    }
}
