//! The methods of the date and time types.
//!
//! Most of them belong to several types, or come in one version for each unit or field. Each is
//! written once, in the notation of [`notation`], which makes a row for every type that has it.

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
    /// An int or a long. Those that are optional all default to zero.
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

/// Lets a body give the contents of a [`Temporal`] as its result.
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
