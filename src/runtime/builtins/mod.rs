//! The built-in functions and methods.
//!
//! Each one is declared once, as a *row* next to its code. A row holds the signature, the
//! documentation and every other fact about the built-in. Dispatch, the fast paths, the static
//! checks, hints, completion and the reference pages all read the same rows.
//!
//! Start with `row.rs`, which defines rows, and `call.rs`, which is what their code receives. The
//! rows themselves are in `collections`, `general`, `numbers`, `strings` and `time`, and `table.rs`
//! finds them by name.

#[macro_use]
mod row;

mod advice;
mod call;
pub mod docs;
mod flow;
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
pub use self::flow::Flow;
pub use self::general::record_loop::LoopStep;
pub use self::receiver::Receiver;
pub use self::row::*;
pub use self::table::*;
