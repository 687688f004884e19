//! Limits on the size and depth of data, and the counter that lets a long operation be interrupted.
//!
//! Code that compares two lists or pushes onto one has no reference to the engine, yet must obey
//! its limits. So a run stores them in thread-locals, where [`check_size`] and [`count_work`] read
//! them.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::{Error, Result};

/// The most bytes that one string, list, map or array may take, whatever the host allows.
pub const MAX_ALLOCATION: usize = i32::MAX as usize;

/// The deepest data that can be printed, compared, hashed or exchanged as JSON.
pub const MAX_NESTING: usize = 10_000;

/// Up to this size, a text's buffer grows in the usual way, by doubling.
const LARGEST_DOUBLED_TEXT: usize = 128 << 20;

/// How many items or bytes are handled before the supervisor is asked whether to go on.
const WORK_PER_REPORT: usize = 1 << 16;

/// Decides whether the running script may continue. The engine's budget implements it.
pub trait Supervisor {
    /// Called after `work` more items or bytes have been processed. Fails if the script must stop.
    fn review_work(&self, work: usize) -> Result<()>;
}

thread_local! {
    static LARGEST_ALLOCATION: Cell<usize> = const { Cell::new(MAX_ALLOCATION) };
    static WORK_LEFT: Cell<usize> = const { Cell::new(WORK_PER_REPORT) };
    static BYTES_ALLOCATED: Cell<u64> = const { Cell::new(0) };
    static SUPERVISOR: RefCell<Option<Rc<dyn Supervisor>>> = const { RefCell::new(None) };
}

/// A guard that keeps a run's limits in force. When dropped, it restores the previous limits, since
/// a host function may run a script on a second engine.
pub struct LimitsGuard(usize, Option<Rc<dyn Supervisor>>);

pub fn enforce(largest_allocation: usize, supervisor: Rc<dyn Supervisor>) -> LimitsGuard {
    WORK_LEFT.set(WORK_PER_REPORT);
    let largest = LARGEST_ALLOCATION.replace(largest_allocation.min(MAX_ALLOCATION));
    LimitsGuard(largest, SUPERVISOR.replace(Some(supervisor)))
}

impl Drop for LimitsGuard {
    fn drop(&mut self) {
        LARGEST_ALLOCATION.set(self.0);
        SUPERVISOR.set(self.1.take());
    }
}

/// Counts items or bytes that are about to be handled, and fails if the script must stop. Once it
/// has failed, it fails for the rest of the run.
#[inline]
pub fn count_work(work: usize) -> Result<()> {
    let Some(left) = WORK_LEFT.get().checked_sub(work) else { return report_work(work) };
    WORK_LEFT.set(left);
    Ok(())
}

#[cold]
fn report_work(latest: usize) -> Result<()> {
    let work = latest.saturating_add(WORK_PER_REPORT - WORK_LEFT.replace(0));
    SUPERVISOR.with_borrow(Option::clone).map_or(Ok(()), |it| it.review_work(work))?;
    WORK_LEFT.set(WORK_PER_REPORT);
    Ok(())
}

/// Checks that a value which is growing by one item can hold `count` items of type `T`. It also
/// counts one unit of work, so a loop that checks as it grows can be stopped.
#[inline]
pub fn check_size<T>(count: usize) -> Result<()> {
    check_bytes(count.saturating_mul(size_of::<T>()), LARGEST_ALLOCATION.get())?;
    count_allocation(size_of::<T>());
    count_work(1)
}

/// Checks that a value of `count` items of type `T` can be made in one go, as `'x' * n` is.
#[inline]
pub fn check_whole<T>(count: usize) -> Result<()> {
    check_growth::<T>(0, count)
}

/// Checks that a value of `count` items of type `T` can take `added` more in one go.
#[inline]
pub fn check_growth<T>(count: usize, added: usize) -> Result<()> {
    let bytes = count.saturating_add(added).saturating_mul(size_of::<T>());
    check_bytes(bytes, LARGEST_ALLOCATION.get())?;
    count_allocation(added * size_of::<T>());
    count_work(added)
}

/// Must be called before `extra` bytes are appended to a text whose final size is not known.
#[inline]
pub fn reserve_text(text: &mut String, extra: usize) -> Result<()> {
    let size = text.len().saturating_add(extra);
    check_bytes(size, LARGEST_ALLOCATION.get())?;
    count_allocation(extra);
    count_work(1)?;
    if size > LARGEST_DOUBLED_TEXT { reserve_up_to_limit(text, extra) } else { Ok(()) }
}

/// Doubling a vast buffer could ask for twice the limit, and hold the old copy too. So this reserves
/// the whole limit once, which takes only address space until it is written.
#[cold]
fn reserve_up_to_limit(text: &mut String, extra: usize) -> Result<()> {
    /// Room for the brackets and digits that are appended between two checks.
    const SLACK: usize = 1 << 20;
    let room = LARGEST_ALLOCATION.get().saturating_add(SLACK) - text.len();
    (text.try_reserve_exact(room).or_else(|_| text.try_reserve(extra + SLACK))).map_err(|_| {
        Error::new(format!("there is not enough memory for a text of {} MiB", text.len() >> 20))
    })
}

#[inline(always)]
fn count_allocation(bytes: usize) {
    BYTES_ALLOCATED.set(BYTES_ALLOCATED.get().wrapping_add(bytes as u64));
}

/// An estimate of the bytes that values have taken on this thread so far, whether freed or not.
pub(super) fn bytes_allocated() -> u64 {
    BYTES_ALLOCATED.get()
}

#[inline]
pub fn check_bytes(bytes: usize, limit: usize) -> Result<()> {
    if bytes <= limit { Ok(()) } else { Err(too_large(bytes, limit)) }
}

pub fn largest_allocation() -> usize {
    LARGEST_ALLOCATION.get()
}

#[cold]
fn too_large(bytes: usize, limit: usize) -> Error {
    let (unit, name) = if limit < 1 << 20 { (1, "bytes") } else { (1 << 20, "MiB") };
    Error::new(format!(
        "this value would take {} {name}, and the limit for one value is {} {name}",
        bytes.div_ceil(unit),
        limit / unit + usize::from(limit == MAX_ALLOCATION),
    ))
}

/// The nesting depth of a recursive traversal of data, which is limited to `MAX_NESTING`.
#[derive(Clone, Copy, Default)]
pub struct Depth(usize);

impl Depth {
    #[inline]
    pub fn deeper(self) -> Result<Self> {
        self.into_items(1)
    }

    /// Descends into a container of `count` items, which are counted as work. That matters because
    /// sixty rounds of `a = [a, a]` make a list that is small in memory but would take years to
    /// traverse.
    #[inline]
    pub fn into_items(self, count: usize) -> Result<Self> {
        count_work(count)?;
        if self.0 < MAX_NESTING { Ok(Self(self.0 + 1)) } else { Err(too_deep()) }
    }
}

#[cold]
fn too_deep() -> Error {
    Error::new(format!("this data contains itself, or is nested more than {MAX_NESTING} deep"))
}
