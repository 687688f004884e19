//! Values as rows and columns.
//!
//! Start at `columns.rs`, which turns maps into flat rows for every tabular writer, CSV included.
//! `aligned.rs` and `chart.rs` draw such rows for a person to read.

mod aligned;
mod chart;
mod columns;

pub use self::aligned::Table;
pub use self::chart::chart;
pub use self::columns::{Columns, cell_text, named_row};
