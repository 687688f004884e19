//! The units of time used in date arithmetic and truncation.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Unit {
    Nanos,
    Micros,
    Millis,
    Seconds,
    Minutes,
    Hours,
    Days,
    Weeks,
    Months,
    Years,
}

impl Unit {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Nanos => "nanoseconds",
            Self::Micros => "microseconds",
            Self::Millis => "milliseconds",
            Self::Seconds => "seconds",
            Self::Minutes => "minutes",
            Self::Hours => "hours",
            Self::Days => "days",
            Self::Weeks => "weeks",
            Self::Months => "months",
            Self::Years => "years",
        }
    }

    /// The unit's length in nanoseconds, taking a day as 24 hours. Returns `None` for months and
    /// years, whose lengths vary.
    pub(super) fn nanos(self) -> Option<i64> {
        const SECOND: i64 = 1_000_000_000;
        match self {
            Self::Nanos => Some(1),
            Self::Micros => Some(1000),
            Self::Millis => Some(1_000_000),
            Self::Seconds => Some(SECOND),
            Self::Minutes => Some(60 * SECOND),
            Self::Hours => Some(3600 * SECOND),
            Self::Days => Some(86_400 * SECOND),
            Self::Weeks => Some(7 * 86_400 * SECOND),
            Self::Months | Self::Years => None,
        }
    }
}
