//! The definition of each operator, as a plain function on values.
//!
//! Start with `binary.rs`, which handles strings and collections and passes numbers to
//! `arithmetic.rs`. `compare.rs`, `access.rs` and `convert.rs` cover comparisons, indexing and
//! casts. They all ask `cells.rs` about operands that were read from a table, and `overflow.rs` has
//! the overflow messages.
//!
//! Each of the evaluator's fast paths handles some common cases, and falls back on these functions
//! for the rest.

pub mod access;
pub mod arithmetic;
pub mod binary;
pub mod cells;
pub mod compare;
pub mod convert;
pub mod overflow;
