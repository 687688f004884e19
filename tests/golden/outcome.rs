//! Running a command, and comparing its output with the expected text.

use std::io::{self, Seek, Write};
use std::path::Path;
use std::process::{Command, ExitStatus};

use similar::TextDiff;

/// The executable under test.
pub const JACTL: &str = env!("CARGO_BIN_EXE_jactl");

/// The hidden switch that makes every operation use its one plain definition.
pub const NO_FAST_PATHS: &str = "--no-fast-paths";

/// The top of the repository.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// All that a user sees of a finished command.
pub struct Outcome {
    pub stdout: String,
    pub stderr: String,
    pub status: ExitStatus,
}

impl Outcome {
    /// Runs `command` to its end with `input` on its stdin.
    pub fn of(command: &mut Command, input: &[u8]) -> io::Result<Self> {
        let output = prepare(command, input)?.output()?;
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let (stdout, stderr) = (text(&output.stdout), text(&output.stderr));
        Ok(Self { stdout, stderr, status: output.status })
    }

    /// Stdout, then stderr.
    pub fn printed(&self) -> String {
        format!("{}{}", self.stdout, self.stderr)
    }

    /// Stdout, then stderr and the exit status under headings, unless they are empty and 0.
    pub fn transcript(&self) -> String {
        let mut transcript = self.stdout.clone();
        if !self.stderr.is_empty() {
            transcript += &format!("--- stderr\n{}", self.stderr);
        }
        match self.status.code() {
            Some(0) => transcript,
            Some(code) => transcript + &format!("--- exit status {code}\n"),
            None => transcript + &format!("--- {}\n", self.status),
        }
    }
}

/// Runs `command`, and gives its stdout and stderr mixed as a terminal would show them.
pub fn interleaved(mut command: Command, input: &[u8]) -> io::Result<String> {
    let mut screen = tempfile::tempfile()?;
    prepare(&mut command, input)?
        .stdout(screen.try_clone()?)
        .stderr(screen.try_clone()?)
        .status()?;
    screen.rewind()?;
    io::read_to_string(screen)
}

fn prepare<'a>(command: &'a mut Command, input: &[u8]) -> io::Result<&'a mut Command> {
    // A file, unlike a pipe, needs no second thread to fill it.
    let mut stdin = tempfile::tempfile()?;
    stdin.write_all(input)?;
    stdin.rewind()?;
    Ok(command.env("NO_COLOR", "1").stdin(stdin))
}

/// Fails with a diff unless the two texts are the same.
pub fn compare(expected: &str, actual: &str) -> Result<(), String> {
    if expected == actual {
        return Ok(());
    }
    let diff = TextDiff::from_lines(expected, actual);
    Err(diff.unified_diff().header("expected", "actual").to_string())
}
