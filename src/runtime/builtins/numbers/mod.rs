//! The methods of numbers.

pub(super) mod basic;
pub(super) mod math;
pub(super) mod modular;
pub(super) mod rounding;
