//! The nodes of the plain definition, by topic.
//!
//! A node says in which order its operands are evaluated. What is then done with their values is
//! written in `runtime::ops`.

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
