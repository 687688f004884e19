//! Turning on the values in errors, and attaching a debugger.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::{Engine, Error, ErrorKind, Session};
use crate::eval::{Resume, Stop};
use crate::runtime::value::{self, Fault};

impl Engine {
    /// Sets whether an error in a script that is compiled later lists the variables on its line,
    /// with their values. It is off by default, since a value may be a secret that no log should get.
    ///
    /// ```
    /// let mut engine = jactl::Engine::new();
    /// engine.show_values_in_errors(true);
    /// let error = engine.eval("def count = 0L; 100 / count").unwrap_err();
    /// assert!(error.to_string().contains("count = 0L"));
    /// ```
    pub fn show_values_in_errors(&mut self, is_on: bool) {
        self.interpreter.debug.shows_values = is_on;
    }

    /// Keeps the calls that an error leaves, so that the debugger can open them afterwards.
    pub(crate) fn keep_failed_calls(&mut self) {
        self.interpreter.debug.keeps_failed_calls = true;
    }

    /// Gives the next script that is compiled stop points, even if it never calls `breakpoint()`.
    pub(crate) fn debug_next_script(&mut self) {
        self.interpreter.debug.debugs_next_script = true;
    }

    /// Whether any script has been compiled with stop points.
    pub(crate) fn is_debugging(&self) -> bool {
        self.interpreter.debug.has_stop_points()
    }

    /// A flag that any thread can set, to stop a debugged script at its next statement.
    pub(crate) fn pause_request(&self) -> Arc<AtomicBool> {
        Arc::clone(&self.interpreter.debug.pause_request)
    }

    /// Sets what is called when a debugged script stops. If that fails, the script is abandoned.
    pub(crate) fn attach_debugger(
        &mut self,
        mut front_end: impl FnMut(Session, Stop) -> Result<Resume, Error> + 'static,
    ) {
        self.interpreter.on_stop = Some(Box::new(move |interpreter, stop| {
            front_end(Session { interpreter }, stop).map_err(|error| {
                let fault = match error.kind() {
                    ErrorKind::Exit(status) => Fault::Exit(status),
                    ErrorKind::OutputClosed => Fault::OutputClosed,
                    _ => Fault::Cancelled,
                };
                value::Error::of(fault, error.message())
            })
        }));
    }
}
