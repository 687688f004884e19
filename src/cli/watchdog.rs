//! Enforces `--timeout` and `--max-memory` from a thread, which exists only if one is given.
//!
//! A script stops at its next step, with an error that shows where it was. One that makes no
//! step, because it waits for input or is inside one long operation, is ended with the process.

use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};
use std::{process, thread};

use bytesize::ByteSize;

use super::streams;
use crate::language::diagnostic::{Diagnostic, plain_words};
use crate::{Canceller, Error};

const POLLING_INTERVAL: Duration = Duration::from_millis(5);
/// How long a script that has passed a limit is given to stop by itself.
const GRACE: Duration = Duration::from_secs(1);

pub struct Watchdog {
    pub time: Option<Duration>,
    pub memory: Option<ByteSize>,
    pub canceller: Canceller,
    /// False at the prompt, where only the entry must end.
    pub may_end_process: bool,
}

/// The watch lasts until this is dropped.
pub struct Watch {
    _hang_up: Sender<()>,
}

impl Watchdog {
    pub fn start(self) -> Result<Option<Watch>, Error> {
        if self.time.is_none() && self.memory.is_none() {
            return Ok(None);
        }
        if self.memory.is_some() && resident_memory().is_none() {
            return Err(Error::new("--max-memory cannot measure memory on this system"));
        }
        let (sender, receiver) = mpsc::channel();
        let pause =
            move || receiver.recv_timeout(POLLING_INTERVAL) == Err(RecvTimeoutError::Timeout);
        thread::Builder::new().spawn(move || self.watch(pause)).map_err(|error| {
            Error::new(format!("cannot watch the script's limits: {}", plain_words(&error)))
        })?;
        Ok(Some(Watch { _hang_up: sender }))
    }

    /// `pause` waits a moment, and says whether the watch goes on.
    fn watch(&self, pause: impl Fn() -> bool) {
        let start = Instant::now();
        let mut first_asked: Option<Instant> = None;
        while pause() {
            let Some(reason) = self.broken_limit(start) else { continue };
            self.canceller.cancel(&reason);
            if self.may_end_process
                && first_asked.get_or_insert_with(Instant::now).elapsed() > GRACE
            {
                end_process(reason);
            }
        }
    }

    fn broken_limit(&self, start: Instant) -> Option<String> {
        if let Some(limit) = self.time.filter(|&limit| start.elapsed() > limit) {
            return Some(format!("the script passed its time limit of {} s", limit.as_secs_f64()));
        }
        let limit = self.memory.filter(|&limit| resident_memory() > Some(limit))?;
        Some(format!("the script passed its memory limit of {limit}"))
    }
}

fn resident_memory() -> Option<ByteSize> {
    memory_stats::memory_stats().map(|usage| ByteSize(usage.physical_mem as u64))
}

fn end_process(reason: String) -> ! {
    let mut diagnostic = Diagnostic::error(reason);
    diagnostic
        .notes
        .push("it was waiting to read or write, or busy with one long operation".into());
    streams::report(&[diagnostic], false);
    process::exit(1)
}
