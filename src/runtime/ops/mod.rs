//! The definition of each operator, as a plain function on values.
//!
//! Start with `binary.rs`, which handles strings and collections and passes numbers to
//! `arithmetic.rs`. `compare.rs`, `access.rs` and `convert.rs` cover comparisons, indexing and
//! casts. They all ask `cells.rs` about operands that were read from a table, and `overflow.rs` has
//! the overflow messages.
//!
//! `primitive.rs`, `divisor.rs`, `interval.rs`, `elements.rs` and `type_check.rs` are shortcuts for
//! the commonest operands. The evaluator's fast paths try those first, and fall back on the others.

pub mod access;
pub mod arithmetic;
pub mod binary;
pub mod cells;
pub mod compare;
pub mod convert;
pub mod divisor;
pub mod elements;
pub mod interval;
pub mod overflow;
pub mod primitive;
pub mod type_check;
