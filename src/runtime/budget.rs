//! Stops a script at a limit on its time, steps or call depth, or when another thread cancels it.
//!
//! Every call and every loop iteration is a step, and a step only decrements a counter. When the
//! counter reaches zero, the run is *reviewed*: the clock is read and any cancellation is noticed.
//! A long operation, such as a sort, triggers the same review by reporting its work.

use std::cell::{Cell, OnceCell, RefCell};
use std::io;
use std::rc::Rc;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicI32};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use crate::java::text::Str;
use crate::runtime::host::{Host, Sandbox};
use crate::runtime::output::{Output, output_error};
use crate::runtime::value::limits::{self, LimitsGuard, MAX_ALLOCATION, Supervisor};
use crate::runtime::value::{Error, Fault, Result};

const STEPS_PER_REVIEW: u64 = 256;
/// How many items or bytes of a long operation count as one step.
const WORK_PER_STEP: usize = 1024;
/// Appended files are flushed only before this much work in one piece, since flushing a thousand
/// files is slow. Shorter work ends soon enough for the script to stop by itself.
const LONG_WORK: usize = 1 << 17;
/// `sleep` waits in slices of this length, so that a cancelled script wakes up promptly.
const SLEEP_SLICE: Duration = Duration::from_millis(10);
/// A run that uses more native stack than this has "gone deep", and its stack memory is released
/// afterwards.
const SHALLOW_STACK: usize = 1 << 20;

/// Limits on each run of a script.
///
/// ```
/// let mut limits = jactl::Limits::default();
/// limits.time = Some(std::time::Duration::from_millis(50));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// The longest that a run may take. There is no limit by default.
    pub time: Option<Duration>,
    /// The most calls and loop iterations that a run may make. A long operation, such as a sort,
    /// counts one step for about every thousand items. There is no limit by default.
    pub steps: Option<u64>,
    /// The deepest that calls may nest. The default is 200,000.
    pub depth: u32,
    /// The most bytes that one string, list, map or array may take. It also bounds the host's copy
    /// of a result or a global. The default, and the maximum, is 2 GiB.
    pub allocation: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self { time: None, steps: None, depth: 200_000, allocation: MAX_ALLOCATION }
    }
}

/// The state that a run shares with other threads, so that they can cancel it.
#[derive(Debug, Default)]
pub struct Interrupt {
    /// The number of steps until the next review. Another thread forces a review by storing zero. A
    /// step in progress may overwrite that zero, but then the script is taking steps, so the next
    /// review is near anyway.
    countdown: AtomicI32,
    is_requested: AtomicBool,
    reason: Mutex<String>,
    has_more_to_say: AtomicBool,
}

impl Interrupt {
    pub fn request(&self, reason: &str) {
        reason.clone_into(&mut self.reason.lock().unwrap_or_else(PoisonError::into_inner));
        self.is_requested.store(true, SeqCst);
        self.force_review();
    }

    /// Makes the next step trigger a review.
    fn force_review(&self) {
        self.countdown.store(0, SeqCst);
    }

    /// Clears any pending cancellation, and returns its reason.
    pub fn take_request(&self) -> Option<String> {
        let was_requested = self.is_requested.load(SeqCst) && self.is_requested.swap(false, SeqCst);
        was_requested.then(|| self.reason.lock().unwrap_or_else(PoisonError::into_inner).clone())
    }

    /// Whether ending the process now would lose unflushed output, or an error that is about to be
    /// reported.
    pub fn has_more_to_say(&self) -> bool {
        self.has_more_to_say.load(Relaxed)
    }
}

/// An engine's limits, with its host and output, which must be flushed when a run stops.
pub struct Budget {
    pub limits: Limits,
    pub interrupt: Arc<Interrupt>,
    pub host: Rc<dyn Host>,
    pub output: Rc<RefCell<Output>>,
    run: Option<(Rc<Run>, LimitsGuard)>,
    /// The lowest address on the native stack at which a call may start.
    stack_floor: usize,
    /// A call below this stack address takes the slow path. It starts `SHALLOW_STACK` below the
    /// top, to detect that the run has gone deep, and then moves down to `stack_floor`.
    stack_mark: usize,
}

