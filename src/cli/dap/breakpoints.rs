//! The breakpoints that the editor has asked for, which it may do before the script is compiled.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value as Json, json};

use super::client::{Request, send_event};
use super::origins::Origins;
use crate::cli::files::ScriptText;
use crate::engine::Session;
use crate::eval::Debugger;
use crate::{Engine, Error, ScriptOptions, Value};

#[derive(Default)]
pub struct Breakpoints {
    all: Vec<RequestedBreakpoint>,
    last_id: usize,
}

struct RequestedBreakpoint {
    id: usize,
    /// Canonical, so that a link or a relative path names the same file.
    file: PathBuf,
    /// Counted from 1.
    line: usize,
    condition: Option<String>,
    /// Its id in the debugger, if it has been placed on a line of code.
    placed_as: Option<usize>,
}

impl Breakpoints {
    /// Answers `setBreakpoints`, which replaces all those of one file. Before the launch there is no
    /// debugger, so the answer comes from a trial compilation.
    pub fn replace(
        &mut self,
        debugger: Option<Debugger>,
        request: &Request,
        origins: Origins,
    ) -> Result<Json, Error> {
        let path = request.arguments["source"]["path"].as_str();
        let path = Path::new(path.ok_or_else(|| Error::new("`source` must have a `path`"))?);
        let file = canonical(path);
        let mut added = Vec::new();
        // Old editors send only `lines`.
        let name = if request.arguments["breakpoints"].is_null() { "lines" } else { "breakpoints" };
        for wanted in request.list(name)? {
            let line = wanted.get("line").unwrap_or(wanted).as_u64();
            let line = line.ok_or_else(|| Error::new("a breakpoint must have a `line`"))? as usize;
            let line = line.saturating_add(1 - origins.line as usize);
            let condition =
                wanted["condition"].as_str().filter(|it| !it.trim().is_empty()).map(str::to_owned);
            self.last_id += 1;
            added.push(RequestedBreakpoint {
                id: self.last_id,
                file: file.clone(),
                line,
                condition,
                placed_as: None,
            });
        }

        let mut trial = debugger.is_none().then(|| trial_compilation(path));
        let mut trial = trial.as_mut().map(Session::new);
        let mut debugger =
            debugger.or(trial.as_mut().map(Session::debugger)).expect("one of the two exists");
        for old in self.all.extract_if(.., |it| it.file == file) {
            debugger.remove_breakpoints(|it| Some(it.id) == old.placed_as);
        }
        let answers: Vec<Json> =
            added.iter_mut().map(|it| it.place(&mut debugger, origins)).collect();
        self.all.extend(added);
        Ok(json!({ "breakpoints": answers }))
    }

    /// Places the breakpoints that were set before the launch, and tells the editor where they are.
    pub fn place_pending(&mut self, debugger: &mut Debugger, origins: Origins) {
        for requested in &mut self.all {
            let breakpoint = requested.place(debugger, origins);
            send_event("breakpoint", json!({ "reason": "changed", "breakpoint": breakpoint }));
        }
    }

    /// The editor's ids for the breakpoint that has this id in the debugger.
    pub fn ids_of(&self, id: usize) -> Vec<usize> {
        self.all.iter().filter(|it| it.placed_as == Some(id)).map(|it| it.id).collect()
    }
}

impl RequestedBreakpoint {
    /// Sets the breakpoint in the debugger, and returns the protocol's description of the outcome.
    fn place(&mut self, debugger: &mut Debugger, origins: Origins) -> Json {
        let name =
            debugger.files().into_iter().find(|name| canonical(Path::new(name)) == self.file);
        let placed = name
            .ok_or_else(|| Error::new("the script has no code from this file"))
            .and_then(|name| {
                debugger
                    .add_breakpoint(&name, self.line, self.condition.as_deref())
                    .map_err(Error::compiling)
            });
        self.placed_as = placed.as_ref().ok().map(|it| it.id);
        let mut answer = match placed {
            Ok(breakpoint) => origins.place(&breakpoint.location),
            Err(error) => json!({ "message": error.message() }),
        };
        (answer["id"], answer["verified"]) = (self.id.into(), self.placed_as.is_some().into());
        answer
    }
}

/// An engine that has compiled the file as a debugged script, if that is possible. It runs nothing.
fn trial_compilation(path: &Path) -> Engine {
    let mut engine = Engine::new();
    let _ = ScriptText::read(path).and_then(|ScriptText { name, text }| {
        let options = ScriptOptions::default().with_line_of(&name, &text)?;
        engine.set_script_path(Some(path));
        engine.set_global("args", Vec::<Value>::new())?;
        engine.apply_options(&options)?;
        engine.debug_next_script();
        engine.compile_as(options.mode(), &name, &text)
    });
    engine
}

fn canonical(path: &Path) -> PathBuf {
    fs::canonicalize(path).unwrap_or(path.to_owned())
}
