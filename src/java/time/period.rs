//! `Period`: an amount of calendar time in years, months and days, each with its own sign.

use std::fmt;

use jiff::Span;
use jiff::civil::Date;

use super::scanner::Scanner;
use super::{Result, TemporalKind, TimeError, Unit};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Period {
    pub years: i32,
    pub months: i32,
    pub days: i32,
}

impl Period {
    /// Builds a period from `[years, months, days]`, failing if one does not fit in an `i32`. The
    /// parts are `i128` so that callers can compute them without checking for overflow.
    pub fn new(parts: [i128; 3]) -> Result<Period> {
        match parts.map(i32::try_from) {
            [Ok(years), Ok(months), Ok(days)] => Ok(Period { years, months, days }),
            _ => Err(TimeError::Overflow(TemporalKind::Period)),
        }
    }

    /// The period from `start` to `end`: whole months first, then the remaining days.
    ///
    /// jiff's `until` is not used because it differs from Java when going backwards over the end of
    /// a month. From 31 March to 28 February it gives one month, and Java a month and three days.
    pub fn between(start: Date, end: Date) -> Result<Period> {
        let month_number = |date: Date| i32::from(date.year()) * 12 + i32::from(date.month());
        let mut months = month_number(end) - month_number(start);
        let mut days = i32::from(end.day() - start.day());
        if months > 0 && days < 0 {
            months -= 1;
            days = (end - start.saturating_add(Span::new().months(months))).get_days();
        } else if months < 0 && days > 0 {
            months += 1;
            days -= i32::from(end.days_in_month());
        }
        Period { years: 0, months, days }.normalized()
    }

    fn parts(self) -> [i128; 3] {
        [self.years, self.months, self.days].map(i128::from)
    }

    pub fn is_negative(self) -> bool {
        self.parts().iter().any(|&part| part < 0)
    }

    pub fn total_months(self) -> i64 {
        i64::from(self.years) * 12 + i64::from(self.months)
    }

    /// Carries months into years, so that 14 months become 1 year and 2 months. Days are unchanged.
    pub fn normalized(self) -> Result<Period> {
        let months = i128::from(self.total_months());
        Period::new([months / 12, months % 12, self.days.into()])
    }

    pub fn times(self, factor: i64) -> Result<Period> {
        Period::new(self.parts().map(|part| part * i128::from(factor)))
    }

    pub(super) fn plus(self, count: i128, unit: Unit) -> Result<Period> {
        let [years, months, days] = self.parts();
        Period::new(match unit {
            Unit::Years => [years + count, months, days],
            Unit::Months => [years, months + count, days],
            Unit::Weeks => [years, months, days + count * 7],
            Unit::Days => [years, months, days + count],
            _ => return Err(TimeError::lacks(TemporalKind::Period, unit.name())),
        })
    }

    /// Parses an ISO 8601 period, such as `P1Y2M3D` or `-P2W`.
    pub(super) fn read(text: &mut Scanner) -> Result<Period> {
        let sign = i128::from(text.sign().unwrap_or(1));
        text.expect_mark('P')?;
        let parts = ['Y', 'M', 'W', 'D'].map(|unit| text.quantity(unit));
        if parts == [None; 4] {
            return Err(text.expected("a number followed by Y, M, W or D"));
        }
        let [years, months, weeks, days] = parts.map(|part| sign * i128::from(part.unwrap_or(0)));
        Period::new([years, months, weeks * 7 + days])
    }
}

impl fmt::Display for Period {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if *self == Period::default() {
            return f.write_str("P0D");
        }
        f.write_str("P")?;
        [(self.years, 'Y'), (self.months, 'M'), (self.days, 'D')]
            .into_iter()
            .filter(|&(count, _)| count != 0)
            .try_for_each(|(count, unit)| write!(f, "{count}{unit}"))
    }
}
