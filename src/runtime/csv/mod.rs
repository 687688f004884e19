//! CSV to rows and back, for `--csv`, `fromCsv` and `toCsv`.

mod cells;
mod read;
mod write;

pub use self::read::Rows;
pub use self::write::{Formulas, Writer};
use crate::runtime::value::{Result, fail};

/// The byte of a separator that a user gives.
pub fn separator(text: &str) -> Result<u8> {
    match *text.as_bytes() {
        [byte] if !b"\"\r\n".contains(&byte) => Ok(byte),
        _ => fail!(
            "a separator of CSV is one ASCII character, other than a quote or a line end, not `{}`",
            text.escape_debug()
        ),
    }
}
