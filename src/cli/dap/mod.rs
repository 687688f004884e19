//! The debugger for editors: the Debug Adapter Protocol on standard input and output.
//!
//! The script runs on the main thread. Requests are answered before it starts, whenever it stops,
//! and after it ends. `client` reads them on another thread, and makes a running script stop briefly
//! for each. This file has the order of a session, `requests` answers each request, `breakpoints`
//! keeps those that the editor has set, and `variables` presents values as trees.

mod breakpoints;
mod client;
mod origins;
mod requests;
mod variables;

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::Duration;
use std::{env, mem, thread};

use serde_json::{Value as Json, json};

use self::breakpoints::Breakpoints;
use self::client::{Inbox, Output, Request, THREAD, send_event, send_output};
use self::origins::Origins;
use self::requests::Action;
use self::variables::Variables;
use super::files::ScriptText;
use super::host::System;
use super::options::Options;
use crate::engine::Session;
use crate::eval::{Resume, Stop};
use crate::language::diagnostic::{self, Diagnostic, Style, io_error_text};
use crate::runtime::preview::preview;
use crate::{Engine, Error, ErrorKind, Script};

/// The time between the answer to a step and the next stop. Helix may handle two messages that
/// arrive together in either order, and would then take a stopped script to be running.
const DELAY_AFTER_RESUMING: Duration = Duration::from_millis(30);

/// Serves one debugging session.
pub fn serve(engine: &mut Engine, options: &mut Options) {
    engine.set_output(Output::default());
    engine.on_warnings(send_diagnostics);
    engine.show_values_in_errors(true);
    engine.keep_failed_calls();
    if !options.sandbox {
        let host = System::new(options.data().charset(), engine.output());
        engine.set_host(host.with_error_output(|text| send_output("stderr", text)));
    }
    let adapter = Rc::new(RefCell::new(Adapter::new(Inbox::open(engine))));
    let script = adapter.borrow_mut().configure(engine, options);

    let attached = Rc::clone(&adapter);
    engine.attach_debugger(move |session, stop| attached.borrow_mut().at_stop(session, stop));
    let outcome = script.map(|script| engine.run(&script).map(drop));

    let (mut adapter, mut session) = (adapter.borrow_mut(), Session::new(engine));
    if let Some(outcome) = outcome {
        let status = outcome.map_or_else(|error| adapter.at_failure(&mut session, error), |()| 0);
        send_event("exited", json!({ "exitCode": status }));
    }
    send_event("terminated", json!({}));
    while !adapter.is_disconnected {
        adapter.next_action(&mut session);
    }
}

struct Adapter {
    inbox: Inbox,
    origins: Origins,
    breakpoints: Breakpoints,
    variables: Variables,
    phase: Phase,
    stops_on_errors: bool,
    /// Helix 25.07 selects no thread at a session's first `stopped` event, so it is sent that twice.
    repeats_next_stop: bool,
    /// The error that has ended the script, while the editor looks at its calls.
    failure: Option<Error>,
    is_disconnected: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    BeforeLaunch,
    /// The script is compiled, and as far as the editor knows it is not stopped.
    Launched,
    Stopped,
}

impl Adapter {
    fn new(inbox: Inbox) -> Self {
        Self {
            inbox,
            origins: Origins::default(),
            breakpoints: Breakpoints::default(),
            variables: Variables::default(),
            phase: Phase::BeforeLaunch,
            stops_on_errors: true,
            repeats_next_stop: false,
            failure: None,
            is_disconnected: false,
        }
    }

    /// Answers requests until one calls for an action, such as launching or resuming the script.
    fn next_action(&mut self, session: &mut Session) -> Action {
        while let Some(request) = self.inbox.wait() {
            if let Some(action) = self.answer(session, request) {
                return action;
            }
        }
        self.is_disconnected = true;
        Action::End
    }

    /// Waits for both `launch` and `configurationDone`, which editors send in either order.
    fn configure(&mut self, engine: &mut Engine, options: &mut Options) -> Option<Script> {
        let (mut script, mut is_configured) = (None, false);
        while script.is_none() || !is_configured {
            match self.next_action(&mut Session::new(engine)) {
                Action::Launch(request) => script = self.launch(engine, options, &request),
                Action::Start => is_configured = true,
                Action::End => return None,
                Action::Pause | Action::Resume(_) => {}
            }
        }
        script
    }

    fn launch(
        &mut self,
        engine: &mut Engine,
        options: &mut Options,
        request: &Request,
    ) -> Option<Script> {
        let script = compile(engine, options, request);
        if let Err(error) = &script {
            send_diagnostics(error.diagnostics());
        }
        request.respond(script.as_ref().map(|_| Json::Null).map_err(Error::clone));
        let script = script.ok()?;
        self.phase = Phase::Launched;
        self.breakpoints.place_pending(&mut Session::new(engine).debugger(), self.origins);
        Some(script)
    }

