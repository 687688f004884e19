//! A native interpreter for the Jactl scripting language.

// A module uses only those above it. The blank lines keep rustfmt from sorting them.

mod source;

mod text;

mod time;

mod number;

mod diagnostic;

mod syntax;

mod regex;

mod format;

mod types;

mod ir;

mod value;

mod ops;

mod json;

mod builtins;

mod resolve;

mod eval;

mod engine;

#[cfg(feature = "cli")]
#[doc(hidden)] // Public only so that the executable can call it.
pub mod cli;

#[cfg(test)]
mod testing;

pub use self::engine::{Canceller, Engine, Error, ErrorKind, HostFunction, Mode, Script, Value};
pub use self::eval::{Input, Limits};

/// Compiles and runs the examples of the page on embedding.
#[cfg(doctest)]
#[doc = include_str!("../docs/embedding.md")]
mod embedding_page {}
