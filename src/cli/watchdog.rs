//! Enforces `--timeout` and `--max-memory` from a background thread, which starts only if one of
//! them is given.
//!
//! At a limit, the thread cancels the script, which normally stops soon with an error that shows
//! where it was. If the script is blocked on input, or inside one long operation such as
//! multiplying two huge numbers, the thread ends the process instead.

use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};
use std::{process, thread};

use bytesize::ByteSize;

use super::streams;
use crate::language::diagnostic::{Diagnostic, io_error_text};
use crate::runtime::value::collect_cycles;
use crate::{Canceller, Error};

const POLLING_INTERVAL: Duration = Duration::from_millis(2);
/// How long to wait for a cancelled script to stop, when it has no output left to flush.
const SHORT_GRACE: Duration = Duration::from_millis(100);
/// The longest wait for a cancelled script. It may be blocked writing to a pipe that nobody reads.
pub const LONG_GRACE: Duration = Duration::from_secs(3);
/// The extra memory that a REPL entry may use when earlier entries' variables already fill the
/// limit.
const ROOM_TO_RECOVER: ByteSize = ByteSize::mib(4);

pub struct Watchdog {
    pub time: Option<Duration>,
    pub memory: Option<ByteSize>,
    pub canceller: Canceller,
}

/// The watchdog thread runs until this guard is dropped.
pub struct WatchdogGuard {
    _stop_signal: Sender<()>,
}

impl Watchdog {
    /// Enforces the limits on a script, and ends the process if the script does not stop when
    /// cancelled.
    pub fn watch_script(self) -> Result<Option<WatchdogGuard>, Error> {
        self.start(ByteSize(0), |watchdog, reason| {
            // Stopping takes a moment, during which memory may keep growing. It must not reach
            // twice the limit.
            let hard_limit = watchdog.memory.map(|limit| ByteSize(limit.0 / 4 * 7));
            let is_urgent = || hard_limit.is_some_and(|bytes| resident_memory() > Some(bytes));
            ask_to_stop(&watchdog.canceller, reason, is_urgent);
            let note = "it was waiting to read or write, or busy with one long operation";
            let mut diagnostic = Diagnostic::error(reason);
            diagnostic.notes.push(note.into());
            streams::report(&[diagnostic], false);
            process::exit(1)
        })
    }

    /// Enforces the limits on one REPL entry. Existing variables may already fill the memory limit,
    /// and `list = null` must then still be able to run.
    pub fn watch_entry(self) -> Result<Option<WatchdogGuard>, Error> {
        let in_use = self.memory.and_then(|_| {
            collect_cycles();
            mimalloc::collect(true);
            resident_memory()
        });
        let allowed = in_use.unwrap_or_default() + ROOM_TO_RECOVER;
        self.start(allowed, |watchdog, reason| watchdog.canceller.cancel(reason))
    }

    /// Starts the thread, which calls `stop` at a limit. The memory limit is raised to `allowed` if
    /// it is lower.
    fn start(
        self,
        allowed: ByteSize,
        stop: fn(&Self, &str),
    ) -> Result<Option<WatchdogGuard>, Error> {
        if self.time.is_none() && self.memory.is_none() {
            return Ok(None);
        }
        if self.memory.is_some() && resident_memory().is_none() {
            return Err(Error::new("--max-memory cannot measure memory on this system"));
        }
        let (sender, receiver) = mpsc::channel();
        let start = Instant::now();
        let watch = move || {
            while receiver.recv_timeout(POLLING_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                if let Some(reason) = self.exceeded_limit(start, allowed) {
                    return stop(&self, &reason);
                }
            }
        };
        thread::Builder::new().spawn(watch).map_err(|error| {
            Error::new(format!("cannot watch the script's limits: {}", io_error_text(&error)))
        })?;
        Ok(Some(WatchdogGuard { _stop_signal: sender }))
    }

    fn exceeded_limit(&self, start: Instant, allowed: ByteSize) -> Option<String> {
        if let Some(limit) = self.time.filter(|&limit| start.elapsed() > limit) {
            return Some(format!("the script passed its time limit of {} s", limit.as_secs_f64()));
        }
        let limit = self.memory.filter(|&limit| resident_memory() > Some(limit.max(allowed)))?;
        Some(format!("the script passed its memory limit of {limit}"))
    }
}

/// Cancels the script, whose thread then normally ends the process. Returns only if that has not
/// happened in time, or if `is_urgent` becomes true.
pub fn ask_to_stop(canceller: &Canceller, reason: &str, is_urgent: impl Fn() -> bool) {
    canceller.cancel(reason);
    let asked = Instant::now();
    let mut last_busy = asked;
    while asked.elapsed() < LONG_GRACE {
        if canceller.has_more_to_say() {
            last_busy = Instant::now();
        } else if last_busy.elapsed() > SHORT_GRACE || is_urgent() {
            return;
        }
        thread::sleep(POLLING_INTERVAL);
    }
}

fn resident_memory() -> Option<ByteSize> {
    memory_stats::memory_stats().map(|usage| ByteSize(usage.physical_mem as u64))
}
