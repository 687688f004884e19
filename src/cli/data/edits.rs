//! Plans the edits of `--in-place`, so that one which would lose data is refused before any file
//! changes, and checks afterwards that none was left undone.

use std::cell::Cell;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::SystemTime;
use std::{fs, io};

use foldhash::HashSet;

use crate::Error;
use crate::cli::files;
use crate::cli::replacement::{Destination, Replacement, StandardStream, entry_of};
use crate::language::diagnostic::io_error_text;
use crate::runtime::input::mention_file;

/// The files to edit, each once, in order.
#[derive(Default)]
pub struct Edits(pub Vec<Rc<PlannedEdit>>);

pub struct PlannedEdit {
    /// The path as the user gave it.
    pub name: PathBuf,
    /// The path with its symbolic links resolved.
    pub file: PathBuf,
    pub backup: Option<PathBuf>,
    version: Version,
    pub is_done: Cell<bool>,
}

/// A file's size and modification time, which show whether anything else has written to it.
type Version = (u64, Option<SystemTime>);

impl Edits {
    /// An empty `suffix` asks for no backups. No backup may overwrite one of the `scripts`.
    pub fn plan(paths: &[PathBuf], suffix: &OsStr, scripts: &[&Path]) -> Result<Self, Error> {
        let (mut edits, mut seen) = (Vec::new(), HashSet::default());
        for path in paths {
            let edit = PlannedEdit::new(path, suffix)?;
            edits.extend(seen.insert(edit.file.clone()).then(|| Rc::new(edit)));
        }
        let named = paths.iter().map(PathBuf::as_path).chain(scripts.iter().copied());
        let in_use: HashSet<PathBuf> =
            named.flat_map(|path| [entry_of(path), fs::canonicalize(path)]).flatten().collect();
        for edit in &edits {
            edit.check_backup(&in_use)?;
            edit.dry_run().map_err(|error| edit.failure(&error))?;
        }
        Ok(Self(edits))
    }

    /// Fails if the script ended, as by `break` or `exit`, before every file had been edited.
    pub fn check_all_done(&self) -> Result<(), Error> {
        let mut undone = self.0.iter().filter(|edit| !edit.is_done.get());
        let Some(first) = undone.next() else { return Ok(()) };
        let which = match undone.count() {
            0 => "so the file is unchanged".into(),
            1 => "so it and the next file are unchanged".into(),
            rest => format!("so it and the next {rest} files are unchanged"),
        };
        let message =
            format!("the script stopped before the end of {}, {which}", first.name.display());
        let hint = "to leave the remaining lines as they are, set a flag and test it, instead of `break` or `exit`";
        Err(Error::new(message).with_hints([hint.into()]))
    }
}

impl PlannedEdit {
    fn new(path: &Path, suffix: &OsStr) -> Result<Self, Error> {
        let name = files::name_of(path);
        let file = match files::on_disk(path).map(Destination::of) {
            Some(Ok(Destination::File(file))) => file,
            Some(Ok(Destination::Standard(_))) if path.is_file() => {
                return Err(files::input_is_output(path));
            }
            Some(Err(error)) => return Err(files::cannot_read(path, &error)),
            _ => {
                let name = mention_file(&name);
                return Err(Error::new(format!("--in-place edits files, and {name} is not one")));
            }
        };
        if files::is_compressed(path) {
            let message = format!("--in-place cannot edit {name}, which is compressed");
            let hint = "decompress it first, or pipe the output through gzip to a new file";
            return Err(Error::new(message).with_hints([hint.into()]));
        }
        let version = version_of(&file).map_err(|error| files::cannot_read(path, &error))?;
        let backup =
            (!suffix.is_empty()).then(|| [path.as_os_str(), suffix].join("".as_ref()).into());
        Ok(Self { name: path.to_owned(), file, backup, version, is_done: Cell::new(false) })
    }

    fn check_backup(&self, in_use: &HashSet<PathBuf>) -> Result<(), Error> {
        let Some(backup) = &self.backup else { return Ok(()) };
        // On a case-insensitive file system, only `canonicalize` finds the name that is in use.
        let is_file = backup.is_file() && !backup.is_symlink();
        let entry = if is_file { fs::canonicalize(backup) } else { entry_of(backup) };
        let is_output = is_file && StandardStream::at(backup).is_some();
        if is_output || in_use.contains(&entry.map_err(|error| self.failure(&error))?) {
            let (name, backup) = (self.name.display(), backup.display());
            let message =
                format!("the backup of {name} would overwrite {backup}, which this command uses");
            return Err(Error::new(message).with_hints(["choose another suffix".into()]));
        }
        Ok(())
    }

    fn dry_run(&self) -> io::Result<()> {
        Replacement::begin(&self.file)?.dry_run()?;
        self.begin_backup()?.map_or(Ok(()), Replacement::dry_run)
    }

    pub fn begin_backup(&self) -> io::Result<Option<Replacement>> {
        let begin = |backup: &PathBuf| {
            Replacement::begin_backup(backup, &self.file).map_err(|error| {
                io::Error::other(format!(
                    "its backup {}: {}",
                    backup.display(),
                    io_error_text(&error)
                ))
            })
        };
        self.backup.as_ref().map(begin).transpose()
    }

    /// Fails if the file has been written since the plan was made, as a live log is.
    pub fn check_unchanged(&self) -> io::Result<()> {
        if version_of(&self.file)? == self.version {
            return Ok(());
        }
        Err(io::Error::other("something else wrote to it meanwhile, and that would be lost"))
    }

    pub fn describe_failure(&self, error: &io::Error) -> String {
        format!("cannot edit {}: {}", self.name.display(), io_error_text(error))
    }

    fn failure(&self, error: &io::Error) -> Error {
        let is_denied =
            error.kind() == io::ErrorKind::PermissionDenied && error.raw_os_error().is_some();
        let hint = is_denied.then(|| "the file and its directory must both be writable".into());
        Error::new(self.describe_failure(error)).with_hints(hint)
    }
}

fn version_of(file: &Path) -> io::Result<Version> {
    fs::metadata(file).map(|it| (it.len(), it.modified().ok()))
}
