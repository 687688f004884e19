//! The command line.

mod appender;
mod checks;
mod data;
mod encoder;
mod files;
mod format;
mod golden;
mod host;
mod lsp;
mod options;
mod profile;
mod repl;
mod replacement;
#[cfg(unix)]
mod signals;
mod streams;
mod watchdog;

use std::io::{self, IsTerminal};
use std::mem::ManuallyDrop;
use std::path::Path;
use std::process::ExitCode;

use clap::CommandFactory;

use self::files::{STANDARD_INPUT, ScriptText};
use self::options::Options;
use self::profile::Profiler;
use self::watchdog::{Watch, Watchdog};
use crate::language::diagnostic::{Diagnostic, Severity};
use crate::language::syntax::is_identifier;
use crate::runtime::output::output_error;
use crate::{Engine, Error, ErrorKind, Limits, Mode, Value};

/// Does what the command line asks.
pub fn main() -> ExitCode {
    let (outcome, full_errors) = match Options::from_arguments() {
        Ok(options) => (obey(&options), options.full_errors),
        Err(usage) => (show_usage(&usage), false),
    };
    #[cfg(unix)]
    signals::end_if_caught();
    outcome.unwrap_or_else(|error| match error.kind() {
        // A reader that has seen enough, as `head` soon has, is no failure.
        ErrorKind::OutputClosed => ExitCode::SUCCESS,
        ErrorKind::Exit(status) => status.into(),
        _ => {
            streams::report(error.diagnostics(), full_errors);
            ExitCode::FAILURE
        }
    })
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

fn obey(options: &Options) -> Result<ExitCode, Error> {
    if options.compiled_class.is_some() {
        return Err(Error::new(
            "-C runs a class compiled for a JVM: give the script's file instead",
        ));
    }
    if options.man || options.completions.is_some() {
        return describe_command(options).map(|()| ExitCode::SUCCESS);
    }
    if options.format.is_wanted {
        return format::run(&options.files, options.check);
    }
    if options.golden.is_wanted() {
        return options.golden.run(&options.files, &options.test_conditions());
    }
    // The system takes back the memory far faster than the engine could free it.
    let engine = &mut *ManuallyDrop::new(configured_engine(options)?);
    if options.checks.serves_editor {
        define_variables(engine, options)?;
        return lsp::serve(engine, !options.checks.hides_warnings);
    }
    if options.check {
        return check(engine, options);
    }
    if options.wants_prompt() {
        let script = named_script(options).transpose()?;
        define_variables(engine, options)?;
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
    streams::connect_output(&mut engine, options.data().encoding())?;
    engine.set_records(options.data().records()?);
    if !options.sandbox {
        engine.set_host(host::System::new(options.data().encoding()));
    }
    options.roots.iter().try_for_each(|root| files::check_folder(root))?;
    engine.set_package_roots(options.roots.clone());
    if let Some(package) = &options.package {
        if !package.split('.').all(is_identifier) {
            return Err(Error::new(format!("`{package}` cannot be the name of a package")));
        }
        engine.set_package(package);
    }
    if options.trap_overflow {
        engine.trap_overflow();
    }
    if options.portable {
        engine.forbid_additions();
    }
    engine.set_script_path(options.script_and_inputs().0.and_then(|it| files::on_disk(it)));
    engine.switches().are_all_off = options.no_fast_paths;
    engine.switches().off = options.without_fast_path.clone();
    let mut limits = Limits { time: options.timeout, ..Limits::default() };
    if let Some(bytes) = options.max_memory.and_then(|size| usize::try_from(size.0).ok()) {
        limits.allocation = limits.allocation.min(bytes);
    }
    engine.set_limits(limits);
    Ok(engine)
}

/// Sets `args`, then the variables of `-V`, then those of `-g`.
fn define_variables(engine: &mut Engine, options: &Options) -> Result<(), Error> {
    // A bare prompt starts with no variables at all.
    if options.has_script() || !options.args.is_empty() || !options.wants_prompt() {
        let args = options.args.iter().map(|arg| Value::from(&*arg.to_string_lossy()));
        engine.set_global("args", args.collect::<Vec<_>>())?;
    }
    for definition in options.variables.iter().map(|it| it.to_string_lossy()) {
        match definition.split_once('=') {
            Some((name, value)) => engine.set_global(name, value)?,
            None => engine.set_global(&definition, true)?,
        }
    }
    if let Some(path) = &options.globals {
        let ScriptText { name, text } = ScriptText::read(path)?;
        let script = engine.compile_as(Mode::Globals, &name, &text)?;
        engine.run(&script)?;
    }
    Ok(())
}

fn run(engine: &mut Engine, options: &Options) -> Result<(), Error> {
    #[cfg(unix)]
    signals::catch(engine.canceller(), true);
    let _watch = watch(engine, options)?;
    let ScriptText { name, text } = named_script(options).unwrap_or_else(piped_script)?;
    engine.set_input(match options.script_and_inputs() {
        (_, []) => options.data().input(&[STANDARD_INPUT.into()])?,
        (_, inputs) => options.data().input(inputs)?,
    });
    let profiler = Profiler::start(&options.profiling, engine)?;
    define_variables(engine, options)?;
    if options.dumps {
        streams::print(engine.dump(options.mode(), &name, &text)?)?;
    }
    engine.switches().is_last_script = true;
    options.checks.warn_before_running(&engine.analyser(options.mode()), &name, &text);
    let script = engine.compile_as(options.mode(), &name, &text)?;
    for (name, uses) in engine.switches().uses.iter().filter(|_| options.list_fast_paths) {
        streams::remark(&format!("{name} {uses}"));
    }
    let outcome = engine.run(&script).map(drop);
    // A script that fails, or has to be stopped, is often the very one to profile.
    outcome.and(profiler.map_or(Ok(()), |profiler| profiler.report(engine)))
}

fn watch(engine: &Engine, options: &Options) -> Result<Option<Watch>, Error> {
    let (time, memory) = (options.timeout, options.max_memory);
    Watchdog { time, memory, canceller: engine.canceller() }.watch_script()
}

/// Under `--check` every file is a script. Warnings alone are no failure.
fn check(engine: &mut Engine, options: &Options) -> Result<ExitCode, Error> {
    let _watch = watch(engine, options)?;
    define_variables(engine, options)?;
    let files = options.files.iter().map(|path| (files::on_disk(path), ScriptText::read(path)));
    let inline = inline_script(options).map(|script| (None, Ok(script)));
    let mut scripts: Vec<_> = inline.into_iter().chain(files).collect();
    if scripts.is_empty() {
        scripts.push((None, piped_script()));
    }
    let problems_of = |(path, script): (Option<&Path>, Result<ScriptText, Error>)| match script {
        Ok(ScriptText { name, text }) => {
            engine.set_script_path(path);
            engine.check(options.mode(), &name, &text)
        }
        Err(error) => error.diagnostics().to_vec(),
    };
    let mut problems: Vec<Diagnostic> = scripts.into_iter().flat_map(problems_of).collect();
    problems.retain(|it| it.severity == Severity::Error || !options.checks.hides_warnings);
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
