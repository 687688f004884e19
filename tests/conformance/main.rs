//! Conformance tests: runs the scripts from Jactl's own test suite, and compares our results with
//! the recorded results of Jactl 2.9.2.
//!
//! The scripts are not stored here, so this needs a clone of <https://github.com/jaccomoc/jactl>:
//!
//! ```sh
//! JACTL_UPSTREAM=path/to/clone cargo test --release --test conformance -- --quiet
//! ```
//!
//! `answers.jsonl` has one line per script, keyed by a hash of the script's text. `upstream.rs`
//! extracts the scripts from the clone.

mod upstream;

use std::path::Path;
use std::process::{Command, ExitCode, Output, Stdio};
use std::{env, fs};

use libtest_mimic::{Arguments, Failed, Trial};
use serde::Deserialize;

use self::upstream::Script;

const ANSWERS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/conformance/answers.jsonl");
const NEEDS_CLONE: &str = "set JACTL_UPSTREAM to a clone of github.com/jaccomoc/jactl";

/// The recorded result of running one script on Jactl 2.9.2.
#[derive(Deserialize)]
struct Answer {
    key: String,
    group: String,
    /// Whether the script failed. If so we must fail too, with any message.
    #[serde(default)]
    error: bool,
    /// The script's standard output.
    stdout: Option<String>,
    /// The script's standard output when wrapped by [`showing_type`], which also prints the
    /// result's type.
    typed: Option<String>,
}

fn main() -> ExitCode {
    let clone = env::var_os("JACTL_UPSTREAM").ok_or_else(|| NEEDS_CLONE.into());
    let trials = clone.and_then(|clone| trials(Path::new(&clone)));
    let trials = trials.unwrap_or_else(|failure| vec![Trial::test("upstream", || Err(failure))]);
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

fn trials(clone: &Path) -> Result<Vec<Trial>, Failed> {
    let mut scripts = upstream::scripts(clone)?;
    let trial = |line: &str| {
        let answer: Answer = serde_json::from_str(line)?;
        let Answer { key, group, error, .. } = &answer;
        let script = scripts.remove(key).ok_or_else(|| format!("no script has the key {key}"))?;
        let name = format!("{group}-{}/{key}", if *error { "errors" } else { "values" });
        Ok(Trial::test(name, move || judge(&script, &answer)))
    };
    let answers = fs::read_to_string(ANSWERS).map_err(|error| format!("{ANSWERS}: {error}"))?;
    answers.lines().map(trial).collect()
}

fn judge(Script { text, origin }: &Script, answer: &Answer) -> Result<(), Failed> {
    check(text, answer).map_err(|fault| format!("{origin}:\n{text}\n\n{fault}").into())
}

fn check(script: &str, answer: &Answer) -> Result<(), String> {
    if answer.error {
        let output = run(script, &[])?;
        if output.status.code() != Some(1) || output.stderr.is_empty() {
            return Err(format!("expected an error, but got {}", summary(&output)));
        }
    } else {
        check_formatting(script)?;
    }
    for (script, expected) in [(script, &answer.stdout), (&showing_type(script), &answer.typed)] {
        let Some(expected) = expected else { continue };
        let mut output = run(script, &[])?;
        // The reference wraps around where we report an overflow.
        if output.stderr.starts_with(b"error: overflow") {
            output = run(script, &["--wrap"])?;
        }
        if !output.status.success() || output.stdout != expected.as_bytes() {
            return Err(format!("expected {expected:?}, but got {}", summary(&output)));
        }
    }
    Ok(())
}

/// Checks that the script can be formatted, and that formatting is idempotent. The result need not
/// be run, because the formatter itself verifies that the syntax tree is unchanged.
fn check_formatting(script: &str) -> Result<(), String> {
    let format = |text| jactl::tools::format("script", text).map_err(|error| error.to_string());
    let once = format(script)?;
    if format(&once)? == once { Ok(()) } else { Err(format!("formatting again changes:\n{once}")) }
}

/// Wraps a script so that it prints its result's type too, since `1`, `1L` and `(byte)1` all print
/// as `1`.
fn showing_type(script: &str) -> String {
    format!(
        "def result__() {{\n{script}\n}}\n\
         def value__ = result__()\nprintln value__\nprintln value__.className()\n"
    )
}

fn run(script: &str, options: &[&str]) -> Result<Output, String> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_jactl"));
    command.args(options).args(["-e", script]).env("TZ", "UTC").stdin(Stdio::null());
    command.output().map_err(|error| format!("cannot run jactl: {error}"))
}

fn summary(output: &Output) -> String {
    let [stdout, stderr] = [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it));
    format!("{stdout:?} and {}\n{stderr}", output.status)
}
