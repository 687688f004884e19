//! Helpers that run the executable in a temporary directory.

use std::fs;
use std::io::{Seek, Write};
use std::path::PathBuf;
use std::process::Command;

use tempfile::TempDir;

/// Runs the executable in an empty temporary directory.
pub fn jactl(args: &[&str], stdin: impl AsRef<[u8]>) -> Run {
    Folder::with(&[]).run(args, stdin)
}

/// Makes sure that child processes can receive SIGINT. A shell's background job ignores SIGINT, and
/// its children inherit that unless it installs a handler.
#[cfg(unix)]
pub fn allow_interrupts() {
    let _ = ctrlc::set_handler(|| std::process::exit(130));
}

/// A pipe whose reader has gone, as after `| head`.
pub fn closed_pipe() -> std::io::PipeWriter {
    std::io::pipe().unwrap().1
}

/// The text in UTF-16, after a byte order mark.
pub fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(to_bytes).collect()
}

pub struct Folder(pub TempDir);

/// The output and exit status of a finished run.
#[derive(Debug)]
pub struct Run {
    pub stdout: String,
    pub stderr: String,
    pub status: Option<i32>,
}

impl Folder {
    /// Creates a temporary directory with these files, each given as a path and its contents.
    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(TempDir::new().unwrap());
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn text(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn file_count(&self) -> usize {
        fs::read_dir(&self.0).unwrap().count()
    }

    pub fn jactl(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_jactl"));
        command.args(args).current_dir(&self.0).env_remove("CLICOLOR_FORCE");
        command
    }

    pub fn run(&self, args: &[&str], stdin: impl AsRef<[u8]>) -> Run {
        // Standard input is a file, because a pipe would need a second thread to fill it.
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(stdin.as_ref()).unwrap();
        file.rewind().unwrap();
        Run::of(self.jactl(args).stdin(file))
    }
}

#[cfg(unix)]
impl Folder {
    /// Runs a shell command in which `jactl` is the executable under test.
    pub fn shell(&self, command: &str) -> Run {
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!("jactl() {{ \"$0\" \"$@\"; }}; {command}")]);
        shell.arg(env!("CARGO_BIN_EXE_jactl")).current_dir(&self.0).env_remove("CLICOLOR_FORCE");
        Run::of(shell.stdin(std::process::Stdio::null()))
    }
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            stdout: text(output.stdout),
            stderr: text(output.stderr),
            status: output.status.code(),
        }
    }

    /// Asserts exit status 0, exactly this standard output, and nothing on standard error.
    #[track_caller]
    pub fn prints(&self, expected: &str) {
        assert_eq!((&*self.stdout, &*self.stderr, self.status), (expected, "", Some(0)));
    }

    /// Asserts the exit status and the output, and that stderr mentions each of `words`.
    #[track_caller]
    pub fn complains(&self, status: i32, stdout: &str, words: &[&str]) {
        assert_eq!((&*self.stdout, self.status), (stdout, Some(status)), "{}", self.stderr);
        self.complains_of(words);
    }

    /// Asserts that stderr mentions each of `words`.
    #[track_caller]
    pub fn complains_of(&self, words: &[&str]) {
        for word in words {
            assert!(self.stderr.contains(word), "no `{word}` in:\n{}", self.stderr);
        }
    }
}
