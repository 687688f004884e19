//! What a script is: its text, its syntax tree, its types, and the resolved tree that is run.

pub mod source;

pub mod diagnostic;

pub mod syntax;

pub mod types;

pub mod ir;
