//! The methods of lists, maps, arrays and anything else that `for` can loop over.
//!
//! Start with `lazy.rs`, which has the stages of a chain such as `map` and `filter`, and
//! `reduce.rs`, which has the methods that end one. `containers.rs` has the methods that change a
//! list or map. `stable_sort.rs` and `tally.rs` declare no methods: they are the algorithms behind
//! `sort.rs` and `set.rs`.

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
