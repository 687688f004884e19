//! An amount of calendar time: years, months and days, each with a sign of its own.

use std::fmt;

use super::scanner::Scanner;
use super::{Result, TemporalKind, TimeError};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Period {
    pub years: i32,
    pub months: i32,
    pub days: i32,
}

impl Period {
    /// Takes parts wide enough that no sum or product of them has overflowed on the way here.
    pub fn new(parts: [i128; 3]) -> Result<Period> {
        match parts.map(i32::try_from) {
            [Ok(years), Ok(months), Ok(days)] => Ok(Period { years, months, days }),
            _ => Err(TimeError::Overflow(TemporalKind::Period)),
        }
    }

    /// Reads the likes of `P1Y2M3D` and `-P2W`.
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
