//! Stopping a script: at a limit on its time, steps or depth, or when another thread asks.
//!
//! Every call and every turn of a loop is a step, and a step only counts a number down. When that
//! runs out, the run is reviewed: the clock is read, and any request to stop is seen. A long
//! operation, such as a sort, brings about the same review by counting its work.

use std::cell::{Cell, OnceCell, RefCell};
use std::io;
use std::rc::Rc;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicU32};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use crate::java::text::Str;
use crate::runtime::host::{Host, Sandbox};
use crate::runtime::output::{Output, output_error};
use crate::runtime::value::limits::{self, InForce, MAX_ALLOCATION, Supervisor};
use crate::runtime::value::{Error, Fault, Result};

const STEPS_PER_REVIEW: u32 = 256;
/// How many items or bytes of a long operation count as one step.
const WORK_PER_STEP: usize = 1024;
/// Appended files are flushed only before this much work in one piece, since flushing a thousand
/// files is slow. Shorter work ends soon enough for the script to stop by itself.
const LONG_WORK: usize = 1 << 17;
/// How soon a sleeping script notices that it must stop.
const SLEEP_SLICE: Duration = Duration::from_millis(10);
/// A run that uses more of the native stack than this has gone deep.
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
    /// How long it may take. There is no limit by default.
    pub time: Option<Duration>,
    /// How many calls and turns of loops it may make. A long operation, such as a sort, takes a
    /// step for about every thousand items. There is no limit by default.
    pub steps: Option<u64>,
    /// How deep its calls may nest: by default 200,000.
    pub depth: u32,
    /// How many bytes one string, list, map or array may take, and the host's copy of its result
    /// or of a global: at most, and by default, 2 GiB.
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
    /// The steps until the next review. Another thread brings the review forward by setting it to
    /// zero. A step under way may overwrite that, but then steps are quick and it soon runs out.
    countdown: AtomicU32,
    is_requested: AtomicBool,
    reason: Mutex<String>,
    has_more_to_say: AtomicBool,
}

impl Interrupt {
    pub fn request(&self, reason: &str) {
        reason.clone_into(&mut self.reason.lock().unwrap_or_else(PoisonError::into_inner));
        self.is_requested.store(true, SeqCst);
        self.bring_review_forward();
    }

    /// Makes the very next step a review.
    fn bring_review_forward(&self) {
        self.countdown.store(0, SeqCst);
    }

    /// Withdraws any request, and gives its reason.
    pub fn take_request(&self) -> Option<String> {
        let was_requested = self.is_requested.load(SeqCst) && self.is_requested.swap(false, SeqCst);
        was_requested.then(|| self.reason.lock().unwrap_or_else(PoisonError::into_inner).clone())
    }

    /// Whether to end the process now would lose something: output that is not yet flushed, or an
    /// error that is on its way out.
    pub fn has_more_to_say(&self) -> bool {
        self.has_more_to_say.load(Relaxed)
    }
}

/// An engine's limits, and the host and output that a run spends them on.
pub struct Budget {
    pub limits: Limits,
    pub interrupt: Arc<Interrupt>,
    pub host: Rc<dyn Host>,
    pub output: Rc<RefCell<Output>>,
    run: Option<(Rc<Run>, InForce)>,
    /// The lowest position on the native stack at which a call may start.
    stack_floor: usize,
    /// The position below which a call needs a closer look: the floor, once the run has gone deep.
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
            verdict: OnceCell::new(),
        });
        // The first step is a review, for a request that came before the run began still stands.
        self.interrupt.countdown.store(0, Relaxed);
        // A run that panicked left its limits in force.
        self.run = None;
        self.run = Some((Rc::clone(&run), limits::enforce(self.limits.allocation, run)));
    }

    /// Ends a run, and passes on the last of its output. A run that was stopped has failed, even if
    /// it got to its end.
    pub fn finish(&mut self) -> Result<()> {
        let finished = self.output.borrow_mut().finish().map_err(output_error);
        let flushed = self.flush();
        let verdict = self.run.take().map_or(Ok(()), |(run, _)| run.repeat_verdict());
        verdict.and(finished).and(flushed)
    }

    pub fn went_deep(&self) -> bool {
        self.stack_mark == self.stack_floor
    }

    #[inline(always)]
    pub fn step(&mut self) -> Result<()> {
        let countdown = &self.interrupt.countdown;
        let Some(left) = countdown.load(Relaxed).checked_sub(1) else { return self.review_step() };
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

    /// Pays for this step, and in advance for those until the next review.
    #[cold]
    fn review_step(&self) -> Result<()> {
        let Some((run, _)) = &self.run else { return Ok(()) };
        let advance = run.steps_left.get().saturating_sub(1).min(STEPS_PER_REVIEW.into());
        self.interrupt.countdown.store(advance as u32, Relaxed);
        run.review(1 + advance)
    }

    #[inline]
    pub fn print(&self, text: &Str, ends_line: bool) -> Result<()> {
        // A pattern that was stopped midway gives "no match", and nothing must be printed of that.
        limits::count_work(1)?;
        self.interrupt.has_more_to_say.store(true, Relaxed);
        self.output.borrow_mut().print(text, ends_line).map_err(output_error)
    }

    pub fn flush(&self) -> Result<()> {
        self.run.as_ref().map_or(Ok(()), |(run, _)| run.flush())
    }

    /// Prepares to wait, as for input, during which the script cannot be stopped.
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

/// One run of a script. Long operations reach it through their thread, and steps through the budget.
struct Run {
    limits: Limits,
    interrupt: Arc<Interrupt>,
    host: Rc<dyn Host>,
    output: Rc<RefCell<Output>>,
    deadline: Option<Duration>,
    steps_left: Cell<u64>,
    /// Why the run must stop. It is kept, so that a script cannot go on if the error gets lost.
    verdict: OnceCell<(Fault, String)>,
}

impl Run {
    fn review(&self, steps: u64) -> Result<()> {
        if self.verdict.get().is_none()
            && let Err(error) = self.spend(steps)
        {
            self.verdict.get_or_init(|| (error.fault(), error.into_diagnostic().message));
            // Freeing the script's data may take a while, and its reader should not have to wait.
            // If this fails, the reason for stopping is still the better news.
            let _ = self.flush();
        }
        self.repeat_verdict()
    }

    fn repeat_verdict(&self) -> Result<()> {
        let Some((fault, reason)) = self.verdict.get() else { return Ok(()) };
        self.interrupt.has_more_to_say.store(true, Relaxed);
        self.interrupt.bring_review_forward();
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
        // The output is in use if it is the output's own writer that counts work.
        let Ok(mut output) = self.output.try_borrow_mut() else { return Ok(()) };
        output.flush().map_err(output_error)?;
        self.interrupt.has_more_to_say.store(self.verdict.get().is_some(), Relaxed);
        Ok(())
    }
}

impl Supervisor for Run {
    /// Some work cannot be stopped once it has begun, so what has been printed goes out first.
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
