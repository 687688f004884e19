//! The built-in methods of the date and time types. They are thin wrappers around `java::time`.
//!
//! Most methods exist on several types, or in one version per unit or field. Macros generate the
//! table entries, so that each method is written once. Read [`notation`] first, and then any other
//! file. A method's doc comment is its description in the manual.

#[macro_use]
mod notation;

pub(super) mod amounts;
pub(super) mod arithmetic;
pub(super) mod comparison;
pub(super) mod fields;
pub(super) mod points;
pub(super) mod present;
pub(super) mod text;
pub(super) mod zones;

use jiff::civil::{Date, DateTime, Time};

use super::call::Call;
use crate::java::text::Str;
use crate::java::time::{Duration, Period, Temporal, Zone, Zoned};
use crate::runtime::value::{Number, Result, Value};

impl<'a> Call<'a> {
    /// The int or long argument at `index`, or zero if it is optional and was omitted.
    fn whole(self, index: usize) -> i64 {
        self.optional(index).map_or(0, Number::to_long)
    }

    fn wholes<const N: usize>(self) -> [i64; N] {
        std::array::from_fn(|index| self.whole(index))
    }

    fn text(self, index: usize) -> Result<&'a str> {
        self.arg(index).map(Str::as_str)
    }

    fn temporal(self, index: usize) -> Result<&'a Temporal> {
        self.arg(index)
    }

    fn zone(self, index: usize) -> Result<Zone> {
        Ok(self.temporal(index)?.zone()?.clone())
    }
}

/// Implements `From` for the payload of each [`Temporal`] variant, so that a method body can return
/// it directly.
macro_rules! into_value {
    ($($contents:ty => $variant:ident,)*) => {$(
        impl From<$contents> for Value {
            fn from(contents: $contents) -> Self {
                Temporal::$variant(contents).into()
            }
        }
    )*};
}

into_value! {
    Time => LocalTime,
    Date => LocalDate,
    DateTime => LocalDateTime,
    Zoned => ZonedDateTime,
    Period => Period,
    Duration => Duration,
    Zone => ZoneId,
}
