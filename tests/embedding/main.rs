//! The public API, used as a host would use it.

mod common;
mod conversions;
mod errors;
mod host;
mod host_functions;
mod isolation;
mod limits;
mod running;
