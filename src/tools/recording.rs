//! Detects that a cached analysis is stale because a class file has changed on disk.

use std::cell::RefCell;
use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::document::Document;
use crate::runtime::host::Host;

/// Records the files and directories that an analysis reads, so that a change to one invalidates
/// the analysis. A missing file is recorded too, since creating it is also a change.
pub struct RecordingHost {
    host: Rc<dyn Host>,
    files: RefCell<HashMap<PathBuf, Contents>>,
    directories: RefCell<HashMap<PathBuf, bool>>,
}

/// The result of reading a class file, in a form that can be compared. `None` is a missing file.
type Contents = Option<Result<String, io::ErrorKind>>;

fn contents(file: &Option<io::Result<String>>) -> Contents {
    file.as_ref().map(|read| read.as_ref().cloned().map_err(io::Error::kind))
}

impl Host for RecordingHost {
    fn class_file(&self, path: &Path) -> Option<io::Result<String>> {
        let file = self.host.class_file(path);
        self.files.borrow_mut().entry(path.into()).or_insert_with(|| contents(&file));
        file
    }

    fn is_class_folder(&self, path: &Path) -> bool {
        let exists = self.host.is_class_folder(path);
        *self.directories.borrow_mut().entry(path.into()).or_insert(exists)
    }
}

impl RecordingHost {
    /// Reads every recorded path again and compares, which is much faster than a new analysis.
    pub fn is_up_to_date(&self) -> bool {
        let (files, directories) = (self.files.borrow(), self.directories.borrow());
        files.iter().all(|(path, seen)| contents(&self.host.class_file(path)) == *seen)
            && directories.iter().all(|(path, seen)| self.host.is_class_folder(path) == *seen)
    }
}

impl Document<'_> {
    /// Starts recording the class files that this document reads.
    pub(crate) fn record_reads(&mut self) -> Rc<RecordingHost> {
        let host = &mut self.analyser.environment.class_path.host;
        let (files, directories) = Default::default();
        let recorder = Rc::new(RecordingHost { host: Rc::clone(host), files, directories });
        *host = recorder.clone();
        recorder
    }
}
