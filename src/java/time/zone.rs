//! Time zones: regions of the IANA database, fixed offsets from UTC, and POSIX `TZ` rules.

use std::hash::{Hash, Hasher};

use compact_str::{CompactString, format_compact};
use jiff::Timestamp;
use jiff::tz::{self, Offset, TimeZone};

use super::offset::{self, OffsetStyle};
use super::{Result, TimeError};

/// The prefixes that an offset may have in a zone id, as in `GMT+2`. Each is also a valid id alone.
pub const PREFIXES: [&str; 3] = ["UTC", "GMT", "UT"];

/// The id of a system zone that has rules but no name, as when `/etc/localtime` is a copied file.
const UNNAMED_SYSTEM_ZONE: &str = "localtime";

/// Names in the IANA database that Java does not accept as region ids.
const NOT_REGIONS: [&str; 7] = ["EST", "HST", "MST", "ROC", "GMT+0", "GMT-0", "Factory"];

/// A time zone, like Java's `ZoneId`. Equality and hashing use only the id, so `UTC` and `Z` are
/// different zones with the same rules.
#[derive(Clone, Debug)]
pub struct Zone {
    id: CompactString,
    pub(super) rules: TimeZone,
}

impl Zone {
    pub const UTC: Zone = Zone { id: CompactString::const_new("Z"), rules: TimeZone::UTC };

    /// Looks up a zone by its id, such as `Europe/Rome`, `Z`, `+10:00` or `GMT-3`. A POSIX rule
    /// is accepted too, so that the id of [`Zone::system`] can always be looked up.
    pub fn of(id: &str) -> Result<Zone> {
        let zone = match id {
            "Z" => Some(Zone::UTC),
            UNNAMED_SYSTEM_ZONE => Some(Zone::system()),
            _ => Zone::of_offset(id),
        };
        let zone = zone.or_else(|| Zone::region(id)).or_else(|| Zone::posix_rule(id));
        zone.ok_or_else(|| TimeError::UnknownZone(id.into()))
    }

    /// Parses a POSIX rule with daylight saving dates, such as `CET-1CEST,M3.5.0,M10.5.0/3`. Rules
    /// without the dates are refused, or a mistyped id such as `EST+1` would be valid.
    fn posix_rule(rule: &str) -> Option<Zone> {
        let rules = rule.contains(',').then(|| TimeZone::posix(rule).ok())??;
        Some(Zone { id: rule.into(), rules })
    }

    pub fn region(id: &str) -> Option<Zone> {
        // jiff's lookup ignores case but Java's does not, so check the exact spelling.
        let rules = TimeZone::get(id).ok().filter(|rules| rules.iana_name() == Some(id))?;
        (!NOT_REGIONS.contains(&id)).then(|| Zone { id: id.into(), rules })
    }

    /// The ids of all IANA regions, sorted.
    pub fn region_ids() -> Vec<String> {
        let names = tz::db().available().map(|name| name.to_string());
        let mut ids: Vec<_> = names.filter(|id| !NOT_REGIONS.contains(&id.as_str())).collect();
        ids.sort_unstable();
        ids
    }

    /// The system's time zone. Its id is an IANA region, the POSIX rule in `TZ`, an offset if that
    /// never changes, or else [`UNNAMED_SYSTEM_ZONE`].
    pub fn system() -> Zone {
        let rules = TimeZone::system();
        let region = rules.iana_name().and_then(Zone::region);
        let zone = region.or_else(|| Zone::posix_rule(&std::env::var("TZ").ok()?));
        zone.unwrap_or_else(|| Zone { id: UNNAMED_SYSTEM_ZONE.into(), rules }.normalized())
    }

    pub(super) fn fixed(offset: Offset) -> Zone {
        Zone::prefixed("", offset)
    }

    fn of_offset(id: &str) -> Option<Zone> {
        let prefix = PREFIXES.into_iter().find(|prefix| id.starts_with(prefix)).unwrap_or("");
        let offset = match id.strip_prefix(prefix)? {
            "" if !prefix.is_empty() => Offset::UTC,
            text => offset::from_id(text)?,
        };
        Some(Zone::prefixed(prefix, offset))
    }

    pub(super) fn prefixed(prefix: &str, offset: Offset) -> Zone {
        let id = if offset.is_zero() && !prefix.is_empty() {
            prefix.into()
        } else {
            format_compact!("{prefix}{}", OffsetStyle::ID.text(offset))
        };
        Zone { id, rules: TimeZone::fixed(offset) }
    }

    pub fn id(&self) -> &str {
        &self.id
    }

    /// Returns the equivalent fixed-offset zone if this zone's offset never changes, and otherwise
    /// this zone. Matches Java's `ZoneId.normalized`.
    pub fn normalized(&self) -> Zone {
        match self.rules.following(Timestamp::MIN).next() {
            Some(_) => self.clone(),
            None => Zone::fixed(self.rules.to_offset(Timestamp::UNIX_EPOCH)),
        }
    }

    /// The zone's offset if its id is a bare offset such as `+02:00` or `Z`, but not `GMT+02:00`.
    pub(super) fn as_offset(&self) -> Option<Offset> {
        self.rules.to_fixed_offset().ok().filter(|&offset| self.id == OffsetStyle::ID.text(offset))
    }
}

impl PartialEq for Zone {
    fn eq(&self, other: &Zone) -> bool {
        self.id == other.id
    }
}

impl Eq for Zone {}

impl Hash for Zone {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.id.hash(state);
    }
}
