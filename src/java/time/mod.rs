//! Dates, times and time zones compatible with `java.time`, for the years -9999 to 9999.
//!
//! The `jiff` crate provides the calendar and the zone rules. This module adds what is specific to
//! Java: its types, their text formats, the `DateTimeFormatter` pattern language and its zone ids.
//!
//! Start with `temporal.rs`, where one enum, [`Temporal`], covers all eight types. Its methods are
//! in `convert.rs` (accessors), `arithmetic.rs`, `iso.rs` (the standard text) and `pattern/`
//! (custom formats). The other files each define one supporting type.

mod arithmetic;
mod convert;
mod duration;
mod error;
mod field;
mod iso;
mod offset;
mod pattern;
mod period;
mod scanner;
mod temporal;
mod unit;
mod zone;
mod zoned;

pub use arithmetic::Direction;
pub use duration::Duration;
pub use error::TimeError;
pub use field::{Field, date_of, time_of};
pub use period::Period;
pub use temporal::{Temporal, TemporalFamily, TemporalKind};
pub use unit::Unit;
pub use zone::Zone;
pub use zoned::{Overlap, Zoned};

type Result<T> = std::result::Result<T, TimeError>;

#[cfg(test)]
mod tests;
