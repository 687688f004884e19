//! Time zones: regions of the IANA database, and fixed offsets from UTC.

use std::hash::{Hash, Hasher};

use compact_str::{CompactString, format_compact};
use jiff::Timestamp;
use jiff::tz::{self, Offset, TimeZone};

use super::offset::{self, OffsetStyle};
use super::{Result, TimeError};

/// What may come before an offset in an id, as in `GMT+2`. Each is also an id by itself.
pub const PREFIXES: [&str; 3] = ["UTC", "GMT", "UT"];

/// Entries of the database that Java does not take for regions.
const NOT_REGIONS: [&str; 7] = ["EST", "HST", "MST", "ROC", "GMT+0", "GMT-0", "Factory"];

/// A zone is known by its id: `UTC` and `Z` have the same rules but are not equal.
#[derive(Clone, Debug)]
pub struct Zone {
    id: CompactString,
    pub(super) rules: TimeZone,
}

impl Zone {
    pub const UTC: Zone = Zone { id: CompactString::const_new("Z"), rules: TimeZone::UTC };

    /// The zone with an id such as `Europe/Rome`, `Z`, `+10:00` or `GMT-3`.
    pub fn of(id: &str) -> Result<Zone> {
        let zone = if id == "Z" { Some(Zone::UTC) } else { Zone::of_offset(id) };
        zone.or_else(|| Zone::region(id)).ok_or_else(|| TimeError::UnknownZone(id.into()))
    }

    pub fn region(id: &str) -> Option<Zone> {
        // jiff ignores case, and Java does not.
        let rules = TimeZone::get(id).ok().filter(|rules| rules.iana_name() == Some(id))?;
        (!NOT_REGIONS.contains(&id)).then(|| Zone { id: id.into(), rules })
    }

    /// The ids of all the regions, in order.
    pub fn region_ids() -> Vec<String> {
        let names = tz::db().available().map(|name| name.to_string());
        let mut ids: Vec<_> = names.filter(|id| !NOT_REGIONS.contains(&id.as_str())).collect();
        ids.sort_unstable();
        ids
    }

    /// The zone of this machine, or its present offset if it does not name a region.
    pub fn system() -> Zone {
        let rules = TimeZone::system();
        let region = rules.iana_name().and_then(Zone::region);
        region.unwrap_or_else(|| Zone::fixed(rules.to_offset(Timestamp::now())))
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

    /// The bare offset if it never changes, and otherwise the zone itself.
    pub fn normalized(&self) -> Zone {
        match self.rules.following(Timestamp::MIN).next() {
            Some(_) => self.clone(),
            None => Zone::fixed(self.rules.to_offset(Timestamp::UNIX_EPOCH)),
        }
    }

    /// The offset, if the id is an offset and nothing else.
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
