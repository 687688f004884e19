//! What Ctrl-C does while code runs: it pauses a script that was resumed from the debugger, and
//! interrupts any other code.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;

use crate::{Canceller, Engine};

/// The state that the signal handler shares with the prompt.
#[derive(Clone)]
pub struct CtrlC {
    canceller: Canceller,
    pause_request: Arc<AtomicBool>,
    pauses: Arc<AtomicBool>,
}

impl CtrlC {
    pub fn new(engine: &Engine) -> Self {
        let (canceller, pause_request) = (engine.canceller(), engine.pause_request());
        Self { canceller, pause_request, pauses: Arc::default() }
    }

    /// Handles Ctrl-C for the REPL, which it never ends.
    pub fn install(&self) {
        let this = self.clone();
        // Without the handler Ctrl-C would end the process, which is no reason not to start.
        let _ = ctrlc::set_handler(move || {
            if !this.handle() {
                this.canceller.cancel("interrupted");
            }
        });
    }

    /// Takes Ctrl-C over from a script's usual handler, which still gets a second, unanswered one.
    pub fn install_for_script(&self) {
        #[cfg(unix)]
        crate::cli::signals::divert_ctrl_c({
            let this = self.clone();
            move || this.handle()
        });
        #[cfg(not(unix))]
        self.install();
    }

    /// Chooses between pausing and interrupting, and withdraws any pause that is still pending.
    pub fn set_pauses(&self, pauses: bool) {
        self.pauses.store(pauses, SeqCst);
        self.pause_request.store(false, SeqCst);
    }

    /// Returns false if the script has not answered an earlier Ctrl-C, as in one long operation.
    fn handle(&self) -> bool {
        if self.pauses.load(SeqCst) {
            return !self.pause_request.swap(true, SeqCst);
        }
        self.canceller.cancel("interrupted");
        true
    }
}
