//! The rules, one module for each fast path.
//!
//! Each module states its gain: the percentage of executed instructions that the rule saves on one
//! program in `benches`. Cachegrind counts them with and without `--without-fast-path NAME`,
//! because timings are too noisy. A rule that saves less than 3% on every program is removed.

pub mod appends;
pub mod arithmetic;
pub mod blocks;
pub mod callbacks;
pub mod calls;
pub mod choices;
pub mod comparisons;
pub mod constructors;
pub mod conversions;
pub mod inlining;
pub mod intrinsics;
pub mod loops;
pub mod memo;
pub mod methods;
pub mod pipelines;
pub mod reads;
pub mod stores;
pub mod switches;
pub mod updates;
