//! The nodes of the general evaluator, by topic. They handle every case, and `fast` falls back on
//! them.
//!
//! A node fixes the order in which its operands are evaluated. The operations on their values are
//! in `runtime::ops`.

pub mod assign;
pub mod build;
pub mod call;
pub mod command;
pub mod control;
pub mod instrumented;
pub mod logic;
pub mod operator;
pub mod pattern;
pub mod place;
pub mod regex;
pub mod wrapping;
