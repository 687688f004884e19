//! The methods of `ZoneId`, and those that change the zone of a `ZonedDateTime`.

use crate::java::time::{Overlap, Temporal, Zone};
use crate::runtime::builtins::row::Builtin;
use crate::runtime::value::{List, Value};

pub const ROWS: &[Builtin] = temporal_rows! {
    /// Returns the time zone with a region id or an offset, or null if it is unknown.
    static of(zone: String) -> Self = |_, call| Zone::of(call.text(0)?).ok();
    example ".of('+0530')" on ZoneId => "+05:30";

    /// Returns whether `zone` is a region id, such as `Europe/Rome`; an offset is not.
    static isValid(zone: String) -> Boolean = |_, call| Zone::region(call.text(0)?).is_some();
    example ".isValid('Europe/Rome')" on ZoneId => "true";

    /// Returns the ids of all the regions, in a list that cannot be changed.
    static getAvailableZoneIds() -> List = |_, _| {
        List::read_only(Zone::region_ids().into_iter().map(Value::from).collect())
    };
    example ".getAvailableZoneIds().filter{ it =~ /^Arctic/ }" on
        ZoneId => "['Arctic/Longyearbyen']";

    /// Returns the id, as a string.
    fn getId() -> String = |this, _| this.zone()?.id();
    example ".getId()" on ZoneId => "UTC+01:00";

    /// Returns the zone's fixed offset if it has one, and otherwise the zone itself.
    fn normalized() -> Self = |this, _| this.zone()?.normalized();
    example ".normalized()" on ZoneId => "+01:00";

    /// Returns the time zone.
    fn getZone() -> ZoneId = |this, _| this.zone()?.clone();
    example ".getZone()" on ZonedDateTime => "Europe/Rome";

    /// Converts to another time zone, keeping the same instant.
    fn withZoneSameInstant(zoneId: ZoneId) -> Self = |this, call| this.seen_in(call.zone(0)?)?;
    example ".withZoneSameInstant(ZoneId.of('Asia/Tokyo'))" on
        ZonedDateTime => "2024-03-15T22:30:45+09:00[Asia/Tokyo]";

    /// Returns the same date and clock time in another zone.
    fn withZoneSameLocal(zoneId: ZoneId) -> Self = |this, call| {
        this.zoned()?.with_zone_same_local(call.zone(0)?)?
    };
    example ".withZoneSameLocal(ZoneId.of('Asia/Tokyo'))" on
        ZonedDateTime => "2024-03-15T14:30:45+09:00[Asia/Tokyo]";

    /// Replaces the zone with the offset that it has at this time.
    fn withFixedOffsetZone() -> Self = |this, _| this.zoned()?.with_fixed_offset();
    example ".withFixedOffsetZone()" on ZonedDateTime => "2024-03-15T14:30:45+01:00";

    /// Returns the first occurrence of a time that is repeated when daylight saving ends.
    fn withEarlierOffsetAtOverlap() -> Self = |this, _| {
        this.zoned()?.with_overlap(Overlap::Earlier)?
    };
    example ".withDayOfYear(301).withHour(2).withEarlierOffsetAtOverlap()" on
        ZonedDateTime => "2024-10-27T02:30:45+02:00[Europe/Rome]";

    /// Returns the second occurrence of a time that is repeated when daylight saving ends.
    fn withLaterOffsetAtOverlap() -> Self = |this, _| this.zoned()?.with_overlap(Overlap::Later)?;
    example ".withDayOfYear(301).withHour(2).withLaterOffsetAtOverlap()" on
        ZonedDateTime => "2024-10-27T02:30:45+01:00[Europe/Rome]";
};
