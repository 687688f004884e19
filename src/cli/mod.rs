//! The command line.

mod appender;
mod dap;
mod data;
mod files;
mod format;
mod framing;
mod golden;
mod history;
mod host;
mod lsp;
mod options;
mod profile;
mod repl;
mod replacement;
mod script_options;
#[cfg(unix)]
mod signals;
/// Other systems have no such signals, and Ctrl-C ends the process at once.
#[cfg(not(unix))]
mod signals {
    pub fn catch(_: crate::Canceller, _includes_ctrl_c: bool) {}
    pub fn defer() {}
    pub fn is_caught() -> bool {
        false
    }
    pub fn end_if_caught() {}
    pub fn with_terminal_saved<T>(edit: impl FnOnce() -> T) -> T {
        edit()
    }
}
mod status;
mod streams;
#[cfg(test)]
mod tests;
mod watch;
mod watchdog;

use std::io::{self, IsTerminal};
use std::mem::ManuallyDrop;
use std::path::Path;
use std::process::ExitCode;

use clap::CommandFactory;

use self::files::{STANDARD_INPUT, ScriptText};
use self::options::Options;
use self::profile::Profiler;
use self::repl::debug::ScriptDebugger;
use self::watchdog::{Watch, Watchdog};
use crate::language::diagnostic::{Diagnostic, Severity};
use crate::runtime::output::output_error;
use crate::{Engine, Error, Input, Limits, Mode, Value};

/// Does what the command line asks.
pub fn main() -> ExitCode {
    let (outcome, full_errors) = match Options::from_arguments() {
        Ok(mut options) => (obey(&mut options), options.full_errors),
        Err(usage) => (show_usage(&usage), false),
    };
    data::progress::erase();
    signals::end_if_caught();
    status::conclude(outcome, full_errors)
}

/// Shows the help, the version, or what is wrong with the options.
fn show_usage(usage: &clap::Error) -> Result<ExitCode, Error> {
    let printed = usage.print();
    if usage.use_stderr() {
        return Ok(ExitCode::FAILURE);
    }
    printed.map_err(output_error)?;
    Ok(ExitCode::SUCCESS)
}

fn obey(options: &mut Options) -> Result<ExitCode, Error> {
    if options.compiled_class.is_some() {
        return Err(Error::new(
            "-C runs a class compiled for a JVM: give the script's file instead",
        ));
    }
    if options.man || options.completions.is_some() {
        return describe_command(options).map(|()| ExitCode::SUCCESS);
    }
    if options.watching.is_wanted() {
        return watch::run(&options.watched_paths()?, options.golden.is_wanted())
            .map(|()| ExitCode::SUCCESS);
    }
    options.watching.access_log.as_deref().into_iter().for_each(watch::access_log::open);
    if options.format.is_wanted {
        return format::run(&options.files, options.check);
    }
    if options.golden.is_wanted() {
        return options.golden.run(&options.files, &options.test_conditions());
    }
    // The system takes back the memory far faster than the engine could free it.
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
        return check(engine, options);
    }
    if options.wants_prompt() {
        let script = named_script(options).transpose()?;
        script.iter().try_for_each(|script| options.read_options_line(script))?;
        apply_options(engine, options)?;
        repl::run(engine, options, script)?;
    } else {
        run(engine, options)?;
    }
    Ok(ExitCode::SUCCESS)
}

fn describe_command(options: &Options) -> Result<(), Error> {
    let mut text = Vec::new();
    match options.completions {
        Some(shell) => clap_complete::generate(shell, &mut Options::command(), "jactl", &mut text),
        None => {
            clap_mangen::Man::new(Options::command()).render(&mut text).map_err(output_error)?
        }
    }
    streams::print(text)
}

fn configured_engine(options: &Options) -> Result<Engine, Error> {
    let mut engine = Engine::new();
    streams::connect_output(&mut engine, options.data().charset())?;
    engine.on_warnings(streams::warn);
    // A value may be a secret, which a log must not get unless the user asks.
    engine.show_values_in_errors(options.full_errors || io::stderr().is_terminal());
    if options.sandbox {
        engine.set_host(host::Sandbox);
    } else {
        engine.set_host(host::System::new(options.data().charset(), engine.output()));
    }
    if options.data().options.in_place.is_some() {
        engine.expect_edit_in_place();
    }
    let script_path = options.script_and_inputs().0.and_then(|it| files::on_disk(it));
    // In a sandbox, classes come only from the directories that `-P` grants.
    engine.set_script_path(script_path.filter(|_| !options.sandbox));
    engine.switches().are_all_off = options.no_fast_paths;
    engine.switches().off = options.without_fast_path.clone();
    engine.set_limits(limits(options));
    Ok(engine)
}

