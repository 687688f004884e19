//! The files that the editor has open, with their cached analyses, and the project's other files.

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

use super::{convert, uris};
use crate::language::source::Source;
use crate::runtime::host::{Host, Sandbox};
use crate::tools::{Document, RecordingHost};
use crate::{Engine, Mode, ScriptOptions};

pub struct Workspace<'a> {
    engine: &'a Engine,
    /// The server's own options, which override those that a script states.
    options: &'a ScriptOptions,
    /// The directories of the editor's project.
    pub project: Vec<PathBuf>,
    /// The open files, by [`name_of`] their URIs.
    open: BTreeMap<PathBuf, OpenFile<'a>>,
    /// The URIs whose diagnostics are out of date.
    unchecked: Vec<Uri>,
}

struct OpenFile<'a> {
    uri: Uri,
    version: i32,
    source: Arc<Source>,
    /// The offset of the last byte before the end of the latest edit.
    last_typed: Option<usize>,
    /// The cached analysis. It is dropped when any open file is edited, or when a class file that
    /// it read changes on disk.
    document: OnceCell<(Document<'a>, Rc<RecordingHost>)>,
}

/// A file's path, or the URI itself for a text that has not been saved yet.
fn name_of(uri: &Uri) -> PathBuf {
    uris::to_path(uri).unwrap_or_else(|| uri.as_str().into())
}

/// A byte order mark becomes a space, because an editor that sends one counts it as a column.
fn source(name: &Path, text: &str) -> Arc<Source> {
    let spaced = text.strip_prefix('\u{feff}').map(|rest| format!(" {rest}"));
    Source::new(&name.to_string_lossy(), spaced.as_deref().unwrap_or(text))
}

impl<'a> Workspace<'a> {
    pub fn new(engine: &'a Engine, options: &'a ScriptOptions) -> Self {
        Self { engine, options, project: Vec::new(), open: BTreeMap::new(), unchecked: Vec::new() }
    }

    pub fn open(&mut self, params: DidOpenTextDocumentParams) {
        let TextDocumentItem { uri, version, text, .. } = params.text_document;
        let name = name_of(&uri);
        let (source, document) = (source(&name, &text), OnceCell::new());
        let file = OpenFile { uri: uri.clone(), version, source, last_typed: None, document };
        self.open.insert(name, file);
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
            file.last_typed = (replaced.start + change.text.len()).checked_sub(1);
        }
        file.version = params.text_document.version;
        self.recheck(params.text_document.uri);
    }

    pub fn close(&mut self, params: DidCloseTextDocumentParams) {
        self.open.remove(&name_of(&params.text_document.uri));
        self.recheck(params.text_document.uri);
    }

    fn recheck(&mut self, uri: Uri) {
        // Every cached document holds the old text of this file, in case it loads a class from it.
        for file in self.open.values_mut() {
            file.document.take();
        }
        let name = name_of(&uri);
        self.unchecked.push(uri);
        // A file with a capitalised name may be a class file, which any other script may load.
        if name.file_name().is_some_and(|it| it.to_string_lossy().starts_with(char::is_uppercase)) {
            self.recheck_all();
        }
    }

    pub fn recheck_all(&mut self) {
        self.forget_outdated_documents();
        self.unchecked.extend(self.open.values().map(|file| file.uri.clone()));
    }

    /// Drops each analysis whose class files have changed on disk, and queues its diagnostics. Not
    /// every editor reports such changes, so this runs before each request.
    pub fn forget_outdated_documents(&mut self) {
        for OpenFile { uri, document, .. } in self.open.values_mut() {
            if document.get().is_some_and(|(_, reads)| !reads.is_up_to_date()) {
                document.take();
                self.unchecked.push(uri.clone());
            }
        }
    }

    /// Takes the files whose diagnostics are out of date, without repeats. An edited file is first.
    pub fn take_unchecked(&mut self) -> Vec<Uri> {
        let (mut uris, mut seen) = (mem::take(&mut self.unchecked), BTreeSet::new());
        uris.retain(|uri| seen.insert(name_of(uri)));
        uris
    }

    pub fn version(&self, uri: &Uri) -> Option<i32> {
        self.open.get(&name_of(uri)).map(|file| file.version)
    }

    /// The URI of a file, spelt as the editor spelt it if the file is open.
    pub fn uri_of(&self, path: &Path) -> Option<Uri> {
        self.open.get(path).map(|file| file.uri.clone()).or_else(|| uris::from_path(path))
    }

    pub fn opened(&self, uri: &Uri) -> Option<&Document<'a>> {
        let (path, file) = self.open.get_key_value(&name_of(uri))?;
        let (document, _) = file.document.get_or_init(|| {
            let mut document = self.document(path, &file.source.text);
            document.last_typed = file.last_typed;
            let reads = document.record_reads();
            (document, reads)
        });
        Some(document)
    }

    /// A new document that sees the unsaved text of every open file.
    pub fn document(&self, path: &Path, text: &str) -> Document<'a> {
        let unsaved = self.open.iter().map(|(path, file)| (path.clone(), Arc::clone(&file.source)));
        let document = Document::new(self.engine, mode_of(text), &path.to_string_lossy(), text);
        let document = document.with_options(&self.options.with_shebang_of(text));
        let document = document.with_unsaved(unsaved.collect());
        match path.parent().filter(|_| path.is_absolute()) {
            Some(directory) => document.saved_in(directory, self.project.iter().cloned()),
            None => document,
        }
    }

    /// The other scripts whose text holds the name at a position, if other scripts can use it.
    pub fn sharing_name_at(&self, document: &Document, offset: usize) -> Vec<Document<'a>> {
        let Some(name) = document.shared_name_at(offset) else { return Vec::new() };
        let own = Path::new(&document.source().name);
        let others = self.scripts().filter(|(path, text)| path != own && text.contains(&name));
        others.map(|(path, text)| self.document(&path, &text)).collect()
    }

    /// The path and text of each script that is open, beside an open file, or in the project.
    pub fn scripts(&self) -> impl Iterator<Item = (PathBuf, String)> {
        let mut paths: BTreeSet<PathBuf> = self.open.keys().cloned().collect();
        let beside: BTreeSet<&Path> = self.open.keys().filter_map(|path| path.parent()).collect();
        beside.iter().for_each(|directory| find_scripts(directory, 0, &mut paths));
        self.project.iter().for_each(|directory| find_scripts(directory, usize::MAX, &mut paths));
        paths.into_iter().filter_map(|path| {
            let unsaved = self.open.get(&path).map(|file| file.source.text.clone());
            let text = unsaved.or_else(|| Sandbox.class_file(&path)?.ok())?;
            Some((path, text))
        })
    }
}

/// Collects the `.jactl` files down to `depth` levels below a directory. It skips hidden
/// directories, symbolic links to directories, and anything that cannot be read.
fn find_scripts(directory: &Path, depth: usize, found: &mut BTreeSet<PathBuf>) {
    for entry in fs::read_dir(directory).into_iter().flatten().flatten() {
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
