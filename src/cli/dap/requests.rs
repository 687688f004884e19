//! The answer to each request.

use std::time::Duration;

use serde_json::{Value as Json, json};

use super::client::{Request, send_event};
use super::origins::Origins;
use super::{Adapter, Phase};
use crate::Error;
use crate::engine::Session;
use crate::eval::Resume;
use crate::language::diagnostic::CLOSURE_NAME;

/// The name of the one exception filter.
const ERRORS: &str = "errors";
/// An editor evaluates its watches at every stop, and offers no way to interrupt one.
const EVALUATION_TIME: Duration = Duration::from_secs(10);
/// The most frames in one answer, since some editors do not ask for pages.
const MOST_FRAMES: usize = 1000;

/// What a request asks of the session, besides an answer.
pub enum Action {
    /// This request has not been answered yet.
    Launch(Request),
    Start,
    Pause,
    Resume(Resume),
    End,
}

impl Adapter {
    pub(super) fn answer(&mut self, session: &mut Session, request: Request) -> Option<Action> {
        let resume = |how| (Ok(Json::Null), Some(Action::Resume(how)));
        let (outcome, action) = match (&*request.command, self.phase) {
            ("launch", Phase::BeforeLaunch) => return Some(Action::Launch(request)),
            ("configurationDone", _) => (Ok(Json::Null), Some(Action::Start)),
            ("pause", _) => (Ok(Json::Null), Some(Action::Pause)),
            ("terminate" | "disconnect", _) => (Ok(Json::Null), Some(Action::End)),
            ("continue", Phase::Stopped) => {
                (Ok(json!({ "allThreadsContinued": true })), Some(Action::Resume(Resume::Continue)))
            }
            ("next", Phase::Stopped) => resume(Resume::StepOver),
            ("stepIn", Phase::Stopped) => resume(Resume::StepIn),
            ("stepOut", Phase::Stopped) => resume(Resume::StepOut),
            _ => (self.body_of_answer(session, &request), None),
        };
        request.respond(outcome);
        match &*request.command {
            "initialize" => send_event("initialized", json!({})),
            "disconnect" => self.is_disconnected = true,
            _ => {}
        }
        action
    }

    fn body_of_answer(&mut self, session: &mut Session, request: &Request) -> Result<Json, Error> {
        let is_stopped = self.phase == Phase::Stopped;
        match &*request.command {
            "initialize" => {
                self.origins = Origins::of(&request.arguments);
                self.repeats_next_stop = request.arguments["clientID"] == "hx";
                Ok(capabilities())
            }
            "launch" => Err(Error::new("a script has been launched already")),
            "setBreakpoints" => {
                let debugger = (self.phase != Phase::BeforeLaunch).then(|| session.debugger());
                self.breakpoints.replace(debugger, request, self.origins)
            }
            "setExceptionBreakpoints" => {
                self.stops_on_errors = request.list("filters")?.iter().any(|it| it == ERRORS);
                Ok(Json::Null)
            }
            "exceptionInfo" => {
                let error =
                    self.failure.as_ref().ok_or_else(|| Error::new("the script has not failed"))?;
                Ok(
                    json!({ "exceptionId": "error", "description": error.message(), "breakMode": "unhandled" }),
                )
            }
            "stackTrace" if is_stopped => self.stack_trace(session, request),
            "scopes" if is_stopped => self.scopes(session, request),
            "variables" if is_stopped => self.variables.children(request),
            "evaluate" if is_stopped => {
                self.evaluate(session, request, required(request, "expression")?, "result")
            }
            "setExpression" if is_stopped => {
                let code = format!(
                    "{} = {}",
                    required(request, "expression")?,
                    required(request, "value")?
                );
                self.evaluate(session, request, &code, "value")
            }
            "stackTrace" | "scopes" | "variables" | "evaluate" | "setExpression" | "continue"
            | "next" | "stepIn" | "stepOut" => Err(Error::new("the script is not stopped")),
            command => Err(Error::new(format!("the request `{command}` is not supported"))),
        }
    }

    fn stack_trace(&self, session: &mut Session, request: &Request) -> Result<Json, Error> {
        let start = request.number("startFrame")?.unwrap_or(0);
        let count = request.number("levels")?.filter(|&it| it > 0).unwrap_or(MOST_FRAMES);
        let debugger = session.debugger();
        let frames = debugger.calls().enumerate().skip(start).take(count).map(|(level, call)| {
            let mut frame = self.origins.place(&call.location());
            let name = if call.function() == CLOSURE_NAME { "closure" } else { call.function() };
            (frame["id"], frame["name"]) = ((level + 1).into(), name.into());
            frame
        });
        Ok(
            json!({ "stackFrames": frames.collect::<Vec<_>>(), "totalFrames": debugger.calls().len() }),
        )
    }

    /// The top-level variables are the outermost call's locals, and every other call's globals.
    fn scopes(&mut self, session: &mut Session, request: &Request) -> Result<Json, Error> {
        select_frame(session, request)?;
        let (mut top_level, debugger) = (session.top_level_variables(), session.debugger());
        let (locals, is_top_level) =
            (debugger.locals(), debugger.selected().is_some_and(|it| it.is_top_level()));
        let mut scopes = match is_top_level {
            true => {
                top_level.extend(locals);
                vec![self.variables.scope("Locals", top_level)]
            }
            false => vec![
                self.variables.scope("Locals", locals),
                self.variables.scope("Globals", top_level),
            ],
        };
        scopes[0]["presentationHint"] = "locals".into();
        Ok(json!({ "scopes": scopes }))
    }

    fn evaluate(
        &mut self,
        session: &mut Session,
        request: &Request,
        code: &str,
        text_key: &str,
    ) -> Result<Json, Error> {
        select_frame(session, request)?;
        session.limit_time(EVALUATION_TIME);
        let value = session.enter("expression", code)?;
        Ok(self.variables.describe(&value, text_key, Some(format!("({code})"))))
    }
}

/// Selects the call that `frameId` names, or else the innermost.
fn select_frame(session: &mut Session, request: &Request) -> Result<(), Error> {
    let level = request.number("frameId")?.unwrap_or(1).checked_sub(1);
    let is_selected = level.is_some_and(|level| session.debugger().select(level));
    is_selected.then_some(()).ok_or_else(|| Error::new("there is no frame with this `frameId`"))
}

fn required<'a>(request: &'a Request, name: &str) -> Result<&'a str, Error> {
    request.text(name)?.ok_or_else(|| Error::new(format!("`{name}` is missing")))
}

fn capabilities() -> Json {
    json!({
        "supportsConfigurationDoneRequest": true,
        "supportsConditionalBreakpoints": true,
        "supportsDelayedStackTraceLoading": true,
        "supportsEvaluateForHovers": true,
        "supportsExceptionInfoRequest": true,
        "supportsSetExpression": true,
        "supportsTerminateRequest": true,
        "exceptionBreakpointFilters": [{ "filter": ERRORS, "label": "Errors", "default": true }],
    })
}
