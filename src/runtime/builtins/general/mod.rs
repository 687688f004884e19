//! The global functions, and the methods that belong to no one kind of value.

pub(super) mod assertion;
pub(super) mod data;
pub(super) mod global;
pub(super) mod object;
pub(super) mod record_loop;
pub(super) mod show;
pub(super) mod world;
