//! Display names of time zones, such as `CET` and `Pacific Daylight Time`.
//!
//! The IANA database has only abbreviations, and lacks even those for many zones. This file lists
//! the widely used names. Any other zone is shown by its abbreviation or offset, such as
//! `GMT+04:30`.

use std::borrow::Cow;

use super::OffsetStyle;
use crate::java::time::scanner::Scanner;
use crate::java::time::zoned::nearest_timestamp;
use crate::java::time::{Zone, Zoned};

#[derive(Clone, Copy)]
pub struct ZoneNameStyle {
    pub is_long: bool,
    /// Whether to use the name that ignores daylight saving: `PT` instead of `PST` or `PDT`.
    pub is_generic: bool,
}

impl ZoneNameStyle {
    pub fn text(self, zoned: &Zoned) -> Cow<'static, str> {
        let Zoned { offset, zone, .. } = zoned;
        if zone.rules.to_fixed_offset().is_ok() && Zone::region(zone.id()).is_none() {
            return zone.id().to_owned().into();
        }
        let rule = zone.rules.to_offset_info(nearest_timestamp(zoned.since_epoch()));
        let abbreviation = rule.abbreviation();
        let candidates = || NAMES.iter().filter(|name| name.minutes * 60 == offset.seconds());
        let known = candidates()
            .find(|name| name.region == zone.id())
            .or_else(|| candidates().find(|name| name.short == abbreviation));
        match known {
            Some(name) => self.spell(name),
            None if !self.is_long && abbreviation.starts_with(char::is_alphabetic) => {
                abbreviation.to_owned().into()
            }
            None => OffsetStyle::Gmt { is_long: true }.text(*offset).into(),
        }
    }

    pub fn read(self, text: &mut Scanner) -> Option<Zone> {
        NAMES
            .iter()
            .find(|name| text.eat(&self.spell(name)))
            .and_then(|name| Zone::region(name.region))
    }

    fn spell(self, name: &Name) -> Cow<'static, str> {
        let (full, seasons, generic): (_, &[&str], _) = if self.is_long {
            (name.long, &["Standard Time", "Daylight Time", "Summer Time"], "Time")
        } else {
            (name.short, &["ST", "DT"], "T")
        };
        match seasons.iter().find_map(|season| full.strip_suffix(season)) {
            Some(place) if self.is_generic => format!("{place}{generic}").into(),
            _ => full.into(),
        }
    }
}

struct Name {
    short: &'static str,
    long: &'static str,
    /// The offset from UTC, which distinguishes zones that share an abbreviation.
    minutes: i32,
    /// The IANA region that parsing this name gives.
    region: &'static str,
}

const fn name(short: &'static str, long: &'static str, minutes: i32, region: &'static str) -> Name {
    Name { short, long, minutes, region }
}

