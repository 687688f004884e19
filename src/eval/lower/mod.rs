//! Turns the resolved tree into nodes: one kind of node for each kind of expression.

mod class;
mod debug;
mod expr;
mod lowerer;
mod routine;
mod traced;

pub use self::lowerer::{Lowerer, Substitutes};
