//! Finds the cases of `--test` by the names of their files.

use std::collections::BTreeSet;
use std::fs::{self, DirEntry};
use std::iter;
use std::path::{Path, PathBuf};

use super::case::{Case, cannot};
use crate::Error;
use crate::cli::replacement::directory_of;

/// Finds the cases under each directory and those of each file, sorted by name. With
/// `includes_new`, as under `--bless`, it also finds cases that have no `.out` file yet.
pub fn cases(paths: &[PathBuf], includes_new: bool) -> Result<Vec<Case>, Error> {
    let mut search = CaseFinder { cases: BTreeSet::new(), includes_new };
    let here = [PathBuf::from(".")];
    for path in if paths.is_empty() { &here[..] } else { paths } {
        search.add(path).map_err(Error::new)?;
    }
    Ok(search.cases.into_iter().collect())
}

struct CaseFinder {
    cases: BTreeSet<Case>,
    includes_new: bool,
}

impl CaseFinder {
    fn add(&mut self, path: &Path) -> Result<(), String> {
        if fs::metadata(path).map_err(cannot("read", path))?.is_dir() {
            self.add_directory(path)
        } else if has_extension(path, "jactl") {
            self.add_script(without_dot(path))
        } else {
            let unknown = || format!("{} is not a script, nor the .out of one", path.display());
            self.cases.insert(self.case_of(path).ok_or_else(unknown)?);
            Ok(())
        }
    }

    /// Skips hidden directories such as `.git`, and symbolic links to directories, which could form
    /// a cycle.
    fn add_directory(&mut self, directory: &Path) -> Result<(), String> {
        for entry in entries(directory)? {
            if !entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                self.cases.extend(self.case_of(&entry.path()));
            } else if !entry.file_name().as_encoded_bytes().starts_with(b".") {
                self.add_directory(&entry.path())?;
            }
        }
        Ok(())
    }

    fn add_script(&mut self, script: &Path) -> Result<(), String> {
        let name = script.file_stem().unwrap_or_default().as_encoded_bytes();
        let names = entries(directory_of(script))?.into_iter().map(|entry| entry.file_name());
        let related = names.filter(|other| other.as_encoded_bytes().starts_with(name));
        let cases = related.filter_map(|other| self.case_of(&script.with_file_name(other)));
        let mut cases: Vec<Case> = cases.filter(|case| case.script == script).collect();
        if cases.is_empty() && self.includes_new {
            cases.push(Case { record: script.with_extension("out"), script: script.into() });
        }
        self.cases.extend(cases);
        Ok(())
    }

    /// The case that a `.out` or `.txt` file belongs to. The script of `a.b.out` is `a.b.jactl` if
    /// that exists, and otherwise `a.jactl`.
    fn case_of(&self, file: &Path) -> Option<Case> {
        let file = without_dot(file);
        if !(has_extension(file, "out") || self.includes_new && has_extension(file, "txt")) {
            return None;
        }
        let shorter = |name: &PathBuf| name.extension().map(|_| name.with_extension(""));
        let names = iter::successors(Some(file.with_extension("")), shorter);
        let script =
            names.map(|name| name.with_added_extension("jactl")).find(|it| it.is_file())?;
        Some(Case { record: file.with_extension("out"), script })
    }
}

fn entries(directory: &Path) -> Result<Vec<DirEntry>, String> {
    fs::read_dir(directory).and_then(Iterator::collect).map_err(cannot("read", directory))
}

fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension == wanted)
}

fn without_dot(path: &Path) -> &Path {
    path.strip_prefix(".").unwrap_or(path)
}
