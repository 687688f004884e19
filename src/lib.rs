//! A native interpreter for the Jactl scripting language.

#![cfg_attr(
    not(feature = "cli"),
    allow(dead_code, unused_imports, reason = "much of each layer serves only the command line")
)]

// Each module may depend only on those declared above it, here and in the `mod.rs` of `java`,
// `language` and `runtime`. `tests/structure.rs` enforces this. The blank lines stop rustfmt from
// sorting the declarations.

mod java;

mod language;

mod runtime;

mod analysis;

mod eval;

mod engine;

#[cfg(feature = "tools")]
#[doc(hidden)] // Public only so that the playground can call it.
pub mod tools;

#[cfg(feature = "cli")]
#[doc(hidden)] // Public only so that the executable can call it.
pub mod cli;

#[cfg(test)]
mod testing;

pub use self::engine::{
    Canceller, Engine, Error, ErrorKind, HostFunction, Mode, Script, ScriptOptions, Value,
};
pub use self::runtime::budget::Limits;
pub use self::runtime::host::Host;
pub use self::runtime::input::Input;

/// Runs the examples in `docs/embedding.md` as doctests.
#[cfg(doctest)]
#[doc = include_str!("../docs/embedding.md")]
mod embedding_page {}
