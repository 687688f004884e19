//! `ZonedDateTime`, including the handling of local times that a daylight-saving change skips (a
//! gap) or repeats (an overlap).

use std::cmp::Ordering;

use jiff::civil::{self, Date, DateTime};
use jiff::tz::{AmbiguousOffset, Offset};
use jiff::{SignedDuration, Timestamp};

use super::{Result, TemporalKind, TimeError, Zone};

pub const EPOCH: DateTime = civil::datetime(1970, 1, 1, 0, 0, 0, 0);

/// A date and time in a time zone. It replaces `jiff::Zoned`, which does not keep Java's zone id
/// and cannot represent the last day of the year 9999.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Zoned {
    pub(super) local: DateTime,
    pub(super) offset: Offset,
    pub(super) zone: Zone,
}

/// How to resolve a local time that occurs twice because the clocks go back.
#[derive(Clone, Copy)]
pub enum Overlap {
    Earlier,
    Later,
    /// Use this offset if it is one of the two, and otherwise the earlier time.
    Keep(Offset),
}

impl Zoned {
    /// Resolves a local date and time in `zone`. A time in a daylight-saving gap is moved forward
    /// by the length of the gap, and `overlap` decides a time that occurs twice.
    pub fn of(local: DateTime, zone: Zone, overlap: Overlap) -> Result<Zoned> {
        let offset = match zone.rules.to_ambiguous_timestamp(local).offset() {
            AmbiguousOffset::Unambiguous { offset } => offset,
            AmbiguousOffset::Gap { before, .. } => {
                return Zoned::at(since_epoch(local, before), zone);
            }
            AmbiguousOffset::Fold { before, after } => match overlap {
                Overlap::Later => after,
                Overlap::Keep(offset) if offset == after => after,
                Overlap::Earlier | Overlap::Keep(_) => before,
            },
        };
        Ok(Zoned { local, offset, zone })
    }

    /// The date and time in `zone` at the instant `since_epoch` after the Unix epoch.
    pub(super) fn at(since_epoch: SignedDuration, zone: Zone) -> Result<Zoned> {
        let offset = zone.rules.to_offset(nearest_timestamp(since_epoch));
        let local = EPOCH
            .checked_add(since_epoch.saturating_add(offset.duration_since(Offset::UTC)))
            .map_err(|_| TimeError::Overflow(TemporalKind::ZonedDateTime))?;
        Ok(Zoned { local, offset, zone })
    }

    /// The first instant of `date` in `zone`: midnight, or the end of the gap if a daylight-saving
    /// change skips midnight.
    pub fn start_of_day(date: Date, zone: Zone) -> Result<Zoned> {
        let midnight = DateTime::from(date);
        if let AmbiguousOffset::Gap { after, .. } =
            zone.rules.to_ambiguous_timestamp(midnight).offset()
            && let before_gap = nearest_timestamp(since_epoch(midnight, after))
            && let Some(change) = zone.rules.following(before_gap).next()
        {
            return Zoned::at(change.timestamp().as_duration(), zone.clone());
        }
        Zoned::of(midnight, zone, Overlap::Earlier)
    }

    pub fn zone(&self) -> &Zone {
        &self.zone
    }

    pub fn with_overlap(&self, overlap: Overlap) -> Result<Zoned> {
        Zoned::of(self.local, self.zone.clone(), overlap)
    }

    pub fn with_zone_same_local(&self, zone: Zone) -> Result<Zoned> {
        Zoned::of(self.local, zone, Overlap::Keep(self.offset))
    }

    pub fn with_fixed_offset(&self) -> Zoned {
        Zoned { zone: Zone::fixed(self.offset), ..*self }
    }

    pub(super) fn with_local(&self, local: DateTime) -> Result<Zoned> {
        Zoned::of(local, self.zone.clone(), Overlap::Keep(self.offset))
    }

    pub(super) fn since_epoch(&self) -> SignedDuration {
        since_epoch(self.local, self.offset)
    }

    /// Orders by instant, then local time, then zone id, so that the order is consistent with `==`.
    pub(super) fn compare(&self, other: &Zoned) -> Ordering {
        let key = (self.since_epoch(), self.local, self.zone.id());
        key.cmp(&(other.since_epoch(), other.local, other.zone.id()))
    }
}

/// Converts a local time at `offset` to the time since the Unix epoch.
pub fn since_epoch(local: DateTime, offset: Offset) -> SignedDuration {
    local.duration_since(EPOCH) - offset.duration_since(Offset::UTC)
}

/// Converts to a jiff `Timestamp`, clamping to its range, which is about a day shorter than ours at
/// each end. That is safe for looking up zone rules, which do not change on those days.
pub fn nearest_timestamp(since_epoch: SignedDuration) -> Timestamp {
    let limit = if since_epoch.is_negative() { Timestamp::MIN } else { Timestamp::MAX };
    Timestamp::from_duration(since_epoch).unwrap_or(limit)
}
