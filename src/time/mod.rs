//! Dates, times and time zones that behave as those of `java.time` do, for the years -9999 to 9999.
//!
//! The calendar and the zone rules are jiff's. What is added here is where Java differs from it:
//! the text of each type, the pattern language, and the names that a zone may have.

mod duration;
mod error;
mod field;
mod iso;
mod period;
mod scanner;
mod temporal;
mod zone;
mod zoned;

pub use duration::Duration;
pub use error::TimeError;
pub use field::Field;
pub use period::Period;
pub use temporal::{Temporal, TemporalKind};
pub use zone::Zone;
pub use zoned::Zoned;

type Result<T> = std::result::Result<T, TimeError>;
