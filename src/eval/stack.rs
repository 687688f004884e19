//! The two stacks of a run: the native stack, which must be large for deep recursion, and the value
//! stack, which grows in segments.

use std::cell::RefCell;
use std::ops::Range;

use self::platform::NativeStack;
use crate::runtime::value::Value;

const MEBIBYTE: usize = 1 << 20;
/// The multiplier for stack sizes. A debug build has far larger native frames, and must reach the
/// same recursion depths as a release build.
const SCALE: usize = if cfg!(debug_assertions) { 8 } else { 1 };
/// The size in bytes of the native stack that scripts run on. Except in WebAssembly, only the pages
/// that a script touches use memory.
const NATIVE_SIZE: usize = if cfg!(target_family = "wasm") { 96 } else { 256 } * MEBIBYTE * SCALE;
/// How many bytes of the native stack are kept free beyond the deepest script call, for Rust code
/// that recurses over deeply nested data or syntax.
const RESERVE: usize = 32 * MEBIBYTE * SCALE;

const FIRST_SEGMENT: usize = 256;
const LARGEST_SEGMENT: usize = 1 << 16;

thread_local! {
    /// This thread's unused native stacks, with their sizes. They are cached because mapping a
    /// stack takes far longer than running a small script.
    static SPARE: RefCell<Vec<(NativeStack, usize)>> = const { RefCell::new(Vec::new()) };
}

/// Runs `work` on a large native stack, passing it the range of addresses at which calls may start.
pub fn on_large_stack<T>(work: impl FnOnce(Range<usize>) -> T) -> T {
    let work_within = |size: usize| {
        let top = position(&mut 0u8);
        work(top.saturating_sub(size - RESERVE.min(size / 2))..top)
    };
    // Under `ulimit -v` there may be room only for a smaller stack, or for none.
    let mut sizes = (0..5).map(|attempt| NATIVE_SIZE >> (2 * attempt));
    let spare = SPARE.with_borrow_mut(Vec::pop);
    let Some((mut stack, size)) =
        spare.or_else(|| sizes.find_map(|size| Some((NativeStack::new(size).ok()?, size))))
    else {
        return work_within(MEBIBYTE);
    };
    let result = platform::on_stack(&mut stack, || work_within(size));
    SPARE.with_borrow_mut(|spare| spare.push((stack, size)));
    result
}

/// Frees this thread's cached native stacks, to give back the memory that a deep recursion touched.
pub fn release_spare_stacks() {
    SPARE.take();
}

/// Runs `work` with enough stack to compile any script, however deep the current stack is.
pub fn with_room_to_compile<T>(work: impl FnOnce() -> T) -> T {
    on_large_stack(|_| work())
}

#[cfg(any(target_arch = "x86_64", all(unix, target_arch = "aarch64")))]
mod platform {
    pub use corosensei::on_stack;
    pub use corosensei::stack::DefaultStack as NativeStack;
}

/// On platforms where a stack cannot be cached, each run creates its own.
#[cfg(not(any(target_arch = "x86_64", all(unix, target_arch = "aarch64"))))]
mod platform {
    pub struct NativeStack(usize);

    impl NativeStack {
        pub fn new(size: usize) -> std::io::Result<Self> {
            Ok(Self(size))
        }
    }

    pub fn on_stack<T>(stack: &mut NativeStack, work: impl FnOnce() -> T) -> T {
        stacker::grow(stack.0, work)
    }
}

/// WebAssembly has two stacks. The one in linear memory is the "native" stack of this file. The
/// call stack belongs to the browser, is small, and cannot be measured. The two grow roughly in
/// step, so the use of the first tells when to ask the host for a new call stack.
#[cfg(target_family = "wasm")]
pub mod wasm {
    use std::cell::Cell;

    use crate::runtime::host::Host;
    use crate::runtime::value::{Error, Fault, Result};

    /// How many bytes of the stack in linear memory a script may use before it switches to a new
    /// browser call stack.
    const BYTES_PER_CALL_STACK: usize = 128 << 10;

    thread_local! {
        /// The stack address below which a script call must switch to a new browser call stack.
        static THRESHOLD: Cell<usize> = const { Cell::new(usize::MAX) };
    }

    #[inline(always)]
    pub fn needs_new_stack(position: usize) -> bool {
        position < THRESHOLD.get()
    }

    #[cold]
    #[inline(never)]
    pub fn on_new_stack<T>(host: &dyn Host, mut work: impl FnMut() -> T) -> Result<T> {
        let mut result = None;
        let outer =
            THRESHOLD.replace(super::position(&mut 0u8).saturating_sub(BYTES_PER_CALL_STACK));
        let switched = host.on_new_stack(&mut || result = Some(work()));
        THRESHOLD.set(outer);
        result.ok_or_else(|| Error::of(Fault::Limit, switched.err().unwrap_or_default()))
    }
}

/// The address of a local variable, which approximates the stack pointer. The stack grows
/// downwards.
#[inline(always)]
pub fn position<T>(local: &mut T) -> usize {
    std::ptr::from_mut(local).addr()
}

/// The unused segments of the value stack. They are cached so that a loop of calls at a segment
/// boundary does not allocate one on every call.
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
