//! The file that keeps the REPL's history between sessions.
//!
//! The format is rustyline's version 2: a `#V2` line, then one entry to a line, with backslashes
//! and newlines escaped. Rustyline's own reader gives up at an invalid byte, and its writer
//! truncates the file first, so a full disk would lose the history. This code only appends, or
//! replaces the file atomically.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::PathBuf;

use etcetera::BaseStrategy;

use super::{replacement, streams};
use crate::language::diagnostic::{Diagnostic, io_error_text};

/// How many entries are loaded. The file is trimmed to this many when it holds twice as many.
pub const LONGEST_HISTORY: usize = 10_000;
const HEADER: &str = "#V2\n";

pub struct HistoryFile {
    path: PathBuf,
    has_warned: bool,
}

impl HistoryFile {
    /// `None` if the user has no home directory, or it cannot be written.
    pub fn of_user() -> Option<Self> {
        let platform = etcetera::choose_base_strategy().ok()?;
        let directory = platform.state_dir().unwrap_or_else(|| platform.data_dir()).join("jactl");
        fs::create_dir_all(&directory).ok()?;
        Some(Self { path: directory.join("history"), has_warned: false })
    }

    /// The latest entries, oldest first.
    pub fn load(&mut self) -> Vec<String> {
        let bytes = match fs::read(&self.path) {
            Err(error) if error.kind() != ErrorKind::NotFound => {
                self.warn_once("read", &error);
                Vec::new()
            }
            read => read.unwrap_or_default(),
        };
        let text = String::from_utf8_lossy(&bytes);
        let lines: Vec<&str> = text.lines().filter(|line| *line != HEADER.trim_end()).collect();
        let latest = &lines[lines.len().saturating_sub(LONGEST_HISTORY)..];
        if lines.len() >= 2 * LONGEST_HISTORY {
            // If this fails, the file merely stays longer than it needs to be.
            let _ = replacement::write(
                &self.path,
                format!("{HEADER}{}\n", latest.join("\n")).as_bytes(),
            );
        }
        latest.iter().map(|line| unescape(line)).collect()
    }

    /// Saves the entry at once, so that it survives a kill.
    pub fn append(&mut self, entry: &str) {
        if let Err(error) = self.append_line(&entry.replace('\\', r"\\").replace('\n', r"\n")) {
            self.warn_once("save", &error);
        }
    }

    fn append_line(&self, line: &str) -> io::Result<()> {
        let mut options = File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let mut file = options.read(true).append(true).create(true).open(&self.path)?;
        let mut last_byte = [0];
        let start = match file.seek(SeekFrom::End(-1)).and_then(|_| file.read_exact(&mut last_byte))
        {
            Err(_) => HEADER,
            // A full disk cut the previous entry short.
            Ok(()) if last_byte != *b"\n" => "\n",
            Ok(()) => "",
        };
        // One write, so that two sessions cannot interleave their lines.
        file.write_all(format!("{start}{line}\n").as_bytes())
    }

    fn warn_once(&mut self, verb: &str, error: &io::Error) {
        if !std::mem::replace(&mut self.has_warned, true) {
            let (path, reason) = (self.path.display(), io_error_text(error));
            let message = format!("cannot {verb} the history in {path}: {reason}");
            streams::report(&[Diagnostic::warning(message, "the REPL works without it")], true);
        }
    }
}

fn unescape(line: &str) -> String {
    line.split(r"\\").map(|part| part.replace(r"\n", "\n")).collect::<Vec<_>>().join("\\")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn history_with(bytes: &[u8]) -> (tempfile::TempDir, HistoryFile) {
        let directory = tempfile::tempdir().unwrap();
        let path = directory.path().join("history");
        fs::write(&path, bytes).unwrap();
        (directory, HistoryFile { path, has_warned: false })
    }

    #[test]
    fn entries_are_saved_in_rustylines_format() {
        let (_directory, mut history) = history_with(b"");
        history.append("'\\n' +\n'\\\n'");
        assert_eq!(fs::read_to_string(&history.path).unwrap(), "#V2\n'\\\\n' +\\n'\\\\\\n'\n");
        assert_eq!(history.load(), ["'\\n' +\n'\\\n'"]);
    }

    #[test]
    fn an_invalid_byte_or_a_cut_entry_spoils_no_other_entry() {
        let (_directory, mut history) = history_with(b"#V2\nfirst\ncaf\xE9\ncut sh");
        history.append("next");
        assert_eq!(history.load(), ["first", "caf\u{FFFD}", "cut sh", "next"]);
    }

    #[test]
    fn a_long_file_is_trimmed_whole_or_not_at_all() {
        let long = format!("{HEADER}{}last\n", "1\n".repeat(2 * LONGEST_HISTORY));
        let (_directory, mut history) = history_with(long.as_bytes());
        replacement::STEPS_UNTIL_FAILURE.set(Some(1));
        let entries = history.load();
        assert_eq!((entries.len(), &*entries[LONGEST_HISTORY - 1]), (LONGEST_HISTORY, "last"));
        assert!(fs::read_to_string(&history.path).unwrap() == long);
        history.load();
        assert_eq!(fs::read_to_string(&history.path).unwrap().lines().count(), LONGEST_HISTORY + 1);
    }
}
