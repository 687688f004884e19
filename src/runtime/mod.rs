//! What a running script computes with: values, operators and the built-in library.

pub mod host;

pub mod value;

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
