//! `Origin`, the mark that a string carries if it was read as a cell of a table.

use std::num::NonZeroU32;

/// The kind of table that a cell was read from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CellKind {
    /// An item of `fields`.
    Field = 1,
    /// A CSV or TSV cell.
    Csv = 2,
    /// A cell of a CSV file separated by semicolons, where a comma can be the decimal point.
    SemicolonCsv = 3,
}

/// A cell's kind and line number, packed into 32 bits so that the mark makes no string larger.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Origin(NonZeroU32);

const KIND_BITS: u32 = 2;

impl Origin {
    /// `line` counts from 1. It is for error messages, and is dropped if it does not fit.
    #[inline]
    pub fn new(kind: CellKind, line: u64) -> Self {
        let line = if line >> (u32::BITS - KIND_BITS) == 0 { line as u32 } else { 0 };
        Self(NonZeroU32::new(line << KIND_BITS | kind as u32).unwrap_or(NonZeroU32::MIN))
    }

    #[inline]
    pub fn kind(self) -> CellKind {
        match self.0.get() % (1 << KIND_BITS) {
            1 => CellKind::Field,
            2 => CellKind::Csv,
            _ => CellKind::SemicolonCsv,
        }
    }

    pub fn line(self) -> Option<u32> {
        Some(self.0.get() >> KIND_BITS).filter(|&line| line != 0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_origin_keeps_its_kind_even_if_the_line_does_not_fit() {
        for kind in [CellKind::Field, CellKind::Csv, CellKind::SemicolonCsv] {
            let (near, far) = (Origin::new(kind, 7), Origin::new(kind, 1 << 30));
            assert_eq!((near.kind(), near.line()), (kind, Some(7)));
            assert_eq!((far.kind(), far.line()), (kind, None));
        }
    }
}
