//! The built-in functions and methods.
//!
//! Each is declared once, as a row beside its code. Dispatch, the fast paths, the static checks,
//! "did you mean", completion and the reference pages all read the same rows.

#[macro_use]
mod row;

mod advice;
mod assertion;
mod call;
mod collection;
mod combine;
mod copy;
mod data;
mod digest;
pub mod docs;
mod extract;
mod global;
mod heap;
mod lazy;
mod math;
mod number;
mod object;
mod plain_text;
mod plot;
mod receiver;
mod record_loop;
mod reduce;
mod rounding;
mod search;
mod set;
mod sort;
mod sorting;
mod string;
mod table;
mod tally;
#[cfg(test)]
mod tests;
mod time;
mod world;

pub use self::advice::{function_hint, method_hint, name_hint};
pub use self::call::Call;
pub use self::receiver::Receiver;
pub use self::record_loop::LoopStep;
pub use self::row::*;
pub use self::table::*;