impl Budget {
    pub fn new() -> Self {
        Self {
            limits: Limits::default(),
            interrupt: Arc::default(),
            host: Rc::new(Sandbox),
            output: Rc::new(RefCell::new(Output::new(io::sink()))),
            run: None,
            stack_floor: 0,
            stack_mark: 0,
        }
    }

    /// Starts a run, whose calls may use this range of the native stack.
    pub fn start(&mut self, stack: std::ops::Range<usize>) {
        self.stack_floor = stack.start;
        self.stack_mark = stack.end.saturating_sub(SHALLOW_STACK).max(stack.start);
        let run = Rc::new(Run {
            limits: self.limits.clone(),
            interrupt: Arc::clone(&self.interrupt),
            host: Rc::clone(&self.host),
            output: Rc::clone(&self.output),
            deadline: self.limits.time.and_then(|time| self.host.elapsed().checked_add(time)),
            steps_left: Cell::new(self.limits.steps.unwrap_or(u64::MAX)),
            stop_reason: OnceCell::new(),
        });
        // Make the first step a review, so that a cancellation from before the run takes effect.
        self.interrupt.countdown.store(0, Relaxed);
        // Drop any previous run first: one that panicked is still here, with its limits installed.
        self.run = None;
        self.run = Some((Rc::clone(&run), limits::enforce(self.limits.allocation, run)));
    }

    /// Ends a run and flushes its output. A run that was cancelled or passed a limit fails, even if
    /// it reached its end.
    pub fn finish(&mut self) -> Result<()> {
        let finished = self.output.borrow_mut().finish().map_err(output_error);
        let flushed = self.flush();
        let stop_reason = self.run.take().map_or(Ok(()), |(run, _)| run.check_stop_reason());
        stop_reason.and(finished).and(flushed)
    }

    pub fn went_deep(&self) -> bool {
        self.stack_mark == self.stack_floor
    }

    #[inline(always)]
    pub fn step(&mut self) -> Result<()> {
        let countdown = &self.interrupt.countdown;
        let left = countdown.load(Relaxed).wrapping_sub(1);
        if left < 0 {
            return self.review_step();
        }
        countdown.store(left, Relaxed);
        Ok(())
    }

    #[inline(always)]
    pub fn call(&mut self, depth: u32, stack_position: usize) -> Result<()> {
        if stack_position < self.stack_mark || depth > self.limits.depth {
            return self.deep_call(depth, stack_position);
        }
        self.step()
    }

    #[inline(always)]
    pub fn check_depth(&self, depth: u32) -> Result<()> {
        if depth > self.limits.depth { Err(too_deep(depth)) } else { Ok(()) }
    }

    #[cold]
    fn deep_call(&mut self, depth: u32, stack_position: usize) -> Result<()> {
        self.stack_mark = self.stack_floor;
        self.check_depth(depth)?;
        if stack_position < self.stack_floor { Err(too_deep(depth)) } else { self.step() }
    }

    /// Reviews the run, charging the step limit for this step and for all those until the next
    /// review.
    #[cold]
    fn review_step(&self) -> Result<()> {
        let Some((run, _)) = &self.run else { return Ok(()) };
        let advance = run.steps_left.get().saturating_sub(1).min(STEPS_PER_REVIEW);
        self.interrupt.countdown.store(advance as i32, Relaxed);
        run.review(1 + advance)
    }

    #[inline]
    pub fn print(&self, text: &Str, ends_line: bool) -> Result<()> {
        // A regex search that was cancelled reports "no match". Check for cancellation first, so
        // that a result based on that is never printed.
        limits::count_work(1)?;
        self.interrupt.has_more_to_say.store(true, Relaxed);
        self.output.borrow_mut().print(text, ends_line).map_err(output_error)
    }

    pub fn flush(&self) -> Result<()> {
        self.run.as_ref().map_or(Ok(()), |(run, _)| run.flush())
    }

