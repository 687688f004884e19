//! The files that the editor has open, and the others of its project.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;
use std::{fs, mem};

use lsp_types::{
    DidChangeTextDocumentParams, DidCloseTextDocumentParams, DidOpenTextDocumentParams,
    TextDocumentItem, Uri,
};

use super::convert;
use crate::language::source::Source;
use crate::runtime::host::{Host, Sandbox};
use crate::tools::{Document, Witness};
use crate::{Engine, Mode, ScriptOptions};

pub struct Workspace<'a> {
    engine: &'a Engine,
    /// The server's own options, which override those that a script states.
    options: &'a ScriptOptions,
    pub folders: Vec<PathBuf>,
    /// By path, or by URI for a text that is not yet a file. A source has the same name.
    open: BTreeMap<PathBuf, OpenFile<'a>>,
    /// The URIs whose diagnostics are out of date.
    unchecked: Vec<Uri>,
}

struct OpenFile<'a> {
    uri: Uri,
    version: i32,
    source: Arc<Source>,
    /// Kept, with its analysis, until any text is edited or a class file that it read changes.
    document: OnceCell<(Document<'a>, Rc<Witness>)>,
}

fn name_of(uri: &Uri) -> PathBuf {
    convert::path(uri.as_str()).unwrap_or_else(|| uri.as_str().into())
}

/// A byte-order mark becomes a space, because the editor that sends one counts it as a column.
fn source(name: &Path, text: &str) -> Arc<Source> {
    let spaced = text.strip_prefix('\u{feff}').map(|rest| format!(" {rest}"));
    Source::new(&name.to_string_lossy(), spaced.as_deref().unwrap_or(text))
}

impl<'a> Workspace<'a> {
    pub fn new(engine: &'a Engine, options: &'a ScriptOptions) -> Self {
        Self { engine, options, folders: Vec::new(), open: BTreeMap::new(), unchecked: Vec::new() }
    }

    pub fn open(&mut self, params: DidOpenTextDocumentParams) {
        let TextDocumentItem { uri, version, text, .. } = params.text_document;
        let name = name_of(&uri);
        let (source, document) = (source(&name, &text), OnceCell::new());
        self.open.insert(name, OpenFile { uri: uri.clone(), version, source, document });
        self.recheck(uri);
    }

    pub fn change(&mut self, params: DidChangeTextDocumentParams) {
        let name = name_of(&params.text_document.uri);
        let Some(file) = self.open.get_mut(&name) else { return };
        for change in params.content_changes {
            let old = &file.source;
            let replaced = change.range.map_or(0..old.text.len(), |it| convert::offsets(old, it));
            let parts = [&old.text[..replaced.start], &change.text, &old.text[replaced.end..]];
            file.source = source(&name, &parts.concat());
        }
        file.version = params.text_document.version;
        self.recheck(params.text_document.uri);
    }

    pub fn close(&mut self, params: DidCloseTextDocumentParams) {
        self.open.remove(&name_of(&params.text_document.uri));
        self.recheck(params.text_document.uri);
    }

    fn recheck(&mut self, uri: Uri) {
        // Each document has the old text of every open file.
        for file in self.open.values_mut() {
            file.document.take();
        }
        let name = name_of(&uri);
        self.unchecked.push(uri);
        // Any script may load a file that is named as a class would be.
        if name.file_name().is_some_and(|it| it.to_string_lossy().starts_with(char::is_uppercase)) {
            self.recheck_all();
        }
    }

    pub fn recheck_all(&mut self) {
        self.forget_outdated_documents();
        self.unchecked.extend(self.open.values().map(|file| file.uri.clone()));
    }

    /// A file can change on the disk with no word from the editor, as under `git switch`.
    pub fn forget_outdated_documents(&mut self) {
        for OpenFile { document, .. } in self.open.values_mut() {
            if document.get().is_some_and(|(_, witness)| !witness.sees_no_change()) {
                document.take();
            }
        }
    }

    /// Each once, and first the one that was edited.
    pub fn take_unchecked(&mut self) -> Vec<Uri> {
        let (mut uris, mut seen) = (mem::take(&mut self.unchecked), BTreeSet::new());
        uris.retain(|uri| seen.insert(name_of(uri)));
        uris
    }

    pub fn version(&self, uri: &Uri) -> Option<i32> {
        self.open.get(&name_of(uri)).map(|file| file.version)
    }

    /// The editor's own spelling of the URI if it has the file open.
    pub fn uri_of(&self, path: &Path) -> Option<Uri> {
        self.open.get(path).map(|file| file.uri.clone()).or_else(|| convert::uri(path))
    }

    pub fn opened(&self, uri: &Uri) -> Option<&Document<'a>> {
        let (path, file) = self.open.get_key_value(&name_of(uri))?;
        let (document, _) = file.document.get_or_init(|| {
            let mut document = self.document(path, &file.source.text);
            let witness = document.add_witness();
            (document, witness)
        });
        Some(document)
    }

    /// `shop/Order.jactl` needs the folder above `shop`, so every folder above a file is a root.
    fn document(&self, path: &Path, text: &str) -> Document<'a> {
        let unsaved = self.open.iter().map(|(path, file)| (path.clone(), Arc::clone(&file.source)));
        let document = Document::new(self.engine, mode_of(text), &path.to_string_lossy(), text);
        let document = document.with_options(&self.options.with_shebang_of(text));
        let document = document.with_unsaved(unsaved.collect());
        let Some(folder) = path.parent().filter(|_| path.is_absolute()) else { return document };
        document
            .saved_in(folder, folder.ancestors().map(Path::to_owned).chain(self.folders.clone()))
    }

    /// The other scripts that might use the name at a position: those that are open, beside this
    /// one or in the project, and hold that name.
    pub fn sharing_name_at(&self, document: &Document, offset: usize) -> Vec<Document<'a>> {
        let Some(name) = document.shared_name_at(offset) else { return Vec::new() };
        let own = Path::new(&document.source().name);
        let mut paths: BTreeSet<PathBuf> = self.open.keys().cloned().collect();
        own.parent().into_iter().for_each(|folder| find_scripts(folder, 0, &mut paths));
        self.folders.iter().for_each(|folder| find_scripts(folder, usize::MAX, &mut paths));
        paths.remove(own);
        let if_it_has_the_name = |path: &PathBuf| {
            let unsaved = self.open.get(path).map(|file| file.source.text.clone());
            let text = unsaved.or_else(|| Sandbox.class_file(path)?.ok())?;
            text.contains(&name).then(|| self.document(path, &text))
        };
        paths.iter().filter_map(if_it_has_the_name).collect()
    }
}

/// Passes over hidden folders, links to folders, and whatever cannot be read.
fn find_scripts(folder: &Path, depth: usize, found: &mut BTreeSet<PathBuf>) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let (path, is_hidden) =
            (entry.path(), entry.file_name().as_encoded_bytes().starts_with(b"."));
        if path.extension().is_some_and(|extension| extension == "jactl") {
            found.insert(path);
        } else if depth > 0 && !is_hidden && entry.file_type().is_ok_and(|it| it.is_dir()) {
            find_scripts(&path, depth - 1, found);
        }
    }
}

/// The mode of a script whose options name none: a `BEGIN` or an `END` block implies `-n`.
fn mode_of(text: &str) -> Mode {
    let is_phase =
        |line: &str| matches!(line.split('{').next().map(str::trim), Some("BEGIN" | "END"));
    if text.lines().any(is_phase) { Mode::EachLine } else { Mode::Command }
}
