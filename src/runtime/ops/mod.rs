//! The full meaning of each operator, written once as a plain function on values.
//!
//! The evaluator's fast paths each handle one case, and fall back on these for the rest.

pub mod access;
pub mod arithmetic;
pub mod binary;
pub mod cells;
pub mod compare;
pub mod convert;
pub mod overflow;
