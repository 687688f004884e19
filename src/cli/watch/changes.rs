//! Waits for a change to one of a set of files.
//!
//! It watches each file's directory and filters by name. A watch on the file itself would be lost
//! when an editor saves by renaming a new file over it.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;
use std::{fs, io, thread};

use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};

use super::access_log::{Access, AccessLog};
use crate::cli::replacement::{StandardStream, directory_of, entry_of};

/// One save can be several events, and the file is complete only after the last.
const SETTLING_TIME: Duration = Duration::from_millis(50);
const TEST_EXTENSIONS: [&str; 3] = ["jactl", "out", "txt"];

pub struct Changes {
    watcher: RecommendedWatcher,
    events: Receiver<notify::Result<Event>>,
    directories: HashSet<PathBuf>,
    files: HashSet<PathBuf>,
    /// Any script, expected output or input under these directories counts, even a new one.
    test_directories: Vec<PathBuf>,
    /// The files that runs have written. To rerun for these would never end.
    outputs: HashSet<PathBuf>,
}

impl Changes {
    pub fn new() -> io::Result<Self> {
        let (sender, events) = mpsc::channel();
        let watcher = notify::recommended_watcher(sender).map_err(io::Error::other)?;
        let (directories, files, test_directories, outputs) = Default::default();
        Ok(Self { watcher, events, directories, files, test_directories, outputs })
    }

    /// The file need not exist yet, but its directory must.
    pub fn add_file(&mut self, path: &Path) -> io::Result<()> {
        for entry in entries_of(path)? {
            self.add_directory(directory_of(&entry), RecursiveMode::NonRecursive)?;
            self.files.insert(entry);
        }
        Ok(())
    }

    /// Adds the tests under a directory, or those beside a file.
    pub fn add_tests(&mut self, path: &Path) -> io::Result<()> {
        let path = fs::canonicalize(path)?;
        let (directory, mode) = match path.is_dir() {
            true => (&*path, RecursiveMode::Recursive),
            false => (directory_of(&path), RecursiveMode::NonRecursive),
        };
        self.test_directories.push(directory.to_owned());
        self.add_directory(directory, mode)
    }

    fn add_directory(&mut self, directory: &Path, mode: RecursiveMode) -> io::Result<()> {
        if self.directories.insert(directory.to_owned()) || mode == RecursiveMode::Recursive {
            self.watcher.watch(directory, mode).map_err(io::Error::other)?;
        }
        Ok(())
    }

    /// Returns a file that has changed, or `None` if none does within `patience`.
    pub fn wait(&mut self, log: &mut AccessLog, patience: Duration) -> io::Result<Option<PathBuf>> {
        let event = self.events.recv_timeout(patience).ok().and_then(Result::ok);
        for (access, path) in log.new_records()? {
            match access {
                // The directory of a class that was only looked for may not exist.
                Access::Read => drop(self.add_file(&path)),
                Access::Write => self.outputs.extend(entries_of(&path).unwrap_or_default()),
            }
        }
        let paths = event.filter(|it| !it.kind.is_access()).map(|it| it.paths).unwrap_or_default();
        let changed = paths.into_iter().find(|path| self.is_relevant(path));
        if changed.is_some() {
            thread::sleep(SETTLING_TIME);
            self.events.try_iter().for_each(drop);
        }
        Ok(changed)
    }

    fn is_relevant(&self, path: &Path) -> bool {
        let is_output = || self.outputs.contains(path) || StandardStream::at(path).is_some();
        (self.files.contains(path) || self.is_part_of_a_test(path)) && !is_output()
    }

    fn is_part_of_a_test(&self, path: &Path) -> bool {
        let is_visible = |relative: &Path| {
            relative.iter().all(|name| !name.as_encoded_bytes().starts_with(b"."))
        };
        path.extension().is_some_and(|extension| TEST_EXTENSIONS.iter().any(|it| extension == *it))
            && self.test_directories.iter().any(|it| path.strip_prefix(it).is_ok_and(is_visible))
    }
}

/// The absolute path of a file, and that of its target if it is a symbolic link. A device has
/// none, since every write to one would count as a change.
fn entries_of(path: &Path) -> io::Result<Vec<PathBuf>> {
    if fs::metadata(path).is_ok_and(|it| !it.is_file()) {
        return Ok(Vec::new());
    }
    Ok([entry_of(path)?].into_iter().chain(fs::canonicalize(path)).collect())
}
