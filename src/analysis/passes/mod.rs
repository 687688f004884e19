//! Passes that change a resolved program before it is lowered, so that it runs with less work.
//!
//! Each is a fast path, which can be turned off. `eval/fast/registry.rs` runs them.

pub mod functions;
pub mod globals;
pub mod regexes;
