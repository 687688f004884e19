//! The representations of a script, from source text to the tree that is executed.
//!
//! In the order of compilation: [`source`] holds the text and positions in it, [`syntax`] parses it
//! into an AST, and [`ir`] is the resolved, typed tree that the analysis produces from the AST.
//! [`types`] has the static types and [`diagnostic`] the errors and warnings, which every phase
//! uses. Start with `syntax/ast.rs`.

pub mod source;

pub mod diagnostic;

pub mod syntax;

pub mod types;

pub mod ir;
