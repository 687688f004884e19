//! Whether an analysis still holds, now that the class files which it read may have changed.

use std::cell::RefCell;
use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::document::Document;
use crate::runtime::host::Host;

/// A host that remembers the first answer to each question, also where that was "no such file".
pub struct Witness {
    host: Rc<dyn Host>,
    files: RefCell<HashMap<PathBuf, Contents>>,
    folders: RefCell<HashMap<PathBuf, bool>>,
}

type Contents = Option<Result<String, io::ErrorKind>>;

fn contents(file: &Option<io::Result<String>>) -> Contents {
    file.as_ref().map(|read| read.as_ref().cloned().map_err(io::Error::kind))
}

impl Host for Witness {
    fn class_file(&self, path: &Path) -> Option<io::Result<String>> {
        let file = self.host.class_file(path);
        self.files.borrow_mut().entry(path.into()).or_insert_with(|| contents(&file));
        file
    }

    fn is_class_folder(&self, path: &Path) -> bool {
        let exists = self.host.is_class_folder(path);
        *self.folders.borrow_mut().entry(path.into()).or_insert(exists)
    }
}

impl Witness {
    /// Asks every question again, which is far quicker than to analyse the script again.
    pub fn sees_no_change(&self) -> bool {
        let (files, folders) = (self.files.borrow(), self.folders.borrow());
        files.iter().all(|(path, seen)| contents(&self.host.class_file(path)) == *seen)
            && folders.iter().all(|(path, seen)| self.host.is_class_folder(path) == *seen)
    }
}

impl Document<'_> {
    /// Gives a witness of all that this document reads from now on.
    pub(crate) fn add_witness(&mut self) -> Rc<Witness> {
        let host = &mut self.analyser.environment.class_path.host;
        let (files, folders) = Default::default();
        let witness = Rc::new(Witness { host: Rc::clone(host), files, folders });
        *host = witness.clone();
        witness
    }
}
