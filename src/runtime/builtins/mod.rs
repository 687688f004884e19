//! The built-in functions and methods.
//!
//! Each is declared once, as a row beside its code. Dispatch, the fast paths, the static checks,
//! "did you mean", completion and the reference pages all read the same rows. The rows are in the
//! last five modules here, and `table` joins them.

#[macro_use]
mod row;

mod advice;
mod call;
pub mod docs;
mod receiver;
mod sizes;
mod table;
#[cfg(test)]
mod tests;

mod collections;
mod general;
mod numbers;
mod strings;
mod time;

pub use self::advice::{function_hint, method_hint, name_hint};
pub use self::call::Call;
pub use self::general::record_loop::LoopStep;
pub use self::receiver::Receiver;
pub use self::row::*;
pub use self::table::*;
