//! Compares a case's output with its `.out` file, or under `--bless` writes it there.

use std::time::Duration;
use std::{fs, io};

use similar::TextDiff;

use super::case::{Case, Conditions, cannot};
use super::process::{Outcome, STDERR_HEADING};
use crate::cli::replacement;
use crate::java::text;

/// A diff is truncated to this many lines, and each line to this many characters.
const DIFF_LINES: usize = 100;
const DIFF_WIDTH: usize = 500;
/// After this long, the diff algorithm stops looking for a minimal diff and returns a longer one.
const DIFF_TIMEOUT: Duration = Duration::from_secs(1);

/// The result of one case. `remarks` is extra text to show the user, such as the script's standard
/// error.
pub enum Verdict {
    Passed { remarks: String },
    Recorded { remarks: String },
    Failed(String),
}

impl Verdict {
    pub fn of(case: &Case, conditions: &Conditions, may_record: bool) -> Result<Self, String> {
        let record = match fs::read(&case.record) {
            Err(error) if may_record && error.kind() == io::ErrorKind::NotFound => None,
            read => Some(read.map_err(cannot("read", &case.record))?),
        };
        let expected = text::decode(record.as_deref().unwrap_or_default()).replace("\r\n", "\n");
        let command = case.command(&conditions.options)?;
        let has_memory_limit =
            command.get_args().any(|it| it.as_encoded_bytes().starts_with(b"--max-memory"));
        let outcome =
            Outcome::of(command, conditions.timeout).map_err(|error| error.to_string())?;
        outcome.check_ran_to_its_end(has_memory_limit)?;

        // Standard error often holds timings, so for a script that succeeds it is compared only if
        // the `.out` file has a section for it.
        let has_failed = !outcome.status.success();
        let (actual, mut remarks) = if has_failed || expected.contains(STDERR_HEADING) {
            (outcome.transcript(), String::new())
        } else {
            (outcome.stdout, outcome.stderr)
        };
        if record.is_some_and(|bytes| bytes == actual.as_bytes() || expected == actual) {
            return Ok(Self::Passed { remarks });
        }
        if !may_record {
            return Err(diff(&expected, &actual));
        }
        replacement::write(&case.record, actual.as_bytes())
            .map_err(cannot("write", &case.record))?;
        if has_failed {
            remarks = format!("The script fails, and {} now expects that.", case.record.display());
        }
        Ok(Self::Recorded { remarks })
    }
}

fn diff(expected: &str, actual: &str) -> String {
    let diff = TextDiff::configure().timeout(DIFF_TIMEOUT).diff_lines(expected, actual);
    let diff = diff.unified_diff().header("expected", "actual").to_string();
    let mut lines = diff.split_terminator('\n');
    let mut shown: Vec<String> = lines.by_ref().take(DIFF_LINES).map(legible).collect();
    match lines.count() {
        0 => {}
        rest => shown.push(format!("... and {rest} more lines")),
    }
    if expected.split_whitespace().eq(actual.split_whitespace()) {
        shown.push("They differ only in spaces or line endings.".into());
    }
    shown.join("\n")
}

/// Truncates a line of a diff and escapes its control characters, since a raw `\r` would hide the
/// difference.
fn legible(line: &str) -> String {
    let mut shown = String::new();
    for (column, character) in line.chars().enumerate() {
        match character {
            _ if column == DIFF_WIDTH => return shown + "...",
            _ if character.is_control() => shown.extend(character.escape_default()),
            _ => shown.push(character),
        }
    }
    shown
}
