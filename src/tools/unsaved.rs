//! Where a document finds its class files: the editor's unsaved buffers first, then the disk.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use super::document::Document;
use crate::analysis::Environment;
use crate::language::source::Source;
use crate::runtime::host::Host;

/// The text of unsaved buffers, by the path of the file that each one replaces.
pub type Unsaved = HashMap<PathBuf, Arc<Source>>;

/// A host that reads a class file from an unsaved buffer if there is one.
struct Overlay {
    unsaved: Unsaved,
    saved: Rc<dyn Host>,
}

impl Host for Overlay {
    fn class_file(&self, path: &Path) -> Option<io::Result<String>> {
        let unsaved = self.unsaved.get(path).map(|source| Ok(source.text.clone()));
        unsaved.or_else(|| self.saved.class_file(path))
    }

    fn is_class_folder(&self, path: &Path) -> bool {
        self.saved.is_class_folder(path) || self.unsaved.keys().any(|file| file.starts_with(path))
    }
}

impl Document<'_> {
    /// Makes the document read these texts in place of the class files on disk.
    pub fn with_unsaved(mut self, unsaved: Unsaved) -> Self {
        let host = &mut self.analyser.environment.class_path.host;
        *host = Rc::new(Overlay { unsaved, saved: Rc::clone(host) });
        self
    }

    /// Gives the document a directory, whose classes it sees as `jactl FILE` would.
    ///
    /// After the engine's own roots, it also looks in each directory above that one, because
    /// `shop/Order.jactl` needs the parent of `shop`, and then in the project's directories.
    pub fn saved_in(mut self, directory: &Path, project: impl Iterator<Item = PathBuf>) -> Self {
        let Environment { class_path, is_portable, .. } = &mut self.analyser.environment;
        let project: Vec<PathBuf> = project.collect();
        self.searched_directories = [&class_path.roots[..], &[directory.into()], &project].concat();
        class_path.script_folder = (!*is_portable).then(|| directory.to_owned());
        let more_roots = directory.ancestors().map(Path::to_owned).chain(project);
        class_path.roots.extend(more_roots.filter(|root| root != directory));
        self
    }
}
