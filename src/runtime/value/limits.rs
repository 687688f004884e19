//! Limits on the size and depth of data, and the means by which a long operation is stopped.
//!
//! Comparing two lists or pushing onto one has no engine at hand, yet must obey its limits. So a
//! run leaves them with its thread, where [`check_size`] and [`count_work`] find them.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::{Error, Result};

/// The most bytes that one string, list, map or array may take, whatever the host allows.
pub const MAX_ALLOCATION: usize = i32::MAX as usize;

/// The deepest data that can be printed, compared, hashed or exchanged as JSON.
pub const MAX_NESTING: usize = 10_000;

/// How many items or bytes are handled before the supervisor is asked whether to go on.
const WORK_PER_REPORT: usize = 1 << 16;

/// Whoever decides whether the running script may go on.
pub trait Supervisor {
    /// Is told of this many items or bytes of work, and fails if the script must stop.
    fn review_work(&self, work: usize) -> Result<()>;
}

thread_local! {
    static LARGEST_ALLOCATION: Cell<usize> = const { Cell::new(MAX_ALLOCATION) };
    static WORK_LEFT: Cell<usize> = const { Cell::new(WORK_PER_REPORT) };
    static SUPERVISOR: RefCell<Option<Rc<dyn Supervisor>>> = const { RefCell::new(None) };
}

/// A run's limits are in force until this is dropped. It holds those from before, since a function
/// of the host may run a script on a second engine.
pub struct InForce(usize, Option<Rc<dyn Supervisor>>);

pub fn enforce(largest_allocation: usize, supervisor: Rc<dyn Supervisor>) -> InForce {
    WORK_LEFT.set(WORK_PER_REPORT);
    let largest = LARGEST_ALLOCATION.replace(largest_allocation.min(MAX_ALLOCATION));
    InForce(largest, SUPERVISOR.replace(Some(supervisor)))
}

impl Drop for InForce {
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

/// Checks that `count` items of type `T` fit in one value. It counts as one item of work, so a loop
/// that checks as it grows can be stopped.
#[inline]
pub fn check_size<T>(count: usize) -> Result<()> {
    check_bytes(count.saturating_mul(size_of::<T>()), LARGEST_ALLOCATION.get())?;
    count_work(1)
}

/// As [`check_size`], for a value that is about to be made in one go, such as `'x' * n`.
#[inline]
pub fn check_whole<T>(count: usize) -> Result<()> {
    check_bytes(count.saturating_mul(size_of::<T>()), LARGEST_ALLOCATION.get())?;
    count_work(count)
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

/// How far a walk over nested data has gone down.
#[derive(Clone, Copy, Default)]
pub struct Depth(usize);

impl Depth {
    #[inline]
    pub fn deeper(self) -> Result<Self> {
        self.into_items(1)
    }

    /// Goes down into a container, whose items count as work. Sixty turns of `a = [a, a]` make a
    /// list that is small, but would take years to walk.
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
