//! `--check`: reports the errors and warnings of scripts without running them.

use std::path::Path;
use std::process::ExitCode;

use super::files::{self, ScriptText};
use super::options::Options;
use super::setup::{apply_options, inline_script, piped_script, start_watchdog};
use super::streams;
use crate::language::diagnostic::{Diagnostic, Severity};
use crate::{Engine, Error};

/// Checks every file on the command line as a script. Warnings alone leave the exit status 0.
pub fn run(engine: &mut Engine, options: &Options) -> Result<ExitCode, Error> {
    let _watchdog = start_watchdog(engine, options)?;
    apply_options(engine, options)?;
    let files = options.files.iter().map(|path| (files::on_disk(path), ScriptText::read(path)));
    let inline = inline_script(options).map(|script| (None, Ok(script)));
    let mut scripts: Vec<_> = inline.into_iter().chain(files).collect();
    if scripts.is_empty() {
        scripts.push((None, piped_script()));
    }
    let problems_of = |(path, script): (Option<&Path>, Result<ScriptText, Error>)| {
        engine.set_script_path(path.filter(|_| !options.sandbox));
        let checked = script.and_then(|script| {
            Ok(engine.check(&options.merged_with_line_of(&script)?, &script.name, &script.text))
        });
        checked.unwrap_or_else(|error| error.diagnostics().to_vec())
    };
    let problems: Vec<Diagnostic> = scripts.into_iter().flat_map(problems_of).collect();
    if !problems.is_empty() {
        streams::report(&problems, true);
    }
    let has_errors = problems.iter().any(|problem| problem.severity == Severity::Error);
    Ok(if has_errors { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}
