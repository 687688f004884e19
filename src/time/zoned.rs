//! A date and time in a time zone.

use std::cmp::Ordering;

use jiff::civil::{self, DateTime};
use jiff::tz::Offset;
use jiff::{SignedDuration, Timestamp};

use super::{Result, TemporalKind, TimeError, Zone};

pub const EPOCH: DateTime = civil::datetime(1970, 1, 1, 0, 0, 0, 0);

/// Unlike jiff's own type, this knows the id of its zone and reaches the last day of 9999.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Zoned {
    pub(super) local: DateTime,
    pub(super) offset: Offset,
    pub(super) zone: Zone,
}

impl Zoned {
    /// What the clocks of `zone` show at a time counted from the epoch.
    pub(super) fn at(since_epoch: SignedDuration, zone: Zone) -> Result<Zoned> {
        let reachable =
            since_epoch.clamp(Timestamp::MIN.as_duration(), Timestamp::MAX.as_duration());
        let offset = zone.rules.to_offset(Timestamp::UNIX_EPOCH + reachable);
        let local =
            EPOCH.checked_add(since_epoch.saturating_add(offset.duration_since(Offset::UTC)));
        let local = local.map_err(|_| TimeError::Overflow(TemporalKind::ZonedDateTime))?;
        Ok(Zoned { local, offset, zone })
    }

    pub(super) fn since_epoch(&self) -> SignedDuration {
        since_epoch(self.local, self.offset)
    }

    /// By instant; ties go by local time and then by zone, so that only equal values compare equal.
    pub(super) fn compare(&self, other: &Zoned) -> Ordering {
        let key = (self.since_epoch(), self.local, self.zone.id());
        key.cmp(&(other.since_epoch(), other.local, other.zone.id()))
    }
}

/// The time from the epoch until clocks at `offset` show `local`.
pub fn since_epoch(local: DateTime, offset: Offset) -> SignedDuration {
    local.duration_since(EPOCH) - offset.duration_since(Offset::UTC)
}
