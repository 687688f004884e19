//! The options of the command, from which its help, completions and manual page are made.

use std::env;
use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::time::Duration;

use bytesize::ByteSize;
use clap::{ArgAction, Parser, ValueHint};
use clap_complete::Shell;

use super::checks::CheckOptions;
use super::data::{Data, DataOptions};
use super::format::FormatOptions;
use super::golden::{Conditions, TestOptions};
use super::profile::ProfileOptions;
use crate::Mode;

const VERSION: &str = concat!(env!("CARGO_PKG_VERSION"), " (Jactl 2.9.2)");
const USAGE: &str = "jactl [OPTIONS] [SCRIPT | -e CODE] [INPUT]... [-- ARG...]";
const EXAMPLES: &str = "\
Examples:
  jactl rope.jactl moves.txt           Run a script, which reads the file
  jactl -pe 's/colour/color/g' a.txt   Edit each line, as sed would
  jactl                                Start the interactive prompt";
/// Without blank lines, so that `-h` fits a screen of 24 rows. The rarer options wait for `--help`.
const HELP: &str = "{usage-heading} {usage}\n{options}{after-help}";

/// Run a script in the Jactl language, or start an interactive prompt
#[derive(Parser)]
#[command(name = "jactl", version = VERSION, override_usage = USAGE)]
#[command(help_template = HELP, after_help = EXAMPLES, disable_version_flag = true)]
pub struct Options {
    /// Run CODE instead of a script file
    #[arg(short = 'e', value_name = "CODE", allow_hyphen_values = true)]
    pub code: Option<OsString>,

    /// Run once for each line of input, which is `it`
    #[arg(short = 'n', overrides_with = "loops")]
    loops: bool,

    /// As -n, and print `it` after each line
    #[arg(short = 'p', overrides_with = "prints")]
    prints: bool,

    #[command(flatten)]
    data: DataOptions,

    /// Start the prompt, after running any script
    #[arg(short = 'i', conflicts_with_all = ["loops", "prints", "check"])]
    interactive: bool,

    /// Set a variable to a string (NAME alone: true)
    #[arg(short = 'V', value_name = "NAME=VALUE")]
    pub variables: Vec<OsString>,

    /// Set variables from the map that a script gives
    #[arg(short = 'g', value_name = "FILE")]
    pub globals: Option<PathBuf>,

    /// Load classes from these folders
    #[arg(short = 'P', value_name = "DIR,...", value_delimiter = ',')]
    #[arg(value_hint = ValueHint::DirPath, hide_short_help = true)]
    pub roots: Vec<PathBuf>,

    /// Put the script in this package
    #[arg(short = 'k', value_name = "PACKAGE", hide_short_help = true)]
    pub package: Option<String>,

    /// Print the script's compiled form, then run it
    #[arg(short = 'd', overrides_with = "dumps", hide_short_help = true)]
    pub dumps: bool,

    /// Show errors in full, with every caller
    #[arg(short = 'E', overrides_with = "full_errors", hide_short_help = true)]
    pub full_errors: bool,

    /// Report mistakes in scripts, and run nothing
    #[arg(long)]
    pub check: bool,

    #[command(flatten)]
    pub golden: TestOptions,

    #[command(flatten)]
    pub checks: CheckOptions,

    #[command(flatten)]
    pub format: FormatOptions,

    #[command(flatten)]
    pub profiling: ProfileOptions,

    /// Stop a script that runs for longer
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub timeout: Option<Duration>,

    /// Stop a script that needs more, such as 500M or 2G
    #[arg(long, value_name = "SIZE", value_parser = size)]
    pub max_memory: Option<ByteSize>,

    /// Deny the script files, env(), eprintln() and exit()
    #[arg(long, hide_short_help = true)]
    pub sandbox: bool,

    /// Refuse the built-ins that Jactl on the JVM does not have
    #[arg(long, hide_short_help = true)]
    pub portable: bool,

    /// Make an int or long that overflows an error; otherwise it wraps round
    #[arg(long, hide_short_help = true)]
    pub trap_overflow: bool,

    /// Print completions for a shell, such as bash
    #[arg(long, value_name = "SHELL", hide_possible_values = true, hide_short_help = true)]
    pub completions: Option<Shell>,

    /// Print the manual page
    #[arg(long, hide_short_help = true)]
    pub man: bool,

    /// Print the version
    #[arg(short = 'v', long, action = ArgAction::Version)]
    version: (),

    /// The script, unless -e gives it, and then the files that nextLine() reads; - is stdin
    #[arg(value_name = "FILE")]
    pub files: Vec<PathBuf>,

