//! Dates, times and time zones that behave as those of `java.time` do, for the years -9999 to 9999.
//!
//! The calendar and the zone rules are jiff's. What is added here is where Java differs from it:
//! the text of each type, the pattern language, and the names that a zone may have.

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
