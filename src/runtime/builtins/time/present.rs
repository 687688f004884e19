//! The present moment and the local time zone, which only the host knows.

use crate::java::time::{Temporal, Zone};
use crate::runtime::builtins::row::{Builtin, Need};
use crate::runtime::host::Host;

pub const ROWS: &[Builtin] = temporal_rows! {
    needs Need::Clock, from host;

    /// Gives the present moment, as this machine's time zone has it.
    static now() -> Self = |kind, _| Temporal::at(host.now(), kind, local_zone(host))?;
    example ".now().className()" on
        LocalTime => "LocalTime",
        LocalDate => "LocalDate",
        LocalDateTime => "LocalDateTime",
        ZonedDateTime => "ZonedDateTime";

    /// Gives the present moment.
    static now() -> Self = |kind, _| Temporal::at(host.now(), kind, Zone::UTC)?;
    example ".now().isAfter(Instant.ofEpochSecond(0))" on Instant => "true";

    /// Gives the present time in a zone.
    static nowInZone(zoneId: ZoneId) -> Self =
        |kind, call| Temporal::at(host.now(), kind, call.zone(0)?)?;
    example ".nowInZone(ZoneId.of('Asia/Tokyo')).className()" on LocalTime => "LocalTime";

    /// Gives the present moment, as a zone has it.
    static nowInZone(zone: ZoneId) -> Self =
        |kind, call| Temporal::at(host.now(), kind, call.zone(0)?)?;
    example ".nowInZone(ZoneId.of('Asia/Tokyo')).className()" on
        LocalDate => "LocalDate",
        LocalDateTime => "LocalDateTime";

    /// Gives the present moment in a zone.
    static nowInZone(arg1: ZoneId) -> Self =
        |kind, call| Temporal::at(host.now(), kind, call.zone(0)?)?;
    example ".nowInZone(ZoneId.of('Asia/Tokyo')).getZone()" on ZonedDateTime => "Asia/Tokyo";

    /// Gives this machine's zone, which the `TZ` environment variable overrides.
    static systemDefault() -> Self = |_, _| local_zone(host);
    example ".systemDefault() == ZonedDateTime.now().getZone()" on ZoneId => "true";
};

fn local_zone(host: &dyn Host) -> Zone {
    Zone::of(&host.time_zone()).unwrap_or(Zone::UTC)
}