    /// Checks the limits and flushes the output before a blocking wait, such as for input, during
    /// which the script cannot be stopped.
    pub fn before_waiting(&self) -> Result<()> {
        self.run.as_ref().map_or(Ok(()), |(run, _)| run.review(0).and_then(|()| run.flush()))
    }

    pub fn sleep(&self, duration: Duration) -> Result<()> {
        let end = self.host.elapsed().saturating_add(duration);
        let mut left = duration;
        while !left.is_zero() {
            self.before_waiting()?;
            self.host.sleep(left.min(SLEEP_SLICE));
            left = left.saturating_sub(SLEEP_SLICE).min(end.saturating_sub(self.host.elapsed()));
        }
        self.before_waiting()
    }
}

/// The state of one run. Steps reach it through the `Budget`, and long operations through a
/// thread-local.
struct Run {
    limits: Limits,
    interrupt: Arc<Interrupt>,
    host: Rc<dyn Host>,
    output: Rc<RefCell<Output>>,
    deadline: Option<Duration>,
    steps_left: Cell<u64>,
    /// Why the run must stop. Every later review repeats it, so the script cannot continue even if
    /// some code swallows the error.
    stop_reason: OnceCell<(Fault, String)>,
}

impl Run {
    fn review(&self, steps: u64) -> Result<()> {
        if self.stop_reason.get().is_none()
            && let Err(error) = self.spend(steps)
        {
            self.stop_reason.get_or_init(|| (error.fault(), error.into_diagnostic().message));
            // Flush now, because freeing the script's data may take a while. A failure here is
            // ignored, since the reason for stopping is the more useful error.
            let _ = self.flush();
        }
        self.check_stop_reason()
    }

    fn check_stop_reason(&self) -> Result<()> {
        let Some((fault, reason)) = self.stop_reason.get() else { return Ok(()) };
        self.interrupt.has_more_to_say.store(true, Relaxed);
        self.interrupt.force_review();
        Err(Error::of(*fault, reason))
    }

    fn spend(&self, steps: u64) -> Result<()> {
        let passed = |limit| Err(Error::of(Fault::Limit, format!("the script passed its {limit}")));
        if let Some(reason) = self.interrupt.take_request() {
            return Err(Error::of(Fault::Cancelled, reason));
        }
        match self.steps_left.get().checked_sub(steps) {
            Some(left) => self.steps_left.set(left),
            None => return passed(format!("limit of {} steps", self.limits.steps.unwrap_or(0))),
        }
        if self.deadline.is_some_and(|deadline| self.host.elapsed() >= deadline) {
            let seconds = self.limits.time.unwrap_or_default().as_secs_f64();
            return passed(format!("time limit of {seconds} s"));
        }
        self.host.review().map_err(|reason| Error::of(Fault::Limit, reason))
    }

    fn flush(&self) -> Result<()> {
        let appended = self.host.flush().map_err(|error| Error::of(Fault::Io, error.to_string()));
        // A closed pipe is not a failure, so it must not hide a failed append.
        appended.and(self.flush_output())
    }

    fn flush_output(&self) -> Result<()> {
        // The output is already borrowed if this review was triggered from inside its writer.
        let Ok(mut output) = self.output.try_borrow_mut() else { return Ok(()) };
        output.flush().map_err(output_error)?;
        self.interrupt.has_more_to_say.store(self.stop_reason.get().is_some(), Relaxed);
        Ok(())
    }
}

impl Supervisor for Run {
    /// Reviews the run before a long operation. Some of those cannot be interrupted, so output is
    /// flushed first.
    fn review_work(&self, work: usize) -> Result<()> {
        self.review((work / WORK_PER_STEP) as u64)?;
        if work < LONG_WORK { self.flush_output() } else { self.flush() }
    }
}

#[cold]
fn too_deep(depth: u32) -> Error {
    Error::of(Fault::Limit, format!("calls nest more than {} deep, which is the limit", depth - 1))
        .with_hints(["a recursive function needs a case in which it does not call itself".into()])
}
