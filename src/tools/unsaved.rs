//! Class files as an editor has them, which is not always as they are on the disk.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use super::document::Document;
use crate::analysis::Environment;
use crate::language::source::Source;
use crate::runtime::host::Host;

/// Texts that take the place of the files at these paths.
pub type Unsaved = HashMap<PathBuf, Arc<Source>>;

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
    /// The same document, but with these texts for some of the class files.
    pub fn with_unsaved(mut self, unsaved: Unsaved) -> Self {
        let host = &mut self.analyser.environment.class_path.host;
        *host = Rc::new(Overlay { unsaved, saved: Rc::clone(host) });
        self
    }

    /// The same document, but saved in a folder, whose classes it sees as `jactl FILE` would.
    /// `more_roots` are searched after the engine's own.
    pub fn saved_in(mut self, folder: &Path, more_roots: impl Iterator<Item = PathBuf>) -> Self {
        let Environment { class_path, is_portable, .. } = &mut self.analyser.environment;
        class_path.script_folder = (!*is_portable).then(|| folder.to_owned());
        class_path.roots.extend(more_roots.filter(|root| root != folder));
        self
    }
}
