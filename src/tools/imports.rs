//! Finds the class files near a script, and writes the `import` statement for one.

use std::collections::{BTreeSet, VecDeque};
use std::fs;
use std::path::{Path, PathBuf};

use super::document::Document;
use super::problems::Problem;
use crate::eval::with_room_to_compile;
use crate::language::syntax::ast::dotted;
use crate::language::syntax::{is_class_name, is_identifier, parse};
use crate::runtime::host::ClassPath;

/// How many directory entries a search for class files looks at. The search runs for each
/// completion, and an editor's project may be a whole home directory.
const SEARCH_LIMIT: usize = 5000;

/// An edit that adds an `import` statement.
pub struct Import {
    /// The class with its package, such as `shop.Order`.
    pub class: String,
    /// Where to insert the text.
    pub offset: usize,
    /// The statement, with the newlines that it needs.
    pub text: String,
}

/// Where a script's next `import` belongs, and which classes need none.
pub(super) struct Header {
    offset: usize,
    /// The newlines before and after the new statement.
    padding: (String, String),
    /// The script's own package, and those that it imports with `.*`.
    visible_packages: Vec<String>,
}

impl Header {
    pub(super) fn of(text: &str) -> Self {
        let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
        with_room_to_compile(|| {
            let script = parse(text).script;
            let package = script.package.as_deref().unwrap_or_default();
            let wildcards = script.imports.iter().filter(|it| it.is_wildcard).map(|it| &*it.path);
            let visible_packages = wildcards.chain([package]).map(dotted).collect();
            let (offset, before, after) = match (script.imports.last(), package.last()) {
                (Some(import), _) => (after_statement(text, import.span.end()), 1, 0),
                (None, Some(name)) => (after_statement(text, name.span.end()), 2, 0),
                (None, None) => (start_of_code(text), 0, 2),
            };
            let padding = (newline.repeat(before), newline.repeat(after));
            Self { offset, padding, visible_packages }
        })
    }

    /// The edit that lets the script name this class without its package, if it needs one.
    pub(super) fn import(&self, class: &str) -> Option<Import> {
        let (package, _) = class.rsplit_once('.').unwrap_or_default();
        let (before, after) = &self.padding;
        self.visible_packages.iter().all(|it| it != package).then(|| Import {
            class: class.to_owned(),
            offset: self.offset,
            text: format!("{before}import {class}{after}"),
        })
    }
}

/// The end of the line on which a statement ends, unless more code follows on that line.
fn after_statement(text: &str, end: usize) -> usize {
    let rest = text[end..].split(['\r', '\n']).next().unwrap_or_default();
    let code = rest.split("//").next().unwrap_or_default();
    if code.trim_matches([' ', '\t', ';']).is_empty() { end + rest.len() } else { end }
}

/// The offset after the opening `#!` line and line comments, but before a comment that stands
/// directly above the first statement and so describes it. An `// options:` line is only read
/// before the first statement, so it always stays above.
fn start_of_code(text: &str) -> usize {
    let (mut start, mut end) = (0, 0);
    for line in text.split_inclusive('\n') {
        end += line.len();
        match line.trim().strip_prefix("//").map(str::trim_start) {
            Some(comment) if comment.starts_with("options:") => start = end,
            Some(_) => {}
            None if line.trim().is_empty() || line.starts_with("#!") => start = end,
            None => break,
        }
    }
    start
}

/// `Order`, for `shop.Order`.
pub(super) fn simple_name(class: &str) -> &str {
    class.rsplit('.').next().unwrap_or(class)
}

impl Document<'_> {
    /// The imports that would each fix a problem, if the problem is an unknown class.
    pub fn imports_for(&self, problem: &Problem) -> Vec<Import> {
        let name = &self.source.text[problem.range.clone()];
        let is_known = self.analysis().occurrence_at(problem.range.start).is_some();
        if is_known || !is_identifier(name) || !is_class_name(name) {
            return Vec::new();
        }
        let (header, classes) = (Header::of(&self.source.text), self.nearby_classes());
        let matching = classes.iter().filter(|class| simple_name(class) == name);
        matching.filter_map(|class| header.import(class)).collect()
    }

    /// The full names of the classes that this script could load from files near it.
    pub(super) fn nearby_classes(&self) -> BTreeSet<String> {
        let class_path = &self.analyser.environment.class_path;
        let files = class_files(&self.searched_directories);
        files.iter().filter_map(|file| full_name(class_path, file)).collect()
    }
}

/// The files that are named like classes under these directories. The search is breadth first, so
/// that it misses only the deepest files when it reaches its limit.
fn class_files(directories: &[PathBuf]) -> Vec<PathBuf> {
    let mut pending: VecDeque<PathBuf> = directories.iter().cloned().collect();
    let (mut seen, mut files, mut budget) = (BTreeSet::new(), Vec::new(), SEARCH_LIMIT);
    while let Some(directory) = pending.pop_front().filter(|_| budget > 0) {
        let entries = seen.insert(directory.clone()).then(|| fs::read_dir(directory).ok());
        for entry in entries.flatten().into_iter().flatten().flatten().take(budget) {
            budget -= 1;
            let name = entry.file_name().to_string_lossy().into_owned();
            match name.strip_suffix(".jactl") {
                Some(class) if is_identifier(class) && is_class_name(class) => {
                    files.push(entry.path());
                }
                None if !name.starts_with('.') && entry.file_type().is_ok_and(|it| it.is_dir()) => {
                    pending.push_back(entry.path());
                }
                _ => {}
            }
        }
    }
    files
}

/// The name under which a class file is loaded. Roots can nest, so several names may lead to the
/// file: its `package` statement decides, and without one the shortest name is taken.
fn full_name(class_path: &ClassPath, file: &Path) -> Option<String> {
    let roots = class_path.roots.iter().chain(&class_path.script_folder);
    let text = class_path.host.class_file(file)?.ok()?;
    let statement = text.lines().find_map(|line| line.trim_start().strip_prefix("package "));
    let declared = statement.and_then(|rest| rest.trim_start().split([' ', ';', '/']).next());
    let under_root = |root: &PathBuf| {
        let directories = file.parent()?.strip_prefix(root).ok()?.iter();
        let mut names: Vec<&str> = directories.map(|it| it.to_str()).collect::<Option<_>>()?;
        let is_package = names.iter().all(|it| is_identifier(it) && !is_class_name(it));
        if !is_package || declared.is_some_and(|package| package != names.join(".")) {
            return None;
        }
        names.push(file.file_stem()?.to_str()?);
        Some(names.join("."))
    };
    roots.filter_map(under_root).min_by_key(String::len)
}
