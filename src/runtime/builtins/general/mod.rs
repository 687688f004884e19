//! The global functions, and the methods that are not specific to strings, numbers or collections.
//!
//! `global.rs` has the functions that Jactl on the JVM also has, and `world.rs` has those that go
//! through the `Host`. The analysis generates calls to the rows of `assertion.rs`, `show.rs` and
//! `record_loop.rs`.

pub(super) mod assertion;
pub(super) mod data;
pub(super) mod global;
pub(super) mod object;
pub(super) mod record_loop;
pub(super) mod show;
pub(super) mod world;
