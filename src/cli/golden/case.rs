//! One golden test: a script, its input, and the file that holds what it must print.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{env, io};

use crate::cli::replacement::directory_of;
use crate::engine::options::{find_options_line, split_words};
use crate::java::text;
use crate::language::diagnostic::io_error_text;

/// The settings that apply to every case of one `--test` command.
pub struct Conditions {
    pub timeout: Option<Duration>,
    /// Command-line options for each case's process.
    pub options: Vec<String>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Case {
    /// The expected output, such as `day9.sample.out`, which `--bless` may have yet to create. The
    /// case's input is `day9.sample.txt`, if that file exists.
    pub record: PathBuf,
    /// The script, such as `day9.jactl`.
    pub script: PathBuf,
}

impl Case {
    /// The name that the report shows, such as `puzzles/day9.sample`.
    pub fn name(&self) -> String {
        self.record.with_extension("").display().to_string()
    }

    /// Builds the command that runs the script in its own directory. The words of the script's `//
    /// options:` line go before its name, and those of its `// arguments:` line go after.
    pub fn command(&self, options: &[String]) -> Result<Command, String> {
        let script = text::decode(&fs::read(&self.script).map_err(cannot("read", &self.script))?);
        let script = script.trim_start_matches('\u{feff}');
        let before = split_words(find_options_line(script).map_or("", |line| &script[line]))?;
        let arguments = script.lines().find_map(|line| line.strip_prefix("// arguments:"));
        let after = split_words(arguments.unwrap_or_default())?;
        let mut own_options = before.iter().chain(&after).take_while(|word| *word != "--");
        if own_options.any(|word| ["--test", "--bless", "--watch"].contains(&&**word)) {
            return Err("a test that uses --test, --bless or --watch would never end".into());
        }

        let jactl = env::current_exe().map_err(cannot("find", Path::new("jactl")))?;
        let mut command = Command::new(jactl);
        command.current_dir(directory_of(&self.script)).env("NO_COLOR", "1").stdin(self.input()?);
        command.args(before).args(options).arg(as_argument(&self.script)).args(after);
        Ok(command)
    }

    fn input(&self) -> Result<Stdio, String> {
        let path = self.record.with_extension("txt");
        match File::open(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Stdio::null()),
            opened => opened.map(Stdio::from).map_err(cannot("read", &path)),
        }
    }
}

/// Returns a function that turns an I/O error into a message such as "cannot read a.out: …".
pub fn cannot(verb: &str, path: &Path) -> impl FnOnce(io::Error) -> String {
    move |error| format!("cannot {verb} {}: {}", path.display(), io_error_text(&error))
}

/// The script's name without its directory, so that error messages are the same wherever the tests
/// are started.
fn as_argument(script: &Path) -> PathBuf {
    let name = script.file_name().unwrap_or_default();
    let looks_like_an_option = name.as_encoded_bytes().starts_with(b"-");
    Path::new(if looks_like_an_option { "." } else { "" }).join(name)
}
