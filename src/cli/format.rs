//! `--format`: reformats script files in place, or filters standard input to standard output.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use super::files::{self, STANDARD_INPUT};
use super::replacement::{self, Destination};
use super::streams;
use crate::language::diagnostic::io_error_text;
use crate::{Error, tools};

#[derive(clap::Args)]
pub struct FormatOptions {
    /// Format each FILE in place
    ///
    /// With --check: only list the files that would change, and exit with 1 if there are any.
    ///
    /// A FILE of - is read from standard input and printed.
    #[arg(long = "format", requires = "files", conflicts_with_all = [
        "code", "-n", "-p", "interactive", "-V", "globals", "dumps", "args", "golden",
    ])]
    pub is_wanted: bool,
}

/// Formats each file. One that cannot be formatted is reported and left unchanged, and the rest are
/// still processed.
pub fn run(paths: &[PathBuf], only_checks: bool) -> Result<ExitCode, Error> {
    let mut status = ExitCode::SUCCESS;
    for path in paths {
        match Formatted::read(path) {
            Ok(file) if only_checks && file.is_changed() => {
                streams::print(format!("{}\n", file.name))?;
                status = ExitCode::FAILURE;
            }
            Ok(_) if only_checks => {}
            Ok(file) if is_stream(path) => streams::print(file.new)?,
            outcome => {
                if let Err(error) = outcome.and_then(|file| file.save(path)) {
                    streams::report(error.diagnostics(), true);
                    status = ExitCode::FAILURE;
                }
            }
        }
    }
    Ok(status)
}

/// Whether the script comes from a pipe or a file descriptor, and so has no file to go back to.
fn is_stream(path: &Path) -> bool {
    path == STANDARD_INPUT || matches!(Destination::of(path), Ok(Destination::Stream))
}

struct Formatted {
    name: String,
    old: String,
    new: String,
}

impl Formatted {
    /// Reads and formats a script. Only UTF-8 is accepted, since any other encoding would not be
    /// written back as it was read.
    fn read(path: &Path) -> Result<Self, Error> {
        let (name, bytes) = files::read_script(path)?;
        let old = String::from_utf8(bytes)
            .map_err(|_| Error::new(format!("cannot format {name}: it is not saved as UTF-8")))?;
        Ok(Self { new: tools::format(&name, &old)?, name, old })
    }

    fn is_changed(&self) -> bool {
        self.new != self.old
    }

    fn save(&self, path: &Path) -> Result<(), Error> {
        if !self.is_changed() {
            return Ok(());
        }
        replacement::write(path, self.new.as_bytes()).map_err(|error| {
            Error::new(format!("cannot write {}: {}", self.name, io_error_text(&error)))
        })
    }
}
