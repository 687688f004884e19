//! Runs one script to its end, with its input, its edits, and any profiler or debugger.

use super::files::{STANDARD_INPUT, ScriptText};
use super::options::Options;
use super::profile::Profiler;
use super::repl::ScriptDebugger;
use super::setup::{apply_options, limits, named_script, piped_script, start_watchdog};
use super::{data, signals, status, streams};
use crate::eval::FastPath;
use crate::{Engine, Error, Input, Mode};

const DATA_AS_SCRIPT: &str =
    "standard input was read as the script; to read it as data, give a script, even just -e ''";

pub fn run(engine: &mut Engine, options: &mut Options) -> Result<(), Error> {
    signals::catch(engine.canceller(), true);
    run_script(engine, options)
}

/// The part of a run that needs no signal handler, so that a test can call it.
pub fn run_script(engine: &mut Engine, options: &mut Options) -> Result<(), Error> {
    let mut _watchdog = start_watchdog(engine, options)?;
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
    engine.evaluator_options().is_last_script = true;
    let debugger = ScriptDebugger::attach(engine, options)?;
    let script = engine.compile_as(options.mode(), &name, &text).map_err(|error| {
        let may_be_data = !options.has_script() && options.mode() != Mode::Command;
        error.with_hints(may_be_data.then(|| DATA_AS_SCRIPT.to_owned()))
    })?;
    if engine.is_debugging() {
        // Time spent at the debugger's prompt must not count, so `--timeout` is turned off.
        options.timeout = None;
        engine.set_limits(limits(options));
        _watchdog = start_watchdog(engine, options)?;
    } else {
        data::progress::start(options.script_and_inputs().1);
    }
    options.data().refuse_edit_after_warning()?;
    let mut outcome = engine.run(&script).map(drop);
    if options.list_fast_paths {
        for (path, sites) in FastPath::ALL.iter().zip(engine.evaluator_options().sites) {
            streams::remark(&format!("{path} {sites}{}", if path.was_hit() { " hit" } else { "" }));
        }
    }
    if let Some(debugger) = debugger {
        outcome = debugger.finish(engine, outcome);
    }
    // The engine is never dropped, so this is what removes the temporary file of an unfinished edit.
    engine.set_input(Input::new());
    let outcome = match outcome {
        Err(error) if !status::is_silent(&error) => Err(error),
        outcome => status::followed_by(outcome, edits.check_all_done()),
    };
    // Report the profile after an error or a timeout too, since a slow script is often stopped.
    status::followed_by(outcome, profiler.map_or(Ok(()), |profiler| profiler.report(engine)))
}
