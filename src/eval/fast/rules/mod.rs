//! One module for each fast path.
//!
//! A gain is the share of its instructions that a program in `benches` is spared by that path alone.
//! Cachegrind counts them on a shortened run, with and without `--without-fast-path NAME`, since
//! times are too noisy to show the 3% below which a path is removed. For the times, use
//! `cargo bench --bench compare -- --without NAME`.

pub mod arithmetic;
pub mod bare_stores;
pub mod blocks;
pub mod branches;
pub mod choices;
pub mod closures;
pub mod comparisons;
pub mod conversions;
pub mod counted_loops;
pub mod extremes;
pub mod in_frame;
pub mod inlining;
pub mod instances;
pub mod intrinsics;
pub mod known_calls;
pub mod last_uses;
pub mod loops;
pub mod memo;
pub mod methods;
pub mod patterns;
pub mod pipelines;
pub mod ranges;
pub mod reads;
pub mod records;
pub mod regexes;
pub mod returns;
pub mod static_functions;
pub mod stores;
pub mod switches;
pub mod top_level;
pub mod updates;
