//! The command line's options. Their doc comments are the text of the help and the manual page.

use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::time::Duration;

use bytesize::ByteSize;
use clap::{ArgAction, Parser};
use clap_complete::Shell;

use super::data::{Data, DataOptions};
use super::files::{self, ScriptText};
use super::format::FormatOptions;
use super::golden::{Conditions, TestOptions};
use super::profile::ProfileOptions;
use super::watch::WatchOptions;
use crate::eval::FastPath;
use crate::{Error, Mode, ScriptOptions};

const VERSION: &str = concat!(env!("CARGO_PKG_VERSION"), " (Jactl 2.9.2)");
const USAGE: &str = "jactl [OPTIONS] [SCRIPT | -e CODE] [INPUT]... [-- ARG...]";
const EXAMPLES: &str = "\
Examples:
  jactl rope.jactl moves.txt           Run a script on an input file
  jactl -pe 's/colour/color/g' a.txt   Search and replace, as sed would
  jactl                                Start the REPL";
/// The layout of `-h`, which has no blank lines so that it fits a screen of 24 rows.
const HELP: &str = "{usage-heading} {usage}\n{options}{after-help}";

/// Run a script in the Jactl language, or start an interactive REPL
#[derive(Parser)]
#[command(name = "jactl", version = VERSION, override_usage = USAGE)]
#[command(help_template = HELP, after_help = EXAMPLES, disable_version_flag = true)]
#[command(disable_help_flag = true)]
pub struct Options {
    /// Run CODE instead of a script file
    #[arg(short = 'e', value_name = "CODE", allow_hyphen_values = true)]
    pub code: Option<OsString>,

    #[command(flatten)]
    pub script_options: ScriptOptions,

    #[command(flatten)]
    data: DataOptions,

    /// Start the REPL, after running any script
    #[arg(short = 'i', conflicts_with = "check")]
    interactive: bool,

    /// Run FILE first, and set a variable for each entry of the map that it returns
    #[arg(short = 'g', value_name = "FILE", hide_short_help = true)]
    pub globals: Option<PathBuf>,

    /// Print the script's resolved syntax tree, then run it
    #[arg(short = 'd', overrides_with = "dumps", hide_short_help = true)]
    pub dumps: bool,

    /// Show errors in full, with the whole stack trace and the values on the failing line
    #[arg(short = 'E', overrides_with = "full_errors", hide_short_help = true)]
    pub full_errors: bool,

    /// Lint scripts for errors, without running them
    #[arg(long)]
    pub check: bool,

    #[command(flatten)]
    pub golden: TestOptions,

    #[command(flatten)]
    pub watching: WatchOptions,

