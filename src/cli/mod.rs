//! The `jactl` executable: everything between the command line and the engine.
//!
//! Start at [`main`], which parses `options`, picks a command, and lets `status` decide the exit
//! status. `setup` turns the options into an engine.
//!
//! | Role | Modules |
//! |---|---|
//! | Commands | `run`, `check`, `repl`, `format`, `golden` (`--test`), `watch`, `lsp`, `dap`, `help` |
//! | A script's input | `files`, `data` |
//! | A script's output and files | `streams`, `host`, `appender`, `replacement` |
//! | Stopping and measuring a script | `signals`, `watchdog`, `profile` |

mod appender;
mod check;
mod dap;
mod data;
mod files;
mod format;
mod framing;
mod golden;
mod help;
mod history;
mod host;
mod lsp;
mod open_inputs;
mod options;
mod profile;
mod repl;
mod replacement;
mod run;
mod script_options;
mod setup;
#[cfg_attr(not(unix), path = "no_signals.rs")]
mod signals;
mod status;
mod streams;
#[cfg(test)]
mod tests;
mod watch;
mod watchdog;

use std::mem::ManuallyDrop;
use std::process::ExitCode;

use self::options::Options;
use self::setup::{apply_options, configured_engine, named_script};
use crate::Error;

/// Runs the command that the process's arguments describe.
pub fn main() -> ExitCode {
    let (outcome, full_errors) = match Options::from_arguments() {
        Ok(mut options) => (execute(&mut options), options.full_errors),
        Err(usage) => (help::show_usage(&usage), false),
    };
    data::progress::erase();
    signals::end_if_caught();
    status::conclude(outcome, full_errors)
}

fn execute(options: &mut Options) -> Result<ExitCode, Error> {
    if options.compiled_class.is_some() {
        return Err(Error::new(
            "-C runs a class compiled for a JVM: give the script's file instead",
        ));
    }
    if options.man {
        return help::print_man_page().map(|()| ExitCode::SUCCESS);
    }
    if let Some(shell) = options.completions {
        return help::print_completions(shell).map(|()| ExitCode::SUCCESS);
    }
    if options.watching.is_wanted() {
        return watch::run(&options.watched_paths()?, options.golden.is_wanted())
            .map(|()| ExitCode::SUCCESS);
    }
    if let Some(path) = &options.watching.access_log {
        watch::access_log::open(path);
    }
    if options.format.is_wanted {
        return format::run(&options.files, options.check);
    }
    if options.golden.is_wanted() {
        return options.golden.run(&options.files, &options.test_conditions());
    }
    // The engine is never dropped: the operating system reclaims its memory far faster at exit.
    let engine = &mut *ManuallyDrop::new(configured_engine(options)?);
    if options.serves_editor {
        apply_options(engine, options)?;
        return lsp::serve(engine, &options.script_options);
    }
    if options.serves_debugger {
        dap::serve(engine, options);
        return Ok(ExitCode::SUCCESS);
    }
    if options.check {
        return check::run(engine, options);
    }
    if options.wants_prompt() {
        let script = named_script(options).transpose()?;
        script.iter().try_for_each(|script| options.read_options_line(script))?;
        apply_options(engine, options)?;
        repl::run(engine, options, script)?;
    } else {
        run::run(engine, options)?;
    }
    Ok(ExitCode::SUCCESS)
}
