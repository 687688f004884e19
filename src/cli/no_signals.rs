//! Stands in for `signals` on systems other than Unix, where Ctrl-C ends the process at once.

use crate::Canceller;

pub fn catch(_: Canceller, _includes_ctrl_c: bool) {}

pub fn defer() {}

pub fn is_caught() -> bool {
    false
}

pub fn end_if_caught() {}

pub fn with_terminal_saved<T>(edit: impl FnOnce() -> T) -> T {
    edit()
}
