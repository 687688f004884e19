//! What a running script computes with, and how it reaches the outside world.
//!
//! The modules are declared in dependency order. Start with `value`, then `ops`, which defines the
//! operators, and `builtins`, the library. `input`, `csv`, `json` and `records` read and write
//! data. `host` is the trait for files and clocks, and `budget` enforces the limits on a run.

pub mod host;

pub mod value;

pub mod memo;

pub mod preview;

pub mod encoder;

pub mod output;

pub mod budget;

pub mod input;

pub mod ops;

pub mod json;

pub mod table;

pub mod csv;

pub mod records;

pub mod builtins;
