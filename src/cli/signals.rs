//! Makes Ctrl-C and SIGTERM stop the script first, and end the process afterwards.
//!
//! A script that stops by itself passes on what it has printed, and removes its temporary files.
//! The process then ends by the same signal, so that a shell sees what it expects.

use std::sync::OnceLock;
use std::{fs, process, thread};

use nix::sys::signal::{SigSet, Signal, raise};

use super::watchdog;
use crate::Canceller;

static CAUGHT: OnceLock<Signal> = OnceLock::new();

/// Catches SIGTERM, and SIGINT unless Ctrl-C has another meaning, as it has at the prompt. Call it
/// before starting any thread, since only later ones are shielded from the signals.
pub fn catch(canceller: Canceller, includes_ctrl_c: bool) {
    let ctrl_c = includes_ctrl_c.then_some(Signal::SIGINT);
    let signals: SigSet = ctrl_c.into_iter().chain([Signal::SIGTERM]).collect();
    let listen = move || {
        let mut received = std::iter::from_fn(|| signals.wait().ok());
        if let Some(signal) = received.find(|&signal| !is_ignored(signal)) {
            CAUGHT.get_or_init(|| signal);
            watchdog::ask_to_stop(&canceller, "interrupted", || false);
            end_if_caught();
        }
    };
    // If this fails a signal ends the process at once, which is no reason not to run the script.
    if signals.thread_block().is_ok() && thread::Builder::new().spawn(listen).is_err() {
        let _ = signals.thread_unblock();
    }
}

/// Ends the process by the signal that was caught, if one was.
pub fn end_if_caught() {
    if let Some(&signal) = CAUGHT.get() {
        let _ = SigSet::from(signal).thread_unblock().and_then(|()| raise(signal));
        // The first process of a container cannot be ended by a signal of its own.
        process::exit(128 + signal as i32);
    }
}

/// A shell script starts its background jobs with SIGINT ignored. Linux, unlike other systems,
/// still hands such a signal to a thread that waits for it.
fn is_ignored(signal: Signal) -> bool {
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    let mask = mask.and_then(|digits| u64::from_str_radix(digits.trim(), 16).ok());
    mask.is_some_and(|mask| mask >> (signal as i32 - 1) & 1 == 1)
}
