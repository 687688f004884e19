//! CSV and TSV to rows and back, for `--csv`, `--tsv`, `--to`, `fromCsv` and `toCsv`.
//!
//! Start at `read.rs`, which makes a value of each row. It gets the cells from `cells.rs` and their
//! names from `header.rs`, while `guess.rs` finds the separator. `write.rs` is the way back.
//!
//! No crate does the splitting, because each cell must be kept as it was written, quotes and all.

mod cells;
mod dialect;
mod guess;
mod header;
mod read;
mod sharing;
mod write;

pub use self::dialect::Dialect;
pub use self::read::Rows;
pub use self::write::Writer;
