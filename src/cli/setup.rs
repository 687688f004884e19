//! Sets up an engine from the options, and finds the script. A run, `--check`, the REPL and the
//! editor servers share these steps.

use std::io::{self, IsTerminal};
use std::path::Path;

use super::files::{self, STANDARD_INPUT, ScriptText};
use super::options::Options;
use super::watchdog::{Watchdog, WatchdogGuard};
use super::{host, streams};
use crate::eval::FastPath;
use crate::{Engine, Error, Limits, Mode, Value};

/// An engine with its output, host and limits. The script options are applied later, by
/// [`apply_options`], since the script's own options line may add to them.
pub fn configured_engine(options: &Options) -> Result<Engine, Error> {
    let mut engine = Engine::new();
    streams::connect_output(&mut engine, options.data().charset())?;
    engine.on_warnings(streams::warn);
    // A variable may hold a secret, so values appear in a log only if the user asks with `-E`.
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
    let disabled = if options.no_fast_paths { FastPath::ALL } else { &options.without_fast_path };
    engine.evaluator_options().disabled = disabled.to_vec();
    engine.set_limits(limits(options));
    Ok(engine)
}

pub fn limits(options: &Options) -> Limits {
    let mut limits = Limits { time: options.timeout, ..Limits::default() };
    if let Some(bytes) = options.max_memory.and_then(|size| usize::try_from(size.0).ok()) {
        limits.allocation = limits.allocation.min(bytes);
    }
    limits
}

/// Applies the script options, and defines `args`, then the variables of `-V`, then those of `-g`.
pub fn apply_options(engine: &mut Engine, options: &Options) -> Result<(), Error> {
    // A REPL with no script and no arguments starts with no variables, not even `args`.
    if options.has_script() || !options.args.is_empty() || !options.wants_prompt() {
        let args = options.args.iter().map(|arg| Value::from(&*arg.to_string_lossy()));
        engine.set_global("args", args.collect::<Vec<_>>())?;
    }
    options
        .script_options
        .roots()
        .iter()
        .try_for_each(|root| files::check_class_directory(root))?;
    engine.apply_options(&options.script_options)?;
    if let Some(path) = &options.globals {
        let ScriptText { name, text } = ScriptText::read(path)?;
        let script = engine.compile_as(Mode::Globals, &name, &text)?;
        engine.run(&script)?;
    }
    Ok(())
}

pub fn start_watchdog(engine: &Engine, options: &Options) -> Result<Option<WatchdogGuard>, Error> {
    let (time, memory) = (options.timeout, options.max_memory);
    Watchdog { time, memory, canceller: engine.canceller() }.watch_script()
}

/// Reads the script that `-e` or the first file gives, if there is one.
pub fn named_script(options: &Options) -> Option<Result<ScriptText, Error>> {
    let (path, _) = options.script_and_inputs();
    inline_script(options).map(Ok).or_else(|| path.map(|path| ScriptText::read(path)))
}

pub fn inline_script(options: &Options) -> Option<ScriptText> {
    let code = options.code.as_ref()?;
    Some(ScriptText { name: "-e".into(), text: code.to_string_lossy().into_owned() })
}

/// Reads the script from standard input, when the command line names none.
pub fn piped_script() -> Result<ScriptText, Error> {
    if io::stdin().is_terminal() {
        return Err(Error::new("there is no script: name its file, or give its code after -e"));
    }
    ScriptText::read(Path::new(STANDARD_INPUT))
}
