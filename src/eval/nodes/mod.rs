//! The nodes of the plain definition, by topic.
//!
//! A node fixes the order in which its operands are evaluated. The operations on their values are
//! in `runtime::ops`.

pub mod assign;
pub mod build;
pub mod call;
pub mod command;
pub mod control;
pub mod logic;
pub mod operator;
pub mod pattern;
pub mod place;
pub mod regex;
pub mod wrapping;
