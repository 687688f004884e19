//! Helpers to run a command, capture its output and compare that with the expected text.

use std::io::{self, Seek, Write};
use std::path::Path;
use std::process::{Command, ExitStatus};

use similar::TextDiff;

/// The executable under test.
pub const JACTL: &str = env!("CARGO_BIN_EXE_jactl");

/// The hidden option that disables all the evaluator's fast paths.
pub const NO_FAST_PATHS: &str = "--no-fast-paths";

/// The root directory of the repository.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// The output and exit status of a finished command.
pub struct Outcome {
    pub stdout: String,
    pub stderr: String,
    pub status: ExitStatus,
}

impl Outcome {
    /// Runs `command` to completion with `input` on its stdin.
    pub fn of(command: &mut Command, input: &[u8]) -> io::Result<Self> {
        let output = prepare(command, input)?.output()?;
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let (stdout, stderr) = (text(&output.stdout), text(&output.stderr));
        Ok(Self { stdout, stderr, status: output.status })
    }

    /// The command's stdout followed by its stderr.
    pub fn printed(&self) -> String {
        format!("{}{}", self.stdout, self.stderr)
    }

    /// The outcome in the format of a `.out` file: stdout, then stderr if there is any and the exit
    /// status if it is not 0, each under a heading.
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

/// Runs `command`, and returns its stdout and stderr interleaved as a terminal would show them.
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
    // Pass stdin as a file: a pipe could fill up and would need a second thread to write to it.
    let mut stdin = tempfile::tempfile()?;
    stdin.write_all(input)?;
    stdin.rewind()?;
    Ok(command.env("NO_COLOR", "1").stdin(stdin))
}

/// Returns a unified diff as an error if the two texts differ.
pub fn compare(expected: &str, actual: &str) -> Result<(), String> {
    if expected == actual {
        return Ok(());
    }
    let diff = TextDiff::from_lines(expected, actual);
    Err(diff.unified_diff().header("expected", "actual").to_string())
}