    fn at_stop(&mut self, mut session: Session, stop: Stop) -> Result<Resume, Error> {
        let hit =
            |id| json!({ "reason": "breakpoint", "hitBreakpointIds": self.breakpoints.ids_of(id) });
        let event = match stop {
            Stop::Entry => json!({ "reason": "entry" }),
            Stop::Step => json!({ "reason": "step" }),
            Stop::Requested => json!({ "reason": "breakpoint" }),
            Stop::Breakpoint(id) => hit(id),
            Stop::FailedCondition(id, error) => {
                send_diagnostics(&[*error]);
                hit(id)
            }
            Stop::Returned(value) => {
                send_output(
                    "console",
                    &format!("Returned {}\n", preview(&value, variables::PREVIEW_LENGTH)),
                );
                json!({ "reason": "step" })
            }
            // Every request causes this stop, and the editor hears of it only if it asked to pause.
            Stop::Pause => loop {
                let Some(request) = self.inbox.poll() else { return Ok(Resume::AsBefore) };
                match self.answer(&mut session, request) {
                    Some(Action::Pause) => break json!({ "reason": "pause" }),
                    Some(Action::End) => return Err(Error::silent_failure()),
                    _ => {}
                }
            },
        };
        self.serve_while_stopped(&mut session, event).ok_or_else(Error::silent_failure)
    }

    /// Reports the error that ended the script, lets the editor look at its calls, and returns the
    /// exit status.
    fn at_failure(&mut self, session: &mut Session, error: Error) -> u8 {
        if let ErrorKind::Exit(status) = error.kind() {
            return status;
        }
        if error.kind() != ErrorKind::Cancelled {
            send_diagnostics(error.diagnostics());
            if self.stops_on_errors && session.debugger().open_failed_calls() {
                let event = json!({ "reason": "exception", "text": error.message() });
                self.failure = Some(error);
                self.serve_while_stopped(session, event);
            }
        }
        1
    }

    /// Sends a `stopped` event, and answers requests until the script is to go on or to end.
    fn serve_while_stopped(&mut self, session: &mut Session, mut event: Json) -> Option<Resume> {
        (event["threadId"], event["allThreadsStopped"]) = (THREAD.into(), true.into());
        if mem::take(&mut self.repeats_next_stop) {
            send_event("stopped", event.clone());
        }
        send_event("stopped", event);
        self.phase = Phase::Stopped;
        let resume = loop {
            match self.next_action(session) {
                Action::Resume(how) => break Some(how),
                Action::End => break None,
                _ => {}
            }
        };
        // Editors step in the innermost call, whichever one they have last looked at.
        session.debugger().select(0);
        (self.phase, self.variables) = (Phase::Launched, Variables::default());
        thread::sleep(DELAY_AFTER_RESUMING);
        resume
    }
}

/// Compiles the script that a `launch` request names, as the command line would.
fn compile(engine: &mut Engine, options: &mut Options, request: &Request) -> Result<Script, Error> {
    let path =
        |name| Ok::<_, Error>(request.text(name)?.filter(|it| !it.is_empty()).map(PathBuf::from));
    if let Some(directory) = path("cwd")? {
        env::set_current_dir(&directory).map_err(|error| {
            Error::new(format!(
                "cannot use the directory {}: {}",
                directory.display(),
                io_error_text(&error)
            ))
        })?;
    }
    let program = path("program")?.ok_or_else(|| Error::new("`program` must name the script"))?;
    // Standard input carries the protocol, so `-` must be an ordinary file name.
    let on_disk =
        |path: PathBuf| if path == Path::new("-") { Path::new(".").join(path) } else { path };
    let (program, inputs) = (on_disk(program), Vec::from_iter(path("input")?.map(on_disk)));
    let argument = |it: &Json| it.as_str().map_or_else(|| it.to_string(), str::to_owned).into();
    options.args = request.list("args")?.iter().map(argument).collect();
    options.files = vec![program.clone()];

    let script = ScriptText::read(&program)?;
    options.read_options_line(&script)?;
    engine.set_script_path(Some(&*program).filter(|_| !options.sandbox));
    engine.set_input(options.data().input(&inputs)?);
    super::setup::apply_options(engine, options)?;
    if request.arguments["noDebug"] != true {
        engine.debug_next_script();
        Session::new(engine).debugger().stop_on_entry(request.arguments["stopOnEntry"] == true);
    }
    engine.compile_as(options.mode(), &script.name, &script.text)
}

fn send_diagnostics(diagnostics: &[Diagnostic]) {
    send_output("stderr", &(diagnostic::render(diagnostics, Style::default()) + "\n"));
}
