//! Deep recursion, on a chain of the browser's small call stacks.
//!
//! A function exported through `WebAssembly.promising` runs at once on a new call stack. To move a
//! call there, [`on_new_stack`] stores it as a closure and has the worker call [`resume`] that way.
//! The closure cannot be handed to JavaScript instead, because JavaScript always runs on the
//! worker's original stack.

use std::cell::Cell;

use scoped_tls_hkt::scoped_thread_local;
use wasm_bindgen::prelude::wasm_bindgen;

/// Each new stack also takes a little of the worker's original stack. Stopping before that overflows
/// gives an error with a place in the script.
const MAX_STACKS: u32 = 400;

const TOO_DEEP: &str = "calls nest more deeply than this browser's stack allows, though the \
    `jactl` executable allows a depth of 200000";

scoped_thread_local!(static mut WORK: for<'a> &'a mut (dyn FnMut() + 'a));

thread_local! {
    static STACKS_IN_USE: Cell<u32> = const { Cell::new(0) };
}

#[wasm_bindgen(js_namespace = jactlHost)]
extern "C" {
    #[wasm_bindgen(js_name = resumeOnNewStack)]
    fn resume_on_new_stack();
    /// A crash on a new stack only rejects a promise later, so the worker must be told of success.
    #[wasm_bindgen(js_name = markReturned)]
    fn mark_returned();
}

pub fn on_new_stack(work: &mut dyn FnMut()) -> Result<(), String> {
    let in_use = STACKS_IN_USE.get();
    if in_use == MAX_STACKS {
        return Err(TOO_DEEP.into());
    }
    STACKS_IN_USE.set(in_use + 1);
    WORK.set(work, resume_on_new_stack);
    STACKS_IN_USE.set(in_use);
    Ok(())
}

/// Runs the closure that [`on_new_stack`] stored.
#[wasm_bindgen]
pub fn resume() {
    WORK.with(|work| work());
    mark_returned();
}
