//! The two stacks of a run: the native one, which deep recursion needs much of, and the one of
//! values, which grows by segments.

use crate::runtime::value::Value;

const MEBIBYTE: usize = 1 << 20;
/// Unoptimised code has far larger frames, and must reach the same depths.
const SCALE: usize = if cfg!(debug_assertions) { 8 } else { 1 };
/// Only the pages that a script touches become memory.
const NATIVE_SIZE: usize = 256 * MEBIBYTE * SCALE;
/// Kept free below the deepest call, for walks of the deepest data and the tallest tree.
const RESERVE: usize = 32 * MEBIBYTE * SCALE;

const FIRST_SEGMENT: usize = 256;
const LARGEST_SEGMENT: usize = 1 << 16;

/// Runs `work` on a large native stack. It is told the lowest position that a call may be at.
pub fn on_large_stack<T>(work: impl FnOnce(usize) -> T) -> T {
    stacker::grow(NATIVE_SIZE, || work(position(&mut 0u8).saturating_sub(NATIVE_SIZE - RESERVE)))
}

/// Runs `work` with the room that compiling any script needs, wherever the stack is now.
pub fn with_room_to_compile<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(NATIVE_SIZE / 2, NATIVE_SIZE, work)
}

/// Where a local lies on the native stack, which grows downwards.
#[inline(always)]
pub fn position<T>(local: &mut T) -> usize {
    std::ptr::from_mut(local).addr()
}

/// The segments of the value stack that are not in use. They are kept, so that a loop of calls at
/// the end of one does not make the next anew each time.
#[derive(Default)]
pub struct Segments {
    spare: Vec<Vec<Value>>,
    last_size: usize,
}

impl Segments {
    pub fn take(&mut self, at_least: usize) -> Vec<Value> {
        let mut segment = self.spare.pop().unwrap_or_else(|| {
            self.last_size = (4 * self.last_size).clamp(FIRST_SEGMENT, LARGEST_SEGMENT);
            vec![Value::NULL; self.last_size]
        });
        segment.resize_with(segment.len().max(at_least), Value::default);
        segment
    }

    pub fn put_back(&mut self, segment: Vec<Value>) {
        self.spare.push(segment);
    }
}