    /// Run FILE, and give it every later argument as `args`
    #[arg(long, value_names = ["FILE", "ARG"], num_args = 1.., allow_hyphen_values = true)]
    #[arg(conflicts_with = "code", hide_short_help = true)]
    script: Vec<OsString>,

    /// The list that the script sees as `args`
    #[arg(last = true, value_name = "ARG")]
    pub args: Vec<OsString>,

    /// Run by the plain definition of everything, to test the fast paths against
    #[arg(long, hide = true)]
    pub no_fast_paths: bool,

    /// Do without one fast path, to measure what it gains
    #[arg(long, hide = true, value_name = "NAME")]
    pub without_fast_path: Vec<String>,

    /// List the fast paths on stderr, each with the number of places where the script uses it
    #[arg(long, hide = true)]
    pub list_fast_paths: bool,

    /// Ignored: on a JVM it skips ~/.jactlrc, which is never read here
    #[arg(short = 'c', hide = true, overrides_with = "skips_config")]
    skips_config: bool,

    /// Ignored: on a JVM it turns off invokedynamic
    #[arg(short = 'I', hide = true, overrides_with = "avoids_invokedynamic")]
    avoids_invokedynamic: bool,

    /// Refused: on a JVM it runs a compiled class
    #[arg(short = 'C', hide = true, value_name = "CLASS")]
    pub compiled_class: Option<OsString>,
}

impl Options {
    pub fn from_arguments() -> Result<Self, clap::Error> {
        let mut options = Self::try_parse()?;
        options.data.restore_equals_sign(env::args_os());
        if let Some((script, args)) = options.script.split_first() {
            options.files.insert(0, script.into());
            options.args.splice(..0, args.iter().cloned());
        }
        Ok(options)
    }

    pub fn mode(&self) -> Mode {
        self.data().mode()
    }

    pub fn data(&self) -> Data<'_> {
        let asked_mode = match (self.prints, self.loops) {
            (true, _) => Mode::EachLinePrinted,
            (false, true) => Mode::EachLine,
            (false, false) => Mode::Command,
        };
        Data { options: &self.data, asked_mode, shows_warnings: !self.checks.hides_warnings }
    }

    /// What `--test` hands on to each of its cases.
    pub fn test_conditions(&self) -> Conditions {
        let options = [
            self.max_memory.map(|size| format!("--max-memory={}", size.0)),
            self.trap_overflow.then(|| "--trap-overflow".into()),
            self.portable.then(|| "--portable".into()),
            self.no_fast_paths.then(|| "--no-fast-paths".into()),
        ];
        Conditions { timeout: self.timeout, options: options.into_iter().flatten().collect() }
    }

    pub fn has_script(&self) -> bool {
        self.code.is_some() || !self.files.is_empty()
    }

    pub fn wants_prompt(&self) -> bool {
        let is_bare = !self.has_script() && !self.check && self.mode() == Mode::Command;
        self.interactive || is_bare && io::stdin().is_terminal()
    }

    /// The file that holds the script, and those that are its input.
    pub fn script_and_inputs(&self) -> (Option<&PathBuf>, &[PathBuf]) {
        match self.files.split_first() {
            Some((script, inputs)) if self.code.is_none() => (Some(script), inputs),
            _ => (None, &self.files),
        }
    }
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let duration = text.parse().ok().and_then(|number| Duration::try_from_secs_f64(number).ok());
    duration.filter(|it| !it.is_zero()).ok_or("expected a positive number, such as 10 or 0.5")
}

fn size(text: &str) -> Result<ByteSize, &'static str> {
    // As with `sort -S` and `java -Xmx`, a bare letter is a power of 1,024.
    let has_bare_letter = text.ends_with(|unit| "KMGTkmgt".contains(unit));
    let size = if has_bare_letter { format!("{text}iB").parse() } else { text.parse() };
    size.ok().filter(|it| *it > ByteSize(0)).ok_or("expected a size, such as 500M or 2G")
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;

    #[test]
    fn the_definition_is_consistent() {
        Options::command().debug_assert();
    }

    #[test]
    fn a_size_with_a_bare_letter_is_binary() {
        assert_eq!(size("2m"), Ok(ByteSize::mib(2)));
        assert_eq!(size("2MB"), Ok(ByteSize::mb(2)));
        assert!(["", "0", "M", "-1G", "lots"].iter().all(|text| size(text).is_err()));
    }

    #[test]
    fn a_timeout_is_positive_and_finite() {
        assert_eq!(seconds("0.5"), Ok(Duration::from_millis(500)));
        assert!(["0", "-1", "inf", "NaN", "1s"].iter().all(|text| seconds(text).is_err()));
    }
}
