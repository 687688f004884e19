//! Attaches the debugger's prompt to an engine, so that a script which stops opens the prompt.

use std::cell::OnceCell;
use std::io::{self, IsTerminal};
use std::rc::Rc;

use super::Repl;
use super::console::Console;
use super::ctrl_c::CtrlC;
use crate::cli::options::Options;
use crate::cli::streams;
use crate::engine::Session;
use crate::{Engine, Error, ErrorKind};

/// The debugger of a script that is run without `-i`. Its console opens at the first stop.
pub struct ScriptDebugger {
    console: OnceCell<Console>,
    ctrl_c: CtrlC,
    shows_full_errors: bool,
}

impl ScriptDebugger {
    /// Prepares for the next script that is compiled. Returns `None` if nobody could use a prompt.
    pub fn attach(engine: &mut Engine, options: &Options) -> Result<Option<Rc<Self>>, Error> {
        let has_user = options.debug || io::stderr().is_terminal() || io::stdout().is_terminal();
        if !(has_user && Console::has_terminal()) {
            let hint = "to take commands from standard input instead, add -i".to_owned();
            let error = || Error::new("--debug needs a terminal").with_hints([hint]);
            return if options.debug { Err(error()) } else { Ok(None) };
        }
        let (ctrl_c, shows_full_errors) = (CtrlC::new(engine), options.full_errors);
        let this = Rc::new(Self { console: OnceCell::new(), ctrl_c, shows_full_errors });
        let attached = Rc::clone(&this);
        engine.attach_debugger(move |session, stop| {
            let resume = Repl::new(session, attached.console()?, &attached.ctrl_c).at_stop(stop)?;
            resume.ok_or_else(Error::silent_failure)
        });
        if options.debug {
            stop_on_entry(engine);
        }
        Ok(Some(this))
    }

    fn console(&self) -> Result<&Console, Error> {
        if let Some(console) = self.console.get() {
            return Ok(console);
        }
        let console = Console::on_terminal(self.shows_full_errors)?;
        self.ctrl_c.install_for_script();
        Ok(self.console.get_or_init(|| console))
    }

    /// If the script has failed after the user began to debug it, opens the failing call.
    pub fn finish(&self, engine: &mut Engine, outcome: Result<(), Error>) -> Result<(), Error> {
        let (Some(console), Err(error)) = (self.console.get(), &outcome) else { return outcome };
        if !matches!(error.kind(), ErrorKind::Runtime | ErrorKind::Limit) {
            return outcome;
        }
        streams::end_open_line()?;
        streams::report(error.diagnostics(), self.shows_full_errors);
        self.ctrl_c.set_pauses(false);
        let mut repl = Repl::new(Session::new(engine), console, &self.ctrl_c);
        if repl.open_failed_call()? {
            repl.read_and_run()?;
        }
        Err(Error::silent_failure())
    }
}

/// Lets the REPL's entries stop at `breakpoint()`, and its script before the first statement.
pub(super) fn to_repl(
    engine: &mut Engine,
    console: &Rc<Console>,
    ctrl_c: &CtrlC,
    stops_on_entry: bool,
) {
    let (console, ctrl_c) = (Rc::clone(console), ctrl_c.clone());
    engine.attach_debugger(move |session, stop| {
        let resume = Repl::new(session, &console, &ctrl_c).at_stop(stop)?;
        resume.ok_or_else(|| Error::new("the script was abandoned in the debugger"))
    });
    if stops_on_entry {
        stop_on_entry(engine);
    }
}

fn stop_on_entry(engine: &mut Engine) {
    engine.debug_next_script();
    Session::new(engine).debugger().stop_on_entry(true);
}
