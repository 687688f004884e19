//! The methods of lists, maps, arrays, and whatever else `for` can loop over.

pub(super) mod combine;
pub(super) mod containers;
pub(super) mod copy;
pub(super) mod heap;
pub(super) mod lazy;
pub(super) mod plot;
pub(super) mod reduce;
pub(super) mod search;
pub(super) mod set;
pub(super) mod slice;
pub(super) mod sort;
mod stable_sort;
pub(super) mod statistics;
mod tally;
