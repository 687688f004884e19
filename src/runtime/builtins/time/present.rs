//! The methods that read the current time or the local time zone, both of which come from the host.

use crate::java::time::{Temporal, Zone};
use crate::runtime::builtins::row::{Builtin, Need};
use crate::runtime::host::Host;

pub const ROWS: &[Builtin] = temporal_rows! {
    needs Need::Clock, from host;

    /// Returns the current date or time in the system's time zone.
    static now() -> Self = |kind, _| Temporal::at(host.now(), kind, local_zone(host))?;
    example ".now().className()" on
        LocalTime => "LocalTime",
        LocalDate => "LocalDate",
        LocalDateTime => "LocalDateTime",
        ZonedDateTime => "ZonedDateTime";

    /// Returns the current instant.
    static now() -> Self = |kind, _| Temporal::at(host.now(), kind, Zone::UTC)?;
    example ".now().isAfter(Instant.ofEpochSecond(0))" on Instant => "true";

    /// Returns the current time in a zone.
    static nowInZone(zoneId: ZoneId) -> Self =
        |kind, call| Temporal::at(host.now(), kind, call.zone(0)?)?;
    example ".nowInZone(ZoneId.of('Asia/Tokyo')).className()" on LocalTime => "LocalTime";

    /// Returns the current date or date and time in a zone.
    static nowInZone(zone: ZoneId) -> Self =
        |kind, call| Temporal::at(host.now(), kind, call.zone(0)?)?;
    example ".nowInZone(ZoneId.of('Asia/Tokyo')).className()" on
        LocalDate => "LocalDate",
        LocalDateTime => "LocalDateTime";

    /// Returns the current date and time in a zone.
    static nowInZone(arg1: ZoneId) -> Self =
        |kind, call| Temporal::at(host.now(), kind, call.zone(0)?)?;
    example ".nowInZone(ZoneId.of('Asia/Tokyo')).getZone()" on ZonedDateTime => "Asia/Tokyo";

    /// Returns the system's time zone, which the `TZ` environment variable overrides.
    static systemDefault() -> Self = |_, _| local_zone(host);
    example ".systemDefault() == ZonedDateTime.now().getZone()" on ZoneId => "true";
};

fn local_zone(host: &dyn Host) -> Zone {
    Zone::of(&host.time_zone()).unwrap_or(Zone::UTC)
}