/// The known zone names. An ambiguous abbreviation, such as `IST`, is parsed as its first entry.
const NAMES: &[Name] = &[
    name("UTC", "Coordinated Universal Time", 0, "UTC"),
    name("GMT", "Greenwich Mean Time", 0, "GMT"),
    name("BST", "British Summer Time", 60, "Europe/London"),
    name("WET", "Western European Standard Time", 0, "Atlantic/Canary"),
    name("WEST", "Western European Summer Time", 60, "Atlantic/Canary"),
    name("CET", "Central European Standard Time", 60, "Europe/Paris"),
    name("CEST", "Central European Summer Time", 120, "Europe/Paris"),
    name("EET", "Eastern European Standard Time", 120, "Europe/Bucharest"),
    name("EEST", "Eastern European Summer Time", 180, "Europe/Bucharest"),
    name("MSK", "Moscow Standard Time", 180, "Europe/Moscow"),
    name("TRT", "Turkey Time", 180, "Europe/Istanbul"),
    name("WAT", "West Africa Standard Time", 60, "Africa/Lagos"),
    name("CAT", "Central Africa Time", 120, "Africa/Maputo"),
    name("SAST", "South Africa Standard Time", 120, "Africa/Johannesburg"),
    name("EAT", "East Africa Time", 180, "Africa/Nairobi"),
    name("NST", "Newfoundland Standard Time", -210, "America/St_Johns"),
    name("NDT", "Newfoundland Daylight Time", -150, "America/St_Johns"),
    name("AST", "Atlantic Standard Time", -240, "America/Halifax"),
    name("ADT", "Atlantic Daylight Time", -180, "America/Halifax"),
    name("EST", "Eastern Standard Time", -300, "America/New_York"),
    name("EDT", "Eastern Daylight Time", -240, "America/New_York"),
    name("CST", "Central Standard Time", -360, "America/Chicago"),
    name("CDT", "Central Daylight Time", -300, "America/Chicago"),
    name("MST", "Mountain Standard Time", -420, "America/Denver"),
    name("MDT", "Mountain Daylight Time", -360, "America/Denver"),
    name("PST", "Pacific Standard Time", -480, "America/Los_Angeles"),
    name("PDT", "Pacific Daylight Time", -420, "America/Los_Angeles"),
    name("AKST", "Alaska Standard Time", -540, "America/Juneau"),
    name("AKDT", "Alaska Daylight Time", -480, "America/Juneau"),
    name("HST", "Hawaii-Aleutian Standard Time", -600, "Pacific/Honolulu"),
    name("BRT", "Brasilia Standard Time", -180, "America/Sao_Paulo"),
    name("BRST", "Brasilia Summer Time", -120, "America/Sao_Paulo"),
    name("ART", "Argentina Standard Time", -180, "America/Argentina/Buenos_Aires"),
    name("CLT", "Chile Standard Time", -240, "America/Santiago"),
    name("CLST", "Chile Summer Time", -180, "America/Santiago"),
    name("COT", "Colombia Standard Time", -300, "America/Bogota"),
    name("PET", "Peru Standard Time", -300, "America/Lima"),
    name("AST", "Arabian Standard Time", 180, "Asia/Riyadh"),
    name("IRST", "Iran Standard Time", 210, "Asia/Tehran"),
    name("GST", "Gulf Standard Time", 240, "Asia/Dubai"),
    name("PKT", "Pakistan Standard Time", 300, "Asia/Karachi"),
    name("IST", "India Standard Time", 330, "Asia/Kolkata"),
    name("IST", "Irish Standard Time", 60, "Europe/Dublin"),
    name("IST", "Israel Standard Time", 120, "Asia/Jerusalem"),
    name("IDT", "Israel Daylight Time", 180, "Asia/Jerusalem"),
    name("NPT", "Nepal Time", 345, "Asia/Kathmandu"),
    name("BDT", "Bangladesh Standard Time", 360, "Asia/Dhaka"),
    name("ICT", "Indochina Time", 420, "Asia/Bangkok"),
    name("ICT", "Indochina Time", 420, "Asia/Ho_Chi_Minh"),
    name("WIB", "Western Indonesia Time", 420, "Asia/Jakarta"),
    name("MYT", "Malaysia Time", 480, "Asia/Kuala_Lumpur"),
    name("SGT", "Singapore Standard Time", 480, "Asia/Singapore"),
    name("HKT", "Hong Kong Standard Time", 480, "Asia/Hong_Kong"),
    name("CST", "China Standard Time", 480, "Asia/Shanghai"),
    name("CST", "Taipei Standard Time", 480, "Asia/Taipei"),
    name("PST", "Philippine Standard Time", 480, "Asia/Manila"),
    name("JST", "Japan Standard Time", 540, "Asia/Tokyo"),
    name("KST", "Korean Standard Time", 540, "Asia/Seoul"),
    name("AWST", "Australian Western Standard Time", 480, "Australia/Perth"),
    name("ACST", "Australian Central Standard Time", 570, "Australia/Adelaide"),
    name("ACDT", "Australian Central Daylight Time", 630, "Australia/Adelaide"),
    name("AEST", "Australian Eastern Standard Time", 600, "Australia/Sydney"),
    name("AEDT", "Australian Eastern Daylight Time", 660, "Australia/Sydney"),
    name("NZST", "New Zealand Standard Time", 720, "Pacific/Auckland"),
    name("NZDT", "New Zealand Daylight Time", 780, "Pacific/Auckland"),
];
