//! Lowers the resolved tree to nodes, with one kind of node for each kind of expression.

mod class;
mod debug;
mod expr;
mod lowerer;
mod routine;
mod traced;

pub use self::lowerer::{Lowerer, Substitutes};