    /// Run the language server (LSP), for an editor
    #[arg(long = "lsp", hide_short_help = true, conflicts_with_all = [
        "code", "files", "-n", "-p", "interactive", "globals", "check",
    ])]
    pub serves_editor: bool,

    /// Stop in the debugger before the first statement
    #[arg(long, hide_short_help = true, conflicts_with_all = ["check", "serves_editor"])]
    pub debug: bool,

    /// Run the debug adapter (DAP), for an editor
    #[arg(long = "dap", hide_short_help = true, conflicts_with_all = [
        "code", "files", "interactive", "check", "serves_editor", "debug", "timeout", "max_memory",
    ])]
    pub serves_debugger: bool,

    /// Ignored: some editors add it to the command of a language server
    #[arg(long, hide = true, requires = "serves_editor")]
    stdio: bool,

    #[command(flatten)]
    pub format: FormatOptions,

    #[command(flatten)]
    pub profiling: ProfileOptions,

    /// Stop the script after this many seconds
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub timeout: Option<Duration>,

    /// Stop the script if it uses more memory, such as 500M or 2G
    #[arg(long, value_name = "SIZE", value_parser = size, hide_short_help = true)]
    pub max_memory: Option<ByteSize>,

    /// Run an untrusted script: no files, environment, stderr, exit() or breakpoint(), and classes only from -P
    #[arg(long, hide_short_help = true)]
    pub sandbox: bool,

    /// Print a completion script for bash, zsh, fish, elvish or powershell
    #[arg(long, value_name = "SHELL", hide_possible_values = true, hide_short_help = true)]
    pub completions: Option<Shell>,

    /// Print the man page
    #[arg(long, hide_short_help = true)]
    pub man: bool,

    /// Print the common options, or with --help all
    #[arg(short = 'h', long, action = ArgAction::Help)]
    help: (),

    /// Print the version
    #[arg(short = 'v', long, action = ArgAction::Version)]
    version: (),

    /// The script, unless -e gives it, and then the input files; - is standard input
    #[arg(value_name = "FILE")]
    pub files: Vec<PathBuf>,

    /// Run FILE, and pass it every later argument as `args`, for a #! line
    #[arg(long, value_names = ["FILE", "ARG"], num_args = 1.., allow_hyphen_values = true)]
    #[arg(conflicts_with = "code", hide_short_help = true)]
    script: Vec<OsString>,

    /// Arguments for the script, which sees them as the list `args`
    #[arg(last = true, value_name = "ARG")]
    pub args: Vec<OsString>,

    /// Turn off every fast path, to test them against the plain evaluator
    #[arg(long, hide = true)]
    pub no_fast_paths: bool,

    /// Turn off one fast path, to measure its gain
    #[arg(long, hide = true, value_name = "NAME")]
    pub without_fast_path: Vec<FastPath>,

    /// After the run, list each fast path on stderr with the number of places that use it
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
        if let Some((script, args)) = options.script.split_first() {
            options.files.insert(0, script.into());
            options.args.splice(..0, args.iter().cloned());
        }
        Ok(options)
    }

    /// Adds the options of the script's own `// options:` line.
    pub fn read_options_line(&mut self, script: &ScriptText) -> Result<(), Error> {
        self.script_options = self.merged_with_line_of(script)?;
        Ok(())
    }

    pub fn merged_with_line_of(&self, script: &ScriptText) -> Result<ScriptOptions, Error> {
        let merged = self.script_options.with_line_of(&script.name, &script.text)?;
        if self.sandbox && merged.roots() != self.script_options.roots() {
            let message = format!("under --sandbox, {} cannot give itself a -P", script.name);
            return Err(Error::new(message).with_hints(["give -P on the command line".into()]));
        }
        Ok(merged)
    }

    pub fn mode(&self) -> Mode {
        self.script_options.mode()
    }

    pub fn data(&self) -> Data<'_> {
        Data { options: &self.data, script_options: &self.script_options }
    }

    /// What `--test` passes on to each of its cases.
    pub fn test_conditions(&self) -> Conditions {
        let mut options: Vec<String> = self.script_options.to_arguments().collect();
        options.extend(self.max_memory.map(|size| format!("--max-memory={}", size.0)));
        options.extend(self.no_fast_paths.then(|| "--no-fast-paths".into()));
        let access_log = self.watching.access_log.as_ref();
        options.extend(access_log.map(|path| format!("--access-log={}", path.display())));
        Conditions { timeout: self.timeout, options }
    }

    /// The script's file and that of `-g`.
    pub fn named_scripts(&self) -> Vec<&Path> {
        self.script_and_inputs().0.into_iter().chain(&self.globals).map(PathBuf::as_path).collect()
    }

    /// Every file on the command line, except standard input.
    pub fn named_files(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().chain(&self.globals).filter_map(|path| files::on_disk(path))
    }

    /// The paths that `--watch` starts with. Each run may add more.
    pub fn watched_paths(&self) -> Result<Vec<&Path>, Error> {
        match self.files.first() {
            None if self.golden.is_wanted() => Ok(vec![Path::new(".")]),
            first
                if self.code.is_some() || first.is_some_and(|it| files::on_disk(it).is_some()) =>
            {
                Ok(self.named_files().collect())
            }
            _ => Err(Error::new("--watch needs a script's file, -e or --test")),
        }
    }

    pub fn has_script(&self) -> bool {
        self.code.is_some() || !self.files.is_empty()
    }

    pub fn wants_prompt(&self) -> bool {
        let is_bare = !self.has_script() && !self.check && self.mode() == Mode::Command;
        self.interactive || is_bare && io::stdin().is_terminal()
    }

    /// The script's file, unless `-e` gives the script, and the input files.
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
    // As with `sort -S` and `java -Xmx`, a unit of one letter is a power of 1,024.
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
    fn an_options_line_takes_no_other_option_for_a_typo() {
        for name in Options::command().get_arguments().filter_map(|it| it.get_long()) {
            let merged =
                ScriptOptions::default().with_line_of("s", &format!("// options: --{name}"));
            assert!(!merged.is_err_and(|it| it.message().contains("unknown option")), "{name}");
        }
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
