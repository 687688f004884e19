//! Limits on the size and depth of data.

use super::{Error, Result};

/// The most bytes that one string, list, map or array may take.
pub const MAX_ALLOCATION: usize = i32::MAX as usize;

/// The deepest data that can be printed, compared, hashed or exchanged as JSON.
pub const MAX_NESTING: usize = 10_000;

/// Checks that `count` items of type `T` fit in one allocation.
#[inline]
pub fn check_size<T>(count: usize) -> Result<()> {
    check_bytes(count.saturating_mul(size_of::<T>()), MAX_ALLOCATION)
}

#[inline]
pub fn check_bytes(bytes: usize, limit: usize) -> Result<()> {
    if bytes <= limit { Ok(()) } else { Err(too_large(bytes, limit)) }
}

#[cold]
fn too_large(bytes: usize, limit: usize) -> Error {
    let mebibytes = |bytes: usize| bytes.div_ceil(1 << 20);
    Error::new(format!(
        "this value would take {} MiB, and the limit for one value is {} MiB",
        mebibytes(bytes),
        mebibytes(limit)
    ))
}

/// How far a walk over nested data has gone down.
#[derive(Clone, Copy, Default)]
pub struct Depth(usize);

impl Depth {
    #[inline]
    pub fn deeper(self) -> Result<Self> {
        if self.0 < MAX_NESTING { Ok(Self(self.0 + 1)) } else { Err(too_deep()) }
    }
}

#[cold]
fn too_deep() -> Error {
    Error::new(format!("this data contains itself, or is nested more than {MAX_NESTING} deep"))
}