fn limits(options: &Options) -> Limits {
    let mut limits = Limits { time: options.timeout, ..Limits::default() };
    if let Some(bytes) = options.max_memory.and_then(|size| usize::try_from(size.0).ok()) {
        limits.allocation = limits.allocation.min(bytes);
    }
    limits
}

/// Applies the script options, and defines `args`, then the variables of `-V`, then those of `-g`.
fn apply_options(engine: &mut Engine, options: &Options) -> Result<(), Error> {
    // A bare prompt starts with no variables at all.
    if options.has_script() || !options.args.is_empty() || !options.wants_prompt() {
        let args = options.args.iter().map(|arg| Value::from(&*arg.to_string_lossy()));
        engine.set_global("args", args.collect::<Vec<_>>())?;
    }
    options.script_options.roots().iter().try_for_each(|root| files::check_folder(root))?;
    engine.apply_options(&options.script_options)?;
    if let Some(path) = &options.globals {
        let ScriptText { name, text } = ScriptText::read(path)?;
        let script = engine.compile_as(Mode::Globals, &name, &text)?;
        engine.run(&script)?;
    }
    Ok(())
}

fn run(engine: &mut Engine, options: &mut Options) -> Result<(), Error> {
    signals::catch(engine.canceller(), true);
    run_script(engine, options)
}

fn run_script(engine: &mut Engine, options: &mut Options) -> Result<(), Error> {
    let mut _watch = start_watchdog(engine, options)?;
    let script = named_script(options).unwrap_or_else(piped_script)?;
    options.read_options_line(&script)?;
    let ScriptText { name, text } = script;
    let standard_input = [STANDARD_INPUT.into()];
    let inputs = Some(options.script_and_inputs().1).filter(|it| !it.is_empty());
    let (input, edits) = options
        .data()
        .input_and_edits(inputs.unwrap_or(&standard_input), &options.named_scripts())?;
    engine.set_input(input);
    options.profiling.check_destination(options.named_files())?;
    let profiler = Profiler::start(&options.profiling, engine)?;
    apply_options(engine, options)?;
    if options.dumps {
        streams::print(engine.dump(options.mode(), &name, &text)?)?;
    }
    engine.switches().is_last_script = true;
    let debugger = ScriptDebugger::attach(engine, options)?;
    let script = engine.compile_as(options.mode(), &name, &text)?;
    if engine.is_debugging() {
        // The user may take any time at the debugger's prompt.
        options.timeout = None;
        engine.set_limits(limits(options));
        _watch = start_watchdog(engine, options)?;
    } else {
        data::progress::start(options.script_and_inputs().1);
    }
    options.data().refuse_edit_after_warning()?;
    for (name, uses) in engine.switches().uses.iter().filter(|_| options.list_fast_paths) {
        streams::remark(&format!("{name} {uses}"));
    }
    let mut outcome = engine.run(&script).map(drop);
    if let Some(debugger) = debugger {
        outcome = debugger.finish(engine, outcome);
    }
    // The engine is never dropped, so this is what removes the temporary file of an unfinished edit.
    engine.set_input(Input::new());
    let outcome = match outcome {
        Err(error) if !status::is_silent(&error) => Err(error),
        outcome => status::followed_by(outcome, edits.check_all_done()),
    };
    // A script that fails, or has to be stopped, is often the very one to profile.
    status::followed_by(outcome, profiler.map_or(Ok(()), |profiler| profiler.report(engine)))
}

fn start_watchdog(engine: &Engine, options: &Options) -> Result<Option<Watch>, Error> {
    let (time, memory) = (options.timeout, options.max_memory);
    Watchdog { time, memory, canceller: engine.canceller() }.watch_script()
}

/// Under `--check` every file is a script. Warnings alone are no failure.
fn check(engine: &mut Engine, options: &Options) -> Result<ExitCode, Error> {
    let _watch = start_watchdog(engine, options)?;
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

/// The script that the command line gives, if it gives one.
fn named_script(options: &Options) -> Option<Result<ScriptText, Error>> {
    let (path, _) = options.script_and_inputs();
    inline_script(options).map(Ok).or_else(|| path.map(|path| ScriptText::read(path)))
}

fn inline_script(options: &Options) -> Option<ScriptText> {
    let code = options.code.as_ref()?;
    Some(ScriptText { name: "-e".into(), text: code.to_string_lossy().into_owned() })
}

fn piped_script() -> Result<ScriptText, Error> {
    if io::stdin().is_terminal() {
        return Err(Error::new("there is no script: name its file, or give its code after -e"));
    }
    ScriptText::read(Path::new(STANDARD_INPUT))
}
