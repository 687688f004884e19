//! Stopping a script: at a limit on its time, steps or depth, or when another thread asks.
//!
//! Every call and every turn of a loop is a step, and a step looks at one flag. Only when that is
//! up does anything else happen, so a limit that is not set costs nothing.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use crate::runtime::value::limits::MAX_ALLOCATION;
use crate::runtime::value::{Error, Fault, Result};

/// Reading the clock costs as much as several steps.
const STEPS_PER_CLOCK_READING: u64 = 32;
/// How soon a sleeping script notices that it must stop.
const SLEEP_SLICE: Duration = Duration::from_millis(10);

/// Limits on each run of a script.
///
/// ```
/// let mut limits = jactl::Limits::default();
/// limits.time = Some(std::time::Duration::from_millis(50));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// How long it may take. There is no limit by default. The clock is read at calls and at turns
    /// of loops, so one operation on vast data, such as comparing two lists, runs to its end.
    pub time: Option<Duration>,
    /// How many calls and turns of loops it may make. There is no limit by default.
    pub steps: Option<u64>,
    /// How deep its calls may nest: by default 200,000.
    pub depth: u32,
    /// How many bytes it may ask for at once, as `'x' * n` and `new int[n]` do, and how many the
    /// host's copy of its result or of a global may take: at most, and by default, 2 GiB.
    pub allocation: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self { time: None, steps: None, depth: 200_000, allocation: MAX_ALLOCATION }
    }
}

/// The part of a budget that other threads can reach.
#[derive(Debug, Default)]
pub struct Interrupt {
    /// Up while steps must be looked into: because of a request, or to be counted or timed.
    flag: AtomicBool,
    is_requested: AtomicBool,
    reason: Mutex<String>,
}

impl Interrupt {
    pub fn request(&self, reason: &str) {
        reason.clone_into(&mut self.reason.lock().unwrap_or_else(PoisonError::into_inner));
        self.is_requested.store(true, Ordering::SeqCst);
        self.flag.store(true, Ordering::SeqCst);
    }

    /// Withdraws any request, and gives its reason.
    pub fn take_request(&self) -> Option<String> {
        let was_requested = self.is_requested.load(Ordering::SeqCst)
            && self.is_requested.swap(false, Ordering::SeqCst);
        was_requested.then(|| self.reason.lock().unwrap_or_else(PoisonError::into_inner).clone())
    }
}

#[derive(Default)]
pub struct Budget {
    pub limits: Limits,
    pub interrupt: Arc<Interrupt>,
    deadline: Option<Instant>,
    steps: u64,
    /// The lowest position on the native stack at which a call may start.
    stack_floor: usize,
}

impl Budget {
    pub fn start(&mut self, stack_floor: usize) {
        self.deadline = self.limits.time.and_then(|time| Instant::now().checked_add(time));
        self.steps = 0;
        self.stack_floor = stack_floor;
        self.interrupt
            .flag
            .store(self.deadline.is_some() || self.limits.steps.is_some(), Ordering::SeqCst);
        // A request that came before the run began still stands.
        self.interrupt
            .flag
            .fetch_or(self.interrupt.is_requested.load(Ordering::SeqCst), Ordering::SeqCst);
    }

    #[inline(always)]
    pub fn step(&mut self) -> Result<()> {
        if self.interrupt.flag.load(Ordering::Relaxed) { self.count_step() } else { Ok(()) }
    }

    #[inline(always)]
    pub fn call(&mut self, depth: u32, stack_position: usize) -> Result<()> {
        if stack_position < self.stack_floor {
            return Err(too_deep(depth));
        }
        self.check_depth(depth)?;
        self.step()
    }

    #[inline(always)]
    pub fn check_depth(&self, depth: u32) -> Result<()> {
        if depth > self.limits.depth { Err(too_deep(depth)) } else { Ok(()) }
    }

    #[cold]
    fn count_step(&mut self) -> Result<()> {
        self.steps += 1;
        if let Some(limit) = self.limits.steps.filter(|&limit| self.steps > limit) {
            return Err(Error::of(
                Fault::Limit,
                format!("the script passed its limit of {limit} steps"),
            ));
        }
        self.check(self.steps.is_multiple_of(STEPS_PER_CLOCK_READING))
    }

    /// Fails if the script must stop. For use after something slow, which may not wait for steps.
    pub fn check(&mut self, reads_clock: bool) -> Result<()> {
        if let Some(reason) = self.interrupt.take_request() {
            return Err(Error::of(Fault::Cancelled, reason));
        }
        match (self.deadline, self.limits.time) {
            (Some(deadline), Some(time)) if reads_clock && Instant::now() >= deadline => {
                let seconds = time.as_secs_f64();
                Err(Error::of(
                    Fault::Limit,
                    format!("the script passed its time limit of {seconds} s"),
                ))
            }
            _ => Ok(()),
        }
    }

    pub fn sleep(&mut self, duration: Duration) -> Result<()> {
        let start = Instant::now();
        while let Some(left) = duration.checked_sub(start.elapsed()).filter(|left| !left.is_zero())
        {
            std::thread::sleep(left.min(SLEEP_SLICE));
            self.check(true)?;
        }
        Ok(())
    }
}

#[cold]
fn too_deep(depth: u32) -> Error {
    Error::of(Fault::Limit, format!("calls nest more than {} deep, which is the limit", depth - 1))
        .with_hints(["a recursive function needs a case in which it does not call itself".into()])
}
