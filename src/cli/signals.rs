//! Handles Ctrl-C, SIGTERM and SIGHUP by stopping the work first, and ending the process afterwards.
//!
//! A script that is stopped this way flushes its output and removes its temporary files. The process
//! then ends by the same signal, so that the shell sees the status it expects.

use std::fs::{self, File};
use std::io::Write;
use std::sync::{Mutex, OnceLock};
use std::{process, thread};

use nix::sys::signal::{SigSet, Signal, raise};
use nix::sys::termios::{SetArg, Termios, tcgetattr, tcsetattr};

use super::watchdog;
use crate::Canceller;

const END_BRACKETED_PASTE: &[u8] = b"\x1b[?2004l";

static CAUGHT: OnceLock<Signal> = OnceLock::new();
static CTRL_C_HANDLER: OnceLock<Box<dyn Fn() -> bool + Send + Sync>> = OnceLock::new();
/// The terminal and its normal settings, while the line editor has it in raw mode.
static SAVED_TERMINAL: Mutex<Option<(File, Termios)>> = Mutex::new(None);

/// Makes a signal cancel the script. In the REPL, Ctrl-C has its own meaning and is left out.
///
/// Call this before starting any thread: only later threads inherit the blocked signals.
pub fn catch(canceller: Canceller, includes_ctrl_c: bool) {
    listen(includes_ctrl_c, move || watchdog::ask_to_stop(&canceller, "interrupted", || false));
}

/// Delays the effect of a signal, for a caller that polls [`is_caught`] and stops its children.
pub fn defer() {
    listen(true, || thread::sleep(watchdog::LONG_GRACE));
}

/// Offers each later Ctrl-C to `handler` first. If the handler returns true, the script continues.
pub fn divert_ctrl_c(handler: impl Fn() -> bool + Send + Sync + 'static) {
    CTRL_C_HANDLER.get_or_init(|| Box::new(handler));
}

pub fn is_caught() -> bool {
    CAUGHT.get().is_some()
}

/// On a signal, calls `wait_for_stop` on another thread, and ends the process when that returns.
fn listen(includes_ctrl_c: bool, wait_for_stop: impl FnOnce() + Send + 'static) {
    let ctrl_c = includes_ctrl_c.then_some(Signal::SIGINT);
    let signals: SigSet = ctrl_c.into_iter().chain([Signal::SIGTERM, Signal::SIGHUP]).collect();
    let listener = move || {
        let mut received = std::iter::from_fn(|| signals.wait().ok());
        let is_diverted = |signal| {
            signal == Signal::SIGINT && CTRL_C_HANDLER.get().is_some_and(|handle| handle())
        };
        if let Some(signal) = received.find(|&signal| !is_ignored(signal) && !is_diverted(signal)) {
            CAUGHT.get_or_init(|| signal);
            wait_for_stop();
            end_if_caught();
        }
    };
    // If this fails, a signal ends the process at once, which is no reason not to run the script.
    if signals.thread_block().is_ok() && thread::Builder::new().spawn(listener).is_err() {
        let _ = signals.thread_unblock();
    }
}

/// Ends the process by the signal that was caught, if there was one.
pub fn end_if_caught() {
    let Some(&signal) = CAUGHT.get() else { return };
    if let Some((mut terminal, settings)) = SAVED_TERMINAL.lock().ok().and_then(|mut it| it.take())
    {
        let _ = tcsetattr(&terminal, SetArg::TCSANOW, &settings);
        let _ = terminal.write_all(END_BRACKETED_PASTE);
    }
    let _ = SigSet::from(signal).thread_unblock().and_then(|()| raise(signal));
    // The first process of a container cannot be ended by a signal that it sends itself.
    process::exit(128 + signal as i32);
}

/// Runs a line editor, so that a signal which ends the process meanwhile restores the terminal.
pub fn with_terminal_saved<T>(edit: impl FnOnce() -> T) -> T {
    let save = |state| SAVED_TERMINAL.lock().map(|mut saved| *saved = state).ok();
    let terminal = File::options().write(true).open("/dev/tty").ok();
    save(terminal.and_then(|terminal| tcgetattr(&terminal).ok().map(|it| (terminal, it))));
    let result = edit();
    save(None);
    result
}

/// `nohup` ignores SIGHUP, and a shell script's background jobs ignore SIGINT. Linux, unlike other
/// systems, still delivers an ignored signal to a thread that waits for it.
fn is_ignored(signal: Signal) -> bool {
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    let mask = mask.and_then(|digits| u64::from_str_radix(digits.trim(), 16).ok());
    mask.is_some_and(|mask| mask >> (signal as i32 - 1) & 1 == 1)
}
