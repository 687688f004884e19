//! Enforces `--timeout` and `--max-memory` from a thread, which exists only if one is given.
//!
//! A script that is asked to stop soon does, with an error that shows where it was. One that does
//! not, because it waits for input or multiplies two vast numbers, is ended with the process.

use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};
use std::{process, thread};

use bytesize::ByteSize;

use super::streams;
use crate::language::diagnostic::{Diagnostic, plain_words};
use crate::runtime::value::collect_cycles;
use crate::{Canceller, Error};

const POLLING_INTERVAL: Duration = Duration::from_millis(2);
/// How long a script that has nothing more to say is given to stop by itself.
const SHORT_GRACE: Duration = Duration::from_millis(100);
/// How long any other is given. Its reader may never take the rest of its output.
pub const LONG_GRACE: Duration = Duration::from_secs(3);
/// What an entry may add to variables that already fill the memory limit.
const ROOM_TO_RECOVER: ByteSize = ByteSize::mib(4);

pub struct Watchdog {
    pub time: Option<Duration>,
    pub memory: Option<ByteSize>,
    pub canceller: Canceller,
}

/// The watch lasts until this is dropped.
pub struct Watch {
    _hang_up: Sender<()>,
}

impl Watchdog {
    /// Watches a script, and ends the process if the script does not stop.
    pub fn watch_script(self) -> Result<Option<Watch>, Error> {
        self.start(ByteSize(0), |watchdog, reason| {
            // Stopping takes a moment, in which the peak must not reach twice the limit.
            let last_straw = watchdog.memory.map(|limit| ByteSize(limit.0 / 4 * 7));
            let is_urgent = || last_straw.is_some_and(|bytes| resident_memory() > Some(bytes));
            ask_to_stop(&watchdog.canceller, reason, is_urgent);
            let note = "it was waiting to read or write, or busy with one long operation";
            let mut diagnostic = Diagnostic::error(reason);
            diagnostic.notes.push(note.into());
            streams::report(&[diagnostic], false);
            process::exit(1)
        })
    }

    /// Watches an entry at the prompt. The variables may fill the memory limit already, and
    /// `list = null` must then still run.
    pub fn watch_entry(self) -> Result<Option<Watch>, Error> {
        let in_use = self.memory.and_then(|_| {
            collect_cycles();
            mimalloc::collect(true);
            resident_memory()
        });
        let allowed = in_use.unwrap_or_default() + ROOM_TO_RECOVER;
        self.start(allowed, |watchdog, reason| watchdog.canceller.cancel(reason))
    }

    /// `allowed` is as much memory as may be used whatever the limit.
    fn start(self, allowed: ByteSize, stop: fn(&Self, &str)) -> Result<Option<Watch>, Error> {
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
                if let Some(reason) = self.broken_limit(start, allowed) {
                    return stop(&self, &reason);
                }
            }
        };
        thread::Builder::new().spawn(watch).map_err(|error| {
            Error::new(format!("cannot watch the script's limits: {}", plain_words(&error)))
        })?;
        Ok(Some(Watch { _hang_up: sender }))
    }

    fn broken_limit(&self, start: Instant, allowed: ByteSize) -> Option<String> {
        if let Some(limit) = self.time.filter(|&limit| start.elapsed() > limit) {
            return Some(format!("the script passed its time limit of {} s", limit.as_secs_f64()));
        }
        let limit = self.memory.filter(|&limit| resident_memory() > Some(limit.max(allowed)))?;
        Some(format!("the script passed its memory limit of {limit}"))
    }
}

/// Asks the script to stop, which ends the process. Returns when it is no use waiting any longer.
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
